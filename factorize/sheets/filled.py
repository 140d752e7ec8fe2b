"""From evaluators' files to their judgements, checked against the key and against each other."""

import filecmp
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.lines import name_of
from factorize.options import Warn
from factorize.sheets.checking import altered_texts
from factorize.sheets.errors.checking import misleading_answers, without_stray_answers
from factorize.sheets.judgements import Evaluation
from factorize.sheets.key import ADJUDICATOR, ErrorKey, Key, PaperKey, find_key, read_key
from factorize.sheets.layout import COMMENT, RIGHT, TRANSLATION_A, TRANSLATION_B
from factorize.sheets.reading import FilledSheet, Judgement, judgements_of, read_sheet
from factorize.sheets.settings import ScoreSettings
from factorize.sheets.team import items_of, recipient_of
from factorize.sheets.version_1 import recover_translations

# People differ on some verbs. Sheets that answer this many rows without one difference are copies.
MIN_ROWS_TO_CALL_A_COPY = 30

Judgements = Mapping[Path, Sequence[Judgement]]  # by sheet, in the order of the key's items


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
    key_path, key = _key_of(sheets[0], settings)
    evaluators = [sheet for sheet in sheets if sheet.recipient != ADJUDICATOR]
    adjudicators = [sheet for sheet in sheets if sheet.recipient == ADJUDICATOR]
    if not evaluators:
        raise FactorizeError(
            f"{sheets[0].path}: an adjudicator's sheet holds only the disputed rows. "
            "Give the evaluators' sheets with it."
        )
    judgements = {sheet.path: judgements_of(sheet, key) for sheet in sheets}
    faults: list[str | None] = []
    if isinstance(key, ErrorKey):
        for sheet in evaluators:
            faults += misleading_answers(sheet, key, judgements[sheet.path])
        judgements = {path: without_stray_answers(key, own) for path, own in judgements.items()}
    elif key.format_version == 1 and not recover_translations(key, key_path, sheets):
        faults += _unverified(sheets, key, warn)
    faults += [altered_texts(sheet, key) for sheet in sheets]
    faults += _copies(evaluators, judgements)
    forced = refuse_unless_forced(faults, settings.force, warn)
    _warn_of_absent_evaluators(key, evaluators, warn)
    for sheet in adjudicators:
        if not any(judgements[sheet.path]):
            warn(f"{sheet.path}: this adjudicator's sheet has no answers, so it settles nothing.")
    return Evaluation(
        key,
        judgements={name_of(sheet.path): judgements[sheet.path] for sheet in evaluators},
        assigned={name_of(each.path): items_of(each.recipient, key) for each in evaluators},
        rulings=_rulings(adjudicators, judgements, len(key.items)),
        comments={name_of(sheet.path): _comments(sheet) for sheet in sheets},
        forced=[*key.forced, *forced],
    )


def _key_of(sheet: FilledSheet, settings: ScoreSettings) -> tuple[Path, Key]:
    folders = [each.parent for each in settings.sheets]
    path = settings.key or find_key(sheet.code, sheet.path, folders)
    key = read_key(path)
    if key.code != sheet.code:
        raise FactorizeError(
            f"{path}: this key has the code {key.code}, and {sheet.path} has {sheet.code}. "
            "Give the key that was exported with this sheet."
        )
    return path, key


def _warn_of_absent_evaluators(key: Key, sheets: Sequence[FilledSheet], warn: Warn) -> None:
    present = {sheet.recipient for sheet in sheets}
    for number, name in enumerate(key.team_files, 1):
        if recipient_of(number) not in present:
            warn(
                f"{name} is one of the export's {len(key.team)} files, but was not given. "
                "Its rows count as unanswered, unless another evaluator has answered them."
            )


def _rulings(sheets: Sequence[FilledSheet], judgements: Judgements, items: int) -> list[Judgement]:
    """Gather the answers of the adjudicator, who may have had several rounds."""
    rulings: list[Judgement] = [{} for _ in range(items)]
    for sheet in sheets:
        for item, row in sheet.rows.items():
            for question, answer in judgements[sheet.path][item - 1].items():
                if rulings[item - 1].setdefault(question, answer) != answer:
                    raise FactorizeError(
                        f"{sheet.path}:{row.number}: another adjudicator's sheet has another "
                        f"answer to '{question.title}' for item {item}. Keep one of the two."
                    )
    return rulings


def _unverified(sheets: Sequence[FilledSheet], key: PaperKey, warn: Warn) -> Iterator[str]:
    """Object to each sheet of version 1 that should have its key's hash, and has not."""
    remedy = "To have each row checked, put the blank sheet beside its key."
    for sheet in sheets:
        if not sheet.lacking([TRANSLATION_A, TRANSLATION_B]) and len(sheet.rows) == len(key.items):
            yield (
                f"{sheet.path}: its translations are not as they were exported. An edit, a sort of "
                f"some columns, or a swap of A and B may have spoiled the answers. {remedy}"
            )
        else:
            warn(f"{sheet.path}: a key of version 1 cannot check a part of a sheet. {remedy}")


def _copies(sheets: Sequence[FilledSheet], judgements: Judgements) -> Iterator[str]:
    """Object to a sheet that is another's copy or draft, which would give one person two votes."""
    for first, second in combinations(sheets, 2):
        if first.recipient != second.recipient:  # they were written for two members of a team
            continue
        pairs = zip(judgements[first.path], judgements[second.path], strict=True)
        shared = [(ours, theirs) for ours, theirs in pairs if ours and theirs]
        if not shared or any(ours != theirs for ours, theirs in shared):
            continue
        # Two people may well agree on any number of faultless verbs.
        rows_with_faults = sum(set(ours.values()) != {RIGHT} for ours, _ in shared)
        if rows_with_faults >= MIN_ROWS_TO_CALL_A_COPY or filecmp.cmp(
            first.path, second.path, shallow=False
        ):
            yield (
                f"{second.path}: it looks like a copy of {first.path}, with the same answers in "
                f"all {len(shared):,} rows that both answer. Give one sheet for each evaluator."
            )


def _comments(sheet: FilledSheet) -> dict[int, str]:
    return {item: row[COMMENT] for item, row in sheet.rows.items() if row[COMMENT]}
