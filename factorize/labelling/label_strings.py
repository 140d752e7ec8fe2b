"""`factorize.label`: labelling Python strings, and finding each verb again in its string."""

import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from factorize.errors import FactorizeError, FactorizeWarning
from factorize.forcing import refuse_unless_forced
from factorize.formats.lines import Batch, in_batches
from factorize.jobs.workers import local_workers
from factorize.labelling.english import fault_of_language, fault_of_tokens
from factorize.labelling.labeller import LabelSettings, labeller_for
from factorize.labelling.settings import LabelStringsSettings
from factorize.labels import LabelledSentence
from factorize.options import Warn, called_from_python, with_keywords_of
from factorize.text.escaping import ENTITIES, split_tokens, unescape
from factorize.text.tokenizer import INVISIBLE

Span = tuple[int, int]
# What the tokeniser takes as one piece: an escape, Moses' stand-in for full stops, or a character.
_PIECE = re.compile("|".join([*ENTITIES.values(), "(?:DOT)+MULTI", "."]), re.DOTALL)
# The end of `didn't`, which Moses splits off as `didn &apos;t`, or as `didn ’ t`.
_END_OF_CONTRACTION = re.compile(r"(?<=n) *(?:['’‘ʼ´]|&apos;) *t\b", re.IGNORECASE)


@with_keywords_of(LabelStringsSettings)
def label(settings: LabelStringsSettings, warn: Warn) -> Iterator[LabelledSentence]:
    """Label English sentences, lazily: one result for each, in order.

    A sentence is a string, or a list of tokens, which are kept as they are. With `explain`, each
    verb has its `reasons`.
    """
    labelling = LabelSettings.of(settings)
    batch_lines = labeller_for(labelling).batch_lines

    def sentences() -> Iterator[LabelledSentence]:
        with local_workers(settings.jobs or 1) as workers:
            tasks = _tasks(settings, labelling, batch_lines)
            for labelled in workers.map(_label_batch, tasks):
                yield from labelled

    return sentences()


@dataclass(frozen=True)
class _Task:
    settings: LabelSettings
    batch: Batch
    tokenized: bool


def _tasks(settings: LabelStringsSettings, labelling: LabelSettings, size: int) -> Iterator[_Task]:
    first_line = 1
    for are_strings, run in groupby(settings.lines, key=lambda line: isinstance(line, str)):
        for batch in in_batches(map(_as_string, run), size):
            tokenized = settings.tokenized or not are_strings
            if first_line == 1:
                with called_from_python():  # `label` has returned by now
                    fault = fault_of_language(batch.lines, "`lines`")
                    # A program that labels one sentence at a time must not stop at a stray space.
                    if not (fault or tokenized) and len(batch.lines) > 1:
                        fault = fault_of_tokens(batch.lines, "`lines`")
                    refuse_unless_forced([fault], settings.force, _warn)
            yield _Task(labelling, Batch(first_line, batch.lines), tokenized)
            first_line += len(batch.lines)


def _warn(message: str) -> None:
    warnings.warn(message, FactorizeWarning, stacklevel=2)


def _as_string(line: str | Sequence[str]) -> str:
    if isinstance(line, str):
        return line
    if not isinstance(line, list | tuple) or not all(isinstance(token, str) for token in line):
        raise TypeError(f"each line must be a str or a list of str, not {line!r:.60}.")
    for token in line:
        if split_tokens(token) != [token]:
            raise FactorizeError(
                f"the token {token!r:.60} is empty or holds white space, so Moses would count "
                "the tokens differently. Remove or split it."
            )
    return " ".join(line)


def _label_batch(task: _Task) -> list[LabelledSentence]:
    # `open` leaves a byte-order mark in the first line.
    lines = [line.removeprefix("\ufeff") for line in task.batch.lines]
    sentences = labeller_for(task.settings).label_lines(
        lines, tokenized=task.tokenized, first_line=task.batch.first_line
    )
    return [
        _with_spans(sentence, line, task.tokenized) if sentence.verbs else sentence
        for sentence, line in zip(sentences, task.batch.lines, strict=True)
    ]


def _with_spans(sentence: LabelledSentence, line: str, tokenized: bool) -> LabelledSentence:
    token_spans = (
        _spans_in_tokenized_line(line) if tokenized else _spans_in_raw_line(sentence.tokens, line)
    )
    verbs = []
    for verb in sentence.verbs:
        spans = tuple(_whole_word(token_spans[index], line) for index in verb.indices)
        text = " ".join(line[start:end] for start, end in spans)
        verbs.append(replace(verb, text=text, spans=spans))
    return replace(sentence, verbs=tuple(verbs))


def _whole_word(span: Span, line: str) -> Span:
    """Widen the span of the token `didn` to the word `didn't`."""
    ending = _END_OF_CONTRACTION.match(line, span[1])
    return (span[0], ending.end()) if ending else span


def _spans_in_tokenized_line(line: str) -> list[Span]:
    """Find where each token stands in a line that the caller has tokenised, with spaces."""
    spans = []
    end = 1 if line.startswith("\ufeff") else 0
    for token in split_tokens(line[end:]):
        start = line.index(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def _spans_in_raw_line(tokens: Sequence[str], line: str) -> list[Span]:
    """Find where each token stands in the raw line that it was made from.

    The tokeniser moves spaces, escapes marks and joins accents, but it keeps the other characters
    in order. So the n-th of those in the tokens is the n-th in the line.
    """
    places = [place for place, character in enumerate(line) if not INVISIBLE.match(character)]
    visible = "".join(line[place] for place in places)
    characters: list[Span] = []

    for piece in _PIECE.finditer(visible):
        start, end = places[piece.start()], places[piece.end() - 1] + 1
        count = piece[0].count("DOT") or _count_characters(piece[0])
        characters += [(start, end)] * count
        if not count and not piece[0].isspace() and characters and characters[-1][1] == start:
            characters[-1] = (characters[-1][0], end)  # a loose accent belongs to its letter
    ends = list(accumulate(map(_count_characters, tokens)))
    last = len(characters) - 1
    return [
        (characters[min(first, last)][0], characters[min(max(end - 1, first), last)][1])
        for first, end in zip([0, *ends], ends, strict=False)
    ]


def _count_characters(text: str) -> int:
    """Count the characters that are neither spaces nor accents, with escapes undone."""
    decomposed = unicodedata.normalize("NFD", unescape(text))
    return sum(not (unicodedata.combining(each) or each.isspace()) for each in decomposed)
