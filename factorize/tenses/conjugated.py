"""A language whose verbs are read by conjugation rules, as French and Spanish are."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from factorize.errors import PYTHON, MissingDependencyError, is_installed
from factorize.tenses.language import TargetLanguage, TargetVerb, Tokens, UntaggedReader, WordLists
from factorize.tenses.lexicon import Lexicon
from factorize.tenses.pipeline import tag_words
from factorize.tenses.reader import FINITE_TAG, VerbReader


@dataclass(frozen=True, eq=False, kw_only=True)
class ConjugatedLanguage(TargetLanguage):
    rules_path: Path  # lexicon.py explains the notation
    reader: type[VerbReader]
    lemmas: Callable[[], dict[str, list[str]]]  # gives the lists `verb`, `noun`, `adj` and `adv`
    pipeline: str | None = None  # spaCy's, to decide whether a form such as `porte` is a verb

    def word_lists(self) -> dict[str, list[str]]:
        self.load()
        return self.lemmas()

    def lexicon(self, word_lists: WordLists) -> Lexicon:
        return Lexicon(self.rules_path, word_lists)

    def untagged_reader(self, word_lists: WordLists) -> UntaggedReader:
        lexicon = self.lexicon(word_lists)

        def read(tokens: Tokens, likely_verbs: Collection[int]) -> list[TargetVerb]:
            reader = self.reader(tokens, lexicon)
            tags = {
                index: FINITE_TAG if reader.positions[index] in likely_verbs else ""
                for index in reader.ambiguous
            }
            return list(reader.verbs(tags))

        return read

    def verbs(self, sentences: Sequence[Tokens]) -> list[list[TargetVerb]]:
        if not self.pipeline:
            return super().verbs(sentences)
        self.load()
        readers = [self.reader(tokens, self._own_lexicon) for tokens in sentences]
        texts = [_without_shouting(reader.written) for reader in readers]
        tags = tag_words(self.pipeline, texts, [reader.ambiguous for reader in readers])
        return [list(reader.verbs(each)) for reader, each in zip(readers, tags, strict=True)]

    @cached_property
    def _own_lexicon(self) -> Lexicon:
        return self.lexicon(self.word_lists())

    def is_installed(self) -> bool:
        return super().is_installed() and (not self.pipeline or is_installed(self.pipeline))

    def load(self) -> None:
        super().load()
        if self.pipeline and not is_installed(self.pipeline):
            raise MissingDependencyError(
                f"reading {self.name} tenses needs the spaCy pipeline {self.pipeline}. "
                f"Run: {PYTHON} -m spacy download {self.pipeline}"
            )

    def versions(self) -> tuple[str, ...]:
        return (version(self.pipeline),) if self.pipeline else ()


def _without_shouting(words: Sequence[str]) -> list[str]:
    """The tagger takes every word in capitals for a name."""
    shouted = sum(map(str.isupper, words)) > sum(map(str.islower, words))
    return [word.lower() if shouted else word for word in words]
