"""`sheet export`: blank sheets for evaluators, and their key."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting
from factorize.formats.lines import name_of
from factorize.options import Warn, option_name
from factorize.sheets import drawing
from factorize.sheets.errors import rows as error_rows
from factorize.sheets.errors.strata import (
    SAME_SENTENCE,
    Precision,
    draw_by_strata,
    forecast_precision,
)
from factorize.sheets.forms import evaluation_form
from factorize.sheets.key import (
    KEY_SUFFIX,
    ErrorKey,
    Key,
    PaperKey,
    key_path_for,
    read_key,
    sha256_of,
)
from factorize.sheets.layout import TRANSLATION_A, TRANSLATION_B
from factorize.sheets.segments import SegmentSet, read_segments
from factorize.sheets.settings import USUAL_OVERLAP, ExportSettings
from factorize.sheets.storing import (
    files_of,
    fingerprint,
    instructions_path_for,
    refuse_replacing,
    write_files,
)
from factorize.sheets.team import items_of, recipient_of, share_items, team_paths


@dataclass(frozen=True)
class ExportedSheet:
    """What `factorize.export_sheet` gives."""

    paths: list[Path]  # one for each evaluator
    key_path: Path
    counts: dict[str, int]  # the verbs drawn, by label or by stratum
    population: dict[str, int]  # the test set's verbs, counted in the same way
    rows: list[int]  # in each file
    precision: Precision | None  # of a sheet of errors
    columns: dict[str, list[str]]  # those that were read, of each input that is a table


def export_sheet(settings: ExportSettings, warn: Warn) -> ExportedSheet:
    """Write a blind sheet for each evaluator, as xlsx or CSV, and the key beside them."""
    paths, key_path = (
        team_paths(settings.output, settings.evaluators),
        key_path_for(settings.output),
    )
    outputs = [*paths, key_path, *map(instructions_path_for, paths)]
    refuse_overwriting(outputs, settings.input_files.values())
    earlier_key = read_key(key_path) if key_path.is_file() else None
    for path in paths:
        refuse_replacing(path, earlier_key.blank_fingerprints if earlier_key else ())

    test_set = read_segments(settings, warn)
    key = _draw(test_set, settings, warn)
    files = _blank_files(key, paths)
    fingerprints = [fingerprint(files[path]) for path in paths]
    names = [name_of(Path(path.name)) for path in paths] if key.team else []
    files[key_path] = replace(key, team_files=names, blank_fingerprints=fingerprints).to_json()
    if earlier_key and earlier_key.code != key.code:
        # Copies of the earlier sheet may be with evaluators, and only this key can score them.
        kept = key_path.with_name(f"{settings.output.stem}.{earlier_key.code}{KEY_SUFFIX}")
        write_files({kept: key_path.read_bytes()})
        warn(f"the key of an earlier sheet of this name is now {kept}.")
    write_files(files)

    drawn = Counter(key.groups)
    counts = {group: drawn[group] for group in key.population}
    rows = [len(items) for items in key.team] or [len(key.items)]
    return ExportedSheet(
        paths, key_path, counts, key.population, rows, _precision(key, counts), test_set.columns
    )


def _blank_files(key: Key, paths: Sequence[Path]) -> dict[Path, bytes]:
    files: dict[Path, bytes] = {}
    for number, path in enumerate(paths, 1):
        recipient = recipient_of(number) if key.team else ""
        files |= files_of(evaluation_form(key, items_of(recipient, key), recipient), path)
    return files


def _precision(key: Key, counts: Mapping[str, int]) -> Precision | None:
    if not isinstance(key, ErrorKey):
        return None
    others = len(key.systems) - 1
    comparisons = others if key.baseline else others * len(key.systems) // 2
    return forecast_precision(key.population, counts, comparisons)


def _draw(test_set: SegmentSet, settings: ExportSettings, warn: Warn) -> Key:
    draw = _draw_for_errors if settings.questions == "errors" else _draw_for_paper
    key = draw(test_set, settings, warn)
    if len(key.items) < settings.size:
        warn(f"the sheet holds all {len(key.items)} verbs of the source, not {settings.size}.")
    return replace(
        key,
        language=test_set.language,
        team=_team(key.groups, settings),
        forced=test_set.forced,
    )


def _team(groups: Sequence[str], settings: ExportSettings) -> list[list[int]]:
    if settings.evaluators == 1:
        return []
    overlap = USUAL_OVERLAP if settings.overlap is None else settings.overlap
    team = share_items(groups, settings.evaluators, overlap, settings.seed)
    if not all(team):
        raise FactorizeError(
            f"{len(groups)} verbs are too few for {settings.evaluators} evaluators. "
            f"Lower {option_name('--evaluators')}, or raise {option_name('--overlap')}."
        )
    return team


def _no_verbs(settings: ExportSettings) -> FactorizeError:
    return FactorizeError(
        f"{name_of(settings.source)}: found no labelled Simple Past verb, so there is nothing "
        f"to judge. Check that {option_name('--source')} is the English side."
    )


def _file_names(settings: ExportSettings) -> dict[str, str]:
    return {role: name_of(path) for role, path in settings.input_files.items()}


def _draw_for_errors(test_set: SegmentSet, settings: ExportSettings, warn: Warn) -> Key:
    strata = error_rows.by_stratum(error_rows.source_verbs(test_set, warn))
    if not strata:
        raise _no_verbs(settings)
    if settings.size < len(strata):
        raise FactorizeError(
            f"a rate needs a verb from each of the {len(strata)} strata. "
            f"Raise {option_name('--size')}."
        )
    if list(strata) == [SAME_SENTENCE]:
        warn("the systems have the same words in every sentence, so their rates will be equal.")
    drawn = draw_by_strata(strata, settings.size, settings.seed)
    return ErrorKey(
        seed=settings.seed,
        files=_file_names(settings),
        population={name: len(verbs) for name, verbs in strata.items()},
        systems=list(settings.systems),
        baseline=next(iter(settings.baseline), None),
        items=error_rows.blind_items(drawn, settings.seed),
    )


def _draw_for_paper(test_set: SegmentSet, settings: ExportSettings, warn: Warn) -> Key:
    pools = drawing.verbs_by_label(test_set.segments, test_set.labels)
    drawn = drawing.draw_evenly(pools, settings.size, settings.seed)
    if not drawn:
        raise _no_verbs(settings)
    items = drawing.blind_items(drawn, settings.seed)
    pairs = [(item.translations[TRANSLATION_A], item.translations[TRANSLATION_B]) for item in items]
    if all(a == b for a, b in pairs):
        warn("both translations have the same words in every row, so only labels can be judged.")
    population = {label: len(pool) for label, pool in pools.items()}
    for shortage in _shortages(population, settings.size):
        warn(shortage)
    return PaperKey(
        seed=settings.seed,
        files=_file_names(settings),
        population=population,
        labels=test_set.labels,
        items=items,
        translations_sha256=sha256_of(pairs),
    )


def _shortages(counts: Mapping[str, int], size: int) -> Iterator[str]:
    if len(counts) > 2:  # of many labels, some are never given
        counts = {label: count for label, count in counts.items() if count}
    share = size // len(counts)
    for label, count in counts.items():
        if count < share:
            yield f"too few {label} verbs: the source has {count}, and an even draw needs {share}."
