"""What a translation tells about a verb. This module has the record of a target language.

To add a language, write its module and rules after `spanish.py` and `spanish.toml`, count its
dictionary, and list it here.
"""

import pkgutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from factorize.errors import (
    PYTHON,
    FactorizeError,
    MissingDependencyError,
    import_extra,
    is_installed,
)
from factorize.formats.languages import base_language
from factorize.formats.lines import read_lines
from factorize.tenses.lexicon import Lexicon
from factorize.tenses.pipeline import pipeline_lemmas, tag_words
from factorize.tenses.reader import OTHER, TargetVerb, VerbReader

Tokens = Sequence[str]

# Each module builds its record from the classes below, so it is imported only when asked for.
LANGUAGES = {"fr": "factorize.tenses.french:FRENCH", "es": "factorize.tenses.spanish:SPANISH"}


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
    professionals: tuple[float, float]  # the range of their aspect scores: docs/results/tense.md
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

    @cached_property
    def stem_weights(self) -> Counter[tuple[str, str]]:
        """Pairs of stems that translate each other, with weights from 1 to 6."""
        rows = (line.split("\t") for line in read_lines(self.dictionary_path))
        return Counter({(english, target): int(weight) for english, target, weight in rows})

    def dictionary(self) -> Iterator[tuple[str, str]]:
        """Each of those pairs as often as its weight, for `align`."""
        return self.stem_weights.elements()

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
        self.load()
        readers = [self.reader(tokens, _lexicon(self)) for tokens in sentences]
        texts = [_without_shouting(reader.written) for reader in readers]
        tags = tag_words(self.pipeline, texts, [reader.doubts for reader in readers])
        return [list(reader.verbs(each)) for reader, each in zip(readers, tags, strict=True)]


def _without_shouting(words: Sequence[str]) -> list[str]:
    """The tagger takes every word in capitals for a name."""
    shouted = sum(map(str.isupper, words)) > sum(map(str.islower, words))
    return [word.lower() if shouted else word for word in words]


@cache
def _lexicon(language: TargetLanguage) -> Lexicon:
    rules = Path(__file__).with_name(f"{language.name.lower()}.toml")
    return Lexicon(rules, pipeline_lemmas(language.pipeline))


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
