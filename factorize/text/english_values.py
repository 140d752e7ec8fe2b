"""Finding the numbers, amounts and times of day in English text."""

import re

# The patterns are for `re.VERBOSE`.
WORD_START = r"""(?<![^\s(\["“'‘>:=≈~%])"""
CURRENCY = r"[A-Z]{0,2}[$€£¥][A-Z]{0,2}"
SCALE = r"(?i:thousand|[mb]illion|trillion)\b"
PERCENT = r"(?:%(?![\w(])|per[ ]?cent\b)"
ZONE_OR_DAY = r"(?:[A-Z]{2,3}T|UTC|[A-Z][a-z]{2,5}day)\b"
# The last stop of `p.m.` belongs to the sentence, unless that goes on.
_GOES_ON = rf"\s*+(?:[a-z0-9,;:()–-]|{ZONE_OR_DAY})"
HALF_OF_DAY = rf"(?i:[ap](?:\.[ ]?)?m)(?!\w)(?:(?<=[. ]\w)\.(?={_GOES_ON}))?"
HOUR = r"(?:1[0-2]|0?[1-9])"

_TIME = re.compile(
    rf"(?P<hour>{HOUR})(?:[.:](?P<minute>[0-5][0-9]))?\s?(?P<half>{HALF_OF_DAY})\.?", re.VERBOSE
)

# The sign of `5 $ 10` or `5$ 10` belongs to the number before it.
_LEADING_CURRENCY = rf"(?<![0-9])(?!(?<=[0-9][ ])[$€£¥][ ]){CURRENCY}"
# Amounts and numbers in an unusual form, such as `€1.234,50` or `.5`. `value_pattern` does not
# take them, so they are copied as they stand and not written the target's way.
IRREGULAR_NUMBER = rf"""
    (?:{WORD_START}[-−])?{_LEADING_CURRENCY}[ ]?[0-9]++(?:[.,][0-9]++)*+\w*+
  | {WORD_START}[-−+]?\.[0-9]++(?!\w)
"""

# The point of `section 3.5`, `Python 3.11` and `at 10.30` is no decimal mark.
_NUMBERED_THINGS = """
    annex appendix art article box chap chapter clause criterion equation fig figure goal guideline
    indicator item no note objective output page para paragraph part point principle provision
    recommendation regulation release rule sect section see standard step subparagraph
    subprogramme subsection table target version
"""
# These have a capital and are no name.
_BEFORE_A_QUANTITY = """
    A About Almost An Another Approximately Around At By For From In Just Nearly Of Only Over
    Roughly Some The To Total With AUD CAD CHF CNY EUR GBP JPY RUB SDR SwF USD
"""
_BEFORE_A_LABEL = re.compile(
    rf"""
    \b(?: (?i:{"|".join(_NUMBERED_THINGS.split())})(?:e?s)?\.?
        | (?!(?:{"|".join(_BEFORE_A_QUANTITY.split())})\b)[a-z]*+[A-Z]\w*+ )
    \s(?:[0-9][0-9.]*+,?\s(?:(?:and|or|to)\s)?)*+$          # paragraphs 3.5, 3.6 and
  | §\s?$
    """,
    re.VERBOSE,
)
_AT_A_TIME = re.compile(r"\b(?:at|until|till|before|after|from|to) [012]?[0-9]\.[0-5][0-9]$", re.I)
_TIME_WORD = re.compile(r"(?<=\.[0-5][0-9])\s?(?:noon|midnight|hours|hrs|h|[A-Z]{2,3}T|UTC)\b")
_UNIT = re.compile(rf"\s?(?:{PERCENT}|{SCALE}|[$€£¥°]|(?:dollar|euro)s\b)", re.VERBOSE)
_HEADING = re.compile(r"\W*+[0-9]++\.[0-9]++[.)]?\s*+[A-Z]")
# In `from 3 to 6 p.m.`, the last words also tell that the first hour is in the afternoon.
_FIRST_HOUR = re.compile(rf"(?<![\w.:]){HOUR}(?:[.:][0-9]{{2}})?\s?(?:[-–]|to|and|until)\s?$")
_CHARACTERS_OF_CONTEXT = 80


def value_pattern(*, is_second_pass: bool) -> str:
    """Give the pattern of the values that are hidden, and then written the target's way.

    The first pass hides only the values that a decoder cannot keep. It sees plain numbers, units
    and times, which belong to phrases such as `le 31 mai`. If it loses a number, the sentence is
    translated again, and that second pass hides those too.
    """
    separator = r"[, \u00a0]" if is_second_pass else ","
    number = rf"(?:[0-9]{{1,3}}(?:{separator}[0-9]{{3}}(?![0-9]))++|[0-9]++)(?:\.[0-9]++)?+"
    span = rf"{number}(?:[-–]{number})?+"
    end = r"(?![\w/]|[-.,:][0-9])"
    sign = rf"{WORD_START}[-−–+±]" + ("[ ]?" if is_second_pass else "")
    minutes = "(?:[.:][0-5][0-9])?" if is_second_pass else ":[0-5][0-9]"
    needs_mark = "" if is_second_pass else r"(?=[0-9]++(?:[-–][0-9]++)?[.,][0-9])"
    unit = rf"[ \u00a0]?(?:{PERCENT}|{SCALE}|[$€£¥](?![ ]?[0-9]))"
    joined_unit = rf"(?:k?[mg]|[cm]m|m?l|bn|[KMGT]B)?+{end}"  # 2.5km
    ending = f"(?:{unit}|{joined_unit})" if is_second_pass else joined_unit
    is_no_time = rf"(?!{HOUR}\.[0-9]{{2}}\s?{HALF_OF_DAY})"
    return rf"""
        (?P<time>{HOUR}{minutes}\s?{HALF_OF_DAY})
        # An amount with its currency. That of `$50 000` is more than `$50`.
      | (?:{sign})?{_LEADING_CURRENCY}[ ]?[-−]?{span}
        (?:[ \u00a0]{SCALE}|m|bn)?+{end}(?![ \u00a0][0-9]{{3}}\b)
        # A number with a sign, a decimal point or commas.
      | (?<![0-9][.,]){is_no_time}(?:{sign}|{needs_mark})(?P<number>{span}){ending}
    """


def takes_target_form(found: re.Match[str]) -> bool:
    """Tell `3.5 tonnes` from `section 3.5`. In doubt, the English form is the safer one.

    `found` is a match of a pattern that has `value_pattern` as its group `value`.
    """
    if not found["value"]:
        return False
    line, (start, end) = found.string, found.span()
    context = max(0, start - _CHARACTERS_OF_CONTEXT)
    if found["time"]:
        return not _FIRST_HOUR.search(line, context, start)
    if found[0] != found["number"] or "," in found[0] or _UNIT.match(line, end):
        return True
    heading = _HEADING.match(line)
    return not (
        (heading and start < heading.end())
        or _BEFORE_A_LABEL.search(line, context, start)
        or _AT_A_TIME.search(line, context, end)
        or _TIME_WORD.match(line, end)
    )


def hour_and_minute(english: str) -> tuple[int, int] | None:
    """Read a time such as `4.45 p.m.` by the 24-hour clock."""
    if not (time := _TIME.fullmatch(english)):
        return None
    is_afternoon = time["half"][0] in "pP"
    return int(time["hour"]) % 12 + 12 * is_afternoon, int(time["minute"] or 0)
