"""The steps on each side of a decoder, which `translate` and `experiment` share.

They take a raw sentence and its prepared tokens, since a control has labels only on those.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.jobs.store import step_version
from factorize.labels import NULL
from factorize.preparation.manifest import SOURCE_LANGUAGE, Manifest
from factorize.preparation.raw_text import tokenized
from factorize.preparation.settings import TextSettings
from factorize.systems.texts import pieces
from factorize.text.detokenizer import detokenize
from factorize.text.escaping import split_tokens, unescape
from factorize.text.lost_values import broken_words, lost_numbers
from factorize.text.number_styles import in_target_form
from factorize.text.typography import ANGLE_QUOTES, Typography, punctuation_rules, usual_typography
from factorize.text.verbatim import QUOTE_STAND_IN, Masked, mask, without_tags

# Decoding slows down sharply with length, so a longer sentence is translated in pieces.
MAX_SENTENCE_TOKENS = 200
# Moses moves no word across this mark. Without it, words would leave their tags and quotes.
WALL = "<wall/>"
_QUOTE = re.compile(r"(?<!\S)&quot;(?![^\s|])")
# A single quote opens after a space, unless it begins a shortened word such as `'em`.
_OPENING = r"(?<![^\s(“])['‘](?!(?:em|n|til|tis|twas)\b)"
_QUOTED_CHARACTER = r"[^'‘’]|(?<=[\w.])['’](?=\w)"
# The mark in `'the workers' rights matter'` is an apostrophe only if another mark closes the quote.
_PLURAL_POSSESSIVE = r"(?<=s)['’](?= )"
_IN_SINGLE_QUOTES = re.compile(
    rf"{_OPENING}([^\W\d](?:(?:{_QUOTED_CHARACTER}|{_PLURAL_POSSESSIVE}){{0,200}}+"
    rf"|(?:{_QUOTED_CHARACTER}){{0,200}}+))(?<!\s)['’](?!\w)"
)
_WALLED = re.compile(r"0(?:tag|quote)\S+")
_MARK = re.compile(r"[.,?!]+")
_NUMBER = re.compile(r"[-−]?[0-9.,]+")
_LINKS = ("and", "or", "to")
_UNIT_WORDS = ("%", "per", "cent", "percent", "thousand", "million", "billion", "trillion")

Decode = Callable[[list[str]], Sequence[str]]  # gives a line of tokens for each line


@dataclass(frozen=True)
class Sentence:
    raw: str
    prepared: str
    source: Masked
    decoder_lines: list[str]


@dataclass(frozen=True)
class Delivery:
    """The pre- and post-processing around a decoder, with the settings of a prepared corpus."""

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

    def for_decoder(
        self, raw: str, prepared: str, lost: Collection[str] = (), broken: Collection[str] = ()
    ) -> Sentence:
        """Hide what is not language. `prepared` may have labels, and may lack the tags.

        `lost` holds the numbers that a first translation has lost, and `broken` the words that
        it has cut at their apostrophe.
        """
        source, tokens = _with_double_quotes(mask(raw, lost, broken)), prepared
        if prepared and source.text != raw.strip():
            (plain,) = tokenized([source.text], SOURCE_LANGUAGE, self.text)
            tokens = " ".join(_as_prepared(split_tokens(plain), source, raw, prepared))
        lines = pieces(_QUOTE.sub(QUOTE_STAND_IN, tokens), MAX_SENTENCE_TOKENS)
        return Sentence(raw, prepared, source, [_with_walls(line, source) for line in lines])

    def to_translate_again(
        self, sentences: Sequence[Sentence], translations: Sequence[str]
    ) -> dict[int, Sentence]:
        """Hide the values and words that each translation has spoilt. The keys are positions."""
        again = {}
        for position, (sentence, tokens) in enumerate(zip(sentences, translations, strict=True)):
            lost = lost_numbers(sentence.source.text, tokens, self.text.language)
            broken = broken_words(sentence.source.text, tokens)
            if lost or broken:
                again[position] = self.for_decoder(sentence.raw, sentence.prepared, lost, broken)
        return again

    def translated(self, sentences: Sequence[Sentence], decode: Decode) -> list[str]:
        """Translate the sentences, and then those with a spoilt value or word once more."""
        first = _tokens_of(sentences, decode)
        again = self.to_translate_again(sentences, first)
        second = dict(zip(again, _tokens_of(list(again.values()), decode), strict=True))
        return self.delivered(
            [again.get(position, sentence) for position, sentence in enumerate(sentences)],
            [second.get(position, tokens) for position, tokens in enumerate(first)],
        )

    def delivered(self, sentences: Sequence[Sentence], translations: Sequence[str]) -> list[str]:
        """Turn each sentence's translation from tokens into text."""
        typography, rules = self.typography, punctuation_rules(self.text.language)
        if typography.quotes == ANGLE_QUOTES and any(each.source.has_markup for each in sentences):
            typography = replace(typography, quotes=("«", "»"))  # `<<oui>>` would read as a tag
        sources = (self._in_target_forms(sentence.source) for sentence in sentences)
        return [
            detokenize(tokens, source, typography, rules, truecased=self.truecased)
            for tokens, source in zip(translations, sources, strict=True)
        ]

    def _in_target_forms(self, source: Masked) -> Masked:
        target = self.text.language, self.typography.space_before
        values = {
            stand_in: replace(piece, text=in_target_form(piece.text, *target))
            for stand_in, piece in source.hidden.items()
            if piece.is_value
        }
        return replace(source, hidden=source.hidden | values)


def _with_double_quotes(source: Masked) -> Masked:
    """Make single quotes double, or the decoder would take them for apostrophes and lose them."""
    return replace(
        source,
        text=_IN_SINGLE_QUOTES.sub(r'"\1"', source.text),
        outline=_IN_SINGLE_QUOTES.sub(r'"\1"', source.outline),
    )


def _with_walls(line: str, source: Masked) -> str:
    """Hold tags, quotes and values in place. A decoder moves unknown words freely."""
    tokens = split_tokens(line)
    words = [token.partition("|")[0].lower() for token in tokens]
    gaps = {*_gaps_at_tags_and_quotes(words), *_gaps_at_linked_values(words, source)}
    for gap in sorted(gaps, reverse=True):
        tokens.insert(gap, WALL)
    return " ".join(tokens)


def _gaps_at_tags_and_quotes(words: list[str]) -> Iterator[int]:
    """Give both sides of each, and keep the stop of `a mistake."` last. Gap 0 is before word 0."""
    for place, word in enumerate(words):
        if _WALLED.match(word):
            yield from (place, place + 1)
            if place and _MARK.fullmatch(words[place - 1]):
                yield place - 1


def _gaps_at_linked_values(words: list[str], source: Masked) -> Iterator[int]:
    """Keep each of several values on its own side of the `or` in `$40 or $50`."""
    values = {
        stand_in
        for stand_in, piece in source.hidden.items()
        if piece.is_value or _NUMBER.fullmatch(piece.text)
    }
    if len(values) < 2:
        return
    without_units = [(place, word) for place, word in enumerate(words) if word not in _UNIT_WORDS]
    for (_, left), (place, right) in pairwise(without_units):
        if (left in values and right in _LINKS) or (left in _LINKS and right in values):
            yield place


def _decoder_lines(sentences: Iterable[Sentence]) -> list[str]:
    return [line for sentence in sentences for line in sentence.decoder_lines]


def _tokens_of(sentences: Sequence[Sentence], decode: Decode) -> list[str]:
    """Decode all lines of the sentences, and join the answers for each sentence."""
    lines = _decoder_lines(sentences)
    decoded = decode(lines) if lines else []
    if len(decoded) != len(lines):
        raise FactorizeError(f"the decoder gave {len(decoded):,} lines for {len(lines):,}.")
    for number, line in enumerate(decoded, 1):
        if "|" in line:  # a bar of the text itself is escaped
            raise FactorizeError(f"a label has leaked into line {number} of the decoder's output.")
    answers = iter(decoded)
    return [" ".join(islice(answers, len(sentence.decoder_lines))) for sentence in sentences]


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


def _decoded_in(*outputs: Path) -> Decode:
    """Stand in for a decoder that has run already, with one of its outputs for each call."""
    remaining = iter(outputs)
    return lambda lines: list(read_lines(next(remaining)))


@step_version(5)
def write_decoder_input(raw: Path, prepared: Path, delivery: Delivery, output: str) -> None:
    """Hide symbols, addresses and tags from the decoder."""
    write_lines(Path(output), _decoder_lines(_sentences(raw, prepared, delivery)))


@step_version(4)
def write_second_input(
    tokens: Path, raw: Path, prepared: Path, delivery: Delivery, output: str
) -> None:
    """List the sentences whose translation has spoilt a value or word, with that hidden."""
    sentences = _sentences(raw, prepared, delivery)
    again = delivery.to_translate_again(sentences, _tokens_of(sentences, _decoded_in(tokens)))
    write_lines(Path(output), _decoder_lines(again.values()))


@step_version(3)
def write_translations(
    tokens: list[Path], raw: Path, prepared: Path, delivery: Delivery, output: str
) -> None:
    """Turn the tokens of the first and second decoding into text, as `translate` does."""
    sentences = _sentences(raw, prepared, delivery)
    write_lines(Path(output), delivery.translated(sentences, _decoded_in(*tokens)))
