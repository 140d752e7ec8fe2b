"""The steps on each side of a decoder, which `translate` and `experiment` share.

They take a raw sentence and its prepared tokens, since a control has labels only on those.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.jobs.store import step_version
from factorize.labels import NULL
from factorize.preparation.manifest import SOURCE_LANGUAGE, Manifest
from factorize.preparation.settings import TextSettings
from factorize.preparation.worker import tokenized
from factorize.systems.texts import pieces
from factorize.text.detokenizer import detokenize
from factorize.text.escaping import split_tokens, unescape
from factorize.text.typography import ANGLE_QUOTES, Typography, usual_typography, written_quantity
from factorize.text.verbatim import QUOTE_STAND_IN, Masked, mask, without_tags

# Decoding slows down sharply with length, so a longer sentence is translated in pieces.
MAX_SENTENCE_TOKENS = 200
# Moses moves no word across this mark. Without it, words would leave their tags and quotes.
WALL = "<wall/>"
_QUOTE = re.compile(r"(?<!\S)&quot;(?![^\s|])")
# A single quote opens after a space and closes before one. Between them, it is an apostrophe.
_IN_SINGLE_QUOTES = re.compile(r"(?<![^\s(“])['‘]([^\W\d](?:[^'‘’]|['’]\w){0,200}+)(?<!\s)['’]")
_WALLED = re.compile(r"(?<!\S)0(?:tag|quote)\S+")


@dataclass(frozen=True)
class Sentence:
    source: Masked
    decoder_lines: list[str]


@dataclass(frozen=True)
class Delivery:
    """What a prepared corpus says about the text that goes in and comes out."""

    text: TextSettings
    truecased: bool
    typography: Typography

    @classmethod
    def of(cls, manifest: Manifest) -> "Delivery":
        stored, language = manifest.settings, manifest.target_language
        steps = stored.get("normalize", True), stored.get("tokenize", True)
        return cls(
            TextSettings(language, *steps, manifest.normalizer_version),
            stored.get("truecase", False),
            manifest.typography or usual_typography(language),
        )

    def for_decoder(self, raw: str, prepared: str) -> Sentence:
        """Hide what is not language. `prepared` may have labels, and may lack the tags."""
        source = self._in_target_forms(mask(raw))
        if prepared and source.text != raw.strip():
            (plain,) = tokenized([source.text], SOURCE_LANGUAGE, self.text)
            prepared = " ".join(_as_prepared(split_tokens(plain), source, raw, prepared))
        lines = pieces(_QUOTE.sub(QUOTE_STAND_IN, prepared), MAX_SENTENCE_TOKENS)
        return Sentence(source, [_WALLED.sub(rf"{WALL} \g<0> {WALL}", line) for line in lines])

    def _in_target_forms(self, source: Masked) -> Masked:
        """Write numbers the target's way, and make single quotes double, or they would be lost."""
        quantities = {
            stand_in: replace(piece, text=written_quantity(piece.text, self.text.language))
            for stand_in, piece in source.hidden.items()
            if piece.is_quantity
        }
        return replace(
            source,
            hidden=source.hidden | quantities,
            text=_IN_SINGLE_QUOTES.sub(r'"\1"', source.text),
            outline=_IN_SINGLE_QUOTES.sub(r'"\1"', source.outline),
        )

    def delivered(self, sentences: Sequence[Sentence], decoded: Sequence[str]) -> Iterator[str]:
        """Give each sentence's translation, from the decoder's answers to all their lines."""
        asked = sum(len(sentence.decoder_lines) for sentence in sentences)
        if len(decoded) != asked:
            raise FactorizeError(f"the decoder gave {len(decoded):,} lines for {asked:,}.")
        for number, line in enumerate(decoded, 1):
            if "|" in line:  # a bar of the text itself is escaped
                raise FactorizeError(
                    f"a label has leaked into line {number} of the decoder's output."
                )
        answers, typography = iter(decoded), self.typography
        if typography.quotes == ANGLE_QUOTES and any(each.source.has_markup for each in sentences):
            typography = replace(typography, quotes=("«", "»"))  # `<<oui>>` would read as a tag
        for sentence in sentences:
            tokens = " ".join(islice(answers, len(sentence.decoder_lines)))
            yield detokenize(tokens, sentence.source, typography, truecased=self.truecased)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, unescape(text)))


def _as_prepared(words: list[str], source: Masked, raw: str, prepared: str) -> Iterator[str]:
    """Give the words of the masked sentence the case and labels that they have in the whole one.

    A word is known by the number of letters and digits before it, which preparing keeps.
    """
    known, place = {}, 0
    for token in split_tokens(prepared):
        word = token.partition("|")[0]
        known[place, word.lower()] = token
        place += _letters(word)
    has_tags = place > _letters(without_tags(raw))
    no_labels = f"|{NULL}" * prepared.partition(" ")[0].count("|")
    place = _letters(source.opening) if has_tags else 0
    for word in words:
        yield known.get((place, word.lower()), word + no_labels)
        if not (piece := source.hidden.get(word)):
            place += _letters(word)
        elif has_tags or not piece.is_tag:
            place += _letters(piece.text)


def _sentences(raw: Path, prepared: Path, delivery: Delivery) -> list[Sentence]:
    return [delivery.for_decoder(*lines) for lines in read_aligned(raw, prepared)]


@step_version(2)
def write_decoder_input(raw: Path, prepared: Path, delivery: Delivery, output: str) -> None:
    """Hide symbols, addresses and tags from the decoder."""
    sentences = _sentences(raw, prepared, delivery)
    write_lines(Path(output), (line for each in sentences for line in each.decoder_lines))


@step_version(2)
def write_delivered(
    tokens: str | Path, raw: Path, prepared: Path, delivery: Delivery, output: str
) -> None:
    """Turn the decoder's tokens into text, as `translate` does."""
    decoded = list(read_lines(Path(tokens)))
    write_lines(Path(output), delivery.delivered(_sentences(raw, prepared, delivery), decoded))
