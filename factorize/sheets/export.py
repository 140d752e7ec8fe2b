"""`sheet export`: a blank sheet for evaluators, and its key."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting
from factorize.formats.lines import name_of
from factorize.options import Warn
from factorize.sheets.drawing import blind_items, draw_evenly, verbs_by_label
from factorize.sheets.forms import evaluation_form
from factorize.sheets.key import KEY_SUFFIX, Key, KeyItem, key_path_for, read_key, sha256_of
from factorize.sheets.layout import TRANSLATION_A, TRANSLATION_B
from factorize.sheets.segments import read_segments
from factorize.sheets.settings import ExportSettings
from factorize.sheets.storing import (
    files_of,
    fingerprint,
    instructions_path_for,
    refuse_replacing,
    write_files,
)


@dataclass(frozen=True)
class Exported:
    path: Path
    key_path: Path
    counts: dict[str, int]  # verbs in the sheet, by label


def export_sheet(settings: ExportSettings, warn: Warn) -> Exported:
    """Write a blank sheet, as xlsx or CSV, and its key beside it."""
    sheet_path, key_path = settings.output, key_path_for(settings.output)
    inputs = _inputs_by_role(settings)
    refuse_overwriting([sheet_path, key_path, instructions_path_for(sheet_path)], inputs.values())
    earlier_key = read_key(key_path) if key_path.is_file() else None
    refuse_replacing(sheet_path, earlier_key.blank_fingerprint if earlier_key else None)

    key = _draw(settings, warn)
    files = files_of(evaluation_form(key, settings.language), sheet_path)
    files[key_path] = replace(key, blank_fingerprint=fingerprint(files[sheet_path])).to_json()
    if earlier_key and earlier_key.code != key.code:
        # Copies of the earlier sheet may be with evaluators, and only this key can score them.
        kept = sheet_path.with_name(f"{sheet_path.stem}.{earlier_key.code}{KEY_SUFFIX}")
        write_files({kept: key_path.read_bytes()})
        warn(f"the key of an earlier sheet of this name is now {kept}.")
    write_files(files)
    drawn = Counter(item.label for item in key.items)
    return Exported(sheet_path, key_path, {label: drawn[label] for label in key.labels})


def _inputs_by_role(settings: ExportSettings) -> dict[str, Path]:
    return {role: getattr(settings, role) for role in ("source", "reference", "baseline", "system")}


def _draw(settings: ExportSettings, warn: Warn) -> Key:
    test_set = read_segments(settings, warn)
    pools = verbs_by_label(test_set.segments, test_set.labels)
    items = blind_items(draw_evenly(pools, settings.size, settings.seed), settings.seed)
    if not items:
        raise FactorizeError(
            f"{name_of(settings.source)}: found no labelled Simple Past verb, so there is nothing "
            "to judge. Check that --source is the English side."
        )
    pairs = [(item.translations[TRANSLATION_A], item.translations[TRANSLATION_B]) for item in items]
    if all(a == b for a, b in pairs):
        warn("both translations have the same words in every row, so only labels can be judged.")
    for shortage in _shortages(pools, items, settings.size):
        warn(shortage)
    return Key(
        seed=settings.seed,
        files={role: name_of(path) for role, path in _inputs_by_role(settings).items()},
        labels=test_set.labels,
        items=items,
        translations_sha256=sha256_of(pairs),
        forced=test_set.forced,
    )


def _shortages(pools: Mapping[str, Sized], items: Sequence[KeyItem], size: int) -> Iterator[str]:
    counts = {label: len(pool) for label, pool in pools.items()}
    if len(counts) > 2:  # of many labels, some are never given
        counts = {label: count for label, count in counts.items() if count}
    share = size // len(counts)
    for label, count in counts.items():
        if count < share:
            yield f"too few {label} verbs: the source has {count}, and an even draw needs {share}."
    if len(items) < size:
        yield f"the sheet holds all {len(items)} verbs of the source, not {size}."
