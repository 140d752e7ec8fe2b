import pytest

import factorize
from factorize.cli.show import coloured
from factorize.errors import FactorizeError
from factorize.preparation.sample_corpus import sample_corpus

LINES = [
    "She|NULL took|BOUNDED R&amp;D|NULL",
    "Nothing|NULL here|NULL",
    "",
    "It|NULL wasn|UNBOUNDED &apos;t|NULL cold|NULL",
    "It|NULL was|BOUNDED taken|BOUNDED",
]


@pytest.fixture
def factored(tmp_path):
    (tmp_path / "a.en").write_text("\n".join(LINES * 20) + "\n")
    return tmp_path / "a.en"


def drawn(path, size=100, seed=1, label=None, lemma=None):
    sample = sample_corpus(path, split="train", size=size, seed=seed, label=label, lemma=lemma)
    return [line.number for line in sample.lines]


def test_the_sample_follows_the_seed(factored):
    assert drawn(factored, 5) == drawn(factored, 5) != drawn(factored, 5, seed=2)
    assert len(drawn(factored, 5)) == 5


@pytest.mark.parametrize(
    ("choice", "places"),
    [
        ({}, {1, 4, 0}),
        ({"label": "unbounded"}, {4}),
        ({"lemma": "Take"}, {1, 0}),
        ({"lemma": "be"}, {4}),
        ({"lemma": "fly"}, set()),
    ],
)
def test_lines_are_chosen_by_label_or_lemma(factored, choice, places):
    assert {number % 5 for number in drawn(factored, **choice)} == places


def test_an_unknown_label_and_plain_text_are_explained(factored):
    with pytest.raises(FactorizeError, match="Its labels are: BOUNDED, UNBOUNDED"):
        drawn(factored, label="PC")
    factored.write_text("It was cold.\n")
    with pytest.raises(FactorizeError, match=r"a.en:1: this line is not word\|FACTOR"):
        drawn(factored)


def test_verbs_are_coloured_and_control_characters_are_spelt_out():
    shown = coloured("R&amp;D|NULL \x1b]0;x\x07|NULL grew|BOUNDED")
    assert shown == "R&D \\x1b]0;x\\x07 \x1b[34m\x1b[1mgrew|BOUNDED\x1b[0m"


def test_a_prepared_folder_shows_translations_and_dropped_pairs(cli, tmp_path):
    (tmp_path / "a.en").write_text("The mill closed.\nThe mill closed.\nIt was cold.\n")
    (tmp_path / "a.fr").write_text("Le moulin a fermé.\nLe moulin a fermé.\n\n")
    folder = tmp_path / "prepared"
    factorize.prepare(
        source=tmp_path / "a.en", target=tmp_path / "a.fr", output=folder, tune_size=0, test_size=0
    )
    shown = cli("show", folder).stdout
    for expected in ("closed|BOUNDED", "moulin a fermé .", "Dropped as duplicate: 1 of 1"):
        assert expected in shown
    only = cli("show", folder, "--dropped", "empty").stdout
    assert " ".join(only.split()) == "Dropped as empty: 1 of 1 3 It was cold. (no text)"
    assert "Its reasons are" in cli("show", folder, "--dropped", "long", status=1).stderr
