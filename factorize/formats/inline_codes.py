"""What a reader of the original document would have seen where TMX or XLIFF has an inline code.

A code is formatting, which leaves nothing; a break, which leaves a space; or a placeholder for a
word. A code that the file does not describe is judged by where it stands.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

PLACEHOLDER = "{}"

# In collected text, a code's number stands between two characters that XML cannot hold.
_REFERENCE = re.compile("\0(\\d+)\1")
_UNDESCRIBED = "\0"

_BREAK_NAME = (
    r"(?:x-|xlf:)?(?:[lpc]b|br|tab|nbsp|\w*[- ]?break|newline|line-?feed|(?:soft|hard)-?return)"
)
_BREAK_TYPE = re.compile(_BREAK_NAME, re.IGNORECASE)
# Breaks, tabs and spaces: in HTML, Word's and LibreOffice's XML, RTF, a program's strings, and
# as the characters themselves.
_BREAK_CODE = re.compile(
    r"(?:<|&lt;)/?(?:\w*:)?(?:hr|cr|p|div|li|[oud]l|d[dt]|t[dhr]|h[1-6])\b|<text:s\b"
    rf"""|(?:<|&lt;)/?(?:\w*:)?{_BREAK_NAME}\d*\b|type=["']{_BREAK_NAME}["']"""
    r"|&(?:amp;)?(?:nbsp|#0*(?:9|1[0-3]|160|823[23])|#x0*(?:[9a-d]|a0|202[89]));"
    r"|\\(?:line|par|tab|page|column|cell|e[mn]space)(?![a-z])|\\~"
    r"|^\{?(?:\\[nrtvf]|\\u000[9a-d]|\\u202[89]|%n)+\}?$"
    r"""|^\s+$|=["'](?:\s|\\[nrt])+["']""",
    re.IGNORECASE,
)
_HYPHEN_CODE = re.compile(r"^\\_$|noBreakHyphen")
_FORMATTING_TYPES = frozenset({"fmt", "index", "fnote", "enote", "bold", "italic", "underlined"})
# A closing tag, one of HTML's tags for a style or a link, or a soft hyphen.
_FORMATTING_CODE = re.compile(
    r"</[^<>]*>|<(?:[abisu]|em|strong|span|font|su[bp]|small|code|wbr)(?:\s[^<>]*)?/?>"
    r"|\[/\w+\]|\\-|&shy;|<(?:\w+:)?softHyphen ?/>",
    re.IGNORECASE,
)
# What a program replaces by a word or a number: %s, %1$d, {name}, {{name}} or ${name}.
_VARIABLE = re.compile(r"%(?:\d+\$|\(\w+\))?[sdif@]|[$%]?\{\{? ?[\w.]+ ?\}?\}")
_ENTITY = re.compile(r"&(?:amp;)?#?\w+;")
# memoQ wraps the document's own code in a tag.
_MEMOQ_WRAPPER = re.compile(r'<mq:[\w-]+ [^<>]*?\bval="([^"]*)"')
# A tag in any brackets, RTF, or signs without a letter: these may stand for a word, or for nothing.
_MARKUP = re.compile(r"<.*>|\[.*\]|\{?\\.*|[\W_]*", re.DOTALL)
_PLAIN_TEXT = re.compile(r"[^<>{}\[\]\\]+")
# Angular names its codes in capitals: INTERPOLATION, PH_1, START_BOLD_TEXT.
_ANGULAR_NAME = re.compile(r"(?:INTERPOLATION|PH|ICU)(?:_\d+)?|[A-Z]+(?:_[A-Z\d]+)+")

_CLOSING_MARKS = ".,;!?)]»”。、！？"
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d]|[.,;:!?])\0+(?=[^\W\d])")


class Code(NamedTuple):
    id: str = ""  # which the same code has in each language
    data: str = ""  # the code as the original document has it
    type: str = ""
    equivalent: str | None = None  # as plain text: XLIFF's `equiv` or `equiv-text`
    display: str = ""  # for translators: XLIFF's `disp`
    is_paired: bool = False  # it opens or closes a span, as <b> does
    is_variable: bool = False  # the file says that a word takes its place


def reference_to(number: int) -> str:
    """Give what stands for a unit's code in its collected text."""
    return f"\0{number}\1"


def is_angular_name(name: str) -> bool:
    return _ANGULAR_NAME.fullmatch(name) is not None


def without_codes(texts: Sequence[str], code_of: Callable[[int], Code]) -> list[str]:
    """Replace the references to codes in the texts of one segment, which are one a language.

    An undescribed code that stands in a word's place in one language is a placeholder in all,
    since Chinese, for one, has no spaces to show it.
    """
    codes = {number: code for text in texts for number, code in _codes_in(text, code_of)}
    shown = {number: _text_for(code) for number, code in codes.items()}
    words = {
        codes[number]
        for text in texts
        for number in _in_a_words_place(_REFERENCE.split(text), shown)
    }

    def replacement(reference: re.Match[str]) -> str:
        number = int(reference[1])
        return PLACEHOLDER if codes[number] in words else shown[number]

    if not _REFERENCE.sub("", "".join(texts)).strip():
        return [""] * len(texts)  # tools make units of bare codes
    replaced = (_REFERENCE.sub(replacement, text) for text in texts)
    return [_BETWEEN_WORDS.sub(" ", text).replace(_UNDESCRIBED, "") for text in replaced]


def _codes_in(text: str, code_of: Callable[[int], Code]) -> Iterator[tuple[int, Code]]:
    """Give a text's codes with their numbers. Like codes with no id are told apart by order."""
    seen: Counter[Code] = Counter()
    for number in map(int, _REFERENCE.findall(text)):
        code = code_of(number)
        if not code.id:
            seen[code] += 1
            code = code._replace(id=f"occurrence {seen[code]}")
        yield number, code


def _in_a_words_place(parts: list[str], shown: Mapping[int, str]) -> list[int]:
    """Find the undescribed codes that touch no word, and follow no closing mark as footnotes do.

    `parts` are text and the numbers of codes in turn. Of codes side by side, the first is taken.
    """
    numbers = [int(part) for part in parts[1::2]]
    parts[1::2] = [shown[number] for number in numbers]
    undescribed = (number for number in numbers if shown[number] == _UNDESCRIBED)
    pieces = "".join(parts).split(_UNDESCRIBED)  # the text before, between and after those codes
    following = iter(filter(None, pieces[1:]))
    found = []
    for place, number in enumerate(undescribed):
        if place and not pieces[place]:
            continue
        before, after = pieces[place][-1:] or " ", next(following, " ")[0]
        if not (before.isalnum() or after.isalnum() or before in _CLOSING_MARKS):
            found.append(number)
    return found


def _text_for(code: Code) -> str:
    data = code.data or code.equivalent or code.display
    if wrapped := _MEMOQ_WRAPPER.match(data):
        data = html.unescape(wrapped[1]) or data
    if code.is_variable:
        return data if _VARIABLE.fullmatch(data) else PLACEHOLDER
    if _BREAK_TYPE.fullmatch(code.type) or _BREAK_CODE.search(data):
        return " "
    if _HYPHEN_CODE.search(data):
        return "-"
    if code.is_paired:
        return ""
    if _VARIABLE.fullmatch(data):
        return data
    if code.equivalent and _PLAIN_TEXT.fullmatch(code.equivalent):
        return code.equivalent
    if data.startswith("&lt;"):  # a tag that was escaped twice
        data = html.unescape(data)
    if code.type in _FORMATTING_TYPES or _FORMATTING_CODE.fullmatch(data):
        return ""
    if _ENTITY.fullmatch(data):
        character = html.unescape(html.unescape(data))
        return character if len(character) == 1 else PLACEHOLDER
    if not _MARKUP.fullmatch(data):
        return PLACEHOLDER  # a name, such as $USER or {{ card.end | date }}
    # An empty equivalent says that plain text has nothing here, as for the & of Open &File.
    return "" if data and code.equivalent == "" else _UNDESCRIBED
