"""Reading the files of `--scores`: plain numbers, COMET's and MetricX's output, and tables."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from factorize.errors import FactorizeError
from factorize.evaluation.arguments import Input
from factorize.formats.lines import name_of, read_lines
from factorize.formats.stored import parse_json
from factorize.formats.tables import MAX_ROWS, fold, is_skipped, read_table

UNRATED = math.nan

_FORMATS = (
    "Give one number a line, the output of `comet-score` or of MetricX, or a table with the "
    "columns system, seg_id and score."
)
_LARGEST_SCORE = 1e9
_PRINTED_BY_COMET = re.compile(r"^(.*)\tSegment (\d+)\tscore: (\S*)", re.MULTILINE)
# WMT's MQM scores of 2020 and 2021 mix spaces and tabs between their columns.
_WMT_HEADER = ["system", "mqm_avg_score", "seg_id"]
_REQUIRED_COLUMNS = {"system": ["sys"], "score": ["mqm_avg_score"]}
_OPTIONAL_COLUMNS = {"seg_id": ["line", "segment"], "hyp": ["translation"]}


@dataclass(frozen=True)
class ScoredOutput:
    """The scores of one output, with whatever their file says of whose they are."""

    origin: str  # where they were read, for messages
    scores: list[float]
    translations: list[str | None] | None = None  # the text of each line that was scored
    path: str = ""  # the file that was scored, as the scoring program was given it
    system: str = ""
    folder: Path = Path()  # where the file of scores lies
    is_numbered: bool = False  # then lines after the last that it names are unrated
    counts_errors: bool = False

    @property
    def is_anonymous(self) -> bool:
        return not (self.translations or self.path or self.system)


class _Rating(NamedTuple):
    """A row of a table."""

    place: str
    system: str
    score: str
    line: str | None = None  # from 1; None if the table does not number its lines
    translation: str | None = None


def read_score_file(file: Input) -> list[ScoredOutput]:
    if not isinstance(file, Path):
        return [_plain_numbers(file.name, file.lines)]
    if file.suffix.lower() == ".xlsx":
        return _table(file)
    return [replace(each, folder=file.parent) for each in _text_file(file)]


def _text_file(file: Path) -> list[ScoredOutput]:
    name, lines = name_of(file), list(read_lines(file))
    whole = "\n".join(lines)
    rows = [(f"{name}:{n}", line.split()) for n, line in enumerate(lines, 1) if line.strip()]
    if printed := _PRINTED_BY_COMET.findall(whole):
        return _printed_by_comet(name, printed)
    if whole.lstrip().startswith("{"):
        return _json(name, whole)
    if not rows or _parsed(" ".join(rows[0][1])) is not None:
        return [_plain_numbers(name, lines)]

    first = rows[0][1]
    if first == _WMT_HEADER:
        return _by_system(name, (_split_row(*row, columns=3) for row in rows[1:]))
    if len(first) == 2 and _parsed(first[1]) is not None:  # mt-metrics-eval's .seg.score
        return _by_system(name, (_split_row(*row, columns=2) for row in rows))
    if {"category", "severity"} <= set(first):
        raise FactorizeError(
            f"{name}: this table lists single MQM errors. Give the scores of whole segments, "
            "which WMT publishes as avg_seg_scores.tsv and as .seg.score."
        )
    is_table = any(re.search(r"[\t;]|,\D", line) for line in lines)
    return _table(file) if is_table else [_plain_numbers(name, lines)]


def _plain_numbers(name: str, lines: Sequence[str]) -> ScoredOutput:
    return ScoredOutput(name, [_score(line, f"{name}:{n}") for n, line in enumerate(lines, 1)])


def _printed_by_comet(name: str, printed: list[tuple[str, str, str]]) -> list[ScoredOutput]:
    by_path: dict[str, list[float]] = defaultdict(list)
    for path, segment, score in printed:
        if segment != str(len(by_path[path])):
            raise FactorizeError(
                f"{name}: segment {segment} of {path} stands where segment {len(by_path[path])} "
                "should. Give what one run of `comet-score` printed, unchanged."
            )
        by_path[path].append(_score(score, name))
    return [ScoredOutput(f"{name} ({path})", each, path=path) for path, each in by_path.items()]


def _json(name: str, whole: str) -> list[ScoredOutput]:
    lines = whole.strip().split("\n")
    if '"prediction"' in lines[0] and '"COMET"' not in lines[0]:  # MetricX
        records = [parse_json(line, f"{name}:{n}") for n, line in enumerate(lines, 1)]
        scored = _from_records(name, records, "prediction", "hypothesis")
        return [replace(scored, counts_errors=True)]
    return [
        replace(_from_records(f"{name} ({path})", records, "COMET", "mt"), path=path)
        for path, records in parse_json(whole, name, _FORMATS).items()
    ]


def _from_records(name: str, records: Any, score: str, translation: str) -> ScoredOutput:
    is_list = isinstance(records, list)
    if not (is_list and all(isinstance(each, dict) and score in each for each in records)):
        raise FactorizeError(f"{name}: this is no list of scored lines. {_FORMATS}")
    scores = [_score(str(each[score]), f"{name}:{n}") for n, each in enumerate(records, 1)]
    texts = [each[translation] for each in records if isinstance(each.get(translation), str)]
    return ScoredOutput(name, scores, texts if len(texts) == len(scores) else None)


def _split_row(place: str, cells: list[str], columns: int) -> _Rating:
    if len(cells) != columns:
        raise FactorizeError(f"{place}: this row has {len(cells)} columns, and not {columns}.")
    return _Rating(place, *cells)


def _table(file: Path) -> list[ScoredOutput]:
    ratings = [
        _Rating(
            f"{row.header.file}:{row.number}",
            row["system"],
            row["score"],
            *(row[name] if name in row.header.positions else None for name in _OPTIONAL_COLUMNS),
        )
        for row in read_table(file, _REQUIRED_COLUMNS, _OPTIONAL_COLUMNS)
    ]
    return _by_system(name_of(file), ratings)


def _by_system(name: str, ratings: Iterable[_Rating]) -> list[ScoredOutput]:
    by_system: dict[str, list[_Rating]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for rating in ratings:
        if not rating.system:
            raise FactorizeError(f"{rating.place}: this row names no system.")
        if (spelling := spellings.setdefault(fold(rating.system), rating.system)) != rating.system:
            raise FactorizeError(
                f"{rating.place}: are {rating.system!r} and {spelling!r} one system? Spell them "
                "alike, or make them differ in more than case and punctuation."
            )
        by_system[rating.system].append(rating)
    if not by_system:
        raise FactorizeError(f"{name}: the table has no rows under its header.")
    return [_by_line(f"{name} ({system})", rows) for system, rows in by_system.items()]


def _by_line(origin: str, ratings: Sequence[_Rating]) -> ScoredOutput:
    """Put one system's ratings in the order of lines. Several for one line give their mean."""
    lines = [_line_index(rating, index) for index, rating in enumerate(ratings)]
    scores: dict[int, list[float]] = defaultdict(list)
    translations = {}
    for line, rating in zip(lines, ratings, strict=True):
        translations[line] = rating.translation
        if not math.isnan(score := _score(rating.score, rating.place)):
            scores[line].append(score)
    all_lines = range(max(lines) + 1)
    return ScoredOutput(
        origin,
        [fmean(scores[line]) if line in scores else UNRATED for line in all_lines],
        list(map(translations.get, all_lines)) if any(translations.values()) else None,
        system=ratings[0].system,
        is_numbered=ratings[0].line is not None,
    )


def _line_index(rating: _Rating, index_of_row: int) -> int:
    if rating.line is None:
        return index_of_row
    number = rating.line.removesuffix(".0")  # as pandas writes a column that has gaps
    if not (re.fullmatch(r"[1-9]\d{0,6}", number) and int(number) <= MAX_ROWS):
        raise FactorizeError(
            f"{rating.place}: {rating.line[:40]!r} is not the number of a line. The first is 1."
        )
    return int(number) - 1


def _parsed(text: str) -> float | None:
    if is_skipped(text) or text.strip().casefold() in ("none", "<na>"):
        return UNRATED
    try:
        return float(text.replace(",", ".").replace("−", "-"))  # as spreadsheets write −0,85
    except ValueError:
        return None


def _score(text: str, place: str) -> float:
    score = _parsed(text)
    if score is None or abs(score) >= _LARGEST_SCORE:
        raise FactorizeError(f"{place}: {text[:40]!r} is not a score. {_FORMATS}")
    return score
