"""Choose among a translation's verbs by weighing clues, since word links alone often mislead.

Each English verb chooses one verb of the translation, or none, by a log-linear model. Its weights
are in matching.json, which `experiments.recipes.matcher` fits. No clue tells a perfective tense
from an imperfective one, so the matcher favours neither.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from factorize.labelling.tagging.verb_forms import past_lemma
from factorize.tenses import OTHER, TargetLanguage, TargetVerb
from factorize.tenses.alignment import Alignment, stem

WEIGHTS_PATH = Path(__file__).with_name("matching.json")

Clues = dict[str, float]
Links = Sequence[tuple[int, int]]

_USUAL_GAP = 5  # words, where no neighbour has a link to measure from
_QUOTES = frozenset({"&quot;", *'"«»“”'})


@dataclass(frozen=True, slots=True)
class EnglishVerb:
    indices: tuple[int, ...]  # among the English tokens
    head: int


@dataclass(frozen=True, slots=True)
class SentencePair:
    english: Sequence[str]  # tokens, which may be escaped for Moses
    target: Sequence[str]
    verbs: Sequence[EnglishVerb]


@dataclass(frozen=True)
class AlignedPair:
    pair: SentencePair
    candidates: Sequence[TargetVerb]
    alignment: Alignment
    language: TargetLanguage

    def clues(self, verb: EnglishVerb) -> list[Clues]:
        """For each candidate, and last for the choice of none."""
        links = self.alignment.intersection()
        of_candidates = [
            self._word_clues(verb, other, links) | of_place | self._form_clues(verb, other)
            for other, of_place in zip(self.candidates, self._place_clues(verb, links), strict=True)
        ]
        return [*of_candidates, {"none": 1}]

    def _word_clues(self, verb: EnglishVerb, other: TargetVerb, links: Links) -> Clues:
        rivals = [i for i, j in links if j == other.indices[-1] and i not in verb.indices]
        governed = [
            each
            for each in self.candidates
            if other.finite and not each.finite and 0 < each.indices[0] - other.indices[-1] <= 3
        ]
        return {
            "links": self._links(verb.head, other),
            "links of auxiliaries": sum(
                self._links(i, other) for i in verb.indices if i != verb.head
            ),
            "dictionary": self._affinity(verb.head, other),
            "linked to another word": bool(rivals),
            "dictionary, with that word": max(
                (self._affinity(i, other) for i in rivals), default=0
            ),
            # In `a fini par accepter`, the tense is that of the verb before.
            "governs a linked verb": any(self._links(verb.head, each) for each in governed),
        }

    def _place_clues(self, verb: EnglishVerb, links: Links) -> Iterator[Clues]:
        """A rare or freely translated verb has no links, but its neighbours' show where it went."""
        target = self.pair.target
        left = next((j for i, j in reversed(links) if i < verb.indices[0]), -1)
        right = next((j for i, j in links if i > verb.head), len(target))
        near = [j for i, j in links if i not in verb.indices and abs(i - verb.head) <= 3]
        is_quoted = _is_quoted(self.pair.english, verb.head)
        for other in self.candidates:
            first, last = other.indices[0], other.indices[-1]
            gap = min((max(first - j, j - last, 0) for j in near), default=_USUAL_GAP)
            follows_comma = "," in target[first - 1 : first]
            yield {
                "far from all neighbours": math.log1p(gap),
                "far from the left neighbour": math.log1p(abs(first - left - 1)),
                "far from the right neighbour": math.log1p(abs(right - last - 1)),
                # The aligner dislikes a change of order, as from `Ann said` to `, a déclaré Ann`.
                "before its subject": other.finite and follows_comma and left > last,
                "only one is quoted": is_quoted != _is_quoted(target, first),
            }

    def _form_clues(self, verb: EnglishVerb, other: TargetVerb) -> Clues:
        is_be = self.pair.english[verb.head].lower() in ("was", "were")
        return {
            "finite": other.finite,
            "finite, for be": other.finite and is_be,
            "past": other.tense not in (OTHER, self.language.present),
        }

    def _links(self, english: int, other: TargetVerb) -> int:
        return max(self.alignment.votes(english, index) for index in other.indices)

    def _affinity(self, english: int, other: TargetVerb) -> float:
        sources = _english_stems(self.pair.english[english].lower())
        targets = {stem(self.pair.target[other.indices[-1]]), stem(other.lemma)}
        weights = self.language.stem_weights
        listed = max(weights.get((source, target), 0) for source in sources for target in targets)
        return math.log1p(listed or bool(sources & targets))

    def matches(self) -> list[TargetVerb | None]:
        """Pair verbs off one to one, the surest first."""
        weights = _shipped_weights()
        odds = {
            number: [
                math.exp(sum(weights[name] * value for name, value in clues.items()))
                for clues in self.clues(verb)
            ]
            for number, verb in enumerate(self.pair.verbs)
        }
        matches: list[TargetVerb | None] = [None] * len(odds)
        while odds:
            number = max(odds, key=lambda n: max(odds[n][:-1], default=0) / sum(odds[n]))
            own = odds.pop(number)
            choice = own.index(max(own))
            if choice < len(self.candidates):
                confidence = own[choice] / sum(own)
                matches[number] = replace(self.candidates[choice], confidence=confidence)
                for of_rival in odds.values():
                    of_rival[choice] = 0
        return matches


@lru_cache(maxsize=50_000)
def _english_stems(word: str) -> set[str]:
    return {stem(word), stem(past_lemma(word))}


def _is_quoted(tokens: Sequence[str], index: int) -> bool:
    return sum(map(_QUOTES.__contains__, tokens[:index])) % 2 == 1


@cache
def _shipped_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return weights
