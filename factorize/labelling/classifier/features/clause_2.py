"""The feature set `clause-2`: the verb's class, joined with what bounds or repeats its event.

It reads words and tags, with no parse. Stored models depend on every guess here, so none may
change.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from factorize.labelling.classifier.features.clause_1 import (
    ADVERBS,
    FINITE,
    NEGATIONS,
    NOUNS,
    PREPOSITIONS,
    REPORTING_VERBS,
    SHIFTED_MODALS,
    WORD_CLASSES,
    Clause,
    Phrase,
)
from factorize.labelling.simple_past import FoundVerb
from factorize.labelling.tagging.verb_forms import past_lemma

# How many phrases after the verb are read.
COMPLEMENTS = 3
SHORT_SENTENCE = 13  # words


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _class_of_each(classes: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


_LISTS = _read("word_classes_2.toml")
_ACTIVE = WORD_CLASSES["active"] | _class_of_each(_LISTS["active"])
_WORDS = _class_of_each(_LISTS["words"])
_FREQUENCIES = frozenset(_LISTS["words"]["frequency"].split())
_ADVERBS = WORD_CLASSES["adverb"] | {"never": "never", "ever": "ever"}
_NOUNS = _class_of_each(_read("noun_classes.toml")) | _class_of_each(_LISTS["nouns"])
_AGENTS = frozenset({"person", "group", "animal", "name", "delegation"})

_UNITS = """second minute hour day night morning afternoon evening week weekend weekday fortnight
month year decade century summer winter spring autumn season term holiday time moment while"""
_DAYS = "monday tuesday wednesday thursday friday saturday sunday christmas easter"
_MONTHS = "january february march april may june july august september october november december"
_YOUTHS = "child boy girl kid teenager student youth childhood young little small"
_UNIT, _DAY, _MONTH, _YOUTH = (
    f"(?:{'|'.join(words.split())})" for words in (_UNITS, _DAYS, _MONTHS, _YOUTHS)
)
_ANY_UNIT = f"(?:{_UNIT}s?|centuries|ages)"
_PART_OF_DAY = "(?:morning|afternoon|evening|night)"
# Numbers stand as `#`. An amount is `two`, `more than an`, `half an`, `a long` and the like.
_AMOUNT = (
    "(?:(?:#|an?|about|almost|nearly|over|under|more|less|than|half|several|many|few|some|couple"
    "|of|long|whole|full|short|good|just|only|no) )"
)
_TIME_PHRASES = {
    "habit": [
        f"(?:every|each) (?:(?:other|few|half|single|#|-) ){{0,3}}(?:{_UNIT}s?|{_DAY}|{_MONTH})",
        f"(?:once|twice|(?:#|several|many) times) (?:an?|per) {_UNIT}",
        f"(?:on|at|most) (?:\\w+ )?(?:{_DAY}|weekday|weekend|holiday)s",
        f"(?:on|in the) (?:\\w+ )?{_PART_OF_DAY}s|most {_UNIT}s|on [a-z]+y days",
        "(?:day|night|week|month|year|time) after (?:day|night|week|month|year|time)",
        "time to time|time and (?:time )?again|again and again|now and (?:then|again)",
        "once in a while|all the time|as a rule|at times|hardly ever|for a living",
        "(?:after|before|at) (?:every|each) \\w+",
    ],
    "era": [
        "in (?:those|the old) days|back then|at (?:that|the) time|in (?:summer|winter)",
        f"(?:as|was|were|in his|in her|in my) (?:an? )?(?:{_YOUTH}|children|students)(?! \\w+s )",
    ],
    "duration": [
        f"for {_AMOUNT}{{0,4}}{_ANY_UNIT}(?! (?:later|ago))|for (?:most|much|the rest) of",
        f"(?:all|all through the|the whole|the entire|throughout the|through the) {_UNIT}",
        "day and night|night and day|all the while",
    ],
    "deadline": [f"(?:in|within) {_AMOUNT}{{1,4}}{_ANY_UNIT}|in (?:second|minute)s"],
    "count": ["(?:#|several|many) times|for the (?:first|second|third|last) time"],
    "date": [
        f"{_AMOUNT}{{1,3}}{_ANY_UNIT} (?:ago|later|earlier)",
        f"(?:last|next|this|that|one|following) (?:{_UNIT}|{_DAY}|{_MONTH})",
        f"(?:in|on) (?:# )?(?:{_MONTH}|{_DAY})|in #year|yesterday|today|tonight",
        "at (?:noon|midday|midnight|dawn|dusk|once|last)|at #(?! \\w+s )|at (?:its|the) #th",
    ],
    "period": [f"(?:during|throughout|over) (?:\\w+ ){{0,3}}(?:{_ANY_UNIT}|period|#year)"],
    "until": ["until|till"],
    "amount": [f"{_AMOUNT}{{1,3}}(?:minute|hour|day|week|month|year)s?"],
}
_TIME_PHRASE = re.compile(
    " (?:" + "|".join(f"(?P<{kind}>{'|'.join(p)})" for kind, p in _TIME_PHRASES.items()) + ")(?= )"
)
# Every time phrase holds one of these or a number. Most clauses hold none, and skip the search.
_TIME_WORDS = frozenset(
    f"""{_UNITS} {_DAYS} {_MONTHS} {_YOUTHS} {_UNITS.replace(" ", "s ")}s {_DAYS.replace(" ", "s ")}
    weekdays centuries ages every each again now then rule ever living children students most much
    rest yesterday today tonight noon midday midnight dawn dusk once last period until till
    """.split()
)
_TO_AND_FRO = re.compile("up and down|back and forth|to and fro")
_YEAR = re.compile(r"1\d\d\d|20\d\d")


class Complement(NamedTuple):
    link: str  # its preposition; empty for an object
    phrase: Phrase | None


def clause_features(verb: FoundVerb) -> list[str]:
    """List the features of a verb. Most come twice: alone, and joined with its class."""
    clause, lemma, pattern = Clause(verb), verb.group.lemma, verb.group.pattern
    is_passive = pattern == "passive"
    span = clause.span()
    times, timed = _time_phrases(clause, span)
    complements = list(_complements(clause, timed))
    target = complements[0].phrase if complements and not complements[0].link else None
    kind = _verb_class(clause, lemma, is_passive, target)
    # `own up` owes nothing to `own`.
    word = f"{lemma} {clause.particle}" if clause.particle else lemma
    form = f"be {word}-ed" if is_passive else word
    frame = _object_kind(clause, target) if target else _frame(clause, timed)
    features = [
        f"verb={word}",
        f"{'passive' if is_passive else 'active'}={word}",
        f"class={kind}",
        f"pattern={pattern}",
        f"frame={frame}",
        f"class+frame={kind}, {frame}",
        f"verb+frame={form}, {frame}",
        f"verb+next={form} {clause.words[clause.head + 1]}",
    ]
    # A bare plural or a lone verb means more in a short sentence than in a long one.
    length = "long" if len(verb.sentence.words) > SHORT_SENTENCE else "short"
    features += f"length+class={length}, {kind}", f"length+class+frame={length}, {kind}, {frame}"
    features += f"length+frame={length}, {frame}", *(f"length+time={length}, {t}" for t in times)
    if clause.particle:
        features += f"particle={clause.particle}", f"class+particle={kind}, {clause.particle}"
    if direction := _direction(clause, complements):
        features += f"class+direction={kind}, {direction}", f"verb+direction={form}, {direction}"
    if subject := clause.subject():
        features += _subject_features(subject, form, kind, "object" if target else frame, direction)
    if target:
        features += _object_features(target, form, kind)
    elif clause.tags[clause.complement].startswith(("JJ", "VB")):
        features.append(f"complement={clause.words[clause.complement]}")
    features += _oblique_features(complements, form, kind)
    cues = dict.fromkeys(_clause_cues(clause, span, times) + _sentence_cues(clause, span.start))
    for cue in cues:
        features += cue, f"class+{cue}, {kind}"
    if "sentence=reported" in cues or "sentence=modal" in cues:
        features.append(f"verb+sentence={form}, reported")
    if "time=date" in cues:
        features.append(f"verb+time={form}, date")
    return features


def _verb_class(clause: Clause, lemma: str, is_passive: bool, target: Phrase | None) -> str:
    classes, voice = (WORD_CLASSES["passive"], "passive ") if is_passive else (_ACTIVE, "")
    for partner in (clause.particle, clause.words[clause.complement], target and target.head):
        if partner and (name := classes.get(f"{lemma}+{partner}")):
            return voice + name
    if clause.particle and _WORDS.get(clause.particle) != "path":
        return voice + "phrasal"
    return voice + classes.get(lemma, "event")


def _noun_class(phrase: Phrase) -> str:
    if phrase.kind == "name":
        return "delegation" if _NOUNS.get(phrase.head) == "delegation" else "name"
    if _WORDS.get(phrase.head) == "measure":
        return "measure"
    unlisted = "pronoun" if phrase.kind == "pronoun" else "unknown"
    # `boxes` has lost only its s.
    return _NOUNS.get(phrase.head) or _NOUNS.get(phrase.head.removesuffix("e"), unlisted)


def _subject_features(
    subject: Phrase, form: str, kind: str, frame: str, direction: str
) -> list[str]:
    noun_class = _noun_class(subject)
    agency = "agent" if noun_class in _AGENTS else "thing"
    return [
        f"subject={subject.head}",
        f"subject-kind={subject.kind}",
        f"subject-class={noun_class}",
        f"class+subject={kind}, {subject.kind}",
        f"class+subject-class={kind}, {noun_class}",
        f"class+agency={kind}, {agency}",
        f"class+agency+frame={kind}, {agency}, {frame}",
        f"subject-class+direction={noun_class}, {direction or 'none'}",
        f"subject+verb={subject.head} {form}",
        f"agency+verb={agency} {form}",
        f"subject-class+verb={noun_class} {form}",
    ]


def _object_features(target: Phrase, form: str, kind: str) -> list[str]:
    noun_class = _noun_class(target)
    extent = "open" if target.kind.startswith("bare") else "closed"
    return [
        f"object={target.head}",
        f"object-class={noun_class}",
        f"class+object={kind}, {noun_class}",
        f"class+extent={kind}, {extent}",
        f"verb+object={form} {target.head}",
        f"verb+object-class={form} {noun_class}",
        f"verb+extent={form}, {extent}",
    ]


def _time_phrases(clause: Clause, span: range) -> tuple[list[str], set[int]]:
    """Give the kinds of the time phrases in a span, and the positions of all their words."""
    words, tags = clause.words[span.start : span.stop], clause.tags[span.start : span.stop]
    kinds: list[str] = []
    positions: set[int] = set()
    if "CD" in tags or not _TIME_WORDS.isdisjoint(words):
        text = " ".join(["", *map(_time_word, words, tags), ""])
        for phrase in _TIME_PHRASE.finditer(text):
            first = span.start + text.count(" ", 0, phrase.start())
            kinds.append(str(phrase.lastgroup))
            positions.update(range(first, first + phrase[0].count(" ")))
    return kinds, positions


def _time_word(word: str, tag: str) -> str:
    if tag == "CD":
        return "#year" if _YEAR.fullmatch(word) else "#"
    return "#th" if word[:1].isdigit() else word


def _complements(clause: Clause, timed: set[int]) -> Iterator[Complement]:
    """Yield the phrases after the verb, but those of time."""
    at, found = clause.head + 1, 0
    while at < clause.end and found < COMPLEMENTS:
        word, tag = clause.words[at], clause.tags[at]
        if at in timed:
            at += 1
        elif tag in PREPOSITIONS or (_WORDS.get(word) == "goal" and tag != "RP"):
            if clause.tags[at + 1] == "VB":
                yield Complement(f"to {clause.words[at + 1]}", None)
                return
            governs = tag in PREPOSITIONS and at + 1 not in timed
            phrase = _phrase_before_time(clause, at + 1, timed) if governs else None
            if governs or tag not in PREPOSITIONS:
                yield Complement(word, phrase)
                found += 1
            at = phrase.end if phrase else at + 1
        elif tag in ADVERBS or tag == "RP":
            at += 1
        elif phrase := _phrase_before_time(clause, at, timed):
            yield Complement("", phrase)
            at, found = phrase.end, found + 1
        else:
            return


def _phrase_before_time(clause: Clause, start: int, timed: set[int]) -> Phrase | None:
    """Read a noun phrase, which in `sold the farm last year` stops before the time."""
    phrase = clause.phrase_at(start)
    if phrase and phrase.end - 1 in timed:
        end = min(position for position in timed if position > start)
        hidden, clause.tags[end] = clause.tags[end], ""
        phrase = clause.phrase_at(start)
        clause.tags[end] = hidden
    return phrase


def _object_kind(clause: Clause, target: Phrase) -> str:
    if _WORDS.get(target.head) == "measure" and not target.kind.startswith("bare"):
        return "measure"
    if clause.tags[target.end] == "JJ" and clause.tags[target.end + 1] not in NOUNS:
        return "object and adjective"
    if clause.words[target.end] == "as":
        return "object and as"
    return "no object" if clause.words[clause.complement] == "no" else target.kind


def _frame(clause: Clause, timed: set[int]) -> str:
    """Say what follows a verb that has no object."""
    at = clause.complement
    word, tag = clause.words[at], clause.tags[at]
    if at in timed or tag == "CC" or not tag[:1].isalpha():
        return "nothing"
    if tag == "TO" and clause.tags[at + 1] in ("VB", "RB"):
        return "infinitive"
    if tag == "VBG":
        return "gerund"
    return word if tag in PREPOSITIONS else tag[:2]


def _direction(clause: Clause, complements: list[Complement]) -> str:
    """Say whether the verb leads to a goal, across something, or along a path."""
    following = clause.words[clause.head + 1 : clause.end]
    if "and" in following and _TO_AND_FRO.search(" ".join(following)):
        return "path"
    kinds = {_WORDS.get(clause.particle)}
    if _WORDS.get(clause.words[clause.head + 1]) == "path":
        kinds.add("path")
    for link, phrase in complements:
        if phrase and link in ("in", "inside"):
            kinds.add("path")  # these are goals only when they stand alone
        elif phrase and link in ("up", "down"):
            kinds.add("crossing")
        else:
            kinds.add(_WORDS.get(link))
    return next((kind for kind in ("goal", "crossing", "path") if kind in kinds), "")


def _oblique_features(complements: list[Complement], form: str, kind: str) -> list[str]:
    """Describe the first phrase that has a preposition."""
    link, phrase = next((each for each in complements if each.link), ("", None))
    if link.startswith("to "):
        return [f"infinitive={link.removeprefix('to ')}", f"verb+preposition={form} to do"]
    features = [f"preposition={link}", f"verb+preposition={form} {link}"] if link else []
    if phrase:
        features += (
            f"class+preposition={kind}, {link}",
            f"oblique={phrase.head}",
            f"oblique-kind={link} {phrase.kind}",
            f"oblique-class={link} {_noun_class(phrase)}",
        )
    return features


def _clause_cues(clause: Clause, span: range, times: list[str]) -> list[str]:
    """List what the verb's own clause says of time."""
    words, tags = clause.words, clause.tags
    cues = [f"time={kind}" for kind in times]
    for index in span:
        word = words[index]
        if word in _FREQUENCIES:
            if _counts_the_verb(clause, index):
                cues.append("time=habit")
        elif tags[index] in ADVERBS and (name := _ADVERBS.get(word) or _WORDS.get(word)):
            cues.append(f"adverb={'extent' if name == 'habit' else name}")
    # These words open a clause of their own, and so stand just outside this one.
    if words[clause.end] == "until":
        cues.append("time=until")
    if "whenever" in words or (words[clause.end] == "after" and words[clause.end + 1] == "every"):
        cues.append("time=habit")
    if not NEGATIONS.isdisjoint(words[max(0, clause.first - 1) : clause.complement + 1]):
        cues.append("negated=yes")
    opener = clause.start - 1
    cues.append(f"opener={tags[opener] if tags[opener] in FINITE else words[opener]}")
    return cues


def _counts_the_verb(clause: Clause, index: int) -> bool:
    """Tell `came daily` from `a daily paper` and from `bought a rarely seen print`."""
    before, after = clause.tags[index - 1], clause.tags[index + 1]
    is_adjective = after in NOUNS and before in ("DT", "PRP$", "JJ", "IN")
    modifies_another = index > clause.head + 1 and after in ("JJ", "VBN", "VB")
    return not is_adjective and not modifies_another


def _sentence_cues(clause: Clause, start: int) -> list[str]:
    """List what the other clauses say of time, and of reported speech."""
    words, tags = clause.words, clause.tags
    before = words[: clause.first]
    # Two words more are read, as `day after day` straddles what looks like the clause's edge.
    earlier_times, _ = _time_phrases(clause, range(min(start + 2, clause.first) if start else 0))
    cues = [f"earlier={kind}" for kind in earlier_times]
    if not _FREQUENCIES.isdisjoint(words[:start]):
        cues.append("earlier=habit")
    # Coordinated verbs mostly share their aspect, and an adverbial before the first of them.
    if tags[clause.start - 1] == "VBD" and tags[clause.first - 1] in ("CC", ","):
        cues.append(f"conjunct={_ACTIVE.get(past_lemma(words[clause.start - 1]), 'event')}")
        if "earlier=habit" in cues:
            cues.append("time=habit")
    if tags[clause.end] == "VBD" and tags[clause.end - 1] in ("CC", ","):
        cues.append(f"conjunct={_ACTIVE.get(past_lemma(words[clause.end]), 'event')}")
    if not REPORTING_VERBS.isdisjoint(before):
        cues.append("sentence=reported")
    if not SHIFTED_MODALS.isdisjoint(words):
        cues.append("sentence=modal")
    if "VBZ" in tags or "VBP" in tags:
        cues.append("sentence=present")
    if "had" in before or "had" in words[clause.head + 1 :]:
        cues.append("sentence=had")
    if "was" in before or "were" in before:
        cues.append("sentence=after was")
    return cues
