"""The verdict and the report say only what was measured of the verbs."""

import re

import pytest

from factorize.errors import FactorizeError

SIZE = 20
SOURCE = [
    f"The|NULL council|NULL adopted|BOUNDED report|NULL {n}|NULL today|NULL" for n in range(SIZE)
]


def written(verb, rest="le rapport {} ce matin devant tous les ministres."):
    return [f"Le conseil {verb} {rest.format(n)}" for n in range(SIZE)]


REFERENCE = written("a adopté")
POOR = written("a adopté", "un compte rendu {} aujourd'hui face aux élus.")


@pytest.fixture
def pair(run):
    texts = {"source": SOURCE, "reference": REFERENCE, "baseline": POOR}
    return lambda **options: run(**texts | options)


def test_a_verb_with_a_hyphen_can_be_left_in_english(pair):
    source = [line.replace("adopted", "co-signed") for line in SOURCE]
    found = pair(source=source, system=written("co-signed"))
    assert found.to_json()["verb_outcomes"]["system"] == {"english": SIZE}


def test_verbs_left_in_english_are_named_without_the_tenses(pair):
    found = pair(system=written("adopted"))
    assert found.verdict.startswith("The system is significantly better")
    assert "But it has more verbs that are left in English (20 against 0)." in found.verdict
    assert found.choice == (
        "No clear choice: the system beats the baseline in BLEU, but compared with the baseline it "
        "has more verbs that are left in English (20 against 0)."
    )
    assert found.to_json()["verb_outcomes"] == {
        "baseline": {"english": 0},
        "system": {"english": 20},
        "worse": ["english"],
    }
    with pytest.raises(FactorizeError, match="`tense=True`"):
        _ = found.verbs


def test_a_rival_without_any_words_casts_no_doubt(pair):
    assert pair(baseline=[""] * SIZE, system=written("adopted")).choice.startswith("Choose the sys")


def test_a_few_broken_verbs_are_chance(pair):
    found = pair(system=[*written("adopted")[:3], *REFERENCE[3:]])
    assert found.choice == "Choose the system: it beats the baseline in BLEU."


def test_a_word_that_the_reference_has_too_is_not_left_in_english(pair):
    quoting = written("a voté « adopted » pour")
    found = pair(reference=quoting, system=written("vote « adopted » pour"))
    assert found.to_json()["verb_outcomes"]["worse"] == []


def test_whole_verbs_break_a_tie(pair):
    found = pair(baseline=written("adopted"), system=written("adoptex"))
    assert found.choice.endswith("lead in BLEU, and wins that tie by breaking fewer verbs.")
    assert found.verdict.startswith(
        "The system has the same BLEU as the baseline. But it has fewer verbs that are left in"
    )
    assert found.to_json()["ranking"]["best"] == ["system"]


def test_each_outcome_is_listed_apart(pair, tense_extra, tmp_path):
    changes = [
        ("adopter", "a adopté"),
        ("a adopté", "adopted"),
        ("a adopté", ""),
        ("a adopté", "adoptait"),
        ("a adopté", "adopte"),
        ("a adopté", "adopta"),
    ]
    before, after = (
        [written(change[side])[n] for n, change in enumerate(changes)] + REFERENCE[6:-1] + POOR[-1:]
        for side in (0, 1)
    )
    found = pair(baseline=before, system=after, tense=True, report=tmp_path / "report.html")
    outcomes = ["same", "english", "missing", "other_aspect", "other_tense", "same"]
    assert [verb["system_outcome"] for verb in found.verbs[:6]] == outcomes
    assert found.verbs[0] == {
        "line": 1,
        "verb": "adopted",
        "lemma": "adopt",
        "label": "BOUNDED",
        "reference_words": "a adopté",
        "reference_tense": "passé composé",
        "baseline_words": "adopter",
        "baseline_tense": "other",
        "system_words": "a adopté",
        "system_tense": "passé composé",
        "baseline_outcome": "no_tense",
        "system_outcome": "same",
    }

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    _, *listings = page.split('id="scores"')[0].split("<summary>Verbs ")
    lines = {each.split(" in the")[0]: sorted(re.findall(r"Line (\d)", each)) for each in listings}
    assert lines == {
        "that became whole": ["1"],
        "that became broken, missing or reworded": ["2", "3"],
        "with a different aspect or tense": ["4", "5"],
        "with a different tense of the same aspect": ["6"],
    }
    assert '<mark class="differs">adopted</mark>' in listings[1]
    assert '<mark class="same">adopta<small>passé simple</small></mark>' in listings[3]
    assert not re.search('class="(worse|differs)"', "".join(listings[2:]))
    assert "PS for PC" not in page


def test_a_verb_that_a_translator_rewords_too_is_not_missing(pair, tense_extra):
    reworded = [f"Adoption du rapport {n} ce matin devant tous les ministres." for n in range(SIZE)]
    system = [line.replace("matin", "soir") for line in reworded]
    found = pair(reference=[REFERENCE, reworded], system=system, tense=True)
    assert {verb["system_outcome"] for verb in found.verbs} == {"not_compared"}


def test_the_aspect_score_breaks_no_tie(run, tense_extra):
    def of_verbs(first, second):
        return written(first) * 2 + written(second) * 2

    found = run(
        source=SOURCE * 4,
        reference=of_verbs("adopta", "adoptait"),
        baseline=of_verbs("votait", "vota"),
        system=of_verbs("vota", "votait"),
        tense=True,
    )
    assert found.difference("aspect").outcome == "higher"
    assert found.difference("bleu").delta == 0
    assert "aspect" not in found.choice


def test_a_low_aspect_score_is_named(run, lines, tense_extra):
    texts = {name: text * 16 for name, text in lines.items()}
    found = run(**texts, tense=True)
    assert "The score of the baseline is below the 50" in found.verdict
    worse = texts | {"baseline": texts["system"], "system": texts["baseline"]}
    found = run(**worse, tense=True, scores={"liked": [[0] * 112, [1] * 112]})
    assert "though the baseline has a higher aspect score, " in found.choice
    assert "its aspect score is below the 50" in found.choice


def test_bleu_stands_in_two_tables_of_the_report(run, lines, tmp_path):
    candidate = {"a": lines["system"], "b": lines["reference"]}
    run(system=None, candidate=candidate, report=tmp_path / "report.html")
    tables = re.findall("(?s)<table.*?</table>", (tmp_path / "report.html").read_text("utf-8"))
    assert sum("BLEU" in table for table in tables) == 2
