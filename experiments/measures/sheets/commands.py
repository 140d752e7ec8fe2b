"""The real commands from end to end, with evaluators who read only the texts of their sheets."""

import csv
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from experiments.measures.sheets.judged import FILES, SOURCE, TENSE, KnownVerb
from factorize.evaluation.texts import BASELINE
from factorize.formats.tables import fold
from factorize.sheets import layout
from factorize.sheets.key import REFERENCE

# A fifth of the test set's verbs have a known answer. The evaluators leave the other rows empty.
ROWS = 700


def run_commands(known: Sequence[KnownVerb], seed: int) -> Any:
    """Export a sheet for two evaluators, fill it in, and give what `sheet score --json` prints."""
    with TemporaryDirectory() as folder:
        _factorize(
            *("export", "--questions=errors", f"--source={SOURCE}"),
            *(f"--reference={FILES[REFERENCE]}", f"--baseline={FILES[BASELINE]}"),
            *(f"--candidate={TENSE}={FILES[TENSE]}", "--evaluators=2"),
            *(f"--size={ROWS}", f"--seed={seed}", f"--output={folder}/sheet.csv"),
        )
        sheets = sorted(Path(folder).glob("sheet-?.csv"))
        for sheet in sheets:
            _fill(sheet, known)
        return json.loads(_factorize("score", *map(str, sheets), "--json"))


def _factorize(*arguments: str) -> bytes:
    return subprocess.check_output([sys.executable, "-m", "factorize", "sheet", *arguments])


def _fill(sheet: Path, known: Sequence[KnownVerb]) -> None:
    answers = {
        (each.sentence.strip("'"), _letters(text)): each.answers[author]
        for each in known
        for author, text in {
            **each.verb.segment.outputs,
            REFERENCE: each.verb.segment.reference,
        }.items()
    }
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        for letter, heading in layout.TRANSLATION.items():
            if heading in row:
                shown = row[layout.SOURCE].strip("'"), _letters(row[heading])
                row[layout.VERB_IN[letter].heading] = answers.get(shown, "")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")
