"""The time phrases of `clause-2`, such as `every day` (a habit) or `for an hour` (a duration).

Stored models depend on these patterns, so none may change.
"""

import re

from factorize.labelling.classifier.features.clause_1 import Clause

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
_YEAR = re.compile(r"1\d\d\d|20\d\d")


def time_phrases(clause: Clause, span: range) -> tuple[list[str], set[int]]:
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
