"""What the readers of conjugated languages share: the walk over a sentence and its asides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from factorize.labelling.tagging.penn import plain_word
from factorize.tenses.language import OTHER, TargetVerb
from factorize.tenses.lexicon import FUNCTION_WORDS, NOT_FINITE, SUBJUNCTIVE, Lexicon, Reading, Word

FINITE_TAG = "VerbForm=Fin"

_ASIDE_MARKS = frozenset(",()[]–—-")
_ASIDE_REACH = 60  # words
_STOPS = frozenset({"", ".", ";", ":", "?", "!"})
_NOWHERE = Word("")


class VerbReader(ABC):
    """Reads the verbs of one sentence. Positions past either end hold an empty word."""

    def __init__(self, tokens: Sequence[str], lexicon: Lexicon) -> None:
        self.written, self.positions = self.split_words(list(map(plain_word, tokens)))
        self.words = list(map(lexicon.word, self.written))
        self.lists = lexicon.lists
        self.tags: Mapping[int, str] = {}
        self.candidates = [index for index, word in enumerate(self.words) if word.readings]
        self.finite: set[int] = set()
        self.ambiguous: list[int] = []  # the words that only a tagger can call finite or not
        for index in self.candidates:
            if verdict := self._is_finite(index):
                self.finite.add(index)
            elif verdict is None:
                self.ambiguous.append(index)

    def __getitem__(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else _NOWHERE

    @staticmethod
    def split_words(tokens: Sequence[str]) -> tuple[Sequence[str], Sequence[int]]:
        """Words as the tagger's treebank splits them, and the token that each is from."""
        return tokens, range(len(tokens))

    @abstractmethod
    def is_finite_here(self, index: int) -> bool | None:
        """Whether the neighbours make this form a finite verb, or None if they leave it open."""

    @abstractmethod
    def tense(self, index: int) -> str:
        """The form that a finite word has here."""

    @abstractmethod
    def group(self, first: int, tense: str) -> TargetVerb:
        """The verb that begins here, with its participles if it is an auxiliary."""

    @abstractmethod
    def shares_auxiliary(self, participle: int, earlier: TargetVerb) -> bool:
        """Whether it is joined to an earlier group, as in `a signé le texte et quitté Lyon`."""

    def verbs(self, tags: Mapping[int, str]) -> Iterator[TargetVerb]:
        """`tags` has the tagger's Universal Dependencies features for each of `ambiguous`."""
        self.tags = tags
        self.finite |= {index for index in self.ambiguous if FINITE_TAG in tags[index]}
        if not self.finite:  # the tagger takes a verb that it has never seen for a noun
            self.finite.update(self._likeliest_ambiguous_verb())
        taken: set[int] = set()
        compound: TargetVerb | None = None
        for index in self.candidates:
            if index in taken:
                continue
            if index in self.finite:
                tense = self.tense(index)
                verb = self.group(index, OTHER if tense == SUBJUNCTIVE else tense)
                compound = verb if len(verb.indices) > 1 else compound
            elif compound and self[index].is_participle and self.shares_auxiliary(index, compound):
                verb = TargetVerb((index,), compound.tense, finite=False)
            elif self.is_verb_without_tense(index):
                verb = replace(self.group(index, OTHER), finite=False)
            else:
                continue
            taken.update(verb.indices)
            readings = self[verb.indices[-1]].readings
            of_its_tense = [each for each in readings if each.form == verb.tense] or readings
            main = min(of_its_tense, key=lambda reading: reading.is_regular)
            positions = sorted({self.positions[index] for index in verb.indices})
            yield replace(verb, indices=tuple(positions), lemma=main.lemma)

    def finite_readings(self, index: int) -> list[Reading]:
        return [reading for reading in self[index].readings if reading.form not in NOT_FINITE]

    def _is_finite(self, index: int) -> bool | None:
        word, before = self[index], self[index - 1]
        if not (finite := self.finite_readings(index)):
            return False
        if (verdict := self.is_finite_here(index)) is not None:
            return verdict
        if word.is_a(*FUNCTION_WORDS, "pronoun"):
            return False
        is_acronym = word.is_a("shouted") and not before.is_a("shouted")
        if (word.is_a("capitalised") or is_acronym) and before.text[:1].isalnum():  # as names are
            return None
        if not word.may_be_no_verb and len(finite) == len(word.readings):
            return True
        if before.is_a("determiner", "preposition") and not before.is_a("pronoun"):
            return False
        return None

    def _likeliest_ambiguous_verb(self) -> list[int]:
        """In a whole sentence with no verb yet: the first that has something to govern."""
        for index in self.ambiguous if self.words and self.words[-1].text in _STOPS else ():
            word, after = self[index], self[self.past_adverbs(index + 1)]
            is_noun = self[index - 1].is_a("determiner") or (index and word.is_a("capitalised"))
            has_complement = after.is_a("preposition") and not word.is_participle
            if not is_noun and (has_complement or after.is_a("determiner", "subordinator")):
                return [index]
        return []

    def is_verb_without_tense(self, index: int) -> bool:
        word, before = self[index], self[index - 1]
        is_noun = (word.is_a("noun") or word.is_participle) and before.is_a("determiner")
        is_noun |= word.is_participle and before.is_a("preposition")  # `au traité`
        is_name = word.is_a("capitalised") and index > 0
        is_other_word = is_noun or is_name or word.is_a("filler", "determiner", "before_verb")
        return bool(word.lemmas(*NOT_FINITE)) and not is_other_word

    def past_adverbs(self, index: int) -> int:
        """The first word from here on that does not just qualify a participle."""
        while self[index].is_a("adv", "filler") and not self[index].is_participle:
            index += 1
        return index

    def before_adverbs(self, index: int) -> int:
        """The last word before this one that does not just qualify it."""
        index -= 1
        while self[index].is_a("adv", "filler") and not self[index].is_a("conjunction"):
            index -= 1
        return index

    def past_asides(self, start: int, is_wanted: Callable[[int], bool]) -> int | None:
        """The wanted word, here or after asides: `a, le 3 mai, sur avis du Bureau, adopté`."""
        start = self.past_adverbs(start)
        if self[start].text not in _ASIDE_MARKS:
            return start if is_wanted(start) else None
        for index in range(start + 1, start + _ASIDE_REACH):
            if self[index].text in _STOPS and not self[index + 1].text[:1].isalnum():
                break
            if self[index].text in _ASIDE_MARKS:
                following = self.past_adverbs(index + 1)
                if is_wanted(following):
                    return following
                is_date = any(self[following + step].is_a("time") for step in (1, 2))
                if following in self.finite or (self[index + 1].is_a("determiner") and not is_date):
                    break  # the clause has gone on without a participle
        return None

    def is_time_ago(self, verb: int) -> bool:
        """For `il y a` and `hace`, which are no verbs before `deux ans`."""
        phrase = takewhile(
            lambda word: word.text in ("de", "d'") or not word.is_a("preposition"),
            self.words[verb + 1 : verb + 5],
        )
        return any(word.is_a("time") for word in phrase)


def likeliest_forms(readings: Sequence[Reading]) -> set[str]:
    """Irregular verbs are the common ones: `allions` is from `aller` sooner than from `allier`."""
    return {each.form for each in readings if not each.is_regular} or {r.form for r in readings}
