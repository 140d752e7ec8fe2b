"""Input that would give a wrong verdict is refused, or its lines are left out or failed."""

import json
from pathlib import Path

import pytest

from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from factorize.errors import FactorizeError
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
    assert pair(reference=ENGLISH, baseline=ENGLISH, system=ENGLISH).warnings == []
    assert "worse" in pair(reference=ENGLISH, baseline=ENGLISH, language="en").verdict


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
