"""What a translation tells about a verb. This module has the record of a target language.

To add a language, write its module after `spanish.py`, count its dictionary, and list it here.
"""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from factorize.errors import (
    PYTHON,
    FactorizeError,
    MissingDependencyError,
    import_extra,
    is_installed,
)
from factorize.formats.lines import read_lines
from factorize.text.normalizer import base_language

Tokens = Sequence[str]

# Each module builds its record from the classes below, so it is imported only when asked for.
LANGUAGES = {"fr": "factorize.tenses.french:FRENCH", "es": "factorize.tenses.spanish:SPANISH"}
OTHER = "other"  # future, conditional, subjunctive, imperative, past anterior, or not finite
VERB_TAGS = ("VERB", "AUX")
_ASIDE_REACH = 12  # words between an auxiliary and its participle: `a, selon lui, refusé`
_SENTENCES_AT_ONCE = 16
_UNUSED_PARTS = ("tokenizer", "strings", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")


@dataclass(frozen=True, slots=True)
class TargetVerb:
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


class VerbReader(ABC):
    """Reads the verbs of one sentence. Positions past either end hold an empty word."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.length = len(words)
        self.words = [*words, Word(""), Word(""), Word("")]

    @abstractmethod
    def compound(self, first: int) -> TargetVerb | None:
        """The group that begins here, if this word is an auxiliary."""

    @abstractmethod
    def simple(self, index: int) -> TargetVerb | None:
        """The verb of one word, if this is one."""

    @abstractmethod
    def shares_auxiliary(self, index: int, earlier: TargetVerb) -> bool:
        """Whether this is a participle that is joined to an earlier group, and has its tense."""

    def verbs(self) -> Iterator[TargetVerb]:
        taken: set[int] = set()
        last_finite: TargetVerb | None = None
        for index in range(self.length):
            if index not in taken and (verb := self.compound(index) or self.simple(index)):
                taken.update(verb.indices)
                if verb.finite:
                    last_finite = verb
                elif last_finite and self.shares_auxiliary(index, last_finite):
                    verb = replace(verb, tense=last_finite.tense)
                yield verb

    def end_of_aside(self, comma: int) -> int | None:
        following = range(comma + 1, min(comma + _ASIDE_REACH, self.length))
        return next((index for index in following if self.words[index].text == ","), None)


def paradigm(forms: Mapping[str, str]) -> dict[str, str]:
    """Turn each tense's list of forms into each form's tense."""
    return {form: tense for tense, listed in forms.items() for form in listed.split()}


@dataclass(frozen=True, eq=False)
class TargetLanguage:
    """All that factorize knows of a language whose tenses it reads."""

    code: str
    name: str
    pipeline: str  # spaCy's
    abbreviations: Mapping[str, str]  # each tense's label as a factor, in the order of tables
    boundedness: Mapping[str, str]  # what each tense says of the English verb
    present: str
    pluperfect: str
    # From tokens to words as the pipeline's treebank splits them, and the token that each is from.
    split_words: Callable[[Tokens], tuple[list[str], list[int]]]
    reader: type[VerbReader]

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker as a code, so that the worker's caches know the language again."""
        return target_language, (self.code,)

    @property
    def tenses(self) -> tuple[str, ...]:
        return (*self.abbreviations, OTHER)

    @property
    def past_boundedness(self) -> dict[str, str]:
        return self.plain_boundedness(with_present=False)

    def plain_boundedness(self, *, with_present: bool) -> dict[str, str]:
        """Boundedness without the pluperfect. Loáiciga & Grisot (2016) omit the present too."""
        left_out = {self.pluperfect} if with_present else {self.pluperfect, self.present}
        return {tense: label for tense, label in self.boundedness.items() if tense not in left_out}

    @property
    def dictionary_path(self) -> Path:
        return Path(__file__).with_name(f"english-{self.name.lower()}.tsv.gz")

    def dictionary(self) -> Iterator[tuple[str, str]]:
        """Pairs of stems that translate each other, each repeated by its weight, for `align`."""
        for line in read_lines(self.dictionary_path):
            english, target, weight = line.split("\t")
            yield from [(english, target)] * int(weight)

    def is_installed(self) -> bool:
        return is_installed("spacy", "thot", self.pipeline)

    def load(self) -> None:
        """Raise MissingDependencyError if tenses cannot be read. Call it before any slow work."""
        needed_for = f"reading {self.name} tenses"
        if not is_installed("spacy", "thot"):
            import_extra("spacy", extra="tense", needed_for=needed_for)
            import_extra("thot", extra="tense", needed_for=needed_for)
        if not is_installed(self.pipeline):
            raise MissingDependencyError(
                f"{needed_for} needs the spaCy pipeline {self.pipeline}. "
                f"Run: {PYTHON} -m spacy download {self.pipeline}"
            )

    def verbs(self, sentences: Sequence[Tokens]) -> list[list[TargetVerb]]:
        """The verbs of each tokenised sentence, which may be escaped for Moses."""
        split = list(map(self.split_words, sentences))
        tagged = self.tag([words for words, _ in split])
        return [
            [
                replace(verb, indices=tuple(sorted({positions[i] for i in verb.indices})))
                for verb in self.reader(words).verbs()
            ]
            for (_, positions), words in zip(split, tagged, strict=True)
        ]

    def tag(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Word]]:
        """Give each word the part of speech and morphology that the pipeline would give it.

        Its layers are called one by one, so that a word is embedded once however often it occurs.
        """
        self.load()
        pipeline = _morphologizer(self.pipeline)
        from spacy.tokens import Doc

        network = pipeline.get_pipe("tok2vec").model
        morphologizer = pipeline.get_pipe("morphologizer")
        labels = [(Word("", "", label).feature("POS"), label) for label in morphologizer.labels]
        row_of = {word: row for row, word in enumerate(dict.fromkeys(chain(["."], *sentences)))}
        (embedded,) = network.get_ref("embed").predict([Doc(pipeline.vocab, words=list(row_of))])
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[start : start + _SENTENCES_AT_ONCE]
            # The network takes no empty sentence, so a full stop stands in for one.
            vectors = [embedded[[row_of[word] for word in words or ["."]]] for words in batch]
            encoded = network.get_ref("encode").predict(vectors)
            for words, states in zip(batch, encoded, strict=True):
                scores = morphologizer.model.get_ref("softmax").predict(states)
                chosen = zip(words, scores.argmax(axis=1).tolist(), strict=False)
                yield [Word(word.lower(), *labels[best]) for word, best in chosen]


@cache
def _morphologizer(name: str) -> Any:
    import spacy
    from thinc.api import use_ops

    # The text is tokenised already. Loading the pipeline as `xx`, spaCy's code for any language,
    # gives the same tags and spares the seconds in which French compiles its tokeniser's patterns.
    with use_ops("numpy", use_blis=False):  # numpy multiplies matrices a third sooner
        return spacy.load(name, exclude=_UNUSED_PARTS, config={"nlp": {"lang": "xx"}})


def has_tenses(code: str) -> bool:
    return base_language(code) in LANGUAGES


def target_language(code: str) -> TargetLanguage:
    if not has_tenses(code):
        raise FactorizeError(
            f"factorize cannot read the tenses of the language {code!r}. "
            f"It reads {' and '.join(LANGUAGES)}."
        )
    language: TargetLanguage = pkgutil.resolve_name(LANGUAGES[base_language(code)])
    return language
