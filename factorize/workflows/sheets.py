"""Evaluation sheets on disk: exporting one, scoring filled ones, and learning from them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from factorize.corpus.lines import name_of, read_aligned
from factorize.errors import FactorizeError
from factorize.evaluation.texts import Text
from factorize.files import refuse_overwriting, safe_outputs, write_text
from factorize.labels import NULL
from factorize.sheets.drawing import Segment, Sheet, draw_sheet
from factorize.sheets.key import KEY_SUFFIX, Key, key_path_for, read_key
from factorize.sheets.reading import Judgement, is_blank, judgements_of, read_sheet
from factorize.sheets.scoring import CorrectedVerb, SheetScores, corrected, majority, score
from factorize.sheets.writing import as_csv, as_xlsx
from factorize.workflows.labelling.labeller import LabelSettings
from factorize.workflows.labelling.source_verbs import label_source

MAX_SHEET_VERBS = 10_000
_MOSES_UNKNOWN = "UNK"
_RENDERERS = {".xlsx": as_xlsx, ".csv": as_csv}


@dataclass(frozen=True)
class Exported:
    path: Path
    key_path: Path
    counts: dict[str, int]  # verbs in the sheet, by label
    warnings: list[str]


def export_sheet(
    *,
    source: Path,
    reference: Path,
    baseline: Path,
    system: Path,
    output: Path,
    size: int = 200,
    seed: int = 1,
    labelling: LabelSettings | None = None,
) -> Exported:
    """Write a blank sheet, xlsx or CSV as `output` says, and its key beside it."""
    files = {"source": source, "reference": reference, "baseline": baseline, "system": system}
    if not 1 <= size <= MAX_SHEET_VERBS:
        raise FactorizeError(f"--size must be between 1 and {MAX_SHEET_VERBS:,}, not {size}.")
    if not (render := _RENDERERS.get(output.suffix.lower())):
        raise FactorizeError(f"{output}: give the sheet a name that ends in .xlsx or .csv.")
    key_path = key_path_for(output)
    refuse_overwriting([output, key_path], files.values())
    _refuse_losing_answers(output)

    segments, warnings = _read_segments(list(files.values()), labelling)
    sheet = draw_sheet(segments, size, seed, {role: name_of(path) for role, path in files.items()})
    if not sheet.rows:
        raise FactorizeError(
            f"{name_of(source)}: found no labelled Simple Past verb, so there is nothing to judge. "
            "Check that --source is the English side."
        )
    drawn = Counter(item.label for item in sheet.key.items)
    counts = {label: drawn[label] for label in sheet.key.labels}
    warnings += [
        *_giveaways(segments),
        *_shortages(sheet, size),
        *_keep_earlier_key(key_path, sheet.key),
    ]
    with safe_outputs(output, key_path) as (sheet_stream, key_stream):
        sheet_stream.write(render(sheet))
        key_stream.write(sheet.key.to_json().encode())
    return Exported(output, key_path, counts, warnings)


def _refuse_losing_answers(output: Path) -> None:
    if output.is_file() and output.stat().st_size and not is_blank(output):
        raise FactorizeError(
            f"{output}: this file exists and is not a blank sheet, so it may hold answers. "
            "Choose another name with -o, or move it away."
        )


def _read_segments(
    paths: Sequence[Path], labelling: LabelSettings | None
) -> tuple[list[Segment], list[str]]:
    """Factors left in a translation are removed, as they would give its system away."""
    rows = list(read_aligned(*paths))
    labelled = label_source([row[0] for row in rows], name_of(paths[0]), labelling)
    labels = {
        NULL,
        _MOSES_UNKNOWN,
        *(verb.label for sentence in labelled for verb in sentence.verbs),
    }
    factor = re.compile(rf"(?<=\S)\|(?:{'|'.join(map(re.escape, labels))})(?!\w)")
    warnings = [
        f"{name_of(path)}:{number}: this translation still has factors. The sheet leaves them out."
        for side, path in enumerate(paths[1:], 1)
        if (number := next((n for n, row in enumerate(rows, 1) if factor.search(row[side])), 0))
    ]
    segments = [
        Segment(number, sentence, source, *(factor.sub("", line) for line in translations))
        for number, (sentence, (source, *translations)) in enumerate(
            zip(labelled, rows, strict=True), 1
        )
    ]
    return segments, warnings


def _giveaways(segments: Sequence[Segment]) -> Iterator[str]:
    baseline = Text("the baseline", [segment.baseline for segment in segments])
    system = Text("the system", [segment.system for segment in segments])
    for one, other in (baseline, system), (system, baseline):
        for sign, only_one in (
            ("tokenised", one.looks_tokenized and not other.looks_tokenized),
            ("lowercased", one.looks_lowercased and not other.looks_lowercased),
        ):
            if only_one:
                yield (
                    f"only {one.name} looks {sign}, so evaluators can tell which is which. "
                    "Post-process both translations alike."
                )


def _shortages(sheet: Sheet, size: int) -> Iterator[str]:
    share = size // len(sheet.available)
    for label, count in sheet.available.items():
        if count < share:
            yield f"too few {label} verbs: the source has {count}, and an even draw needs {share}."
    if len(sheet.rows) < size:
        yield f"the sheet holds all {len(sheet.rows)} verbs of the source, not {size}."


def _keep_earlier_key(key_path: Path, key: Key) -> list[str]:
    """Copies of an earlier sheet of this name may be with evaluators."""
    if not key_path.is_file() or (earlier := read_key(key_path)).code == key.code:
        return []
    kept = key_path.with_name(
        f"{key_path.name.removesuffix(KEY_SUFFIX)}.{earlier.code}{KEY_SUFFIX}"
    )
    write_text(kept, earlier.to_json())
    return [f"the key of an earlier sheet of this name is now {kept}."]


def score_sheets(paths: Sequence[Path], key: Path | None = None) -> SheetScores:
    """Score the copies of one sheet, each filled by one evaluator."""
    (found, evaluators), *others = _read_filled(paths, key)
    if others:
        raise FactorizeError(
            f"{next(iter(evaluators))} and {next(iter(others[0][1]))} come from different "
            "exports. Score them one after the other."
        )
    return score(found, evaluators)


def corrected_verbs(paths: Sequence[Path], key: Path | None = None) -> list[CorrectedVerb]:
    """Training data: the verbs of filled sheets, labelled as most of their evaluators would."""
    return [
        verb
        for found, evaluators in _read_filled(paths, key)
        for verb in corrected(found, majority(evaluators.values()))
    ]


def _read_filled(
    paths: Sequence[Path], key_path: Path | None
) -> list[tuple[Key, dict[str, list[Judgement]]]]:
    """Each key, with the judgements in each of its sheets."""
    by_code: dict[str, tuple[Key, dict[str, list[Judgement]]]] = {}
    for position, path in enumerate(paths):
        if path.resolve() in map(Path.resolve, paths[:position]):
            raise FactorizeError(f"{path}: this sheet is given twice. Name each one once.")
        sheet = read_sheet(path)
        if sheet.code not in by_code:
            by_code[sheet.code] = (_key_for(path, sheet.code, key_path, paths), {})
        key, evaluators = by_code[sheet.code]
        evaluators[name_of(path)] = judgements_of(sheet, key)
    return list(by_code.values())


def _key_for(sheet: Path, code: str, given: Path | None, sheets: Sequence[Path]) -> Key:
    """Evaluators rename their copies, so every key beside the sheets is tried."""
    if not given:
        for folder in dict.fromkeys(path.parent for path in sheets):
            for candidate in sorted(folder.glob(f"*{KEY_SUFFIX}")):
                with suppress(FactorizeError):
                    if (key := read_key(candidate)).code == code:
                        return key
    path = given or key_path_for(sheet)
    if not given and not path.exists():
        raise FactorizeError(
            f"{sheet}: its key is not beside it. Give --key, with the {KEY_SUFFIX} file that "
            "`sheet export` wrote."
        )
    if (key := read_key(path)).code != code:
        raise FactorizeError(
            f"{path}: this key has the code {key.code}, and {sheet} has {code}. "
            "Give --key, with the key that was exported with this sheet."
        )
    return key
