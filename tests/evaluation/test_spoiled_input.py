"""Input that would give a wrong verdict is refused, or its lines are left out or failed."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from factorize.errors import FactorizeError
from factorize.evaluation import affixes
from factorize.evaluation.checks import check_outputs
from factorize.evaluation.texts import Text
from factorize.formats.lines import read_lines

TESTS = Path(__file__).parents[1]
ENGLISH = [f"The miller said that the wheel of mill {n} was broken again." for n in range(40)]
FRENCH = [f"Le meunier a dit que la roue du moulin {n} était cassée." for n in range(40)]
OUTPUT = [line.replace("dit", "déclaré") for line in FRENCH]


@pytest.fixture
def pair(run):
    texts = {"reference": FRENCH, "baseline": OUTPUT, "system": OUTPUT, "source": None}
    return lambda **options: run(**texts | options)


def failed(comparison):
    kinds = comparison.to_json()["lines"]["system"]["failed"]
    return {kind: lines for kind, lines in kinds.items() if lines}


def test_a_name_picks_its_column(command):
    table = TESTS / "formats" / "cases" / "systems-in-columns" / "all.csv"
    options = f"--reference {table} --baseline engine_a={table} --candidate engine_b={table}"
    printed = command(options).stdout
    assert "engine_b is significantly better than engine_a" in printed
    assert f"Read as engine_b: {table} (engine_b)" in printed


def test_bracket_tags_are_refused(command):
    with pytest.raises(FactorizeError, match=r"marked.fr:1: 30 of 30 lines have tags .*\[b\]"):
        command("--reference ref.fr --baseline marked.fr --system plain.fr", case="bracket-tags")


@pytest.mark.parametrize(
    "tag",
    ["[url=a.fr]", "[/i]", "{1}", "{{name}}", "{b>", "[1}", "⟦2⟧", "<1/>", "&lt;/b&gt;", "###"],
)
def test_a_tag_is_refused_unless_the_reference_has_one(pair, tag):
    reference, tagged = ([f"{line} {tag}" for line in text] for text in (FRENCH, OUTPUT))
    with pytest.raises(FactorizeError, match="system:1: 40 of 40 lines have"):
        pair(system=tagged)
    assert not failed(pair(reference=reference, system=tagged))


def test_a_prompts_separator_in_some_lines_fails_them(pair):
    found = pair(system=[f"{line} ###" for line in OUTPUT[:8]] + OUTPUT[8:])
    assert failed(found) == {"separator": list(range(1, 9))}
    assert found.warnings[0].startswith("system:1: 8 of 40 lines have a prompt's separator")
    assert "by a prompt's separator (8 against 0)" in found.verdict


def test_a_real_output_with_separators_is_scored(data, run):
    reference, output = (list(read_lines(p))[::15] for p in (REFERENCE, SYSTEMS["mt0-xxl"]))
    found = run(reference=reference, system=output, baseline=None, source=None)
    assert failed(found)["separator"] == [n for n, line in enumerate(output, 1) if "###" in line]
    assert "###" in found.warnings[0]


@pytest.mark.parametrize("source", ["", "--source src.en --no-tense"])
def test_one_answer_to_different_sources_fails(command, source):
    options = f"--reference ref.fr --baseline a.fr --system b.fr {source} --fail-if-worse failures"
    lines = json.loads(command(f"{options} --json", case="repeated-lines", status=3).stdout)[
        "lines"
    ]
    assert lines["system"]["failed"]["repeated"] == [1, 6, 11, 16, 21, 26]
    assert not any(lines["baseline"]["failed"].values())


def test_like_sentences_may_share_a_translation(pair):
    reference = ["Ouais.", "Si.", "D'accord.", *(f"La séance est levée{end}" for end in ".!…")]
    system = ["Oui."] * 3 + ["La séance est close."] * 3
    assert not failed(pair(reference=reference + FRENCH[6:], system=system + OUTPUT[6:]))


@pytest.mark.parametrize(
    "options",
    [
        {"reference": ENGLISH},
        {"reference": ENGLISH, "baseline": ENGLISH},
        {"reference": [FRENCH, ENGLISH]},
        {"reference": [FRENCH, ENGLISH], "source": ENGLISH},
        {"reference": ENGLISH, "baseline": None, "system": ENGLISH, "language": "fr"},
    ],
)
def test_the_source_is_no_reference(pair, options):
    with pytest.raises(FactorizeError, match=r"reference\S* looks English"):
        pair(**options)


def test_translations_into_english_are_scored(pair):
    output = [line.replace("said", "stated") for line in ENGLISH]
    assert pair(reference=ENGLISH, baseline=output, system=output).warnings == []
    assert "worse" in pair(reference=ENGLISH, baseline=output, language="en").verdict


def test_lines_without_a_reference_are_left_out(pair, tmp_path):
    system = [*OUTPUT[:20], *FRENCH[20:]]
    found = pair(reference=[""] * 8 + FRENCH[8:], system=system, report=tmp_path / "report.html")
    alone = pair(reference=FRENCH[8:], baseline=OUTPUT[8:], system=system[8:])
    assert found.to_json()["subsets"] == alone.to_json()["subsets"]
    assert found.warnings[0].endswith("are left out of every score (8).")
    assert "Line 21 " in (tmp_path / "report.html").read_text(encoding="utf-8")
    with_second = pair(reference=[[""] * 8 + FRENCH[8:], FRENCH])
    assert with_second.to_json()["subsets"]["all"]["sentences"] == 40


def test_a_short_shift_that_ends_is_left_out(data, run):
    folder = data / "system-outputs" / "wmt21-en-ru"
    # The second translator joined lines 743 and 744, and split line 755.
    first, second = (list(read_lines(folder / f"ref-{name}.ru.xz")) for name in "AB")
    texts = {"reference": first, "baseline": None, "source": None}
    found = run(**texts, system=second)
    assert "are left out for all systems" in found.warnings[0]
    scored = found.measurements.subsets["all"].lines
    assert not scored[742:755].any()
    assert scored.sum() > 980
    with pytest.raises(FactorizeError, match="shifted by 1"):
        run(**texts, system=[*first[:987], *first[988:], "Конец."])


@pytest.mark.parametrize(
    ("form", "edge"),
    [
        ("{} [end of text]", "ending"),
        ("{}<EOS>", "ending"),
        ("{} Fin du texte.", "ending"),
        ("{} (score -0.{n})", "ending"),
        ("Assistant : {}", "opening"),
        ("{n}. {}", "opening"),
        ("« {} »", "opening"),
    ],
)
def test_an_opening_or_ending_is_refused_unless_the_reference_has_it(pair, form, edge):
    reference, output = (
        [form.format(line, n=n) if n > 9 else line for n, line in enumerate(text)]
        for text in (FRENCH, OUTPUT)
    )
    with pytest.raises(FactorizeError, match=f"baseline:11: most lines share an {edge}"):
        pair(baseline=output)
    assert "the result may be wrong" in pair(baseline=output, force=True).warnings[0]
    assert pair(reference=reference, baseline=output, system=output).warnings == []


@pytest.mark.parametrize(
    ("reference", "output"),
    [
        ([line.rstrip(".") for line in FRENCH], OUTPUT),
        ([f"« {line} »" for line in FRENCH], [f'"{line}"' for line in OUTPUT]),
        (FRENCH, [line.lower().replace(".", " .") for line in OUTPUT]),
        (FRENCH, [line.replace("Le", "Ce").replace("cassée", "brisée") for line in OUTPUT]),
        (FRENCH, ["Désolé, le service ne répond pas."] * 30 + OUTPUT[30:]),
    ],
    ids=["full stops", "quotes", "tokens", "other words in a template", "one answer"],
)
def test_lines_may_begin_or_end_alike(reference, output):
    for edge in affixes.FIRST_TOKEN, affixes.LAST_TOKEN:
        assert affixes.lines_with_affix(output, reference, edge) == []


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.text("abcXYZ <>[]|_", min_size=1, max_size=12).filter(str.strip))
def test_any_added_ending_is_found(ending):
    output = [f"{line} {ending}" for line in OUTPUT]
    assert affixes.lines_with_affix(output, FRENCH, affixes.LAST_TOKEN) == list(range(40))


def test_no_real_output_has_an_opening_or_ending(data):
    reference, *outputs = (
        Text(path.name, list(read_lines(path))[:200]) for path in (REFERENCE, *SYSTEMS.values())
    )
    assert check_outputs([reference], outputs, force=False, warn=print) == []


@pytest.mark.parametrize("references", [FRENCH, [[f"Oui. {line}" for line in FRENCH], FRENCH]])
def test_a_reference_is_no_output(pair, references):
    nearly = [OUTPUT[0], *(line.replace(".", " .") for line in FRENCH[1:])]
    with pytest.raises(FactorizeError, match="system has the text of the reference"):
        pair(reference=references, system=nearly)
    assert "better" in pair(reference=references, system=nearly, force=True).verdict
    assert "better" in pair(reference=references, system=OUTPUT[:8] + FRENCH[8:]).verdict


def test_missing_values_count_as_empty(pair):
    missing = ["nan", "NaN", " None ", "#N/A", "null", "<NA>", "NA", "\\N"]
    found, empty = (pair(reference=start + FRENCH[8:]) for start in (missing, [""] * 8))
    assert found.to_json() == empty.to_json()
    assert found.to_json()["subsets"]["all"]["sentences"] == 32
    assert failed(pair(system=["nan", *OUTPUT[1:]])) == {"empty": [1]}


def test_copies_of_the_source_in_a_reference_are_left_out(pair):
    found = pair(reference=FRENCH[:26] + ENGLISH[26:], source=ENGLISH)
    alone = pair(reference=FRENCH[:26] + [""] * 14, source=ENGLISH)
    assert found.to_json()["subsets"] == alone.to_json()["subsets"]
    assert found.warnings[0].startswith("reference:27: 14 of 40 lines of this reference are copies")


def test_a_partly_english_reference_is_refused_without_the_source(pair):
    with pytest.raises(FactorizeError, match=r"reference:27: at least 14 of 40 lines .* English"):
        pair(reference=FRENCH[:26] + ENGLISH[26:])


@pytest.mark.parametrize("source", [None, ENGLISH])
def test_a_few_lines_may_stay_english(pair, source):
    reference, output = (ENGLISH[:2] + text[2:] for text in (FRENCH, OUTPUT))
    found = pair(reference=reference, system=output, source=source)
    assert found.to_json()["subsets"]["all"]["sentences"] == 40
    assert not failed(found)


@pytest.mark.parametrize(
    "answer",
    [
        "Désolé, je ne peux pas traduire cette phrase (requête req_{letter}x).",
        "2025-03-01 12:4{n}:55 le service ne répond pas, veuillez réessayer.",
        "La requête 9f{n}e-{letter}{letter}ab-77c1 a été refusée par le serveur.",
    ],
)
def test_one_answer_fails_whatever_its_id_or_time(pair, answer):
    answers = [answer.format(n=n, letter=letter) for n, letter in enumerate("abcdefgh")]
    assert failed(pair(system=answers + OUTPUT[8:])) == {"repeated": list(range(1, 9))}


def test_lines_that_differ_in_their_sentences_numbers_are_no_one_answer(pair):
    reference = [f"Fin des travaux du jour à {hour} heures." for hour in range(10, 15)]
    system = [f"La séance est levée à {hour} heures." for hour in range(10, 15)]
    assert not failed(pair(reference=reference + FRENCH[5:], system=system + OUTPUT[5:]))
