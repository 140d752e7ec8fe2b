"""From evaluators' files to their judgements, checked against the key and against each other."""

import filecmp
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.lines import name_of
from factorize.options import Warn
from factorize.sheets.checking import foreign_texts
from factorize.sheets.key import Key, find_key, read_key
from factorize.sheets.layout import COMMENT
from factorize.sheets.reading import FilledSheet, Judgement, judgements_of, read_sheet
from factorize.sheets.scoring import Evaluation, SheetScores, score
from factorize.sheets.settings import ScoreSettings
from factorize.sheets.version_1 import recover_translations

# People differ on some verbs. Sheets that answer this many rows without one difference are copies.
ROWS_OF_A_COPY = 30


def score_sheets(settings: ScoreSettings, warn: Warn) -> SheetScores:
    """Score the copies of one sheet, each filled by one evaluator."""
    first, *others = read_evaluations(settings, warn)
    if others:
        raise FactorizeError(
            f"{min(first.judgements)} and {min(others[0].judgements)} come from different exports. "
            "Score them one after the other."
        )
    return score(first)


def read_evaluations(settings: ScoreSettings, warn: Warn) -> list[Evaluation]:
    """Read filled sheets, and gather those that come from one export."""
    refuse_repeated_files(settings.sheets)
    by_code = defaultdict(list)
    for sheet in map(read_sheet, settings.sheets):
        by_code[sheet.code].append(sheet)
    return [_evaluation(sheets, settings, warn) for sheets in by_code.values()]


def refuse_repeated_files(paths: Sequence[Path]) -> None:
    for first, second in combinations(filter(Path.exists, paths), 2):
        if first.samefile(second):
            raise FactorizeError(f"{second}: this file is given twice. Name each one once.")


def _evaluation(sheets: Sequence[FilledSheet], settings: ScoreSettings, warn: Warn) -> Evaluation:
    code, path = sheets[0].code, sheets[0].path
    key_path = settings.key or find_key(code, path, [each.parent for each in settings.sheets])
    key = read_key(key_path)
    if key.code != code:
        raise FactorizeError(
            f"{key_path}: this key has the code {key.code}, and {path} has {code}. "
            "Give the key that was exported with this sheet."
        )
    judgements = {sheet.path: judgements_of(sheet, key) for sheet in sheets}
    faults: list[str | None] = []
    if key.format_version == 1 and not recover_translations(key, key_path, sheets):
        faults += _unverified(sheets, key, warn)
    faults += [foreign_texts(sheet, key) for sheet in sheets]
    faults += _copies(judgements)
    forced = refuse_unless_forced(faults, settings.force, warn)
    return Evaluation(
        key,
        judgements={name_of(path): of_sheet for path, of_sheet in judgements.items()},
        comments={name_of(sheet.path): _comments(sheet) for sheet in sheets},
        forced=[*key.forced, *forced],
    )


def _unverified(sheets: Sequence[FilledSheet], key: Key, warn: Warn) -> Iterator[str]:
    """Object to each sheet of version 1 that should have its key's hash, and has not."""
    remedy = "To have each row checked, put the blank sheet beside its key."
    for sheet in sheets:
        if sheet.has_translations and len(sheet.rows) == len(key.items):
            yield (
                f"{sheet.path}: its translations are not as they were exported. An edit, a sort of "
                f"some columns, or a swap of A and B may have spoiled the answers. {remedy}"
            )
        else:
            warn(f"{sheet.path}: a key of version 1 cannot check a part of a sheet. {remedy}")


def _copies(judgements: dict[Path, list[Judgement]]) -> Iterator[str]:
    """Object to a sheet that is another's copy or draft, which would give one person two votes."""
    for first, second in combinations(judgements, 2):
        pairs = zip(judgements[first], judgements[second], strict=True)
        shared = [(ours, theirs) for ours, theirs in pairs if ours and theirs]
        if not shared or any(ours != theirs for ours, theirs in shared):
            continue
        if len(shared) >= ROWS_OF_A_COPY or filecmp.cmp(first, second, shallow=False):
            yield (
                f"{second}: it looks like a copy of {first}, with the same answers in all "
                f"{len(shared):,} rows that both answer. Give one sheet for each evaluator."
            )


def _comments(sheet: FilledSheet) -> dict[int, str]:
    return {item: row[COMMENT] for item, row in sheet.rows.items() if row[COMMENT]}
