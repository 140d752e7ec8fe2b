"""What a translation tells about a verb. This module has the record of a target language.

To add a language, write its module after `spanish.py`, count its dictionary, and list it here.
"""

import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from factorize.corpus.lines import read_lines
from factorize.errors import FactorizeError, MissingDependencyError, import_extra, is_installed

Tokens = Sequence[str]

# Each module builds its record from the classes below, so it is imported only when asked for.
LANGUAGES = {"fr": "factorize.bitext.french:FRENCH"}
OTHER = "other"  # future, conditional, subjunctive, imperative, past anterior, or not finite
VERB_TAGS = ("VERB", "AUX")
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
    read_verbs: Callable[[Sequence[Word]], list[TargetVerb]]

    @property
    def tenses(self) -> tuple[str, ...]:
        return (*self.abbreviations, OTHER)

    @property
    def past_boundedness(self) -> dict[str, str]:
        """Boundedness for the plain past tenses alone, as Loáiciga & Grisot (2016) map them."""
        left_out = (self.present, self.pluperfect)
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
                f"Run: python -m spacy download {self.pipeline}"
            )

    def verbs(self, sentences: Sequence[Tokens]) -> list[list[TargetVerb]]:
        """The verbs of each tokenised sentence, which may be escaped for Moses."""
        split = list(map(self.split_words, sentences))
        tagged = self.tag([words for words, _ in split])
        return [
            [
                replace(verb, indices=tuple(sorted({positions[i] for i in verb.indices})))
                for verb in self.read_verbs(words)
            ]
            for (_, positions), words in zip(split, tagged, strict=True)
        ]

    def tag(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Word]]:
        """Give each word its part of speech and morphology."""
        self.load()
        pipeline = _morphologizer(self.pipeline)
        from spacy.tokens import Doc

        docs = (Doc(pipeline.vocab, words=list(words)) for words in sentences)
        for doc in pipeline.pipe(docs, batch_size=32):
            yield [Word(token.lower_, token.pos_, str(token.morph)) for token in doc]


@cache
def _morphologizer(name: str) -> Any:
    import spacy

    # The text is tokenised already. Loading the pipeline as `xx`, spaCy's code for any language,
    # gives the same tags and spares the seconds in which French compiles its tokeniser's patterns.
    return spacy.load(name, exclude=_UNUSED_PARTS, config={"nlp": {"lang": "xx"}})


def base_code(code: str) -> str:
    """A language's code without its region: `fr` for `fr-CA`, `fr_CA` and `FR`."""
    return re.split("[-_]", code.strip())[0].lower()


def has_tenses(code: str) -> bool:
    return base_code(code) in LANGUAGES


def target_language(code: str) -> TargetLanguage:
    if not has_tenses(code):
        raise FactorizeError(
            f"factorize cannot read the tenses of the language {code!r}. "
            f"It reads {' and '.join(LANGUAGES)}."
        )
    language: TargetLanguage = pkgutil.resolve_name(LANGUAGES[base_code(code)])
    return language
