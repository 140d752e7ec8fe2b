"""Whether the verb groups of a machine translation are well formed, and how to mend some.

A reader expects sound text. A phrase-based decoder also writes `a débloquer` and `avons tous ont
perdu`, so choosing among its translations takes the checks of this module.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from factorize.tenses.language import (
    OTHER,
    TargetLanguage,
    TargetVerb,
    Tokens,
    UntaggedReader,
    WordLists,
)

ACTIVE = "active"
PASSIVE = "passive"


@dataclass(frozen=True, slots=True)
class CheckedVerb:
    verb: TargetVerb
    is_whole: bool
    voice: str | None = None  # None if it may translate either, as a reflexive verb may
    is_auxiliary: bool = False  # its main verb is `avoir` or `être`, which says little alone
    agrees: bool = True  # with its subject, if that is a pronoun
    lacks_reflexive: bool = False  # as `a opposé à` does
    takes_subjunctive: bool = False  # its clause asks for that mood


class TargetSentence(Protocol):
    """A translation that a grammar has read."""

    def doubled_auxiliary(self) -> int | None:
        """Find an auxiliary that repeats the one before it, and so must be deleted."""
        ...

    def checked_verbs(self, likely_verbs: Collection[int]) -> list[CheckedVerb]:
        """Check each verb. An ambiguous word is a verb if its position is among `likely_verbs`."""
        ...


@dataclass(frozen=True, slots=True)
class _SentenceInAnyLanguage:
    tokens: Tokens
    read_verbs: UntaggedReader

    def doubled_auxiliary(self) -> None:
        return None

    def checked_verbs(self, likely_verbs: Collection[int]) -> list[CheckedVerb]:
        verbs = self.read_verbs(self.tokens, likely_verbs)
        return [CheckedVerb(verb, has_tense(verb)) for verb in verbs]


class Grammar:
    """The check that suits any language: a verb needs a tense. A subclass knows more."""

    def __init__(self, language: TargetLanguage, word_lists: WordLists) -> None:
        self._read_verbs = language.untagged_reader(word_lists)

    def read(self, tokens: Tokens) -> TargetSentence:
        return _SentenceInAnyLanguage(tokens, self._read_verbs)

    def auxiliaries_for(self, word: str, tense: str) -> Sequence[str]:
        """List the auxiliaries, one for each person, that put a bare participle in this tense."""
        return ()

    def in_subjunctive(self, tokens: Tokens, verb: TargetVerb) -> Tokens | None:
        """Give the sentence with this verb in the subjunctive, or None if that is not known.

        A new word is joined to a token by a space, so that every position stays the same.
        """
        return None

    def as_reflexive(self, tokens: Tokens, verb: TargetVerb) -> Tokens | None:
        """Give the sentence with this verb made reflexive, in the manner of `in_subjunctive`."""
        return None


def has_tense(verb: TargetVerb) -> bool:
    """Whether it is finite, or shares the auxiliary of an earlier verb."""
    return verb.finite or verb.tense != OTHER
