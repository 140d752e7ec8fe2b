"""French verb groups and their tenses, from spaCy's morphology and rules for auxiliaries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from factorize.bitext import french_forms as forms
from factorize.bitext.french_forms import (
    ABBREVIATIONS,
    IMPARFAIT,
    OTHER,
    PASSE_COMPOSE,
    PASSE_SIMPLE,
    PLUS_QUE_PARFAIT,
    PRESENT,
    TENSES,
)
from factorize.errors import import_extra
from factorize.tagging.penn import plain_word
from factorize.tagging.spacy_tagger import load_pipeline

__all__ = [
    "ABBREVIATIONS",
    "IMPARFAIT",
    "OTHER",
    "PASSE_COMPOSE",
    "PASSE_SIMPLE",
    "PLUS_QUE_PARFAIT",
    "PRESENT",
    "TENSES",
]

PIPELINE = "fr_core_news_md"

# How many words may stand between an auxiliary and its participle.
_ASIDE_REACH = 12  # `a, selon lui, refusé`
_ADVERBIAL_REACH = 4  # `a dans un premier temps refusé`

_VERBS = ("VERB", "AUX")
_CONJUNCTIONS = ("et", "ou", "puis", "ni", "mais")
_CLITICS = frozenset({"y", "en", "le", "la", "les", "l'", "lui", "leur"})
_FILLER = re.compile(r'pas|tou(?:t|s|tes)|rien|lui|elles?|eux|.*mêmes?|-.+|["«»]')
_SUBJECT_AFTER = re.compile(r"(?:-t)?-(?:je|tu|ils?|elles?|on)")
_ENCLITIC = re.compile(r"(?i)(?=(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce)$)(?<!-t)")
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|\w*qu)'")


@dataclass(frozen=True, slots=True)
class FrenchVerb:
    indices: tuple[int, ...]  # its auxiliaries and main verb, among the sentence's tokens
    tense: str
    finite: bool = True  # whether one of its own words is


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # in lower case
    pos: str = ""  # Universal Dependencies' tag and features
    features: str = ""

    def feature(self, name: str) -> str:
        return self.features.partition(f"{name}=")[2].partition("|")[0]

    @property
    def is_past_participle(self) -> bool:
        is_participle = self.feature("VerbForm") == "Part" and self.feature("Tense") != "Pres"
        return is_participle or self.text == "été"


def french_words(tokens: Sequence[str]) -> tuple[list[str], list[int]]:
    """Words as the treebanks split them (`l'`, `a`, `-t-il`), and the token that each is from."""
    words: list[str] = []
    positions: list[int] = []
    for position, word in enumerate(map(plain_word, tokens)):
        if word == "'" and words and _ELISION.fullmatch(words[-1] + word):
            words[-1] += word
            continue
        elided = _ELISION.match(word)
        cut = elided.end() if elided else 0
        for part in filter(None, [word[:cut], *_ENCLITIC.split(word[cut:], maxsplit=1)]):
            words.append(part)
            positions.append(position)
    return words, positions


class _Reader:
    """Reads the verbs of one sentence. Positions past either end hold an empty word."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.length = len(words)
        self.words = [*words, Word(""), Word(""), Word("")]

    def verbs(self) -> Iterator[FrenchVerb]:
        taken: set[int] = set()
        last_finite: FrenchVerb | None = None
        for index in range(self.length):
            if index not in taken and (verb := self._compound(index) or self._simple(index)):
                taken.update(verb.indices)
                if verb.finite:
                    last_finite = verb
                elif last_finite and self._shares_auxiliary(index, last_finite):
                    verb = replace(verb, tense=last_finite.tense)
                yield verb

    def _shares_auxiliary(self, index: int, earlier: FrenchVerb) -> bool:
        """As `ratifié` does in `a signé le texte et ratifié l'accord`."""
        before = self.words[index - 1]
        is_joined = before.text in _CONJUNCTIONS or (
            before.pos == "ADV" and self.words[index - 2].text in _CONJUNCTIONS
        )
        return is_joined and self.words[index].is_past_participle and len(earlier.indices) > 1

    def _simple(self, index: int) -> FrenchVerb | None:
        word = self.words[index]
        if word.text.startswith("-"):
            return None
        if not (
            word.feature("VerbForm") == "Fin"
            or forms.FINITE_ENDING.fullmatch(word.text)
            or (
                word.pos in _VERBS
                and word.text.endswith(("a", "ait"))
                and not word.text.endswith("fait")
            )
            or _SUBJECT_AFTER.fullmatch(self.words[index + 1].text)
        ):
            return FrenchVerb((index,), OTHER, finite=False) if word.pos in _VERBS else None
        tagged = forms.INDICATIVE_TENSES.get(word.feature("Tense"), OTHER)
        mood = word.feature("Mood") or "Ind"
        tense = forms.tense_by_ending(word.text) or (tagged if mood == "Ind" else OTHER)
        return FrenchVerb((index,), tense)

    def _compound(self, first: int) -> FrenchVerb | None:
        """The group of an auxiliary, which may also stand alone as a main verb."""
        word = self.words[first]
        if not (tense := forms.AVOIR.get(word.text) or forms.ETRE.get(word.text)):
            return None
        is_avoir = word.text in forms.AVOIR
        participle = self._participle_after(first, after_avoir=is_avoir)
        is_perfect = is_avoir and participle == first + 1
        if word.text in forms.HOMOGRAPHS and word.pos not in _VERBS and not is_perfect:
            return None
        indices = [first]
        if participle is not None:
            indices.append(participle)
            main = self.words[participle].text
            if is_avoir or self._is_reflexive(first) or forms.TAKES_ETRE.fullmatch(main):
                tense = forms.PERFECT_OF.get(tense, OTHER)
            if main == "été" and (passive := self._participle_after(participle, after_avoir=False)):
                indices.append(passive)
        return FrenchVerb(tuple(indices), tense, word.text not in forms.NOT_FINITE)

    def _participle_after(self, auxiliary: int, *, after_avoir: bool) -> int | None:
        # `avoir` and `s'être` hardly take an adjective, so a participle is expected.
        expected = after_avoir or self._is_reflexive(auxiliary)
        index = auxiliary + 1
        while index < self.length:
            word = self.words[index]
            if word.is_past_participle or (
                word.pos != "NOUN" and forms.TAKES_ETRE.fullmatch(word.text)
            ):
                return index
            if word.pos == "ADV" or _FILLER.fullmatch(word.text):
                index += 1
            elif expected and _may_be_participle(word):
                return index
            elif word.text == "," and (end := self._end_of_aside(index)):
                index = end + 1
            else:
                return self._after_adverbial(index, expected)
        return None

    def _end_of_aside(self, comma: int) -> int | None:
        following = range(comma + 1, min(comma + _ASIDE_REACH, self.length))
        return next((index for index in following if self.words[index].text == ","), None)

    def _after_adverbial(self, start: int, expected: bool) -> int | None:
        """The participle after a short phrase such as `en effet` or `une nouvelle fois`."""
        for index in range(start + 1, min(start + _ADVERBIAL_REACH + 1, self.length)):
            word, before = self.words[index], self.words[index - 1]
            if word.is_past_participle and before.pos not in ("DET", "ADP"):
                is_adverbial = self.words[start].pos == "ADP" or before.text in ("fois", "temps")
                return index if is_adverbial and (expected or index - start <= 2) else None
            if word.pos in (*_VERBS, "PUNCT", "CCONJ", "SCONJ", "PRON"):
                break
        return None

    def _is_reflexive(self, auxiliary: int) -> bool:
        index = auxiliary - 1
        while self.words[index].text in _CLITICS:
            index -= 1
        pronoun = self.words[index].text
        if pronoun in ("nous", "vous"):
            subject = self.words[index - 1 - (self.words[index - 1].text == "ne")]
            return subject.text == pronoun
        if pronoun in ("me", "m'", "te", "t'"):
            return self.words[auxiliary].text.endswith("s")  # `je me suis`, against `il m'est`
        return pronoun in ("se", "s'")


def _may_be_participle(word: Word) -> bool:
    if word.text.endswith("é") and not word.text.endswith("tié"):  # but `il a pitié`
        return True
    return word.pos in (*_VERBS, "ADJ") and bool(forms.PARTICIPLE_ENDING.fullmatch(word.text))


def read_verbs(words: Sequence[Word]) -> list[FrenchVerb]:
    return list(_Reader(words).verbs())


@cache
def french_pipeline() -> Any:
    """Raises MissingDependencyError, so it also tells early whether tenses can be read."""
    import_extra("spacy", extra="tense", needed_for="reading French tenses")
    unused = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    return load_pipeline(PIPELINE, exclude=unused, needed_for="reading French tenses")


def tag_french(sentences: Sequence[Sequence[str]]) -> Iterator[list[Word]]:
    pipeline = french_pipeline()
    from spacy.tokens import Doc

    docs = (Doc(pipeline.vocab, words=list(words)) for words in sentences)
    for doc in pipeline.pipe(docs, batch_size=32):
        yield [Word(token.lower_, token.pos_, str(token.morph)) for token in doc]


def french_verbs(sentences: Sequence[Sequence[str]]) -> list[list[FrenchVerb]]:
    """The verbs of each tokenised sentence, which may be escaped for Moses."""
    split = list(map(french_words, sentences))
    return [
        [
            replace(verb, indices=tuple(sorted({positions[i] for i in verb.indices})))
            for verb in read_verbs(words)
        ]
        for (_, positions), words in zip(split, tag_french([s[0] for s in split]), strict=True)
    ]
