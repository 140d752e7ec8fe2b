"""The feature set `clause-1`: what words and tags say of a verb's clause, with no parse.

Stored models depend on every guess here, so none may change.
"""
# ruff: noqa: SIM905

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factorize.labelling.simple_past import FoundVerb

# How many words on each side of the verb are read.
REACH = 40
PHRASE_REACH = 9

NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
ADVERBS = frozenset({"RB", "RBR", "RBS"})
PREPOSITIONS = frozenset({"IN", "TO"})
SUBORDINATORS = frozenset(
    "although as because before if once since that though unless until "
    "whenever whereas whether while whilst after".split()
)
_MODIFIERS = frozenset({"DT", "PDT", "PRP$", "JJ", "JJR", "JJS", "CD", "POS", "HYPH", "$"})
_CLAUSE_EDGES = FINITE | {"WDT", "WP", "WP$", "WRB", ".", ":"}


def read_word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def class_of_each(classes: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


WORD_CLASSES = {
    kind: class_of_each(classes) for kind, classes in read_word_lists("word_classes.toml").items()
}


@dataclass(frozen=True, slots=True)
class Phrase:
    head: str
    kind: str  # such as `definite`, `bare plural` or `pronoun`
    end: int  # the position after it


def singular(noun: str, tag: str) -> str:
    if tag != "NNS":
        return noun
    return noun[:-3] + "y" if noun.endswith("ies") else noun.removesuffix("s")


class Clause:
    """Positions count within a window around the verb. Past its ends, words and tags are empty."""

    def __init__(self, verb: FoundVerb) -> None:
        group, sentence = verb.group, verb.sentence
        offset = max(0, min(group.indices[0], group.head) - REACH)
        window = slice(offset, group.head + REACH)
        # The padding also answers negative positions.
        self.words = [*map(str.lower, sentence.words[window]), "", "", ""]
        self.tags = [*sentence.tags[window], "", "", ""]
        self.first, self.head = group.indices[0] - offset, group.head - offset
        self.start, self.end = self._edge(self.first, -1) + 1, self._edge(self.head, 1)
        particles = (i for i in group.indices if i > group.head and sentence.tags[i] == "RP")
        self.particle = next((sentence.words[index].lower() for index in particles), "")
        self.complement = self.head + 1
        while self.tags[self.complement] in ADVERBS or self.tags[self.complement] == "RP":
            self.complement += 1

    def _edge(self, index: int, step: int) -> int:
        words, tags = self.words, self.tags
        index += step
        while tags[index] and tags[index] not in _CLAUSE_EDGES:
            if words[index] in SUBORDINATORS and tags[index] == "IN" and words[index] != "as":
                break
            index += step
        return index

    def span(self) -> range:
        """The clause without the end of the one before it, as in `came today and stayed`."""
        start = self.start
        if self.tags[start - 1] in FINITE:
            links = (i for i in range(start, self.first) if self.tags[i] in ("CC", ","))
            start = next(links, start)
        return range(start, self.end)

    def phrase_at(self, start: int, stop: int | None = None) -> Phrase | None:
        """The noun phrase that begins at `start`, read no further than `stop`."""
        words, tags = self.words, self.tags
        if tags[start] == "PRP":
            return Phrase(words[start], "pronoun", start + 1)
        head = -1
        for index in range(start, stop or start + PHRASE_REACH):
            tag = tags[index]
            if tag in NOUNS:
                head = index
            elif (head >= 0 and tag not in ("POS", "HYPH") and tags[index - 1] in NOUNS) or (
                tag not in _MODIFIERS and not (tag in ("VBN", "VBG") and index > start)
            ):
                break
        if head < 0:
            return Phrase(words[start], "pronoun", start + 1) if tags[start] == "DT" else None
        return Phrase(singular(words[head], tags[head]), self._kind(start, head), head + 1)

    def _kind(self, start: int, head: int) -> str:
        tags = self.tags[start : head + 1]
        is_plural = tags[-1] in ("NNS", "NNPS")
        if tags[-1] in ("NNP", "NNPS"):
            return "name"
        if "CD" in tags:
            return "counted"
        if self.words[start] in ("a", "an", "another"):
            return "indefinite"
        if tags[0] in ("DT", "PDT", "PRP$") or "POS" in tags:
            return "definite plural" if is_plural else "definite"
        return "bare plural" if is_plural else "bare mass"

    def subject(self) -> Phrase | None:
        """The nearest noun phrase before the verb that no preposition governs."""
        tags, index = self.tags, self.first - 1
        nearest = None
        while index >= max(0, self.start - 2):
            if tags[index] in ("PRP", "EX"):
                return nearest or Phrase(self.words[index], "pronoun", index + 1)
            if tags[index] in FINITE:
                break
            if tags[index] in NOUNS:
                head = index
                while tags[index - 1] in NOUNS or tags[index - 1] in _MODIFIERS:
                    index -= 1
                    if tags[index] in ("DT", "PRP$"):
                        break
                noun = singular(self.words[head], tags[head])
                phrase = Phrase(noun, self._kind(index, head), head + 1)
                if tags[index - 1] not in PREPOSITIONS or self.words[index - 1] in SUBORDINATORS:
                    return phrase
                nearest = nearest or phrase
            index -= 1
        return nearest


_ACTIVE, _PASSIVE = WORD_CLASSES["active"], WORD_CLASSES["passive"]
_ADVERB_CLASSES, _NOUN_CLASSES = WORD_CLASSES["adverb"], WORD_CLASSES["noun"]
_TIME_MARKERS = frozenset(
    "for in within on at during throughout since until by every each all last this".split()
)
NEGATIONS = frozenset({"not", "n't", "never", "no"})
REPORTING_VERBS = frozenset(
    "added agreed argued believed claimed considered emphasised emphasized "
    "explained felt indicated knew noted observed out recalled reiterated "
    "replied reported said stated stressed suggested thought told "
    "underlined underscored view".split()
)
# With these about, the sentence is likely to be backshifted from the present.
SHIFTED_MODALS = frozenset({"would", "could", "should", "might", "must"})


def clause_features(verb: FoundVerb) -> list[str]:
    clause, lemma, pattern = Clause(verb), verb.group.lemma, verb.group.pattern
    is_passive = pattern == "passive"
    form = f"be {lemma}-ed" if is_passive else lemma
    following = clause.words[clause.complement]
    subject, target = clause.subject(), clause.phrase_at(clause.complement)
    partners = clause.particle, following, target.head if target else None
    kind = _verb_class(lemma, is_passive, partners)
    frame = target.kind if target else _frame(clause)
    features = [
        f"verb={lemma}",
        f"{'passive' if is_passive else 'active'}={lemma}",
        f"class={kind}",
        f"pattern={pattern}",
        f"frame={frame}",
        f"class+frame={kind}, {frame}",
        f"verb+frame={form}, {frame}",
        f"verb+next={form} {clause.words[clause.head + 1]}",
    ]
    if clause.particle:
        features += f"particle={clause.particle}", f"verb+particle={form} {clause.particle}"
    if subject:
        features += (
            f"subject={subject.head}",
            f"subject-kind={subject.kind}",
            f"class+subject={kind}, {subject.kind}",
            f"subject+verb={subject.head} {form}",
        )
    features += _complement_features(clause, form, target)
    for cue in _cues(clause):
        features += cue, f"class+{cue}, {kind}"
    return features


def _verb_class(lemma: str, is_passive: bool, partners: tuple[str | None, ...]) -> str:
    classes, voice = (_PASSIVE, "passive ") if is_passive else (_ACTIVE, "")
    for partner in partners:
        if partner and (name := classes.get(f"{lemma}+{partner}")):
            return voice + name
    return voice + classes.get(lemma, "event")


def _frame(clause: Clause) -> str:
    """What follows a verb that has no object."""
    at = clause.complement
    word, tag = clause.words[at], clause.tags[at]
    if tag == "TO" and clause.tags[at + 1] in ("VB", "RB"):
        return "infinitive"
    if tag in PREPOSITIONS:
        return word
    return tag[:2] if tag[:1].isalpha() and tag != "CC" else "nothing"


def _complement_features(clause: Clause, form: str, target: Phrase | None) -> list[str]:
    features: list[str] = []
    at = clause.complement
    if target:
        features += f"object={target.head}", f"verb+object={form} {target.head}"
        at = target.end
    word, tag = clause.words[at], clause.tags[at]
    if tag in PREPOSITIONS:
        features += f"preposition={word}", f"verb+preposition={form} {word}"
        if governed := clause.phrase_at(at + 1):
            features += f"oblique={governed.head}", f"oblique-kind={word} {governed.kind}"
        elif clause.tags[at + 1] == "VB":
            features.append(f"infinitive={clause.words[at + 1]}")
    elif tag.startswith(("JJ", "VB")) and not target:
        features.append(f"complement={word}")
    return features


def _cues(clause: Clause) -> list[str]:
    """What the rest of the clause and sentence say of time."""
    words, tags = clause.words, clause.tags
    cues = []
    for index in clause.span():
        word = words[index]
        if word in _TIME_MARKERS:
            if time := _time_phrase(clause, index):
                cues.append(f"time={time}")
        elif word in _ADVERB_CLASSES and (tags[index] in ADVERBS or word == "yesterday"):
            cues.append(f"adverb={_ADVERB_CLASSES[word]}")
    return list(dict.fromkeys([*cues, *framing_cues(clause), *reported_speech_cues(clause)]))


def framing_cues(clause: Clause) -> list[str]:
    """Whether the verb is negated, and the word before its clause: for a verb, only the tag."""
    around_verb = clause.words[max(0, clause.first - 1) : clause.complement + 1]
    cues = [] if NEGATIONS.isdisjoint(around_verb) else ["negated=yes"]
    word, tag = clause.words[clause.start - 1], clause.tags[clause.start - 1]
    return [*cues, f"opener={tag if tag in FINITE else word}"]


def reported_speech_cues(clause: Clause) -> list[str]:
    """Signs that the past tense stands for a present, as in `she said that the law applied`."""
    before, after = clause.words[: clause.first], clause.words[clause.head + 1 :]
    signs = {
        "sentence=reported": not REPORTING_VERBS.isdisjoint(before),
        "sentence=modal": not SHIFTED_MODALS.isdisjoint(clause.words),
        "sentence=present": "VBZ" in clause.tags or "VBP" in clause.tags,
        "sentence=had": "had" in before or "had" in after,
        "sentence=after was": "was" in before or "were" in before,
    }
    return [cue for cue, is_there in signs.items() if is_there]


def _time_phrase(clause: Clause, marker: int) -> str | None:
    """`for two hours` is `for duration`, and `on 3 May` is `at date`."""
    words, tags, word = clause.words, clause.tags, clause.words[marker]
    for index in range(marker + 1, marker + 6):
        noun, tag = words[index], tags[index]
        kind = _NOUN_CLASSES.get(singular(noun, tag))
        if kind == "date" or (tag == "CD" and len(noun) == 4 and noun[:2] in ("18", "19", "20")):
            return f"{'at' if word in ('in', 'on', 'last', 'this') else word} date"
        if kind == "period" and tag in ("NN", "NNS"):
            is_measured = words[marker + 1] not in ("the", "this", "that", "those", "recent")
            if word in ("for", "in", "within") and is_measured:
                return "for duration" if word == "for" else "in duration"
            return f"{'every' if word == 'each' else word} period"
        if tag not in ("DT", "CD", "JJ", "JJR", "RB") and noun not in ("than", "about", "over"):
            break
    return None
