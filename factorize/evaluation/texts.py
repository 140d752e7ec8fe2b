"""The texts of a comparison, and the slips in them that would quietly spoil a score."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from factorize.corpus.doubts import about_languages
from factorize.corpus.escaping import ENTITIES, split_tokens
from factorize.factors.moses import looks_factored
from factorize.labels import BOUNDED, NULL, UNBOUNDED, LabelledSentence

_ESCAPE = re.compile("|".join(ENTITIES.values()))
# French puts a space before ; : ! ? but never before these.
_DETACHED_MARK = re.compile(r" \.\s*$| , ")
_MARK = re.compile(r"\.\s*$|, ")
_SUBWORD = re.compile(r"@@ |▁")
_LINES_TO_JUDGE = 30


@dataclass(frozen=True)
class Text:
    name: str
    lines: Sequence[str]

    def share(self, pattern: re.Pattern[str]) -> float:
        return sum(1 for line in self.lines if pattern.search(line)) / len(self.lines)

    @property
    def looks_tokenized(self) -> bool:
        return self.share(_DETACHED_MARK) > self.share(_MARK) / 2

    @property
    def looks_lowercased(self) -> bool:
        return sum(map(str.islower, self.lines)) > 0.9 * sum(map(bool, self.lines))

    @property
    def has_loose_accents(self) -> bool:
        loose = sum(not unicodedata.is_normalized("NFC", line) for line in self.lines)
        return 10 * loose > len(self.lines)

    def looks_unpaired_with(self, other: "Text") -> bool:
        """Long sentences have long translations: even poor systems correlate above 0.4."""
        lengths = np.log1p([list(map(len, text.lines)) for text in (self, other)])
        can_tell = len(self.lines) >= _LINES_TO_JUDGE and lengths.std(axis=1).min() > 0.2
        return bool(can_tell and np.corrcoef(lengths)[0, 1] < 0.3)


@dataclass(frozen=True)
class Translations:
    """Line-aligned, and not empty."""

    references: Sequence[Text]
    baselines: Sequence[Text]
    systems: Sequence[Text]
    source: Text | None = None
    labelled: Sequence[LabelledSentence] = ()  # the source's sentences

    @property
    def outputs(self) -> list[Text]:
        return [*self.baselines, *self.systems]

    @property
    def labels(self) -> list[str]:
        found = {verb.label for sentence in self.labelled for verb in sentence.verbs} - {NULL}
        aspects = [BOUNDED, UNBOUNDED]
        return aspects if found <= set(aspects) else sorted(found)

    def detokenized(self, language: str) -> "Translations":
        """Undo Moses' tokenising and escaping in the outputs, and in references that have it."""
        from sacremoses import MosesDetokenizer  # slow to import

        detokenize = MosesDetokenizer(language).detokenize

        def restored(text: Text) -> Text:
            return Text(text.name, [detokenize(split_tokens(line)) for line in text.lines])

        return replace(
            self,
            references=[restored(t) if t.looks_tokenized else t for t in self.references],
            baselines=list(map(restored, self.baselines)),
            systems=list(map(restored, self.systems)),
        )


def suspicions(texts: Translations, *, lowercase: bool) -> list[str]:
    """Warnings. The lines are scored as they are all the same."""
    found = [
        warning
        for text in (*texts.references, *texts.outputs)
        for warning in (*_factors_left(text, texts.labels), *_empty_lines(text))
    ]
    for output in texts.outputs:
        found += _unlike_reference(output, texts.references[0], lowercase)
    english = [" ".join(sentence.tokens) for sentence in texts.labelled]  # without any factors
    if texts.source and (doubt := about_languages(english, texts.references[0].lines)):
        found.append(f"{texts.source.name} and {texts.references[0].name}: {doubt}")
    for side in (texts.baselines, texts.systems):
        if len({tuple(run.lines) for run in side}) < len(side):
            names = ", ".join(run.name for run in side)
            found.append(f"{names}: some of these runs are identical, which hides tuning noise.")
    return list(dict.fromkeys(found))


def _factors_left(text: Text, labels: Sequence[str]) -> Iterator[str]:
    known = "|".join(map(re.escape, [NULL, BOUNDED, UNBOUNDED, "UNK", *labels]))
    factor = re.compile(rf"\S\|(?:{known})\b", re.IGNORECASE)
    numbers = [
        number
        for number, line in enumerate(text.lines, 1)
        if "|" in line and (factor.search(line) or looks_factored(line))
    ]
    if numbers:
        yield (
            f"{text.name}:{numbers[0]}: factors (word|LABEL) are left in {_lines(numbers)}, and "
            "count as errors. Remove them, or have the decoder print the words alone."
        )


def _empty_lines(text: Text) -> Iterator[str]:
    if numbers := [number for number, line in enumerate(text.lines, 1) if not line.strip()]:
        yield f"{text.name}:{numbers[0]}: no text in {_lines(numbers)}; scored all the same."


def _lines(numbers: Sequence[int]) -> str:
    return "1 line" if len(numbers) == 1 else f"{len(numbers):,} lines"


def _unlike_reference(output: Text, reference: Text, lowercase: bool) -> Iterator[str]:
    signs = []
    if output.looks_tokenized and not reference.looks_tokenized:
        signs.append("tokenised")
    if output.share(_ESCAPE) > 2 * reference.share(_ESCAPE):
        signs.append("escaped (as in &apos;)")
    if signs:
        yield (
            f"{output.name} looks {' and '.join(signs)}, but {reference.name} does not, which "
            "lowers its scores. For Moses output, add --detokenize."
        )
    elif reference.looks_tokenized and not output.looks_tokenized and any(output.lines):
        yield f"{reference.name} looks tokenised, but {output.name} does not. Add --detokenize."
    if output.share(_SUBWORD) > 2 * reference.share(_SUBWORD):
        yield f"{output.name} still has subword marks (@@ or ▁). Join the pieces before scoring."
    if output.has_loose_accents != reference.has_loose_accents:
        yield (
            f"{output.name} and {reference.name} encode accents differently, which counts as "
            "errors. Convert both to Unicode's NFC."
        )
    if output.looks_unpaired_with(reference):
        yield f"the line lengths of {output.name} do not follow {reference.name}. Is it in order?"
    if not lowercase and output.looks_lowercased and not reference.looks_lowercased:
        yield f"{output.name} is in lower case, but {reference.name} is not. Add --lowercase."
