"""The record of a target language: its tenses, its dictionary, and how its verbs are read."""

import pkgutil
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from factorize.errors import import_extra, is_installed

OTHER = "other"  # future, conditional, subjunctive, imperative, past anterior, or not finite


@dataclass(frozen=True, slots=True)
class TargetVerb:
    indices: tuple[int, ...]  # its auxiliaries and main verb, among the sentence's tokens
    tense: str
    finite: bool = True  # False for an infinitive, or a participle without its own auxiliary
    lemma: str = ""  # of the main verb
    confidence: float = 1.0  # once matched, the chance that it translates the English verb


@dataclass(frozen=True)
class Tense:
    name: str
    label: str  # as a factor
    boundedness: str  # what it says of the English verb
    example: str  # for annotators


Tokens = Sequence[str]  # of one sentence, which may be escaped for Moses
WordLists = Mapping[str, Sequence[str]]
# It takes a sentence, and the positions of the tokens that are verbs if their form leaves it open.
UntaggedReader = Callable[[Tokens, Collection[int]], list[TargetVerb]]


@dataclass(frozen=True, eq=False, kw_only=True)
class TargetLanguage(ABC):
    """All that factorize knows of a language whose tenses it reads."""

    code: str
    name: str
    main_tenses: Sequence[Tense]  # those that may translate a Simple Past, in the order of tables
    present: str  # the name of that tense, which has no aspect
    pluperfect: str | None = None
    dictionary_path: Path  # which `experiments.recipes.dictionary` writes
    libraries: tuple[str, ...] = ()  # the modules of the `tense` extra that its reader imports

    @abstractmethod
    def untagged_reader(self, word_lists: WordLists) -> UntaggedReader:
        """Give a quick function that reads one sentence's verbs, and that needs no spaCy."""

    def word_lists(self) -> dict[str, list[str]]:
        """Give what `untagged_reader` needs from a download. An exported system stores it."""
        return {}

    def verbs(self, sentences: Sequence[Tokens]) -> list[list[TargetVerb]]:
        """Read the verbs of each sentence, as well as this language can."""
        self.load()
        return [self._own_reader(tokens, ()) for tokens in sentences]

    @cached_property
    def _own_reader(self) -> UntaggedReader:
        return self.untagged_reader(self.word_lists())

    def is_installed(self) -> bool:
        return is_installed("thot", *self.libraries)

    def load(self) -> None:
        """Raise MissingDependencyError if tenses cannot be read. Call it before any slow work."""
        for module in (*self.libraries, "thot"):
            if not is_installed(module):
                import_extra(module, extra="tense", needed_for=f"reading {self.name} tenses")

    def versions(self) -> tuple[str, ...]:
        """Give the versions of the installed data that decides how a verb is read."""
        return ()

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        return {tense.name: tense.label for tense in self.main_tenses}

    @cached_property
    def tense_of_label(self) -> dict[str, str]:
        return {tense.label: tense.name for tense in self.main_tenses}

    @cached_property
    def boundedness(self) -> dict[str, str]:
        return {tense.name: tense.boundedness for tense in self.main_tenses}

    @property
    def tenses(self) -> tuple[str, ...]:
        return (*self.abbreviations, OTHER)

    @property
    def past_boundedness(self) -> dict[str, str]:
        """The boundedness of each past tense but the pluperfect."""
        return self.boundedness_without_pluperfect(with_present=False)

    def boundedness_without_pluperfect(self, *, with_present: bool) -> dict[str, str]:
        """Boundedness without the pluperfect. Loáiciga & Grisot (2016) omit the present too."""
        left_out = {self.pluperfect} if with_present else {self.pluperfect, self.present}
        return {tense: label for tense, label in self.boundedness.items() if tense not in left_out}

    @cached_property
    def stem_weights(self) -> Counter[tuple[str, str]]:
        """Pairs of stems that translate each other, with weights from 1 to 6."""
        from factorize.formats.lines import read_lines  # too slow to import for `--help`

        rows = (line.split("\t") for line in read_lines(self.dictionary_path))
        return Counter({(english, target): int(weight) for english, target, weight in rows})

    def dictionary(self) -> Iterator[tuple[str, str]]:
        """Each of those pairs as often as its weight, for `align`."""
        return self.stem_weights.elements()

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker as a code, so that each worker loads the language only once."""
        return pkgutil.resolve_name("factorize.tenses:target_language"), (self.code,)
