"""Which column or field is read."""

from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.sentences import read_texts

CASES = Path(__file__).with_name("cases")


def test_a_systems_name_picks_its_column():
    path = CASES / "systems-in-columns/all.csv"
    files = [(path, "reference"), (path, "translation"), (path, "translation")]
    texts = read_texts(files, systems=["", "engine_b", "Engine_A"])
    assert texts.columns == ["reference", "engine_b", "engine_a"]
    assert [each.lines[1] for (each,) in texts.of_file] == [
        "Mon oncle a ouvert la porte verte.",
        "Mon oncle a ouvert la porte verte.",
        "Mon oncle a poussé un portail vert.",
    ]


def test_a_field_named_for_a_language_is_no_systems_output():
    files = [(CASES / "columns/hub.jsonl", "translation")]
    with pytest.raises(FactorizeError, match=r"translation\.en, translation\.fr, generated"):
        read_texts(files, language="fr")
    ((output,),) = read_texts(files, language="fr", systems=["generated"]).of_file
    assert output.lines[0] == "Le boulanger a repeint une paroi en cuisine."
