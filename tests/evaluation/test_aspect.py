import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.evaluation.aspect import aspect_score
from factorize.evaluation.resampling import Resampling
from factorize.evaluation.tense_accuracy import Rendering, TranslatedVerb
from factorize.tenses import target_language

FRENCH = target_language("fr")
TENSES = {short: name for name, short in FRENCH.abbreviations.items()} | {"other": "other"}


def score(*references, **outputs):
    """Each text is a string of its verbs' tenses, one a sentence. `-` is not found."""

    def renderings(text):
        return [Rendering(TENSES[each], (), ()) if each != "-" else None for each in text.split()]

    wanted = zip(*map(renderings, references), strict=True)
    given = {name: renderings(text) for name, text in outputs.items()}
    verbs = [
        TranslatedVerb(line, None, of_verb, {name: [each[line]] for name, each in given.items()})
        for line, of_verb in enumerate(wanted)
    ]
    return aspect_score(verbs, FRENCH, "baseline" if "baseline" in given else None, Resampling())


def test_the_four_kinds_of_agreement():
    found = score("PC PS PQP PC IMP IMP PRES -", system="PS PC IMP - IMP PRES PC PC")
    assert found.verb_counts == {"perfective": 4, "imperfective": 2}
    assert found.agreement_counts("system") == {
        "right": 3,
        "wrong": 1,
        "other_form": 1,
        "not_found": 1,
    }
    assert found.score.scores["system"].score == 50
    assert score("PC PC PC IMP", system="PC PC IMP IMP").score.scores[
        "system"
    ].score == pytest.approx(250 / 3)


@given(st.lists(st.sampled_from(list(TENSES)), max_size=20), st.sampled_from(["PC", "PS", "IMP"]))
def test_any_constant_scores_fifty(tenses, constant):
    reference = ["PC", "IMP", *tenses]
    found = score(" ".join(reference), system=f"{constant} " * len(reference))
    assert found.score.scores["system"].score == found.constant == 50


def test_any_reference_makes_a_verb_right_and_the_first_gives_its_class():
    found = score("PC PRES IMP IMP", "IMP IMP IMP PC", system="IMP IMP IMP PC")
    assert found.verb_counts == {"perfective": 1, "imperfective": 3}
    assert (found.score.scores["system"].score, found.constant) == (100, 100)


def test_a_few_imperfective_verbs_prove_nothing():
    reference = "IMP " * 4 + "PC " * 40
    found = score(
        reference, baseline="PC " * 36 + "- PC " * 4, system="IMP " * 4 + "PC " * 32 + "PC - " * 4
    )
    difference = found.score.differences["system"]
    assert (difference.delta, difference.outcome) == (50, "unclear")
    assert found.scarce_aspect == "imperfective"
    assert score("PC PC", system="PC PC").score is None


def test_in_compare(run, lines, tense_extra):
    texts = {name: text * 16 for name, text in lines.items()}
    texts["baseline"], texts["system"] = texts["system"], texts["baseline"]
    found = run(**texts, tense=None, fail_if_worse="aspect", subsets=["a"] * 7 + ["b"] * 105)
    aspect = found.to_json()["aspect"]
    assert (aspect["score"]["baseline"], aspect["score"]["system"]) == (100, 25)
    assert aspect["verbs"] == {"perfective": 32, "imperfective": 64}
    assert aspect["fates"]["system"] == {"right": 16, "wrong": 64, "other_form": 16, "not_found": 0}
    assert "Its aspect score is lower (25.0 against 100.0)." in found.verdict
    assert "Its score is below the 50 that always choosing one aspect would score." in found.verdict
    assert found.failures[0].startswith("The system is significantly worse in aspect score (-75.0")
    assert found.difference("aspect", subset="by:a").delta == -75
    mute = run(**texts | {"system": ["Non."] * 112}, tense=True)
    assert "largely because fewer of its verbs were found." in mute.verdict
    assert "more verbs that are missing or reworded (96 against 0)" in mute.verdict
    assert "too few perfective verbs to tell" in run(tense=True).verdict


def test_each_claim_about_the_score_says_if_it_rests_on_few_verbs(run, lines, tense_extra):
    texts = {name: text * 8 for name, text in lines.items()}
    texts["baseline"], texts["system"] = texts["system"], texts["baseline"]
    caveat = "though that rests on only 16 perfective verbs"
    found = run(**texts, tense=True, fail_if_worse="aspect")
    assert f"Its aspect score is lower (25.0 against 100.0), {caveat}." in found.verdict
    assert found.failures[0].endswith(f"{caveat}.")
    assert not any("perfective" in note for note in found.to_json()["notes"])
    alone = run(**texts | {"baseline": None}, tense=True)
    assert f"Its aspect score is 25.0, {caveat}. That is below the 50" in alone.verdict


def test_a_note_says_why_there_is_no_score(run, lines, tense_extra):
    found = run(**{name: text[:4] for name, text in lines.items()}, tense=True)
    note = "There is no aspect score, since the reference has no perfective verb."
    assert note in found.to_json()["notes"]
