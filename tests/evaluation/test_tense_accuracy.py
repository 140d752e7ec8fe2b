import csv
import re
import sys

import pytest

from factorize.errors import FactorizeError, MissingDependencyError
from factorize.evaluation import tense_accuracy
from factorize.tenses import TargetLanguage

SPANISH = {
    "reference": [
        "La escuela estaba cerrada por la noche.",
        "El ministro tenía una buena idea.",
        "Mi padre trabajaba en la ciudad.",
        "El pueblo quería una nueva ley.",
        "El consejo aprobó el informe.",
        "El presidente firmó el texto.",
        "La situación es muy grave.",
    ],
    "baseline": [
        "La escuela estaba cerrada por la noche.",
        "El ministro tuvo una buena idea.",
        "Mi padre trabajó en la ciudad.",
        "El pueblo quería una nueva ley.",
        "El consejo aprobó el informe.",
        "El presidente firmaba el texto.",
        "La situación es muy grave.",
    ],
}
SPANISH["system"] = SPANISH["reference"]


def test_without_the_tense_extra_the_rest_runs(run, monkeypatch):
    def missing(*arguments, **options):
        raise MissingDependencyError("install it")

    monkeypatch.setattr(TargetLanguage, "load", missing)
    found = run(tense=None)
    assert found.to_json()["notes"][-1].endswith("accuracy were left out: install it")
    assert "left out: install it" in found._repr_html_()
    with pytest.raises(MissingDependencyError):
        run(tense=True)


def test_a_missing_extra_names_the_environment(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(MissingDependencyError) as raised:
        run(tense=True)
    assert f"which {sys.prefix} lacks" in str(raised.value)
    assert sys.executable in str(raised.value)


def test_tense_accuracy(run, tense_extra):
    tense = run(tense=True, language="fr-CA").to_json()["tense"]
    assert tense["matched"] == {"reference": 1, "baseline": 1, "system": 1}
    overall = tense["labels"]["all"]
    assert (overall["gained"], overall["lost"], overall["commonest_tense"]) == (5, 0, "imparfait")
    assert overall["against_constant"]["baseline"] == overall["commonest_share"]
    assert overall["against_constant"]["delta"] == pytest.approx(100 / 3)
    agreement = {label: group["agreement"] for label, group in tense["labels"].items()}
    assert (agreement["UNBOUNDED"]["baseline"], agreement["UNBOUNDED"]["system"]) == (0, 100)
    assert (agreement["BOUNDED"]["baseline"], agreement["BOUNDED"]["system"]) == (50, 100)
    row = tense["confusion"]["baseline"]["imparfait"]
    assert {name: n for name, n in row.items() if n} == {"passé composé": 3, "présent": 1}


def test_a_gain_that_stays_below_the_constant_says_so(run, lines, tense_extra):
    def verdict(system):
        texts = {name: text * 6 for name, text in (lines | {"system": system}).items()}
        return run(tense=True, **texts).verdict

    halfway = verdict(lines["reference"][:2] + lines["baseline"][2:])
    assert "(50.0% against 16.7%), though always choosing imparfait would score 66.7%" in halfway
    assert verdict(lines["system"]).endswith("is higher (100.0% against 16.7%).")


def test_tense_of_identical_and_of_empty_outputs(run, lines, tense_extra, tmp_path):
    same = run(tense=True, system=lines["baseline"])
    assert same.to_json()["tense"]["labels"]["all"]["gained"] == 0
    assert same.difference("tense").p_value == 1
    assert run(tense=True, system=[""] * 7).score("tense").score == 0
    mute = {"system": [""] * 7, "unmatched": "skip"}
    empty = run(tense=True, **mute, report=tmp_path / "report.html").to_json()["tense"]
    assert (empty["matched"]["system"], empty["labels"]["all"]["agreement"]) == (0, None)
    assert empty["confusion"]["system"]["imparfait"]["unmatched"] == 4
    with pytest.raises(FactorizeError, match="no verb could be scored"):
        run(tense=None, **mute, fail_if_worse="tense")


def test_a_rival_that_drops_verbs_changes_no_other_score(run, lines, tense_extra):
    candidate = {"good": lines["system"], "mute": ["Non."] * 3 + lines["system"][3:]}
    alone = run(tense=True, baseline=None, system=lines["baseline"]).score("tense")
    together = run(tense=True, system=None, candidate=candidate)
    assert together.score("tense", "baseline").runs == alone.runs
    assert together.score("tense", "mute").score == 50
    skipping = run(tense=True, system=None, candidate=candidate, unmatched="skip")
    assert skipping.score("tense", "mute").score == 100
    assert skipping.score("tense", "baseline").score == pytest.approx(100 / 3)


def test_a_verb_that_was_only_not_found_is_no_gain(run, lines, tense_extra):
    found = run(tense=True, baseline=["Non.", *lines["baseline"][1:]]).to_json()["tense"]
    assert (found["unmatched"], found["labels"]["all"]["gained"]) == ("wrong", 4)


def test_a_shared_sentence_is_analysed_once(run, lines, tense_extra, monkeypatch):
    seen, analyse = [], tense_accuracy.translated_by

    def spy(pairs, *arguments, **options):
        seen.extend(pairs)
        return analyse(pairs, *arguments, **options)

    monkeypatch.setattr(tense_accuracy, "translated_by", spy)
    run(tense=True, system=None, candidate={"a": lines["system"], "b": lines["baseline"]})
    # Of the six lines with a verb, the baseline differs from the reference in all, and a in one.
    assert sum(bool(pair.verbs) for pair in seen) == 6 + 6 + 1


def test_the_table_of_verbs(run, lines, tense_extra, tmp_path):
    candidate = {"=new": [lines["system"], [""] * 7]}
    run(tense=None, system=None, candidate=candidate, verbs=tmp_path / "verbs.tsv")
    with (tmp_path / "verbs.tsv").open(encoding="utf-8", newline="") as file:
        first, *others = csv.DictReader(file, delimiter="\t")
    assert [row["line"] for row in others] == ["2", "3", "4", "5", "6"]
    assert first == {
        "line": "1",
        "verb": "was closed",
        "lemma": "close",
        "label": "UNBOUNDED",
        "reference_words": "était fermée",
        "reference_tense": "imparfait",
        "baseline_words": "a été fermée",
        "baseline_tense": "passé composé",
        "'=new_run1_words": "était fermée",
        "'=new_run1_tense": "imparfait",
        "'=new_run2_words": "",
        "'=new_run2_tense": "unmatched",
        "baseline_outcome": "other_aspect",
        "'=new_outcome": "missing",
    }


def test_spanish(run, spacy_model, tmp_path):
    spacy_model("es_core_news_md")
    pytest.importorskip("thot", reason="needs the tense extra")
    found = run(**SPANISH, tense=True, report=tmp_path / "report.html")
    assert (found.score("tense", "baseline").score, found.score("tense").score) == (50, 100)
    assert found.warnings == []
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<h2>Spanish aspect and tense</h2>" in page
    assert '<mark class="other">tuvo<small>pretérito' in page


def test_spanish_is_not_read_as_french(run):
    found = run(**SPANISH, tense=None, language="fra_Latn")
    assert (found.to_json()["tense"], found.to_json()["aspect"]) == (None, None)
    assert re.search("is not French.*set `language` to es", repr(found))


def test_a_language_without_tenses_is_said_to_be_so(run):
    assert "cannot read the tenses of" in run(tense=None, language="German").to_json()["notes"][-1]
