import csv
from itertools import zip_longest
from types import SimpleNamespace

import pytest

from factorize.formats.tables import read_table
from factorize.sheets.export import export_sheet
from factorize.sheets.layout import BETTER, DIFFERENCE, IDENTIFIED, LABEL_RIGHT
from factorize.sheets.score import score_sheets
from factorize.sheets.settings import ExportSettings, ScoreSettings


@pytest.fixture
def write_test_set(tmp_path):
    """A factored source, and translations that name their author and line."""

    def write(bounded=6, unbounded=6, opening="Team", **replaced):
        verbs = ["arrived|BOUNDED"] * bounded + ["waited|UNBOUNDED"] * unbounded
        lines = {
            "source": [f"{opening}|NULL {n}|NULL {v} .|NULL" for n, v in enumerate(verbs, 1)],
            **{
                role: [f'{opening} {n}; "été", {role}' for n in range(1, len(verbs) + 1)]
                for role in ("reference", "baseline", "system")
            },
            **replaced,
        }
        for role, text in lines.items():
            (tmp_path / f"{role}.txt").write_text("\n".join([*text, ""]), encoding="utf-8")
        return {role: tmp_path / f"{role}.txt" for role in lines}

    return write


def export(**options):
    warnings = []
    exported = export_sheet(ExportSettings(**options), warnings.append)
    return SimpleNamespace(**vars(exported), path=exported.paths[0], warnings=warnings)


def score(*paths, warn=None, **options):
    """Give the figures. Unless the test takes the warnings, only one about empty cells may come."""

    def expect_no_other(warning):
        assert "leave it empty" in warning

    return score_sheets(ScoreSettings(sheets=paths, **options), warn or expect_no_other).figures


def read_rows(path):
    rows = read_table(path, {"Verb": ()})
    return [dict(zip_longest(row.header.headings, row.cells, fillvalue="")) for row in rows]


def fill(rows, answers):
    """Answer as someone would who judges the text: `system` becomes the column that holds it."""
    filled = [dict(row) for row in rows]
    for row, given in zip(filled, answers, strict=False):
        for question, answer in zip(
            (IDENTIFIED, LABEL_RIGHT, BETTER, DIFFERENCE), given, strict=False
        ):
            if answer in ("system", "baseline"):
                answer = "A" if row["Translation A"].endswith(answer) else "B"
            row[question.heading] = answer
    return filled


def save_csv(path, rows, above=(), below=(), **dialect):
    with path.open("w", newline="", encoding="utf-8") as stream:
        body = [list(rows[0]), *(row.values() for row in rows)]
        csv.writer(stream, **dialect).writerows([*above, *body, *below])
    return path


@pytest.fixture
def sheets(tmp_path, write_test_set):
    def blank(name="sheet.csv", size=12, **test_set):
        export(**write_test_set(**test_set), output=tmp_path / name, size=size)
        return read_rows(tmp_path / name)

    return SimpleNamespace(
        blank=blank, read=read_rows, fill=fill, save=save_csv, export=export, score=score
    )
