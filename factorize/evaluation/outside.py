"""Scores that another program gave each line: plain numbers, or what COMET or MetricX writes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.evaluation.given import Input
from factorize.evaluation.texts import OutsideScores, Text
from factorize.evaluation.typography import same_words
from factorize.formats.lines import name_of, read_lines
from factorize.formats.stored import parse_json
from factorize.options import option_name

_FORMATS = "Give one number a line, or the output of `comet-score` or of MetricX."
_LARGEST_SCORE = 1e9
_PRINTED_BY_COMET = re.compile(r"^(.*)\tSegment \d+\tscore: (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class _Column:
    """The scores of one output."""

    name: str
    scores: list[float]
    translations: list[str] | None = None  # what was scored, if the file says
    file: str = ""  # the name of the file that was scored, if only that is known
    counts_errors: bool = False

    def first_other_line(self, output: Text) -> int | None:
        pairs = enumerate(zip(self.translations or (), output.lines, strict=False), 1)
        return next((n for n, (a, b) in pairs if a != b and same_words(a) != same_words(b)), None)


def read_scores(
    name: str, inputs: Sequence[Input], outputs: Sequence[Text], kept: Sequence[bool]
) -> OutsideScores:
    """Give one measure's scores for each output. `kept` marks the scored lines of a WMT test set.

    Scores that come with their translations are matched by them, and others by their file's name
    or their order.
    """
    columns = [_cut(column, outputs[0], kept) for each in inputs for column in _columns(each)]
    chosen = []
    for number, output in enumerate(outputs):
        in_order = [columns[number]] if len(columns) == len(outputs) else []
        named = [column for column in columns if column.file == Path(output.name).name]
        in_order = named if len(named) == 1 else in_order
        with_text = [column for column in columns if column.translations]
        fitting = (each for each in (*in_order, *with_text) if not each.first_other_line(output))
        if column := next(fitting, None):
            chosen.append(column.scores)
        elif with_text:
            nearest = max(with_text, key=lambda each: each.first_other_line(output) or 0)
            raise FactorizeError(
                f"{output.name}:{nearest.first_other_line(output)}: this is not the translation "
                f"that was scored in {nearest.name}. Score this output for {name}."
            )
        else:
            raise FactorizeError(
                f"{option_name('--scores')} has {len(columns)} for {name}, but needs one file for "
                f"each output, in this order: {', '.join(each.name for each in outputs)}."
            )
    return OutsideScores(chosen, all(column.counts_errors for column in columns))


def _cut(column: _Column, output: Text, kept: Sequence[bool]) -> _Column:
    if kept and len(column.scores) == len(kept):
        translations = column.translations and list(compress(column.translations, kept))
        return replace(
            column, scores=list(compress(column.scores, kept)), translations=translations
        )
    if len(column.scores) != len(output.lines):
        raise FactorizeError(
            f"{column.name} has {len(column.scores):,} scores, but {output.name} has "
            f"{len(output.lines):,} lines. Give one score for each line."
        )
    return column


def _columns(given: Input) -> list[_Column]:
    text = Text(name_of(given), list(read_lines(given))) if isinstance(given, Path) else given
    whole = "\n".join(text.lines).rstrip()
    lines = whole.split("\n") if whole else []
    if printed := _PRINTED_BY_COMET.findall(whole):
        of_files: dict[str, list[float]] = {}
        for file, score in printed:
            of_files.setdefault(file, []).append(_number(score, text.name))
        return [_Column(text.name, each, file=Path(file).name) for file, each in of_files.items()]
    if not whole.lstrip().startswith("{"):
        numbers = [_number(line, f"{text.name}:{n}") for n, line in enumerate(lines, 1)]
        return [_Column(text.name, numbers)]
    if '"prediction"' in lines[0] and '"COMET"' not in lines[0]:
        records = [parse_json(line, f"{text.name}:{n}") for n, line in enumerate(lines, 1)]
        return [
            replace(
                _from_records(text.name, records, "prediction", "hypothesis"), counts_errors=True
            )
        ]
    by_file = parse_json(whole, text.name, _FORMATS)
    return [_from_records(f"{text.name} ({f})", rows, "COMET", "mt") for f, rows in by_file.items()]


def _from_records(name: str, records: Any, score: str, translation: str) -> _Column:
    if not (isinstance(records, list) and all(isinstance(each, dict) for each in records)):
        raise FactorizeError(f"{name}: this is no list of scored lines. {_FORMATS}")
    scores = [_number(str(each.get(score)), f"{name}:{n}") for n, each in enumerate(records, 1)]
    texts = [each[translation] for each in records if isinstance(each.get(translation), str)]
    return _Column(name, scores, texts if len(texts) == len(scores) else None)


def _number(text: str, place: str) -> float:
    try:
        number = float(text.replace(",", "."))  # a spreadsheet may write 0,85
    except ValueError:
        number = math.nan
    if not abs(number) < _LARGEST_SCORE:
        raise FactorizeError(f"{place}: {text[:40]!r} is not a score. {_FORMATS}")
    return number
