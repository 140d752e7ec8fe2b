"""The grammar of a language that builds its perfect and passive from auxiliary and participle.

It is driven by the tables under [grammar] in the language's rules, which french.toml explains.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from factorize.labelling.tagging.penn import plain_word
from factorize.tenses.conjugated import ConjugatedLanguage
from factorize.tenses.grammar import (
    ACTIVE,
    PASSIVE,
    CheckedVerb,
    Grammar,
    TargetSentence,
    has_tense,
)
from factorize.tenses.language import TargetLanguage, TargetVerb, Tokens, WordLists
from factorize.tenses.lexicon import INFINITIVE, PARTICIPLE, Lexicon, Word
from factorize.tenses.reader import FINITE_TAG, VerbReader

_AUXILIARY = "perfect_auxiliary", "passive_auxiliary"
_ENDS = frozenset({"", ".", ",", ";", "!", "?", ")"})
_GOVERNOR_REACH = 5  # words from a governor to its `que`, as in `dommage , cependant , que`


def _by_word(table: Mapping[str, str]) -> dict[str, str]:
    return {word: value for words, value in table.items() for word in words.split()}


def grammar_of(language: TargetLanguage, word_lists: WordLists) -> Grammar:
    """Give the language's own grammar if its rules have one, and else the one that suits any."""
    if isinstance(language, ConjugatedLanguage):
        lexicon = language.lexicon(word_lists)
        if "grammar" in lexicon.rules:
            return AuxiliaryGrammar(language, lexicon)
    return Grammar(language, word_lists)


class AuxiliaryGrammar(Grammar):
    def __init__(self, language: ConjugatedLanguage, lexicon: Lexicon) -> None:
        self._language, self._lexicon = language, lexicon
        self._rules = rules = lexicon.rules["grammar"]
        self._lists = {name: set(words.split()) for name, words in rules["words"].items()}
        self._endings_after = _by_word(rules.get("endings_after", {}))
        self._subjunctive_of = _by_word(rules.get("subjunctive_of", {}))

    def read(self, tokens: Tokens) -> TargetSentence:
        reader = self._language.reader(tokens, self._lexicon)
        return _Sentence(reader, self._lists, self._endings_after)

    def auxiliaries_for(self, word: str, tense: str) -> Sequence[str]:
        participle = self._lexicon.word(word)
        lemmas = participle.lemmas(PARTICIPLE)
        if not (participle.is_participle and lemmas and tense in self._rules["perfects"]):
            return ()
        takes_etre = not lemmas.isdisjoint(self._lexicon.lists.get("takes_etre", ()))
        auxiliaries: str = self._rules["perfects"][tense][takes_etre]
        return auxiliaries.split()

    def in_subjunctive(self, tokens: Tokens, verb: TargetVerb) -> Tokens | None:
        finite, changed = verb.indices[0], list(tokens)
        is_compound = verb.tense in self._rules["perfects"]
        past = self._rules.get("past_subjunctive_of", {}).get(tokens[finite])
        if past and not is_compound:
            changed[finite], participle = past.split()
            is_negated = not self._lists["negation"].isdisjoint(tokens[finite + 1 : finite + 2])
            changed[finite + is_negated] += f" {participle}"
        elif tokens[finite] in self._subjunctive_of:
            changed[finite] = self._subjunctive_of[tokens[finite]]
        else:
            return None
        return self._with_elision_mended(changed, finite)

    def as_reflexive(self, tokens: Tokens, verb: TargetVerb) -> Tokens | None:
        finite, participle, changed = verb.indices[0], verb.indices[-1], list(tokens)
        if tokens[finite] not in self._rules["reflexive_of"]:
            return None
        auxiliary, ending = self._rules["reflexive_of"][tokens[finite]]
        changed[finite] = auxiliary.replace("'", "&apos;")
        changed[participle] = tokens[participle].removesuffix(ending) + ending
        return self._with_elision_mended(changed, finite)

    def _with_elision_mended(self, tokens: list[str], changed: int) -> list[str]:
        elided = plain_word(tokens[changed - 1]) if changed else ""
        kind = "before_vowel" if tokens[changed].startswith("a") else "before_consonant"
        if in_full := self._rules["in_full"][kind].get(elided):
            tokens[changed - 1] = in_full
        return tokens


class _Sentence:
    """A verb is given to its methods as `places`: its words among the reader's."""

    def __init__(
        self, reader: VerbReader, lists: Mapping[str, set[str]], endings_after: Mapping[str, str]
    ) -> None:
        self.reader, self.lists, self.endings_after = reader, lists, endings_after

    def _is(self, word: Word, *kinds: str) -> bool:
        """Whether the word, or a verb of which it is a form, is on one of these lists."""
        names = {word.text, *word.lemmas()}
        return any(not names.isdisjoint(self.lists.get(kind, ())) for kind in kinds)

    def _is_finite(self, index: int, likely_verbs: Collection[int]) -> bool:
        """Settle a doubtful word as a tagger would: `est` is a verb, and `a fait référence` one."""
        reader = self.reader
        if self._is(reader[index], *_AUXILIARY):
            return True
        follows_participle = reader[index - 1].is_participle and reader[index - 2].readings
        follows_verb = follows_participle or index - 1 in reader.finite
        return reader.positions[index] in likely_verbs and not follows_verb

    def checked_verbs(self, likely_verbs: Collection[int]) -> list[CheckedVerb]:
        reader = self.reader
        tags = {
            index: FINITE_TAG if self._is_finite(index, likely_verbs) else ""
            for index in reader.ambiguous
        }
        verbs = list(reader.verbs(tags))
        places = {
            verb: [index for index in reader.candidates if reader.positions[index] in verb.indices]
            for verb in verbs
        }
        neighbours = pairwise(verb for verb in verbs if verb.finite)
        doubled = {
            verb
            for earlier, later in neighbours
            if self._run_together(places[earlier], places[later])
            for verb in (earlier, later)
        }
        return [
            CheckedVerb(
                verb,
                is_whole=verb not in doubled and self._is_whole(places[verb]),
                voice=self._voice(places[verb], verb.tense),
                is_auxiliary=self._is(reader[places[verb][-1]], *_AUXILIARY),
                agrees=self._agrees(places[verb][0]),
                lacks_reflexive=self._lacks_reflexive(places[verb]),
                takes_subjunctive=self._takes_subjunctive(places[verb][0]),
            )
            if verb.finite
            else CheckedVerb(verb, has_tense(verb))
            for verb in verbs
        ]

    def doubled_auxiliary(self) -> int | None:
        """Find the `ont` of `avons tous ont perdu`, without which the verb is whole."""
        reader = self.reader
        auxiliaries = [
            index
            for index in reader.candidates
            if self._is(reader[index], "perfect_auxiliary") and not reader[index].is_participle
        ]
        for first, second in pairwise(auxiliaries):
            between = reader.words[first + 1 : second]
            only_adverbs = reader.past_adverbs(first + 1) == second
            has_participle = reader[reader.past_adverbs(second + 1)].is_participle
            has_subject = any(self._is(word, "opens_clause") for word in between)
            is_finite = reader.finite_readings(first) and reader.finite_readings(second)
            if only_adverbs and has_participle and is_finite and not has_subject:
                return reader.positions[second]
        return None

    def _lead_in(self, finite: int) -> range:
        """Give the adverbs, negation and object pronouns that stand just before a verb."""
        start = finite
        while True:
            word = self.reader[start - 1]
            is_adverb = word.is_a("adv", "filler") and not word.is_participle
            if not (is_adverb or self._is(word, "clitic")) or self._is(
                word, "opens_clause", "relative"
            ):
                return range(start, finite)
            start -= 1

    def _run_together(self, earlier: list[int], later: list[int]) -> bool:
        """Whether two verbs have no subject between them, as in `avons tous ont perdu`."""
        if self._lead_in(later[0]).start > earlier[-1] + 1:
            return False
        lacks_main_verb = len(earlier) == 1 and self._is(self.reader[earlier[0]], *_AUXILIARY)
        # A subordinate clause may end just before a verb: `ce que vous avez dit était juste`.
        return lacks_main_verb or self._subordinator_before(earlier[0]) is None

    def _subordinator_before(self, finite: int) -> int | None:
        """Find the word that opens this verb's clause, unless that is a main clause."""
        for index in range(finite - 1, -1, -1):
            word = self.reader[index]
            if word.is_a("subordinator") or self._is(word, "relative", "subjunctive_conjunction"):
                return index
            if index in self.reader.finite:
                break
        return None

    def _is_whole(self, places: list[int]) -> bool:
        reader = self.reader
        before, first, last = reader[places[0] - 1], reader[places[0]], reader[places[-1]]
        if before.is_a("preposition", "determiner") and not before.is_a("pronoun"):
            return False  # `de a dit`
        following = reader[reader.past_adverbs(places[-1] + 1)]
        if self._is(last, "never_before_infinitive") and following.lemmas(INFINITIVE):
            return False  # `a très vite débloquer`
        if len(places) > 1 and self._is(first, "perfect_auxiliary"):  # `a venu`, `s'a tenu`
            around = before, reader[places[1]]
            return not any(self._is(word, "never_with_perfect_auxiliary") for word in around)
        return True

    def _voice(self, places: list[int], tense: str) -> str | None:
        reader = self.reader
        first, main = reader[places[0]], reader[places[-1]]
        with_subject = range(self._lead_in(places[0]).start - 1, places[0])
        if any(self._is(reader[index], "either_voice") for index in (*with_subject, places[-1])):
            return None
        if len(places) == 1 or not self._is(reader[places[-2]], "passive_auxiliary"):
            return ACTIVE
        # In `est venu` and `me suis tu`, the auxiliary makes a perfect, and so another tense.
        is_perfect = len(places) == 2 and not first.lemmas(tense)
        return PASSIVE if main.is_participle and not is_perfect else None

    def _agrees(self, finite: int) -> bool:
        subject = self.reader[self._lead_in(finite).start - 1]
        ending = self.endings_after.get(subject.text)
        return not ending or bool(re.search(ending, self.reader[finite].text))

    def _lacks_reflexive(self, places: list[int]) -> bool:
        reader = self.reader
        first, main = reader[places[0]], reader[places[-1]]
        if len(places) != 2 or not self._is(first, "perfect_auxiliary"):
            return False
        if self._follows_object_pronoun(places[0]):
            return False
        if self._is(main, "always_reflexive"):
            return True
        opening = self._subordinator_before(places[0])
        may_follow_object = opening is not None and self._is(reader[opening], "that")
        if may_follow_object:
            return False
        following = reader[reader.past_adverbs(places[-1] + 1)]
        has_no_object = following.text in _ENDS or (
            following.is_a("preposition") and not self._is(following, "opens_object")
        )
        return has_no_object and self._is(main, "reflexive_without_object")

    def _follows_object_pronoun(self, finite: int) -> bool:
        """`nous` is the object in `il nous a intéressés`, and the subject in `nous avons réuni`."""
        before, auxiliary = self.reader[finite - 1], self.reader[finite]
        if self._is(before, "subject_or_object"):
            return f"{before.text}+{auxiliary.text}" not in self.lists["subject_and_auxiliary"]
        return self._is(before, "object_pronoun")

    def _takes_subjunctive(self, finite: int) -> bool:
        """Whether its clause depends on `regretter que`, `bien que` or the like."""
        reader, opening = self.reader, self._subordinator_before(finite)
        if opening is None or not self._is(reader[opening], "that"):
            return opening is not None and self._is(reader[opening], "subjunctive_conjunction")
        is_until = self._is(reader[opening - 3], "until")  # `jusqu'à ce que`
        if is_until or self._is(reader[opening - 1], "conjunction_with_that"):
            return True
        if self._is(reader[opening - 1], "adverb_or_conjunction"):
            earlier = reader[opening - 2]
            return not (earlier.readings or earlier.is_a("adv", "filler", "subordinator"))
        for index in range(opening - 1, opening - 1 - _GOVERNOR_REACH, -1):
            if self._is(reader[index], "governs_subjunctive"):
                return index in reader.finite or not self._is_in_noun_phrase(index)
            is_in_aside = reader[index].text == "," and reader[index - 1].is_a("adv", "filler")
            opens_aside = reader[index].text == "," and index < opening - 1
            if not (reader[index].is_a("adv", "filler") or is_in_aside or opens_aside):
                break
        return False

    def _is_in_noun_phrase(self, index: int) -> bool:
        """After `le rôle important` or `aucun doute`, `que` opens another kind of clause."""
        if self._is(self.reader[index], "judging_noun"):
            return False
        while self.reader[index - 1].is_a("adv", "filler"):
            index -= 1
        before = self.reader[index - 1]
        is_noun = before.is_a("noun") and not (before.readings or before.is_a("pronoun"))
        return is_noun or before.is_a("determiner") or self._is(before, "before_noun")
