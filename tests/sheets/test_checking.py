"""A spoiled sheet is refused, and a sheet that a spreadsheet program has only saved is not."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.sheets.summary import verdict

A, B = "Translation A", "Translation B"
TEXTS = ("Source", "Reference", A, B)
ALL_IMPROVED = [("yes", "yes", "system")] * 40


def moved(rows, columns):
    """Reverse some columns alone, as a sort of a selection does."""
    pairs = zip(rows, reversed(rows), strict=True)
    return [row | {name: other[name] for name in columns} for row, other in pairs]


def swapped(rows):
    return [row | {A: row[B], B: row[A]} for row in rows]


def retyped(rows):
    """Change spaces and quotes, as spreadsheet programs do."""
    marks = str.maketrans({'"': "”", "'": "’", "«": '"', " ": "\xa0 "})
    return [row | {name: row[name].translate(marks) for name in TEXTS} for row in rows]


@pytest.fixture
def filled(sheets):
    return sheets.fill(sheets.blank(size=40, bounded=20, unbounded=20), ALL_IMPROVED)


def test_a_sort_that_stops_at_any_column_is_refused(tmp_path, sheets, filled):
    headings = list(filled[0])
    for cut in range(1, len(headings)):
        for columns in headings[:cut], headings[cut:]:
            with pytest.raises(FactorizeError, match="not their own: 40 of 40"):
                sheets.score(sheets.save(tmp_path / "a.csv", moved(filled, columns)))


@pytest.mark.parametrize("column", [*TEXTS, "Verb", "Label"])
def test_a_column_that_was_sorted_alone_is_refused(tmp_path, sheets, filled, column):
    filled.sort(key=lambda row: row["Label"])
    with pytest.raises(FactorizeError, match=rf"a.csv:2: cell .2: item \d+ had the {column}"):
        sheets.score(sheets.save(tmp_path / "a.csv", moved(filled, [column])))


def test_swapped_translations_are_refused_unless_forced(tmp_path, sheets, filled):
    path = sheets.save(tmp_path / "a.csv", [*filled[:-1], *swapped(filled[-1:])])
    with pytest.raises(FactorizeError, match=r"cell F41: translations A and B have .* 1 of 40"):
        sheets.score(path)
    warnings = []
    assert "--force" in verdict(sheets.score(path, force=True, warn=warnings.append))
    assert "F41" in warnings[0]


def test_a_sheet_without_its_translations_is_refused(tmp_path, sheets, filled):
    rows = [{name: cell for name, cell in row.items() if name != B} for row in filled]
    with pytest.raises(FactorizeError, match="without the columns"):
        sheets.score(sheets.save(tmp_path / "a.csv", rows))


@settings(max_examples=5)
@given(st.permutations(range(40)))
def test_whole_rows_may_be_sorted_and_retyped(tmp_path, sheets, filled, order):
    path = sheets.save(tmp_path / "a.csv", retyped([filled[n] for n in order]))
    assert sheets.score(path).overall.translation.improved == 40


@pytest.mark.parametrize("kind", ["copied", "saved again", "draft"])
def test_a_copy_is_no_second_evaluator(tmp_path, sheets, filled, kind):
    rows = {"copied": filled[:3], "saved again": filled[::-1], "draft": filled[:30]}[kind]
    first = sheets.save(tmp_path / "a.csv", rows if kind == "copied" else filled)
    with pytest.raises(FactorizeError, match=r"b.csv: it looks like a copy of .*a.csv"):
        sheets.score(first, sheets.save(tmp_path / "b.csv", rows))


def test_evaluators_may_share_the_rows_and_agree_on_a_few(tmp_path, sheets, filled):
    first = sheets.save(tmp_path / "a.csv", filled[:25])
    second = sheets.save(tmp_path / "b.csv", filled[15:])
    assert sheets.score(first, second).overall.translation.improved == 40


@pytest.fixture
def version_1(tmp_path, sheets):
    """Fill a sheet of release 73b9cc9, and keep only its key and some of the files beside it."""

    def fill(*kept):
        stored = Path(__file__).with_name("version-1-blank")
        for name in ("sheet.key.json", *kept):
            shutil.copy(stored / name, tmp_path)
        system = (stored / "system.fr").read_text("utf-8")
        rows = sheets.read(stored / "sheet.csv")
        better = ["A" if row[A].lstrip("'") in system else "B" for row in rows]
        return sheets.fill(rows, [("yes", "yes", side) for side in better])

    return fill


AT_HAND = [(), ("sheet.csv",), ("baseline.fr", "system.fr")]


@pytest.mark.parametrize("kept", AT_HAND)
@pytest.mark.parametrize("spoil", [swapped, lambda rows: moved(rows, [A, B])])
def test_a_spoiled_sheet_of_version_1_is_refused(tmp_path, sheets, version_1, kept, spoil):
    message = "cell F2" if kept else "not as they were exported"
    with pytest.raises(FactorizeError, match=message):
        sheets.score(sheets.save(tmp_path / "a.csv", spoil(version_1(*kept))))


@pytest.mark.parametrize("kept", AT_HAND)
def test_a_sound_sheet_of_version_1_is_scored(tmp_path, sheets, version_1, kept):
    rows = version_1(*kept)[::-1]
    path = sheets.save(tmp_path / "a.csv", retyped(rows) if kept else rows)
    assert sheets.score(path).overall.translation.improved == 6
    warnings = []
    part = sheets.save(tmp_path / "a.csv", rows[1:])
    assert sheets.score(part, warn=warnings.append).overall.translation.improved == 5
    assert len(warnings) == (not kept)
