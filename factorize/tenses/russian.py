"""Russian verbs and their aspect. pymorphy3 analyses each word, and its clause settles doubts.

The word lists are in russian.toml.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from factorize.errors import import_extra
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.memo import Memo
from factorize.tenses.language import (
    OTHER,
    TargetLanguage,
    TargetVerb,
    Tense,
    Tokens,
    UntaggedReader,
    WordLists,
)

PERFECTIVE_PAST = "perfective past"
IMPERFECTIVE_PAST = "imperfective past"
PRESENT = "present"

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
_BE = "быть"
_CYRILLIC_WORD = re.compile(r"[а-яё]+(?:-[а-яё]+)*")
_TWO_ASPECT_SUFFIXES = ("овать", "евать")
_STRESS_MARK = "\u0301"
_CLAUSE_MARKS = frozenset([*",;:.!?()—–-…", "..."])
_NAME_GRAMMEMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
# A word that is a finite verb less often than this is one only where its neighbours say so.
_PLAUSIBLE_SHARE = 0.1

# pymorphy3's analysis. Its tags are OpenCorpora's, as in `VERB,perf femn,sing,past,indc`.
Parse = Any


@dataclass(frozen=True, slots=True)
class _Word:
    text: str  # in lower case, with е for ё
    parses: tuple[Parse, ...] = ()  # the likeliest first
    shares: Mapping[str, float] = field(default_factory=dict)  # by part of speech
    is_capitalised: bool = False

    @property
    def is_foreign(self) -> bool:
        """Whether it is a name that the dictionary lacks, or a word in another alphabet."""
        if self.parses:
            return self.is_capitalised and not self.parses[0].is_known
        return self.text.isalpha() and self.text.isascii()

    @property
    def is_adjective(self) -> bool:
        """Whether it only looks like a short participle, as `уверена` does."""
        return self.text.rstrip("аоы") in _LISTS["adjectives"]

    def read_as(self, *parts_of_speech: str) -> list[Parse]:
        if self.shares.keys().isdisjoint(parts_of_speech):  # pymorphy3's tags are slow to ask
            return []
        return [parse for parse in self.parses if parse.tag.POS in parts_of_speech]

    def share(self, *parts_of_speech: str) -> float:
        """How often the word is one of these, in the corpus that the dictionary was counted on."""
        return sum(self.shares.get(part, 0) for part in parts_of_speech)

    def is_mostly(self, *parts_of_speech: str) -> bool:
        return self.share(*parts_of_speech) >= 0.5


_NOWHERE = _Word("")


def _analyse(analyser: Any, token: str) -> _Word:
    text = unicodedata.normalize("NFC", token).lower().replace(_STRESS_MARK, "")
    if not _CYRILLIC_WORD.fullmatch(text):
        return _Word(text)
    parses = [p for p in analyser.parse(text) if "Abbr" not in p.tag]  # it tries ё for each е
    if token.islower():  # `вели` is no name
        parses = [p for p in parses if _NAME_GRAMMEMES.isdisjoint(p.tag.grammemes)] or parses
    scores: dict[str, float] = defaultdict(float)
    for parse in parses:
        scores[str(parse.tag.POS)] += parse.score
    shares = {part: score / sum(scores.values()) for part, score in scores.items()}
    is_capitalised = token[0].isupper() and not token.isupper()
    return _Word(text.replace("ё", "е"), tuple(parses), shares, is_capitalised)


def _lemma(parse: Parse) -> str:
    return str(parse.normal_form).replace("ё", "е")


def _agree(first: Parse, second: Parse, *categories: str) -> bool:
    """Whether they are alike in each of these categories that both have."""
    values = ((getattr(first.tag, name), getattr(second.tag, name)) for name in categories)
    return all(not one or not other or one == other for one, other in values)


def _is_subject_of(noun: Parse, verb: Parse) -> bool:
    person = noun.tag.person or "3per"
    is_same_person = verb.tag.mood == "indc" and person == (verb.tag.person or person)
    return is_same_person and noun.tag.case == "nomn" and _agree(noun, verb, "number", "gender")


class _Sentence:
    """Reads the verbs of one sentence. Positions past either end hold an empty word."""

    def __init__(self, words: list[_Word], likely_verbs: Collection[int]) -> None:
        self.words = words
        self.likely_verbs = likely_verbs
        # In a title such as `Совет Принял Текст`, a capital does not mark a name.
        self.is_title = all(w.is_capitalised for w in words if w.parses and len(w.text) > 3)
        self.clause_of = [clause for clause in self._clauses() for _ in clause]
        self.sure_verbs = {
            index
            for index, word in enumerate(words)
            if word.share("VERB") == 1 and not self._is_name(index)
        }
        self.finite = set(filter(self._is_finite, range(len(words))))

    def __getitem__(self, index: int) -> _Word:
        return self.words[index] if 0 <= index < len(self.words) else _NOWHERE

    def _clauses(self) -> Iterator[range]:
        """Russian sets every clause off by punctuation, so these stretches seldom span two."""
        start = 0
        for index, word in enumerate(self.words):
            if word.text in _CLAUSE_MARKS or word.text in _LISTS["subordinator"]:
                yield range(start, index)
                start = index
        yield range(start, len(self.words))

    def verbs(self) -> list[TargetVerb]:
        verbs = {index: self._finite_verb(index) for index in sorted(self.finite)}
        taken = {index for verb in verbs.values() for index in verb.indices}
        for index in range(len(self.words)):
            if index not in taken and (verb := self._other_verb(index, verbs)):
                verbs[index] = verb
        return sorted(verbs.values(), key=lambda verb: verb.indices)

    def _is_name(self, index: int) -> bool:
        word = self[index]
        follows_a_word = self[index - 1].text[:1].isalnum()
        return word.is_foreign or (word.is_capitalised and follows_a_word and not self.is_title)

    def _is_finite(self, index: int) -> bool:
        word = self[index]
        if not (verbs := word.read_as("VERB")) or self._is_name(index):
            return False
        if index in self.sure_verbs or self._is_be(index):
            return True
        if word.read_as("PRTS", "INFN") and word.share("VERB") <= 0.5:
            # `достигнут` is a participle, but `мы приветствуем` is a present.
            return any(verb.tag.person == "1per" for verb in verbs) and self._has_subject(index)
        return not self._is_in_noun_phrase(index) and self._is_verb_here(index, verbs)

    def _is_verb_here(self, index: int, verbs: list[Parse]) -> bool:
        """`стали` is `became` or `of steel`, and `пила` is `drank` or `a saw`.

        The more often the word is a verb, the less its clause has to show.
        """
        word = self[index]
        is_plausible = word.share("VERB") >= _PLAUSIBLE_SHARE
        pronouns = self[self._before_adverbs(index)].read_as("NPRO")
        follows_its_pronoun = any(_is_subject_of(p, verb) for p in pronouns for verb in verbs)
        is_used_as_verb = self[index - 1].text == "не" or self[index + 1].is_mostly("INFN")
        if self._has_rival(index):
            return (follows_its_pronoun and is_plausible) or (
                is_used_as_verb and word.is_mostly("VERB")
            )
        if follows_its_pronoun or word.is_mostly("VERB"):
            return True
        if is_plausible and (is_used_as_verb or index in self.likely_verbs):
            return True
        is_past = any(verb.tag.tense == "past" for verb in verbs)
        return is_past and self._has_subject(index) and (is_plausible or self._is_only_verb(index))

    def _is_be(self, index: int) -> bool:
        """`есть` is seldom `to eat`, but in `то есть` it is no verb."""
        word = self[index]
        if word.text == "есть":
            return self[index - 1].text != "то" and not self._has_rival(index)
        return word.text.startswith("б") and _BE in map(_lemma, word.read_as("VERB"))

    def _is_in_noun_phrase(self, index: int) -> bool:
        """Whether a preposition or an agreeing adjective comes just before it: `из стали`."""
        before, nouns = self[index - 1], self[index].read_as("NOUN")
        if before.is_mostly("PREP"):
            return True
        adjectives = before.read_as("ADJF", "PRTF") if before.is_mostly("ADJF", "PRTF") else []
        return any(
            _agree(adjective, noun, "case", "number", "gender")
            for adjective in adjectives
            # `которые` and `все` stand alone as often as before a noun.
            if "Subx" not in adjective.tag and "Fixd" not in adjective.tag
            for noun in nouns
        )

    def _before_adverbs(self, index: int) -> int:
        index -= 1
        while self[index].is_mostly("ADVB", "PRCL"):
            index -= 1
        return index

    def _conjunct(self, index: int) -> range:
        """The part of the clause that no `и` or `но` divides from this word."""
        clause = self.clause_of[index]
        joins = [each for each in clause if self[each].text in _LISTS["joining"]]
        start = max((join for join in joins if join < index), default=clause.start)
        return range(start, min((join for join in joins if join > index), default=clause.stop))

    def _has_rival(self, index: int) -> bool:
        """Whether another word is surely the predicate here."""
        return any(
            other in self.sure_verbs
            or self[other].share("PRTS") == 1
            or self[other].share("VERB") > max(0.9, self[index].share("VERB"))
            for other in self._conjunct(index)
            if other != index
        )

    def _has_subject(self, index: int) -> bool:
        verbs = self[index].read_as("VERB")
        clause = range(self.clause_of[index].start, index)
        earlier = [self[other] for other in clause if not self[other - 1].is_mostly("PREP")]
        # The dictionary cannot tell the case or gender of a foreign name.
        return any(word.is_foreign for word in earlier) or any(
            _is_subject_of(noun, verb)
            for word in earlier
            for noun in word.read_as("NOUN", "NPRO")
            for verb in verbs
        )

    def _is_only_verb(self, index: int) -> bool:
        """Whether a whole sentence would have no predicate without it: `Король правил страной.`"""
        others = (word for other, word in enumerate(self.words) if other != index)
        has_predicate = any(word.is_mostly("VERB", "PRTS", "ADJS", "PRED") for word in others)
        is_whole = self.words[-1].text == "." and not {"—", "–", "-"} & {w.text for w in self.words}
        return is_whole and not has_predicate

    def _finite_verb(self, index: int) -> TargetVerb:
        parses = sorted(self[index].read_as("VERB"), key=lambda p: p.tag.mood != "indc")
        parse = parses[0]
        if parse.tag.tense == "futr":  # without its ё, the present `признаёт` is spelt like one
            parse = next((each for each in parses if each.tag.tense == "pres"), parse)
        tense = PRESENT if parse.tag.tense == "pres" else OTHER
        if parse.tag.tense == "past" and not self._is_conditional(index):
            tense = self._aspect(index, [each for each in parses if each.tag.tense == "past"])
        if self._is_be(index) and (predicate := self._predicate_of(index, parse)) is not None:
            indices = tuple(sorted((index, predicate)))
            if participles := self._short_participles(predicate):
                tense = (
                    self._aspect(predicate, participles) if tense == IMPERFECTIVE_PAST else tense
                )
            return TargetVerb(indices, tense, lemma=_lemma([*participles, parse][0]))
        return TargetVerb((index,), tense, lemma=_lemma(parse))

    def _is_conditional(self, index: int) -> bool:
        return any(
            self[other].text in _LISTS["conditional"]
            and (
                self[other - 1].text not in _LISTS["not_before_conditional"]
                or self[other + 1].text == "ни"  # `как бы ни старался`
            )
            for other in self.clause_of[index]
        )

    def _aspect(self, index: int, parses: list[Parse]) -> str:
        """The past tense that a verb or a short participle has here."""
        aspects = {parse.tag.aspect for parse in parses}
        if parses[0].tag.POS == "PRTS":  # the dictionary lacks the perfective `анонсировать`
            is_perfective = "perf" in aspects or _lemma(parses[0]).endswith(_TWO_ASPECT_SUFFIXES)
        elif len(aspects) > 1:
            is_perfective = self._is_likelier_perfective(index, parses)
        else:
            is_perfective = "perf" in aspects
        return PERFECTIVE_PAST if is_perfective else IMPERFECTIVE_PAST

    def _is_likelier_perfective(self, index: int, parses: list[Parse]) -> bool:
        """For a form that has both aspects."""
        lemma = _lemma(parses[0])
        if len(set(map(_lemma, parses))) > 1:  # `спал` is from `спать` or from `спасть`
            best = max(parses, key=lambda each: (each.score, each.tag.aspect == "impf"))
            return bool(best.tag.aspect == "perf")
        has_both_by_suffix = lemma.removesuffix("ся").endswith(_TWO_ASPECT_SUFFIXES)
        if not (has_both_by_suffix or lemma in _LISTS["usually_perfective"]):
            return False
        clause = {self[other].text for other in self.clause_of[index]}
        if clause & _LISTS["habit"]:
            return False
        return bool(clause & _LISTS["event"]) or lemma not in _LISTS["usually_imperfective"]

    def _short_participles(self, index: int) -> list[Parse]:
        word = self[index]
        is_plausible = word.share("PRTS") >= _PLAUSIBLE_SHARE and index not in self.finite
        if word.is_adjective or not is_plausible or self._is_name(index):
            return []
        return [] if self[index - 1].is_mostly("PREP") else word.read_as("PRTS")

    def _short_adjectives(self, index: int) -> list[Parse]:
        """Words that can only be predicates, such as `готов` and `нельзя`."""
        word = self[index]
        is_predicate = word.is_mostly("ADJS", "PRED", "PRTS") and index not in self.finite
        if not is_predicate or self._is_name(index) or self[index - 1].is_mostly("PREP"):
            return []
        return word.read_as("ADJS", "PRED", *(["PRTS"] if word.is_adjective else []))

    def _predicate_of(self, be: int, parse: Parse) -> int | None:
        """The short participle or adjective that goes with a form of `быть`."""
        clause = self.clause_of[be]
        after = range(be + 1, clause.stop)
        if not after and self[be + 1].text in (",", "("):  # `был , по его словам , принят`
            aside = self.clause_of[be + 1]
            after = self.clause_of[aside.stop] if aside.stop < len(self.words) else after
        before = range(be - 1, self._conjunct(be).start - 1, -1)
        for short_forms in (self._short_participles, self._short_adjectives):
            for stretch in (after, before):
                for index in stretch:
                    if index in self.finite or self._is_joined_predicate(index, be):
                        break
                    if any(_agree(parse, each, "number", "gender") for each in short_forms(index)):
                        return index
        return None

    def _is_joined_predicate(self, index: int, be: int) -> bool:
        """`был врачом и награждён орденом` has two predicates, but `был и принят` has one."""
        join = self._before_adverbs(index)
        is_short = self[index].is_mostly("PRTS", "ADJS")
        return is_short and join > be + 1 and self[join].text in _LISTS["joining"]

    def _other_verb(self, index: int, earlier: dict[int, TargetVerb]) -> TargetVerb | None:
        """A predicate that has no `быть` of its own, or a form that has no tense."""
        word = self[index]
        participles = self._short_participles(index)
        if short := participles or self._short_adjectives(index):
            shared = self._shared_be(index, earlier)
            if not shared and (not word.is_mostly("PRTS", "ADJS", "PRED") or self._has_verb(index)):
                return None
            if self[index - 1].text == _BE or (shared and shared.tense == OTHER):
                tense = OTHER
            elif participles and participles[0].tag.tense == "past":
                tense = self._aspect(index, participles)  # `доклад представлен в мае`
            else:  # the present of `быть` is left out: `зал пуст`
                tense = IMPERFECTIVE_PAST if shared else PRESENT
            has_own_tense = not shared and tense != OTHER
            return TargetVerb((index,), tense, finite=has_own_tense, lemma=_lemma(short[0]))
        is_other_word = self._is_name(index) or word.text == "есть"
        if word.is_mostly("INFN", "GRND", "PRTF") and not is_other_word:
            lemma = _lemma(word.read_as("INFN", "GRND", "PRTF")[0])
            return TargetVerb((index,), OTHER, finite=False, lemma=lemma)
        return None

    def _has_verb(self, index: int) -> bool:
        """Beside a verb, a seeming short adjective is an adverb, unless it follows `быть`."""
        is_beside_verb = not self.finite.isdisjoint(self._conjunct(index))
        return is_beside_verb and not self[index].is_mostly("PRTS")

    def _shared_be(self, index: int, earlier: dict[int, TargetVerb]) -> TargetVerb | None:
        """The group whose `быть` serves this word too, as in `был задержан и допрошен`."""
        join = self[self._before_adverbs(index)].text
        last = max((each for each in self.finite if each < index), default=None)
        if last is None or not self._is_be(last):
            return None
        follows_its_predicate = join == "," and self._before_adverbs(index) - 1 in earlier
        return earlier[last] if join in _LISTS["joining"] or follows_its_predicate else None


def _read(
    word: Callable[[str], _Word], tokens: Tokens, likely_verbs: Collection[int]
) -> list[TargetVerb]:
    return _Sentence(list(map(word, tokens)), likely_verbs).verbs()


class _Russian(TargetLanguage):
    def untagged_reader(self, word_lists: WordLists) -> UntaggedReader:
        pymorphy = import_extra("pymorphy3", extra="tense", needed_for="reading Russian tenses")
        return partial(_read, Memo(partial(_analyse, pymorphy.MorphAnalyzer())).__getitem__)

    def versions(self) -> tuple[str, ...]:
        return version("pymorphy3"), version("pymorphy3-dicts-ru")


RUSSIAN = _Russian(
    code="ru",
    name="Russian",
    main_tenses=[
        Tense(PERFECTIVE_PAST, "PF", BOUNDED, "она подписала"),
        Tense(IMPERFECTIVE_PAST, "IPF", UNBOUNDED, "она подписывала"),
        # Reported speech keeps the speaker's present, where English has a past that tells a state.
        Tense(PRESENT, "PRES", UNBOUNDED, "она подписывает"),
    ],
    present=PRESENT,
    dictionary_path=Path(__file__).with_name("english-russian.tsv.gz"),
    libraries=("pymorphy3",),
)
