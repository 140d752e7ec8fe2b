"""The sentences that gained and lost most, cut into pieces so that their verbs can be marked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from factorize.bitext.french import FrenchVerb
from factorize.corpus.tokenizer import tokenizer_for
from factorize.evaluation.comparison import Comparison
from factorize.evaluation.marking import mark_verb
from factorize.evaluation.tense_accuracy import TranslatedVerb

EXAMPLES = 10
LONGEST_SHOWN = 2000  # characters


@dataclass(frozen=True)
class Piece:
    text: str
    kind: str = ""  # empty outside verbs
    note: str = ""  # on a verb's last piece: its label or tense


@dataclass(frozen=True)
class Mark:
    indices: Sequence[int]
    kind: str
    note: str


@dataclass(frozen=True)
class ShownSentence:
    line: int  # from 1
    gain: float
    rows: dict[str, list[Piece]]


def changed_most(comparison: Comparison) -> tuple[list[ShownSentence], list[ShownSentence]]:
    """The greatest gains and losses, among Simple Past sentences if there are any."""
    has_verbs = [bool(sentence.verbs) for sentence in comparison.texts.labelled]
    gains = comparison.gains * has_verbs if any(has_verbs) else comparison.gains
    verbs: dict[int, list[TranslatedVerb]] = defaultdict(list)
    for verb in comparison.tense.verbs if comparison.tense else ():
        verbs[verb.line].append(verb)
    gained, lost = (
        [
            _example(comparison, int(line), verbs[line])
            for line in np.argsort(-change, kind="stable")[:EXAMPLES]
            if change[line] > 0
        ]
        for change in (gains, -gains)
    )
    return gained, lost


def _example(comparison: Comparison, line: int, verbs: Sequence[TranslatedVerb]) -> ShownSentence:
    texts, rows = comparison.texts, {}
    if texts.source:
        sentence = texts.labelled[line]
        marks = [Mark(verb.indices, "english", verb.label) for verb in sentence.verbs]
        rows["Source"] = cut(texts.source.lines[line], sentence.tokens, marks)
    rows["Reference"] = _french(texts.references[0].lines[line], [(v.reference, v) for v in verbs])
    for side, run in zip(("Baseline", "System"), comparison.shown_runs, strict=True):
        rows[side] = _french(texts.outputs[run].lines[line], [(v.outputs[run], v) for v in verbs])
    return ShownSentence(line + 1, float(comparison.gains[line]), rows)


def _french(line: str, verbs: Sequence[tuple[FrenchVerb | None, TranslatedVerb]]) -> list[Piece]:
    marks = [
        Mark(
            french.indices,
            "differs" if verb.reference and verb.reference.tense != french.tense else "french",
            french.tense,
        )
        for french, verb in verbs
        if french
    ]
    return cut(line, tokenizer_for("fr").tokenize(line) if marks else (), marks)


def cut(line: str, tokens: Sequence[str], marks: Iterable[Mark]) -> list[Piece]:
    """Pieces that spell the line. Without tokens, or when it is very long, nothing is marked."""
    if not tokens:
        return [Piece(_shortened(line))]
    text = mark_verb(line, tokens, ()).text
    if len(text) > LONGEST_SHOWN:
        return [Piece(_shortened(text))]
    spans: dict[tuple[int, int], tuple[str, str]] = {}
    for mark in marks:
        ends = list(accumulate(map(len, mark_verb(line, tokens, mark.indices).parts)))
        own = list(zip(ends[::2], ends[1::2], strict=False))
        spans |= {span: (mark.kind, mark.note if span == own[-1] else "") for span in own}
    pieces, done = [], 0
    for (start, end), (kind, note) in sorted(spans.items()):
        if start >= done:
            pieces += [Piece(text[done:start]), Piece(text[start:end], kind, note)]
            done = end
    return [*pieces, Piece(text[done:])]


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " […]"
