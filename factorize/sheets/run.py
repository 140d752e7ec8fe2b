"""Sheets on disk: a table for annotators, a sheet for evaluators, and the filled sheets' scores."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.texts import Text
from factorize.formats.files import refuse_overwriting, safe_outputs
from factorize.formats.lines import name_of
from factorize.formats.sentences import read_parallel, read_sentences
from factorize.formats.tables import fold
from factorize.formats.wmt import Role
from factorize.jobs.progress import Progress, no_progress
from factorize.labelling.annotations.guideline import whole_label_set
from factorize.labelling.annotations.readers import MAX_SENTENCE_TOKENS, read_verb_rows, sentence_of
from factorize.labelling.factors.moses import looks_factored
from factorize.labelling.labeller import Labeller, LabelSettings, labeller_for
from factorize.labelling.source_verbs import label_source
from factorize.labels import NULL
from factorize.preparation.manifest import read_manifest
from factorize.sheets import drawing
from factorize.sheets.drawing import Candidate, Segment, Sheet
from factorize.sheets.forms import Form, annotation_form, evaluation_form
from factorize.sheets.layout import KEY_SUFFIX, Key, key_path_for, read_key
from factorize.sheets.reading import Judgement, judgements_of, read_sheet
from factorize.sheets.scoring import CorrectedVerb, SheetScores, corrected, majority, score
from factorize.sheets.writing import as_csv, as_xlsx, fingerprint, instructions_as_text
from factorize.text import doubts
from factorize.text.tokenizer import tokenizer_for

MAX_SHEET_VERBS = 10_000
# A table for annotators is drawn from a random sample of this many lines.
SAMPLED_LINES = 200_000
# With --uncertain, the model labels this many verbs for each that is drawn.
CANDIDATES_A_VERB = 50
INSTRUCTIONS_SUFFIX = ".instructions.txt"
_BATCH_LINES = 250
_MOSES_UNKNOWN = "UNK"


def _check_request(output: Path, size: int) -> None:
    if not 1 <= size <= MAX_SHEET_VERBS:
        raise FactorizeError(f"--size must be between 1 and {MAX_SHEET_VERBS:,}, not {size}.")
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise FactorizeError(f"{output}: give the sheet a name that ends in .xlsx or .csv.")


def instructions_path_for(sheet: Path) -> Path | None:
    """Name the file that holds a CSV sheet's instructions. A workbook holds its own."""
    is_csv = sheet.suffix.lower() == ".csv"
    return sheet.with_name(sheet.stem + INSTRUCTIONS_SUFFIX) if is_csv else None


def _files_of(form: Form, output: Path) -> dict[Path, bytes]:
    """Give the bytes of each file to write. Refuse to replace instructions that differ."""
    path = instructions_path_for(output)
    if not path:
        return {output: as_xlsx(form)}
    instructions = instructions_as_text(form)
    if _has_content(path) and path.read_bytes() != instructions:
        raise FactorizeError(
            f"{path}: this file holds other instructions, which someone may have edited. "
            "Choose another name with -o, or move it away."
        )
    return {output: as_csv(form), path: instructions}


def _write_all(files: dict[Path, bytes]) -> None:
    with safe_outputs(*files) as streams:
        for stream, content in zip(streams, files.values(), strict=True):
            stream.write(content)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


@dataclass(frozen=True)
class NewTable:
    verbs: list[Candidate]
    candidates: int  # the verbs among which they were chosen
    warnings: list[str]


def new_table(
    text: Path,
    output: Path,
    *,
    size: int = 200,
    uncertain: bool = False,
    seed: int = 1,
    exclude: Sequence[Path] = (),
    labelling: LabelSettings | None = None,
    language: str = "fr",
    progress: Progress = no_progress,
) -> NewTable:
    """Write a table of verbs from an English text for people to label, as xlsx or CSV."""
    _check_request(output, size)
    refuse_overwriting([output, instructions_path_for(output)], [text, *exclude])
    labeller = Labeller(labelling or LabelSettings())
    taken = {fold(sentence_of(row)) for table in exclude for row in read_verb_rows(table)}
    warnings: list[str] = []
    lines = drawing.sample_lines(read_sentences(text, warn=warnings.append), SAMPLED_LINES, seed)
    warnings += _doubts_about_english(name_of(text), sorted(lines))

    wanted = size * CANDIDATES_A_VERB if uncertain else size
    candidates = []
    with progress("Labelling", wanted) as advance:
        for candidate in islice(_candidates(lines, taken, labeller), wanted):
            candidates.append(candidate)
            advance(1)
    if not candidates:
        beside = " beside the excluded" if taken else ""
        raise FactorizeError(
            f"{name_of(text)}: found no Simple Past verb{beside}, so there is nothing to "
            "annotate. Give more English text."
        )
    drawn = candidates
    if uncertain:
        lemmas = [each.verb.lemma for each in candidates]
        order = drawing.by_doubt(lemmas, [each.verb.probability for each in candidates])
        drawn = [candidates[index] for index in order[:size]]
    if len(drawn) < size:
        warnings.append(f"the table holds all {len(drawn)} verbs that were found, not {size}.")

    files = _files_of(annotation_form(drawn, labeller.models[0].labels, language), output)
    if _has_content(output) and fingerprint(output.read_bytes()) != fingerprint(files[output]):
        raise FactorizeError(
            f"{output}: this file exists, and may hold someone's labels. "
            "Choose another name with -o, or move it away."
        )
    _write_all(files)
    return NewTable(drawn, len(candidates), warnings)


def _doubts_about_english(name: str, lines: Sequence[tuple[int, str]]) -> list[str]:
    for number, line in lines:
        if "|" in line and looks_factored(line):
            raise FactorizeError(f"{name}:{number}: this line has factors. Give the plain text.")
    first = [line for _, line in lines[:1000]] or [""]
    found = doubts.about_english(first, tokenized=doubts.looks_tokenized(first))
    return [f"{name}: {doubt}" for doubt in found if "--tokenized" not in doubt]


def _candidates(
    lines: Sequence[tuple[int, str]], taken: Collection[str], labeller: Labeller
) -> Iterator[Candidate]:
    """Label the lines as far as they are asked for, without repeats and without those `taken`."""
    seen = set(taken)
    for start in range(0, len(lines), _BATCH_LINES):
        batch = []
        for number, line in lines[start : start + _BATCH_LINES]:
            text = drawing.as_annotators_read(line)
            tokens = tokenizer_for("en").tokenize(text)
            if fold(text) not in seen and len(tokens) <= MAX_SENTENCE_TOKENS:
                seen.add(fold(text))
                batch.append((number, text, tokens))
        labelled = labeller.label_tokens([tokens for _, _, tokens in batch])
        for (number, text, tokens), sentence in zip(batch, labelled, strict=True):
            yield from (Candidate(number, text, tokens, verb) for verb in sentence.verbs)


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
    language: str = "fr",
) -> Exported:
    """Write a blank sheet for evaluators, xlsx or CSV as `output` says, and its key beside it."""
    paths = {"source": source, "reference": reference, "baseline": baseline, "system": system}
    _check_request(output, size)
    key_path = key_path_for(output)
    refuse_overwriting([output, key_path, instructions_path_for(output)], paths.values())
    earlier = read_key(key_path) if key_path.is_file() else None
    kept = _earlier_sheet(output, earlier)

    segments, labels, warnings = _read_segments(list(paths.values()), labelling, language)
    names = {role: name_of(path) for role, path in paths.items()}
    sheet = drawing.draw_sheet(segments, labels, size, seed, names)
    if not sheet.rows:
        raise FactorizeError(
            f"{name_of(source)}: found no labelled Simple Past verb, so there is nothing to judge. "
            "Check that --source is the English side."
        )
    files = _files_of(evaluation_form(sheet, language), output)
    key = replace(sheet.key, blank_fingerprint=fingerprint(files[output]))
    warnings += [*_giveaways(segments), *_shortages(sheet, size)]
    warnings += [f"the earlier sheet of this name is now {path}." for path in kept]
    if earlier and earlier.code != key.code:  # copies of its sheet may be with evaluators
        moved = _with_code(output, earlier, KEY_SUFFIX)
        kept[moved] = earlier.to_json().encode()
        warnings.append(f"the key of an earlier sheet of this name is now {moved}.")
    _write_all(kept)
    _write_all(files | {key_path: key.to_json().encode()})
    drawn = Counter(item.label for item in key.items)
    return Exported(output, key_path, {label: drawn[label] for label in key.labels}, warnings)


def _with_code(sheet: Path, key: Key, suffix: str) -> Path:
    return sheet.with_name(f"{sheet.stem}.{key.code}{suffix}")


def _earlier_sheet(output: Path, key: Key | None) -> dict[Path, bytes]:
    """Refuse to replace a sheet that was changed in any way since it was exported.

    An early key cannot tell. Its sheet is returned, to be kept under another name.
    """
    if not _has_content(output):
        return {}
    content = output.read_bytes()
    if key and key.blank_fingerprint == fingerprint(content):
        return {}
    if key and key.blank_fingerprint is None:
        copy = _with_code(output, key, output.suffix)
        with suppress(FactorizeError):
            if not read_sheet(output).has_answers and not copy.exists():
                return {copy: content}
    raise FactorizeError(
        f"{output}: this file exists and is not a blank sheet as factorize wrote it, so it may "
        "hold answers. Choose another name with -o, or move it away."
    )


def _read_segments(
    paths: Sequence[Path], labelling: LabelSettings | None, language: str
) -> tuple[list[Segment], list[str], list[str]]:
    """Read the source, the reference and both translations. Give them, the labels and warnings."""
    warnings: list[str] = []
    roles: list[Role] = ["source", "reference", "translation", "translation"]
    files = list(zip(paths, roles, strict=True))
    rows = list(read_parallel(files, language=language, warn=warnings.append))
    sources = [row[0] for row in rows]
    labelled = label_source(sources, name_of(paths[0]), labelling)
    if any("|" in line and looks_factored(line) for line in sources):
        found = {verb.label for sentence in labelled for verb in sentence.verbs} - {NULL}
        labels = whole_label_set(found, language)
        english = [" ".join(sentence.tokens) for sentence in labelled]
    else:
        labels = sorted(labeller_for(labelling or LabelSettings()).models[0].labels)
        warnings += _labels_of_another_system(paths[0], labels)
        english = sources

    # Factors left in a translation are removed, as they would give its system away.
    known = "|".join(map(re.escape, [NULL, _MOSES_UNKNOWN, *labels]))
    factor = re.compile(rf"(?<=\S)\|(?:{known})(?!\w)")
    texts = []
    for side, path in enumerate(paths[1:], 1):
        lines = [row[side] for row in rows]
        if number := next((n for n, line in enumerate(lines, 1) if factor.search(line)), 0):
            warnings.append(
                f"{name_of(path)}:{number}: this translation still has factors. "
                "The sheet leaves them out."
            )
        texts.append(Text(name_of(path), [factor.sub("", line) for line in lines]))
    reference, baseline, system = texts
    warnings += doubts.about_translations(
        [reference],
        [baseline, system],
        source=Text(name_of(paths[0]), english),
        language=language,
        scored=False,
    )
    columns = zip(labelled, sources, reference.lines, baseline.lines, system.lines, strict=True)
    return [Segment(number, *line) for number, line in enumerate(columns, 1)], labels, warnings


def _labels_of_another_system(source: Path, labels: Sequence[str]) -> Iterator[str]:
    """Warn if a plain source comes from a prepared folder whose systems read other labels."""
    with suppress(FactorizeError):  # most folders have no manifest
        manifest = read_manifest(source.parent)
        prepared = sorted(manifest.label_sets[0])
        if source.name in manifest.files and prepared != sorted(labels):
            yield (
                f"{name_of(source)}: the sheet labels it {', '.join(labels)}, but its folder was "
                f"prepared with {', '.join(prepared)}. To judge those, give the factored file."
            )


def _giveaways(segments: Sequence[Segment]) -> Iterator[str]:
    baseline = [segment.baseline for segment in segments]
    system = [segment.system for segment in segments]
    for sign, has_sign in (
        ("tokenised", doubts.looks_tokenized),
        ("lowercased", doubts.looks_lowercased),
    ):
        if has_sign(baseline) != has_sign(system):
            yield (
                f"only the {'baseline' if has_sign(baseline) else 'system'} looks {sign}, so "
                "evaluators can tell which is which. Post-process both translations alike."
            )


def _shortages(sheet: Sheet, size: int) -> Iterator[str]:
    counts = sheet.available
    if len(counts) > 2:  # of many labels, some are never given
        counts = {label: count for label, count in counts.items() if count}
    share = size // len(counts)
    for label, count in counts.items():
        if count < share:
            yield f"too few {label} verbs: the source has {count}, and an even draw needs {share}."
    if len(sheet.rows) < size:
        yield f"the sheet holds all {len(sheet.rows)} verbs of the source, not {size}."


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
    """Give the verbs of filled sheets, labelled as most of their evaluators would label them."""
    return [
        verb
        for found, evaluators in _read_filled(paths, key)
        for verb in corrected(found, majority(evaluators.values()))
    ]


def _read_filled(
    paths: Sequence[Path], key_path: Path | None
) -> list[tuple[Key, dict[str, list[Judgement]]]]:
    """Give each key, with the judgements in each of its sheets."""
    by_code: dict[str, tuple[Key, dict[str, list[Judgement]]]] = {}
    for position, path in enumerate(paths):
        if os.path.realpath(path) in map(os.path.realpath, paths[:position]):
            raise FactorizeError(f"{path}: this sheet is given twice. Name each one once.")
        sheet = read_sheet(path)
        if sheet.code not in by_code:
            by_code[sheet.code] = (_key_for(path, sheet.code, key_path, paths), {})
        key, evaluators = by_code[sheet.code]
        evaluators[name_of(path)] = judgements_of(sheet, key)
    return list(by_code.values())


def _key_for(sheet: Path, code: str, given: Path | None, sheets: Sequence[Path]) -> Key:
    """Find a sheet's key. Evaluators rename their copies, so every key beside them is tried."""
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
