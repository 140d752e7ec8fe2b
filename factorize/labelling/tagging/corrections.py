"""Three rules that correct the builtin tagger where its training text had too few examples.

- A verb whose past is spelt like its present is past, if its clause has a past time phrase.
- A reporting verb is past, and no participle, if it closes the sentence with its source.
- A verb that needs an object is a participle, if it stands in a headline without one.

`corrections.toml` lists the verbs of each rule.
"""

import re
import tomllib
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from factorize.labelling.tagging.protocol import TaggedSentence

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_SAME_AS_PRESENT = frozenset(_LISTS["same_as_present"].split())
_REPORTING = frozenset(_LISTS["reporting"].split())
_TRANSITIVE = frozenset(_LISTS["transitive"].split())
_LISTED = _SAME_AS_PRESENT | _REPORTING | _TRANSITIVE | {word.title() for word in _TRANSITIVE}

# The most words between a verb and its time phrase, in the clause of a source, and in a headline.
_TIME_REACH = 14
_SOURCE_WORDS = 14
_HEADLINE_WORDS = 16

_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_VERBS = _FINITE | {"VB", "VBG", "VBN"}
_NAMES = frozenset({"NNP", "NNPS"})
_NOUNS = _NAMES | {"NN", "NNS"}
_NOUN_PHRASE = _NOUNS | {"DT", "PRP", "PRP$", "POS", "JJ", "JJS", "CD", "HYPH"}
_CLAUSE_BREAKS = _VERBS | {",", ".", ":", "CC", "WDT", "WP", "WRB", "-LRB-", "-RRB-"}
_MARKS = frozenset({".", '"', "'", ")"})
_STATES = frozenset({"dead", "alive", "safe", "guilty"})  # Woman found dead in flat

_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_PERIOD = (
    f"night|evening|week|weekend|month|year|time|season|term|spring|summer|autumn|fall|winter"
    f"|christmas|{_DAY}|{_MONTH}"
)
_AMOUNT = (
    r"(?:an?|some|several|many|few|couple|of|half|little|long|about|over|\d+"
    "|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+(?:teen|ty))"
)
_UNIT = (
    "(?:moment|second|minute|hour|day|night|week|fortnight|month|year|decade|century|while|time)"
)
_PAST_TIME = re.compile(
    rf"(?:yesterday|last (?:{_PERIOD})|the other (?:day|night|week)|earlier (?:today|this \w+)"
    rf"|(?:{_AMOUNT} ){{0,3}}(?:{_UNIT}s?|long|ages|centuries) ago"
    rf"|in (?:(?:{_MONTH}) )?(?:1\d|20)\d\d)\b(?! 's)"
)
# What may follow the verb of a source: `, the ministry announced on Monday .`
_WHEN_OR_WHERE_SAID = re.compile(
    rf"(?:(?:late |early )?(?:on )?{_DAY}|today|yesterday|last (?:{_PERIOD})|this \w+"
    r"|in (?:an?|its|his|her|their) (?:\w+ )?(?:statement|report|interview|letter|release))\b.*|"
)
# These look like prepositions, but begin an object: `killed at least ten`, `found that it works`.
_OPENS_OBJECT = re.compile(
    r"(?:that|whether|if|at least|about|around|up to|close to|as many|than|between)\b"
    rf"|over (?:{_AMOUNT}\b|\W)"
)


def may_hide_past_verb(tokens: Sequence[str]) -> bool:
    """Tell whether a rule might find a past verb in a line that the prefilter would skip."""
    # The verb of a source stands near the end, at most before `in a statement .`
    if not _REPORTING.isdisjoint(tokens[-5:]) and "," in tokens[-_SOURCE_WORDS:]:
        return True
    return not _SAME_AS_PRESENT.isdisjoint(tokens) and bool(
        _PAST_TIME.search(" ".join(tokens).lower()) or "when" in tokens
    )


def corrected(sentence: TaggedSentence) -> TaggedSentence:
    """Apply the three rules."""
    if _LISTED.isdisjoint(sentence.words):
        return sentence
    words, tags = sentence.words, list(sentence.tags)
    for index in [index for index, word in enumerate(words) if word in _LISTED]:
        word = words[index].lower()
        if tags[index] == "VBD":
            if word in _TRANSITIVE and _is_passive_headline(words, tags, index):
                tags[index] = "VBN"
        elif (word in _SAME_AS_PRESENT and _has_past_time(words, tags, index)) or (
            word in _REPORTING and _names_source(words, tags, index)
        ):
            tags[index] = "VBD"
    return TaggedSentence(words, tags)


def _text(words: Sequence[str]) -> str:
    return " ".join(words).lower()


def _has_past_time(words: Sequence[str], tags: Sequence[str], verb: int) -> bool:
    """Tell `I read it last night` from `I read it every night`."""
    return _is_finite(tags, verb) and (
        _past_time_follows(words, tags, verb) or _past_time_precedes(words, tags, verb)
    )


def _is_finite(tags: Sequence[str], verb: int) -> bool:
    """Accept a present tense, or a base form that has a subject and no verb to depend on."""
    if tags[verb] != "VB":
        return tags[verb] == "VBP"
    before = takewhile(lambda tag: tag not in (",", ":", "CC"), reversed(tags[:verb]))
    return verb > 0 and tags[verb - 1] in _NOUNS | {"PRP"} and _VERBS.isdisjoint(before)


def _past_time_follows(words: Sequence[str], tags: Sequence[str], verb: int) -> bool:
    for index in range(verb + 1, min(verb + _TIME_REACH, len(words))):
        if words[index] == "when":  # when I was a child
            return next((tag for tag in tags[index : index + 5] if tag in _VERBS), "") == "VBD"
        if tags[index] in _CLAUSE_BREAKS or words[index] in ("that", "than", "as"):
            break
        if _PAST_TIME.match(_text(words[index : index + _TIME_REACH])):
            # In `the figures for last year` and `the last week`, it belongs to a noun.
            return tags[index - 1] not in ("IN", "TO", "DT", "PRP$", "POS")
    return False


def _past_time_precedes(words: Sequence[str], tags: Sequence[str], verb: int) -> bool:
    """Look for a time phrase that opens the clause, with only the subject between."""
    for index in range(verb - 2, max(verb - _TIME_REACH, -1), -1):
        if tags[index] in _CLAUSE_BREAKS - {","}:
            break
        opens_clause = (
            index == 0 or tags[index - 1] in (",", ":", "CC") or words[index - 1] == "that"
        )
        if opens_clause and _PAST_TIME.match(_text(words[index:verb])):
            return True
    return False


def _names_source(words: Sequence[str], tags: Sequence[str], verb: int) -> bool:
    """Tell whether the verb is that of a closing `, the ministry said .` or `, " said Lee .`"""
    end = len(words)
    while words[end - 1] in _MARKS:
        end -= 1
    first = max(end - _SOURCE_WORDS, 0)
    commas = [index for index in range(first, verb) if words[index] == ","]
    if not commas or _FINITE.isdisjoint(tags[: commas[-1]]):
        return False
    if not _VERBS.isdisjoint(tags[verb + 1 : end]):
        return False
    comma = commas[-1]
    subject = [index for index in range(comma + 1, verb) if words[index] not in _MARKS]
    if not subject:
        # Without a quotation or a name, it may be a participle: `, declared a park in 1990`.
        ends_quotation = not {'"', "'"}.isdisjoint(words[comma - 1 : verb])
        speaker = _NOUN_PHRASE if ends_quotation else _NAMES
        return verb + 1 < end and tags[verb + 1] in speaker
    is_noun_phrase = (
        all(tags[index] in _NOUN_PHRASE or words[index] in ("of", "for") for index in subject)
        and tags[subject[0]] in _NOUN_PHRASE
        and tags[verb - 1] in _NOUNS | {"PRP"}
    )
    return is_noun_phrase and bool(_WHEN_OR_WHERE_SAID.fullmatch(_text(words[verb + 1 : end])))


def _is_passive_headline(words: Sequence[str], tags: Sequence[str], verb: int) -> bool:
    """Tell `Cyclist injured in crash`, where a verb that needs an object has none."""
    # A final stop shows a sentence, such as `Police charged at protesters.`
    if len(words) > _HEADLINE_WORDS or tags[-1] in (".", ":"):
        return False
    # In `the man whom they arrested in May`, the object comes first.
    if not {"PRP", "WP", "WDT", *_FINITE}.isdisjoint(tags[:verb]):
        return False
    after = verb + 1
    while after < len(words) and (tags[after] == "RB" or words[after].lower() in _STATES):
        after += 1
    if after == len(words) or tags[after] == ".":
        return True
    return tags[after] in ("IN", "TO") and not _OPENS_OBJECT.match(_text(words[after:]))
