"""Simple Past verb groups, found from words and Penn tags alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from factorize.labelling.tagging import TaggedSentence, Tagger
from factorize.labelling.tagging.penn import SPLIT_HYPHEN, hyphenated_span, penn_words
from factorize.labelling.tagging.verb_forms import is_participle, past_lemma

Pattern = Literal["simple", "do-support", "passive"]

# Longer lines are tagged in pieces, which keeps time and memory linear in their length.
PIECE_WORDS = 400
# How far a group's next word may stand from the last, in words.
SUBJECT_REACH = 14
ASIDE_REACH = 14
PARTICLE_REACH = 7
CONJUNCT_REACH = 30
QUESTION_REACH = 60

_ADVERBS = frozenset({"RB", "RBR", "RBS"})
_NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
_NOUN_PHRASE_ENDS = _NOUNS | {"PRP", "CD", "DT", "EX"}
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_VERBS = _FINITE | {"VB", "VBG", "VBN"}
_CLAUSE_ENDS = frozenset({".", ";", ":", "?", "!"})
_QUESTION_WORDS = frozenset({"why", "how", "when", "where", "what", "which", "who", "whom"})
_INVERTERS = frozenset({"nor", "neither", "never", "only", "rarely", "seldom", "hardly", "sooner"})
_FILLERS = frozenset({"not", "n't", "all", "both", "each", "either", "neither", '"', "'"})
_FILLERS |= {"itself", "himself", "herself", "themselves", "myself", "ourselves", "indeed"}
_FIXED_ADVERBIALS = frozenset(
    {("of", "course"), ("sort", "of"), ("kind", "of"), ("no", "doubt"), ("a", "bit")}
    | {("a", "little"), ("for", "example"), ("for", "instance"), ("by", "then")}
    | {("in", word) for word in ("fact", "turn", "part", "effect", "general", "particular")}
    | {("at", word) for word in ("least", "last", "all", "once", "first", "times")}
)
_PERFECT_AUXILIARIES = frozenset({"has", "have", "having", "'ve"})
_ASIDE_CLOSERS = {",": ",", "(": ")", "-": "-", "–": "–", "—": "—", "--": "--"}


@dataclass(frozen=True, slots=True)
class VerbGroup:
    indices: tuple[int, ...]  # into the tagged sentence's words, ascending
    pattern: Pattern
    head: int  # the main verb: `adopted` in `was adopted`
    lemma: str


@dataclass(frozen=True, slots=True)
class FoundVerb:
    sentence: TaggedSentence
    group: VerbGroup
    positions: tuple[int, ...]  # the group among the user's own tokens
    head_position: int


class _GroupFinder:
    """Finds the groups of one sentence. Positions past its end hold an empty word and tag."""

    def __init__(self, sentence: TaggedSentence) -> None:
        self.length = len(sentence.words)
        # The padding also answers index -1, so the first word needs no special case.
        self.words = [*map(str.lower, sentence.words), "", "", ""]
        self.tags = [*sentence.tags, "", "", ""]
        # A tagger may take a rare adverb or an emoji for a past form, which it can never be.
        for index in [index for index, tag in enumerate(self.tags) if tag in ("VBD", "VBN")]:
            if self.words[index].endswith("ly"):
                self.tags[index] = "RB"
            elif not self.words[index].islower():
                self.tags[index] = "SYM"

    def groups(self) -> Iterator[VerbGroup]:
        taken: set[int] = set()
        for index in [index for index, tag in enumerate(self.tags) if tag == "VBD"]:
            if index not in taken and (group := self._group_at(index, taken)):
                taken.update(group.indices)
                yield group

    def _group_at(self, finite: int, taken: set[int]) -> VerbGroup | None:
        word = self.words[finite]
        following = self._skip_adverbials(finite + 1)
        if word in ("was", "were"):
            verb = self._verb_after(finite, following)
            if self.words[finite - 1] == "there" and self.tags[verb + 1] in _NOUNS | {"JJ"}:
                return self._simple(finite)  # there was limited progress
            if self.tags[verb] == "VBG":
                return None
            if self._is_passive_participle(verb):
                return self._compound(finite, verb, "passive")
        elif word in ("had", "'d"):
            verb = self._verb_after(finite, following)
            is_perfect = self.tags[verb] == "VBN" or self._is_mistagged_participle(verb, finite)
            is_modal = self.words[finite + 1] == "better" and self.tags[following] == "VB"
            if is_perfect or is_modal or word == "'d":
                taken.add(verb)
                return None
        elif word == "did":
            verb = self._verb_after(finite, following)
            # After `did not`, a word that looks like a noun is a verb: `did not amount to`.
            mistagged = ("VBP", "NN") if self.words[verb - 1] in ("not", "n't") else ("VBP",)
            if self.tags[verb] == "VB" or (self.tags[verb] in mistagged and verb == following):
                return self._compound(finite, verb, "do-support")
            if hidden := self._verb_of_question(finite, following):
                return self._compound(finite, hidden, "do-support")
        elif self._follows_have(finite):
            return None
        elif word == "got" and self._is_passive_participle(following):
            return self._compound(finite, following, "passive")
        return self._simple(finite)

    def _follows_have(self, verb: int) -> bool:
        """Tell a participle that was tagged as a past tense, as in `has just said`."""
        index = verb - 1
        while self.tags[index] in _ADVERBS and is_participle(self.words[verb]):
            index -= 1
        return self.words[index] in _PERFECT_AUXILIARIES

    def _simple(self, verb: int) -> VerbGroup:
        lemma = past_lemma(self.words[verb])
        particle = () if lemma == "be" else self._particle(verb)
        return VerbGroup((verb, *particle), "simple", verb, lemma)

    def _compound(self, auxiliary: int, head: int, pattern: Pattern) -> VerbGroup:
        indices = {auxiliary}
        for verb in (head, *self._conjuncts(head, "VBN" if pattern == "passive" else "VB")):
            indices.update((verb, *self._particle(verb)))
        lemma = past_lemma(self.words[head]) if pattern == "passive" else self.words[head]
        return VerbGroup(tuple(sorted(indices)), pattern, head, lemma)

    def _skip_adverbials(self, index: int) -> int:
        while True:
            word = self.words[index]
            if (word, self.words[index + 1]) in _FIXED_ADVERBIALS:
                index += 2
            elif self.tags[index] in _ADVERBS or word in _FILLERS or self._joins_adverbs(index):
                index += 1
            elif word in _ASIDE_CLOSERS and (after := self._skip_aside(index)):
                index = after
            else:
                return index

    def _joins_adverbs(self, index: int) -> bool:
        before, tag, after = self.tags[index - 1], self.tags[index], self.tags[index + 1]
        return tag == "CC" and before in _ADVERBS and after in _ADVERBS

    def _skip_aside(self, opening: int) -> int | None:
        """Find the position after `, in our view ,`, if a verb form or an adverb stands there."""
        closer = _ASIDE_CLOSERS[self.words[opening]]
        for index in range(opening + 2, min(opening + ASIDE_REACH, self.length)):
            if self.words[index] == closer:
                return index + 1 if self.tags[index + 1] in ("VBN", "VB", "VBG", "RB") else None
        return None

    def _verb_after(self, auxiliary: int, following: int) -> int:
        """Find where the auxiliary's verb would stand: after the subject, if that comes second."""
        if self.tags[following] in _VERBS or not self._is_inverted(auxiliary):
            return following
        if self.tags[following] in ("PRP", "EX") and self.tags[following + 1] != "NNS":
            return self._skip_adverbials(following + 1)
        for index in range(following + 1, min(following + SUBJECT_REACH, self.length)):
            tag = self.tags[index]
            opens_clause = tag in ("WDT", "WP") or (tag == "TO" and self.tags[index + 1] == "VB")
            if tag in _FINITE or opens_clause or self.words[index] in _CLAUSE_ENDS:
                break
            is_verb = tag in _VERBS or self._is_passive_participle(index)
            if is_verb and self._follows_noun_phrase(index):
                return index
        return following

    def _verb_of_question(self, auxiliary: int, subject: int) -> int | None:
        """Look further for the verb of a question that opens with `did` or `why did`."""
        if (auxiliary and self.tags[auxiliary - 1] != "WRB") or not self._is_in_question(auxiliary):
            return None
        return self._verb_after_clause(subject) or self._verb_tagged_as_noun(subject)

    def _verb_after_clause(self, subject: int) -> int | None:
        """Find the verb after a subject that holds a clause: `Did the man who called leave?`."""
        for index in range(subject + 1, min(subject + QUESTION_REACH, self.length)):
            if self.words[index] in _CLAUSE_ENDS:
                break
            ends_subject = self.tags[index - 1] in ("VBD", "VBZ", "VBP")
            if self.tags[index] == "VB" and (ends_subject or self._follows_noun_phrase(index)):
                return index
        return None

    def _verb_tagged_as_noun(self, subject: int) -> int | None:
        """Take the subject's last noun for the verb, as in `Did the plan work?`."""
        last = subject
        while self.tags[last] in _NOUN_PHRASE_ENDS | {"JJ", "PRP$", "POS"}:
            last += 1
            if self.tags[last - 1] in _NOUNS and self.tags[last] not in _NOUNS | {"POS"}:
                break
        last -= 1
        is_verb = last > subject and self.tags[last] == "NN" and self._follows_noun_phrase(last)
        return last if is_verb else None

    def _is_in_question(self, index: int) -> bool:
        return "?" in self.words[index : index + QUESTION_REACH]

    def _follows_noun_phrase(self, index: int) -> bool:
        index -= 1
        while self.tags[index] in _ADVERBS:
            index -= 1
        return self.tags[index] in _NOUN_PHRASE_ENDS and self.words[index] not in ("the", "a", "an")

    def _is_inverted(self, auxiliary: int) -> bool:
        """Tell whether the subject comes after the auxiliary, as in a question."""
        if self.words[auxiliary] == "did":
            return True  # no other clause has `did`, a noun phrase and a bare infinitive
        before = self.words[auxiliary - 1]
        is_question = self._is_in_question(auxiliary)
        if not before or before in _INVERTERS or before in _CLAUSE_ENDS:
            return True
        if before in ("why", "how", "when", "where") or (is_question and before in _QUESTION_WORDS):
            return True
        if self.words[auxiliary] == "had" and self.tags[auxiliary + 1] == "PRP":
            is_subject = self.words[auxiliary + 1] in ("i", "he", "she", "we", "they")
            return is_subject or self.tags[auxiliary - 1] not in _NOUN_PHRASE_ENDS
        return is_question and self.tags[auxiliary - 1] not in _NOUN_PHRASE_ENDS | {"WDT"}

    def _is_passive_participle(self, index: int) -> bool:
        tag = self.tags[index]
        if tag == "VBN":
            return self.words[index] != "been"
        # Taggers call `concerned` an adjective. Before a noun, it is one.
        return (
            (tag == "JJ" or self._is_mistagged_participle(index, index - 1))
            and is_participle(self.words[index])
            and self.tags[index + 1] not in ("NN", "NNS", "JJ")
        )

    def _is_mistagged_participle(self, index: int, auxiliary: int) -> bool:
        return (
            self.tags[index] == "VBD"
            and (self.words[auxiliary] in ("was", "were", "had") or self.tags[index - 1] == "RB")
            and self.words[index - 1] != ","
            and is_participle(self.words[index])
        )

    def _conjuncts(self, head: int, form: str) -> list[int]:
        """List further verbs of the same form that share the head's auxiliary."""
        found: list[int] = []
        listed: list[int] = []  # after commas; they count once `and` closes the list
        last = head
        for index in range(head + 1, self.length):
            tag = self.tags[index]
            if tag in _FINITE or self.words[index] in _CLAUSE_ENDS or index > last + CONJUNCT_REACH:
                break
            if tag == form or (tag == "JJ" and form == "VBN" and index <= last + 3):
                link = index - 1
                while self.tags[link] in _ADVERBS:
                    link -= 1
                # `an enhanced and coordinated effort` joins two adjectives.
                modifies_noun = self.tags[index + 1] in ("NN", "NNS", "JJ") and link > last + 1
                is_verb = form == "VB" or (self._is_passive_participle(index) and not modifies_noun)
                if is_verb and self.tags[link] == "CC":
                    found += [*listed, index]
                    listed, last = [], index
                elif is_verb and self.words[link] == ",":
                    listed.append(index)
                    last = index
                elif tag == form and self.tags[index + 1] not in _NOUNS:
                    break  # a later conjunct would belong to this verb
        return found

    def _particle(self, verb: int) -> tuple[int, ...]:
        for index in range(verb + 1, min(verb + 1 + PARTICLE_REACH, self.length)):
            tag = self.tags[index]
            if tag == "RP":
                return () if self._opens_preposition(index) else (index,)
            if tag in _VERBS or tag in (",", ".", ":", "TO"):
                break
        return ()

    def _opens_preposition(self, index: int) -> bool:
        pair = self.words[index], self.words[index + 1]
        is_amount = "CD" in self.tags[index + 2 : index + 4]
        return pair == ("along", "with") or (pair == ("up", "to") and is_amount)


def find_groups(sentence: TaggedSentence) -> list[VerbGroup]:
    return list(_GroupFinder(sentence).groups()) if "VBD" in sentence.tags else []


def _pieces(words: list[str]) -> Iterator[tuple[int, list[str]]]:
    start = 0
    while len(words) - start > PIECE_WORDS:
        limit = start + PIECE_WORDS
        ends = (end for end in range(limit, start, -1) if words[end - 1] in _CLAUSE_ENDS)
        end = next(ends, limit)
        yield start, words[start:end]
        start = end
    yield start, words[start:]


def find_verbs(tagger: Tagger, sentences: Sequence[Sequence[str]]) -> list[list[FoundVerb]]:
    """Find the Simple Past verbs of each sentence, which is given in Moses or Penn tokens."""
    places, pieces = [], []
    for number in tagger.worth_tagging(sentences):
        penn = penn_words(sentences[number])
        for start, words in _pieces(penn.words):
            places.append((number, penn.positions[start : start + len(words)]))
            pieces.append(words)
    verbs: list[list[FoundVerb]] = [[] for _ in sentences]
    for (number, positions), tagged in zip(places, tagger.tag(pieces), strict=True):
        found, tokens = verbs_of(tagged, positions), sentences[number]
        if found and SPLIT_HYPHEN in tokens:
            found = [_with_whole_words(verb, tokens) for verb in found]
        verbs[number] += found
    return verbs


def _with_whole_words(verb: FoundVerb, tokens: Sequence[str]) -> FoundVerb:
    """Give a verb all the tokens of a word that is split at its hyphens."""
    spans = (hyphenated_span(tokens, position) for position in verb.positions)
    return replace(verb, positions=tuple(position for span in spans for position in span))


def verbs_of(tagged: TaggedSentence, positions: Sequence[int]) -> list[FoundVerb]:
    """Find the verbs of a tagged sentence. `positions` places each word among the user's tokens."""
    return [
        FoundVerb(tagged, group, tuple(positions[i] for i in group.indices), positions[group.head])
        for group in find_groups(tagged)
    ]
