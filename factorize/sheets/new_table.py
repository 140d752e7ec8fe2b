"""`sheet new`: a table of verbs, drawn at random from English text, for people to label."""

import random
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from factorize.errors import FactorizeError
from factorize.evaluation.marking import mark_verb, readable
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import refuse_overwriting
from factorize.formats.lines import name_of
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableReading
from factorize.formats.tables import fold
from factorize.labelling.annotations.readers import MAX_SENTENCE_TOKENS, read_verb_rows, sentence_of
from factorize.labelling.english import fault_of_form, fault_of_language
from factorize.labelling.factors.moses import refuse_factors
from factorize.labelling.labeller import Labeller, LabelSettings
from factorize.labels import LabelledVerb
from factorize.options import Warn
from factorize.sheets.forms import annotation_form
from factorize.sheets.layout import MAX_CELL_CHARACTERS
from factorize.sheets.settings import NewTableSettings
from factorize.sheets.storing import (
    files_of,
    fingerprint,
    instructions_path_for,
    refuse_replacing,
    write_files,
)
from factorize.text.tokenizer import tokenizer_for

# Verbs are drawn from a random sample of this many lines.
SAMPLED_LINES = 200_000
_BATCH_LINES = 250
_SPLIT_CLITIC = re.compile(r" (?=&apos;(?:s|t|d|m|re|ve|ll)\b)", re.IGNORECASE)
_WITHIN_BRACKETS = re.compile(r"(?<=\[)(?=\[)|(?<=\])(?=\])")

NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class DrawnVerb:
    line: int  # of the input, from 1
    text: str
    tokens: Sequence[str]
    verb: LabelledVerb


@dataclass(frozen=True)
class NewTable:
    verbs: list[DrawnVerb]
    columns: dict[str, list[str]]  # those that were read, if the input is a table


def new_table(settings: NewTableSettings, warn: Warn) -> NewTable:
    """Write the table, as xlsx or CSV."""
    table = settings.output
    refuse_overwriting([table, instructions_path_for(table)], [settings.text, *settings.exclude])
    labeller = Labeller(LabelSettings(settings.tagger, settings.tagger_model, settings.models))
    excluded = {fold(sentence_of(row)) for path in settings.exclude for row in read_verb_rows(path)}
    tables = TableReading(settings)
    lines = _sample_english(settings, tables, warn)
    drawn = list(islice(_verbs_in(lines, excluded, labeller), settings.size))
    if not drawn:
        beside = " beside the excluded" if excluded else ""
        raise FactorizeError(
            f"{name_of(settings.text)}: found no Simple Past verb{beside}, so there is nothing to "
            "annotate. Give more English text."
        )
    if len(drawn) < settings.size:
        warn(f"the table holds all {len(drawn)} verbs that were found, not {settings.size}.")

    rows = [(each.line, mark_verb(each.text, each.tokens, each.verb.indices)) for each in drawn]
    files = files_of(annotation_form(rows, labeller.models[0].labels, settings.language), table)
    refuse_replacing(table, [fingerprint(files[table])])
    write_files(files)
    return NewTable(drawn, tables.columns)


def _sample_english(
    settings: NewTableSettings, tables: TableReading, warn: Warn
) -> list[NumberedLine]:
    name = name_of(settings.text)
    sentences = read_sentences(settings.text, field=settings.field, tables=tables, warn=warn)
    lines = sample_lines(sentences, SAMPLED_LINES, settings.seed)
    refuse_factors(sorted(lines), name)
    some = [line for _, line in lines[:1000]]
    fault = fault_of_form(some, name) or fault_of_language(some, name)
    refuse_unless_forced([fault], settings.force, warn)
    return lines


def sample_lines(lines: Iterable[str], size: int, seed: int) -> list[NumberedLine]:
    """Draw numbered lines in random order, in one pass that holds no more than `size` of them."""
    rng = random.Random(seed)
    sample: list[NumberedLine] = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CELL_CHARACTERS:
            continue
        if len(sample) < size:
            sample.append((number, line))
        elif (place := rng.randrange(number)) < size:
            sample[place] = (number, line)
    rng.shuffle(sample)
    return sample


def _verbs_in(
    lines: Sequence[NumberedLine], excluded: Collection[str], labeller: Labeller
) -> Iterator[DrawnVerb]:
    """Label the lines only as far as verbs are asked for. Repeated and excluded lines give none."""
    seen = set(excluded)
    for start in range(0, len(lines), _BATCH_LINES):
        batch = []
        for number, line in lines[start : start + _BATCH_LINES]:
            text = _as_annotators_read(line)
            tokens = tokenizer_for("en").tokenize(text)
            if fold(text) not in seen and len(tokens) <= MAX_SENTENCE_TOKENS:
                seen.add(fold(text))
                batch.append((number, text, tokens))
        labelled = labeller.label_tokens([tokens for _, _, tokens in batch])
        for (number, text, tokens), sentence in zip(batch, labelled, strict=True):
            yield from (DrawnVerb(number, text, tokens, verb) for verb in sentence.verbs)


def _as_annotators_read(line: str) -> str:
    """Undo Moses' escapes, and part double brackets, which mark the verb in a table."""
    return _WITHIN_BRACKETS.sub(" ", readable(_SPLIT_CLITIC.sub("", line)))
