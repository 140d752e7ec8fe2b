"""Choosing, among a decoder's best translations of a sentence, one whose verbs are whole.

A language model of three words cannot see that `a très rapidement débloquer` lacks its participle.
So each candidate's verbs are read and checked, and the decoder's first of those with the
least serious faults is taken.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.formats.files import write_text
from factorize.formats.stored import read_json
from factorize.systems.engine import WholeVerbs
from factorize.systems.verb_roles import WHOLE, SourceVerb, source_verbs
from factorize.tenses import target_language
from factorize.tenses.grammar import ACTIVE, PASSIVE, CheckedVerb, Grammar, TargetSentence
from factorize.tenses.language import OTHER, TargetLanguage, Tokens

# What each fault costs. A reader notices a missing or broken verb sooner than another tense.
MISSING = 6
BROKEN = 6
WRONG_MOOD = 4
WRONG_VOICE = 3
NO_PAST = 3
OTHER_PAST = 1
DISAGREEMENT = 1

# The tense score of a completion. It is below 1, so that what people wrote comes first.
COMPLETION_SCORE = 0.7


def save_word_lists(language: str, output: str) -> None:
    """Store the lemmas that the verb reader needs, so that translating needs no spaCy."""
    lists = target_language(language).word_lists()
    write_text(Path(output), json.dumps(lists, ensure_ascii=False) + "\n")


@dataclass(frozen=True, slots=True)
class Candidate:
    tokens: Sequence[str]
    phrases: Sequence[tuple[range, range]]  # the source and target span of each phrase pair
    links: Sequence[tuple[int, int]] = ()  # between source and target words, if they are known

    def without(self, position: int) -> "Candidate":
        """Delete a word of the translation."""

        def moved(j: int) -> int:
            return j - (j > position)

        return Candidate(
            [*self.tokens[:position], *self.tokens[position + 1 :]],
            [
                (source, range(moved(target.start), moved(target.stop)))
                for source, target in self.phrases
            ],
            [(i, moved(j)) for i, j in self.links if j != position],
        )

    def linked_to(self, positions: Sequence[int]) -> set[int]:
        return {j for i, j in self.links if i in positions}

    def in_phrases_of(self, positions: Sequence[int]) -> set[int]:
        spans = (target for source, target in self.phrases if any(i in source for i in positions))
        return {j for span in spans for j in span}


@dataclass(frozen=True)
class Chooser:
    language: TargetLanguage
    grammar: Grammar

    @classmethod
    def load(cls, whole_verbs: WholeVerbs) -> "Chooser":
        from factorize.tenses.auxiliary_grammar import grammar_of  # slow to import

        language = target_language(whole_verbs.language)
        return cls(language, grammar_of(language, read_json(whole_verbs.word_lists)))

    def completions(self, labelled: bytes, target: bytes) -> list[bytes]:
        """Put each auxiliary before a translation that starts with a bare participle.

        A word aligner links the `a` of `il a partagé` to the subject. So a phrase table often has
        `shared ||| partagé` and no whole translation. The language model chooses the person.
        """
        verbs = source_verbs(labelled.decode().split(" "))
        if len(verbs) != 1 or verbs[0].positions != (0,) or verbs[0].role != WHOLE:
            return []
        tense = self.language.tense_of_label.get(verbs[0].tense, OTHER)
        first_word = target.partition(b" ")[0].decode()
        auxiliaries = self.grammar.auxiliaries_for(first_word, tense)
        return [b"%b %b" % (auxiliary.encode(), target) for auxiliary in auxiliaries]

    def best(self, verbs: Sequence[SourceVerb], candidates: Iterable[Candidate]) -> Sequence[str]:
        """Give the tokens of the best candidate. They come in the decoder's order."""
        best: Sequence[str] = ()
        lowest = None
        for candidate in candidates:
            cost, tokens = self.revised(verbs, candidate)
            if lowest is None or cost < lowest:
                best, lowest = tokens, cost
            if not cost:
                break
        return best

    def revised(self, verbs: Sequence[SourceVerb], candidate: Candidate) -> tuple[int, Tokens]:
        """Mend what the grammar can mend in the verbs, and sum the faults that are left."""
        if not verbs:
            return 0, candidate.tokens
        sentence = self.grammar.read(candidate.tokens)
        doubled = sentence.doubled_auxiliary()
        if doubled is not None and any(
            doubled in candidate.in_phrases_of(verb.positions) for verb in verbs
        ):
            candidate = candidate.without(doubled)
            sentence = self.grammar.read(candidate.tokens)
        tokens, cost = candidate.tokens, 0
        for verb, found in zip(verbs, self._translations(verbs, candidate, sentence), strict=True):
            if found is None:
                cost += MISSING
            elif not found.is_whole or _lacks_main_verb(verb, found, candidate):
                cost += BROKEN
            else:
                cost += self._lesser_faults(verb, found)
                if found.lacks_reflexive and not verb.is_passive:
                    mended = self.grammar.as_reflexive(tokens, found.verb)
                    cost += 0 if mended else BROKEN
                    tokens = mended or tokens
                if found.takes_subjunctive and found.verb.tense != OTHER:
                    mended = self.grammar.in_subjunctive(tokens, found.verb)
                    cost += 0 if mended else WRONG_MOOD
                    tokens = mended or tokens
        return cost, tokens

    def _translations(
        self, verbs: Sequence[SourceVerb], candidate: Candidate, sentence: TargetSentence
    ) -> Iterator[CheckedVerb | None]:
        """Find the verb that translates each, within its phrases and by the word links."""
        places = [
            (candidate.linked_to(verb.positions), candidate.in_phrases_of(verb.positions))
            for verb in verbs
        ]
        likely_verbs = {j for linked, near in places for j in linked or near}
        free = sentence.checked_verbs(likely_verbs)
        for linked, near in places:
            around = [each for each in free if not near.isdisjoint(each.verb.indices)]
            with_link = [each for each in around if not linked.isdisjoint(each.verb.indices)]
            ranked = [*with_link, *around]
            finite = [each for each in ranked if each.verb.finite]
            chosen = next(iter(finite or ranked), None)
            if chosen:
                free.remove(chosen)
            yield chosen

    def _lesser_faults(self, verb: SourceVerb, found: CheckedVerb) -> int:
        other_voice = ACTIVE if verb.is_passive else PASSIVE
        cost = WRONG_VOICE if found.voice == other_voice and not verb.is_copula else 0
        cost += 0 if found.agrees else DISAGREEMENT
        tense = found.verb.tense
        if self.language.abbreviations.get(tense) == verb.tense:
            return cost
        if tense == OTHER and found.takes_subjunctive:
            return cost
        return cost + (NO_PAST if tense in (OTHER, self.language.present) else OTHER_PAST)


def _lacks_main_verb(verb: SourceVerb, found: CheckedVerb, candidate: Candidate) -> bool:
    """Whether `was done` has become a bare `était`. `was pleased` may be `était heureux`."""
    if not (found.is_auxiliary and verb.is_passive and candidate.links):
        return False
    return candidate.linked_to(verb.positions[-1:]) <= set(found.verb.indices)
