"""The feature set `clause-2`: the verb's class, joined with what bounds or repeats its event.

It reads words and tags, with no parse. Stored models depend on every guess here, so none may
change.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from factorize.labelling.classifier.features.clause_1 import (
    ADVERBS,
    NOUNS,
    PREPOSITIONS,
    WORD_CLASSES,
    Clause,
    Phrase,
    class_of_each,
    framing_cues,
    read_word_lists,
    reported_speech_cues,
)
from factorize.labelling.classifier.features.time_phrases import time_phrases
from factorize.labelling.simple_past import FoundVerb
from factorize.labelling.tagging.verb_forms import past_lemma

# How many phrases after the verb are read.
COMPLEMENTS = 3
SHORT_SENTENCE = 13  # words

_LISTS = read_word_lists("word_classes_2.toml")
_ACTIVE = WORD_CLASSES["active"] | class_of_each(_LISTS["active"])
_WORDS = class_of_each(_LISTS["words"])
_FREQUENCIES = frozenset(_LISTS["words"]["frequency"].split())
_ADVERBS = WORD_CLASSES["adverb"] | {"never": "never", "ever": "ever"}
_NOUNS = class_of_each(read_word_lists("noun_classes.toml")) | class_of_each(_LISTS["nouns"])
_AGENTS = frozenset({"person", "group", "animal", "name", "delegation"})

_JOINING_TAGS = ("CC", ",")
_TO_AND_FRO = re.compile("up and down|back and forth|to and fro")


class Complement(NamedTuple):
    link: str  # its preposition; empty for an object
    phrase: Phrase | None


def clause_features(verb: FoundVerb) -> list[str]:
    """List the features of a verb. Most come twice: alone, and joined with its class."""
    clause, lemma, pattern = Clause(verb), verb.group.lemma, verb.group.pattern
    is_passive = pattern == "passive"
    span = clause.span()
    times, timed = time_phrases(clause, span)
    complements = list(islice(_complements(clause, timed), COMPLEMENTS))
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
    cues = [f"time={time}" for time in times] + _adverb_cues(clause, span) + framing_cues(clause)
    cues += _neighbour_cues(clause, span.start) + reported_speech_cues(clause)
    for cue in dict.fromkeys(cues):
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


def _complements(clause: Clause, timed: set[int]) -> Iterator[Complement]:
    """Yield the phrases after the verb in order, without adverbs and the time words in `timed`."""
    at = clause.head + 1
    while at < clause.end:
        word, tag = clause.words[at], clause.tags[at]
        is_goal = _WORDS.get(word) == "goal" and tag != "RP"
        phrase = None
        if at in timed:
            pass
        elif (tag in PREPOSITIONS or is_goal) and clause.tags[at + 1] == "VB":
            yield Complement(f"to {clause.words[at + 1]}", None)
            return  # what follows belongs to the infinitive
        elif tag in PREPOSITIONS:
            if at + 1 not in timed:
                phrase = _phrase_before_time(clause, at + 1, timed)
                yield Complement(word, phrase)
        elif is_goal:  # as in `walked home`
            yield Complement(word, None)
        elif tag not in ADVERBS and tag != "RP":
            phrase = _phrase_before_time(clause, at, timed)
            if not phrase:
                return
            yield Complement("", phrase)
        at = phrase.end if phrase else at + 1


def _phrase_before_time(clause: Clause, start: int, timed: set[int]) -> Phrase | None:
    """Read a noun phrase, which in `sold the farm last year` stops before the time."""
    phrase = clause.phrase_at(start)
    if phrase and phrase.end - 1 in timed:
        first_time_word = min(position for position in timed if position > start)
        return clause.phrase_at(start, stop=first_time_word)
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
            kinds.add("path")  # `ran in the park`, though `ran in` has a goal
        elif phrase and link in ("up", "down"):
            kinds.add("crossing")  # `ran up the hill`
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


def _adverb_cues(clause: Clause, span: range) -> list[str]:
    """List what single words, such as `often`, `still` and `until`, say of the clause's time."""
    cues = []
    for index in span:
        word = clause.words[index]
        if word in _FREQUENCIES:
            if _counts_the_verb(clause, index):
                cues.append("time=habit")
        elif clause.tags[index] in ADVERBS and (name := _ADVERBS.get(word) or _WORDS.get(word)):
            # Of the words that `clause-1` takes for habits, the rest are such as `mostly`.
            cues.append(f"adverb={'extent' if name == 'habit' else name}")
    # `until` and `after` open a clause of their own, and so stand just outside this one.
    next_words = clause.words[clause.end : clause.end + 2]
    if next_words[0] == "until":
        cues.append("time=until")
    if next_words == ["after", "every"] or "whenever" in clause.words:
        cues.append("time=habit")
    return cues


def _counts_the_verb(clause: Clause, index: int) -> bool:
    """Tell `came daily` from `a daily paper` and from `bought a rarely seen print`."""
    before, after = clause.tags[index - 1], clause.tags[index + 1]
    is_adjective = after in NOUNS and before in ("DT", "PRP$", "JJ", "IN")
    modifies_another = index > clause.head + 1 and after in ("JJ", "VBN", "VB")
    return not is_adjective and not modifies_another


def _neighbour_cues(clause: Clause, start: int) -> list[str]:
    """List the times given before `start`, and the classes of the verbs joined to this one.

    Joined verbs mostly share their aspect: in `Every day he rose and swam`, both are habits.
    """
    earlier_times = _times_before(clause, start)
    cues = [f"earlier={time}" for time in earlier_times]
    previous_verb, next_verb = clause.start - 1, clause.end
    if clause.tags[previous_verb] == "VBD" and clause.tags[clause.first - 1] in _JOINING_TAGS:
        cues.append(_conjunct_cue(clause.words[previous_verb]))
        if "habit" in earlier_times:
            cues.append("time=habit")
    if clause.tags[next_verb] == "VBD" and clause.tags[next_verb - 1] in _JOINING_TAGS:
        cues.append(_conjunct_cue(clause.words[next_verb]))
    return cues


def _times_before(clause: Clause, start: int) -> list[str]:
    if start == 0:
        return []
    # Two words more are read, as `day after day` straddles what looks like the clause's edge.
    times, _ = time_phrases(clause, range(min(start + 2, clause.first)))
    return times if _FREQUENCIES.isdisjoint(clause.words[:start]) else [*times, "habit"]


def _conjunct_cue(past_form: str) -> str:
    return f"conjunct={_ACTIVE.get(past_lemma(past_form), 'event')}"
