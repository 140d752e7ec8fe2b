"""Finding what is not language in a line, and hiding it from a decoder.

Each piece becomes a word that no corpus has. Both engines copy such a word, exactly once.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from factorize.text.english_values import (
    HALF_OF_DAY,
    HOUR,
    IRREGULAR_NUMBER,
    takes_target_form,
    value_pattern,
)

# It starts with a digit, so that the tokeniser treats `No.` before it as before a number.
STAND_IN = re.compile(r"0(?:tag|sym|quote)[0-9]+x")
QUOTE_STAND_IN = "0quote0x"

_ATTRIBUTES = r"""(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+"""
_TAG = rf"""
    <(?P<code>code|kbd|script|style|ph|bpt|ept){_ATTRIBUTES}\s*+>[^<]*+</(?P=code)>
  | </?[A-Za-z][\w:.-]*+{_ATTRIBUTES}\s*+/?>
  | </?[0-9]++/?>                  # as translation tools number them
  | <[!?][^<>]*+>                  # a comment or a declaration
  | ^[0-9:.,]++[ ]-->[ ].*         # the times of a subtitle, with its position
  | \{{\\[^{{}}\s<]*+\}}           # a subtitle's position or style, as in {{\an8}}
  | &nbsp; | \t                    # these part words as a tag does
"""
# It opens a speaker's words or an item of a list. That of `-5` or `-v` is none.
_LEADING_DASH = re.compile(
    rf"""(?:{_TAG}|\s)*+(?P<dash>[-–—])(?=[\s<"“]|\{{\\|[A-Z](?![A-Z]{{0,2}}[$€£¥]))""", re.VERBOSE
)
_URL = r"""
    (?: [A-Za-z][A-Za-z0-9+]{1,15}:// | www\. | mailto:
      | \w[\w.-]{3,80}+(?:(?<=\.[a-z]{2})|(?<=\.[a-z]{3}))(?=/) )
    (?:[^\s<>"“”«»()—]|\([^\s<>"()]*+\))+
    (?<![.,;:!?'’\]*…])            # such a mark belongs to the sentence
"""
_EMAIL = r"\w[\w.%+&'’=-]{0,63}+@[\w-]++(?:\.[\w-]++)++(?![/@]|:\S)"
_PLACEHOLDER = r"""
    \{\{[^{}<>]*+\}\} | [$%\#]?\{(?!\\)[^{}\s<]*+\}
  | %[A-Z_]{2,}+% | \$[A-Z_]{2}\w*+
  | (?<![0-9])%(?:[0-9]++\$|\(\w++\))?[-+\#]?[0-9]*+(?:\.[0-9]++)?(?:ll?|[hz])?[sdifuxXeEgGcpr@%]
  | (?<![0-9])%[0-9]
  | &(?!apos;|quot;|nbsp;)(?:[A-Za-z][A-Za-z0-9]{1,30}|\#[0-9]{1,7}|\#x[0-9A-Fa-f]{1,6});
  | `[^`'<]{1,200}+`
"""
_FIGURE = rf"""
    [0-9]{{1,4}}[ \u00a0]\((?:19|20)[0-9]{{2}}\)                # resolution 1325 (2000)
  | \+[0-9]{{1,3}}(?:[ ]\([0-9]++\))?(?:[ -][0-9]{{1,4}}\b){{2,6}}  # a telephone number
  | {HOUR}:[0-9:]{{5}}\s?{HALF_OF_DAY}                         # a time with seconds
"""
# Words and placeholders, with the marks that join them. `_is_symbol` decides if it is language.
_COMPOUND = rf"""
    (?:(?<![^\s("“'\[>])(?:[@\#]|[.~]{{0,2}}/))?
    (?:{_PLACEHOLDER}|\w++)
    (?:(?:&(?!\w{{2,31}};)|[-–/\\._:@\#+=~]{{0,3}}+)(?!{_URL})(?:{_PLACEHOLDER}|\w++))*+
    (?:(?<=\b[A-Z])(?:\+\+|\#))?                # C++
    (?:(?<=[0-9])(?:(?:\(\w{{1,4}}\))++|/))?    # 12(1)(b), or the UN's mark of a footnote, 9/
"""
_FIRST_PASS_CANDIDATE, _SECOND_PASS_CANDIDATE = (
    re.compile(
        rf"""
        (?P<tag>{_TAG}) | (?P<whole>{_URL}|{_EMAIL}|{_FIGURE})
      | (?P<value>{value_pattern(is_second_pass=is_second_pass)})
      | (?P<irregular>{IRREGULAR_NUMBER}) | {_COMPOUND}
        """,
        re.VERBOSE,
    )
    for is_second_pass in (False, True)
)
_SIGN_OF_A_SYMBOL = re.compile(
    rf"""
    [{{%$&`@\#_\\=(] | \+\+                    # a placeholder, an address, code, or 2(a)
  | ^[.~]*/ | {STAND_IN.pattern}               # a path, or what would be taken for a stand-in
  | \w\w\.(?:[a-z][a-z0-9]{{0,4}}|[A-Z]{{3}})\b | \w\.[a-z]{{2,4}}\b  # a file or a domain
  | [A-Za-z][0-9]*+\.[0-9]                     # Add.1
  | [\u1100-\u11ff\u2e80-\ud7ff]               # Chinese and the like, which Moses cuts up
  | [0-9][:–][0-9] | \.[0-9]++\.[0-9]          # 10:30, 1990–1995, 4.3.2
    """,
    re.VERBOSE,
)
# A phrase table has seen such a number seldom, and may turn it into another. Days and years are
# frequent and belong to phrases, and the groups of 1,000 or 1 000 must stay together.
_RARE_NUMBER = re.compile(
    r"(?<![0-9][ ,])(?!(?:[12]?[0-9]|3[01]|(?:19|20)[0-9]{2})\b)[0-9]++(?![ ,][0-9])"
)
_WORD = re.compile("[A-Z]?[a-z]{3,}")
# Such as `O'Brien` and `o'clock`, but no contraction or possessive.
_APOSTROPHE = r"['’](?!(?i:s|t|d|m|re|ve|ll)\b)"
WORD_WITH_APOSTROPHE = re.compile(
    rf"\b[^\W\d_]++{_APOSTROPHE}(?P<tail>[^\W\d_]++)(?:{_APOSTROPHE}[^\W\d_]++)*+\b"
)


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    is_tag: bool  # a tag stands between words, and a symbol stands for one
    is_value: bool  # it is written the target's way


def _is_symbol(found: re.Match[str]) -> bool:
    """Tell `A/55/12` and `report.pdf` from `and/or`, `HIV/AIDS` and `5/day`."""
    compound = found[0]
    if compound.isdecimal():
        return bool(_RARE_NUMBER.match(found.string, found.start()))
    if _SIGN_OF_A_SYMBOL.search(compound):
        return True
    parts = compound.split("/")
    if len(parts) == 1:
        return False
    if any(map(str.isdigit, compound)):
        return len(parts) > 2 or parts[0].isupper() or not any(map(_WORD.fullmatch, parts))
    return compound.isupper() and any(len(part) == 1 for part in parts)


def find_pieces(line: str, lost_numbers: Collection[str] = ()) -> Iterator[Piece]:
    """Find what a decoder must not see.

    The first pass hides only what a decoder cannot keep. If its translation has `lost_numbers`,
    a second pass also hides plain numbers, units and times, and each word with a lost number.
    """
    if opening := _LEADING_DASH.match(line):  # it is kept as indentation is
        line = line[: opening.start("dash")] + "\t" + line[opening.end() :]
    candidate = _SECOND_PASS_CANDIDATE if lost_numbers else _FIRST_PASS_CANDIDATE
    for found in candidate.finditer(line):
        if found[0].isascii() and found[0].isalpha():
            continue
        is_whole = found["tag"] or found["whole"] or found["value"] or found["irregular"]
        may_be_lost_again = lost_numbers and (
            not any(map(str.isalpha, found[0]))
            or any(digits in lost_numbers for digits in re.findall("[0-9]+", found[0]))
        )
        if is_whole or may_be_lost_again or _is_symbol(found):
            yield Piece(found.start(), found.end(), bool(found["tag"]), takes_target_form(found))


@dataclass(frozen=True)
class Hidden:
    """A piece's text, and the characters beside it in the source. At an edge, that is a space."""

    text: str
    is_tag: bool
    is_value: bool
    before: str
    after: str


@dataclass(frozen=True)
class Masked:
    """A sentence, taken apart for translation."""

    opening: str  # the tags and spaces at each end, which the decoder need not see
    closing: str
    text: str  # the rest, with stand-ins
    hidden: dict[str, Hidden]  # by stand-in, in the order of the source
    outline: str  # without tags, and with a 0 for each symbol: it shows how marks were spaced

    @property
    def has_markup(self) -> bool:
        return "<" in "".join([self.opening, self.closing, *(p.text for p in self.hidden.values())])


def has_words(line: str) -> bool:
    """Tell whether a line has a letter outside its tags and symbols."""
    letters = list(line)
    for piece in find_pieces(line):
        if not piece.is_value:
            letters[piece.start : piece.end] = " " * (piece.end - piece.start)
    return any(map(str.isalpha, letters))


def _with_words(pieces: list[Piece], sentence: str, words: Collection[str]) -> list[Piece]:
    """Add these words with an apostrophe, where they are not part of a piece already."""
    taken = {place for piece in pieces for place in range(piece.start, piece.end)}
    added = [
        Piece(*found.span(), is_tag=False, is_value=False)
        for found in WORD_WITH_APOSTROPHE.finditer(sentence)
        if found[0] in words and taken.isdisjoint(range(*found.span()))
    ]
    return sorted(pieces + added, key=lambda piece: piece.start)


def mask(
    sentence: str, lost_numbers: Collection[str] = (), broken_words: Collection[str] = ()
) -> Masked:
    if not has_words(sentence):
        return Masked(sentence, "", "", {}, "")
    pieces = _with_words(list(find_pieces(sentence, lost_numbers)), sentence, broken_words)
    visible = without_tags(sentence)
    start, end = len(visible) - len(visible.lstrip()), len(visible.rstrip())
    hidden: dict[str, Hidden] = {}
    text, outline, position = [], [], start
    for piece in pieces:
        if not start <= piece.start < end:
            continue
        stand_in = f"0{'tag' if piece.is_tag else 'sym'}{len(hidden)}x"
        before = sentence[piece.start - 1] if piece.start > start else " "
        after = sentence[piece.end] if piece.end < end else " "
        written = sentence[piece.start : piece.end]
        hidden[stand_in] = Hidden(written, piece.is_tag, piece.is_value, before, after)
        between = sentence[position : piece.start]
        has_possessive = sentence.startswith(("'s", "’s"), piece.end)
        text += [between, " ", stand_in, "" if has_possessive else " "]
        outline += [between, "" if piece.is_tag else "0"]
        position = piece.end
    rest = sentence[position:end]
    return Masked(
        sentence[:start], sentence[end:], "".join(text) + rest, hidden, "".join(outline) + rest
    )


def blanked(line: str, *, tag: str, symbol: str | None = None) -> str:
    """Overwrite each character of the tags, and of the symbols if asked, so that positions hold."""
    parts, position = [], 0
    for piece in find_pieces(line):
        if filler := tag if piece.is_tag else symbol:
            parts += [line[position : piece.start], filler * (piece.end - piece.start)]
            position = piece.end
    return "".join(parts) + line[position:]


def without_tags(sentence: str) -> str:
    return blanked(sentence, tag=" ")
