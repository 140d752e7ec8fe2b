"""Turning a decoder's tokens into text, with the target's typography and the source's pieces.

Tokens do not say how they were spaced or capitalised. Where the language has no rule for that,
as for the slash of `and/or`, the source sentence is followed.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from factorize.text.escaping import split_tokens, unescape
from factorize.text.typography import HIGH_MARKS, PunctuationRules, Typography
from factorize.text.verbatim import QUOTE_STAND_IN, STAND_IN, Hidden, Masked

_INVERTED = {"?": "¿", "!": "¡"}
_CURRENCIES = set("€$£¥")
# What comes before a sentence's first word: marks, tags, and labels such as `(a)` and `3.1`.
_LEAD = re.compile(r"(?:\W|0tag[0-9]+x|\w{1,4} ?\)|[0-9]+(?:sym[0-9]+x)? ?\.[0-9.]*)*+")
_INNER_START = re.compile(r"(?<!\S)([.?!:] (?:(?:[^\w.?!:]|0tag[0-9]+x) )*+)(\w)")
_CAPITAL_AFTER = re.compile(r"([.?!:])[^\w.?!:]++[A-Z]")
_DOUBLE_QUOTE = re.compile("[\"“”„«»]|&quot;|''")
_STOP_AFTER_ABBREVIATION = re.compile(r"(?<=\w\.) \.$")
_INCHES = re.compile(r'[^"]*[0-9]" [a-z][^"]*')
_FREE_DASH = re.compile(r"—|(?<!\S)[–-](?!\S)")


@dataclass
class _Token:
    """A token with the gap that it asks for on each side. None leaves that to its neighbour."""

    text: str
    before: str | None = None
    after: str | None = None
    hidden: Hidden | None = None


def detokenize(
    line: str, source: Masked, typography: Typography, rules: PunctuationRules, *, truecased: bool
) -> str:
    """Write the translation of a masked sentence. `truecased` says that its capitals are gone."""
    line = _with_plain_quotes(" ".join(map(unescape, split_tokens(line))), source.outline)
    if ".." not in source.outline.replace(" ", ""):
        line = _STOP_AFTER_ABBREVIATION.sub("", line)
    if truecased:
        line = _recased(line, source.outline)
    tokens = _with_pieces(split_tokens(line), source.hidden)
    places = defaultdict(list)
    for token in tokens:
        if not token.hidden:
            places[token.text].append(token)
    for text, same in places.items():
        if len(text) == 1 and not (text.isalpha() or text.isdecimal()):
            _space_as_in_source(same, source.outline)
    _restore_dashes(places["-"], source.outline)
    if rules.dash:
        _write_dashes_by_rule(tokens, rules.dash)
    _pair_quotes(places['"'], tokens, source.outline, typography)
    moves_full_stop = rules.stop_follows_quote or re.search(r'["”]\.', source.outline)
    _move_out_of_quotes((",", ".") if moves_full_stop else (",",), tokens, typography.quotes[1])
    if rules.inner_quotes:
        _nest_quotes(places['"'], rules.inner_quotes)
    if typography.inverted_marks:
        tokens = _with_inverted_marks(tokens, typography)
    for number, token in enumerate(tokens):
        if not token.hidden:
            _space_by_rule(token, tokens[number - 1].text if number else "", typography)
    gaps = ["", *map(_gap, tokens, tokens[1:])]
    text = "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=False))
    return source.opening + text + source.closing


def _with_plain_quotes(line: str, outline: str) -> str:
    """Write each quote as `"`. The decoder's own stay only as pairs, where the source has none."""
    if "<" not in outline and ">" not in outline:
        # The UN's corpus writes « and » so, and a phrase may hold half of one.
        line = re.sub("[<>]", "", re.sub("< <|> >", '"', line))
    is_stray = line.count('"') % 2 and not _DOUBLE_QUOTE.search(outline)
    if is_stray or QUOTE_STAND_IN in line:
        line = line.replace('"', "")
    return " ".join(split_tokens(line.replace(QUOTE_STAND_IN, '"')))


def _recased(line: str, outline: str) -> str:
    """Give capitals where the source has them: at its start, and where a sentence starts in it."""
    if outline.isupper():
        return _in_capitals(line)
    marks = set(_CAPITAL_AFTER.findall(outline))
    line = _INNER_START.sub(lambda at: at[1] + at[2].upper() if at[1][0] in marks else at[0], line)
    (source_lead, source_rest), (lead, rest) = _cut_after_lead(outline), _cut_after_lead(line)
    if source_lead.islower():
        lead = lead.lower()
    elif source_lead.isupper():
        lead = _in_capitals(lead)
    return lead + (rest if source_rest[:1].islower() else rest[:1].upper() + rest[1:])


def _in_capitals(line: str) -> str:
    return " ".join(word if STAND_IN.fullmatch(word) else word.upper() for word in line.split(" "))


def _cut_after_lead(text: str) -> tuple[str, str]:
    rest = _LEAD.sub("", text, count=1)
    return text[: len(text) - len(rest)], rest


def _with_pieces(words: list[str], hidden: dict[str, Hidden]) -> list[_Token]:
    """Put each piece back once. Tags fill their places in the source's order, so they nest."""
    tags = (piece for piece in hidden.values() if piece.is_tag)
    unused, tokens = dict(hidden), []
    for word in [*words, *hidden]:  # a piece that the decoder has lost goes at the end
        if word not in hidden:
            tokens.append(_Token(word))
        elif piece := unused.pop(word, None):
            piece = next(tags) if piece.is_tag else piece
            tokens.append(_Token(piece.text, hidden=piece))
    return tokens


def _space_as_in_source(marks: list[_Token], outline: str) -> None:
    """Join each use of one mark to its neighbours, if the source does."""
    mark, padded = marks[0].text, re.sub("[‘’`]", "'", f" {outline} ")
    if mark in '.,:;!?"%-' or mark in _CURRENCIES:
        return
    sides = [
        (padded[use.start() - 1], padded[use.end()]) for use in re.finditer(re.escape(mark), padded)
    ]
    if mark == "'":  # those inside words are not tokens
        sides = [side for side in sides if not "".join(side).isalnum()]
    if len(sides) != len(marks):
        usual = {"/": ("x", "x"), "°": ("x", " "), "'": ("x", " ")}.get(mark, (" ", " "))
        sides = [sides[0] if sides and mark not in "()[]'" else usual] * len(marks)
    for token, (before, after) in zip(marks, sides, strict=True):
        # Marks that space themselves do not count: the translation may have a word in their place.
        token.before = None if before.isspace() or before in '("“' else ""
        token.after = None if after.isspace() or after in '.,:;!?)"”' else ""


def _restore_dashes(dashes: list[_Token], outline: str) -> None:
    """Undo the normaliser, which makes every dash a hyphen."""
    written = _FREE_DASH.findall(outline)
    if len(written) == len(dashes):
        for token, dash in zip(dashes, written, strict=True):
            token.text = dash


def _write_dashes_by_rule(tokens: list[_Token], dash: str) -> None:
    """Write the language's dash before words. Before a number, a hyphen may be a minus sign."""
    for token, following in pairwise(tokens):
        if token.text in ("-", "–") and not following.text[0].isdigit():
            token.text = dash


def _pair_quotes(
    quotes: list[_Token], tokens: list[_Token], outline: str, typography: Typography
) -> None:
    """Decide which quotes open. A quotation may have begun in an earlier sentence."""
    if len(quotes) == 1 and outline.count('"') == 1 and _INCHES.fullmatch(outline):
        quotes[0].before = ""
        return
    padded, opens = f" {outline} ", list[bool]()
    for quote in _DOUBLE_QUOTE.finditer(padded):
        is_free_before = padded[quote.start() - 1] in " \u00a0([—"
        is_free_after = padded[quote.end()] in " \u00a0)].,:;!?—"
        in_turn = not opens or not opens[-1]
        opens.append(in_turn if is_free_before == is_free_after else is_free_before)
    if len(opens) != len(quotes):
        first = opens[0] if opens else True
        opens = [first == (number % 2 == 0) for number in range(len(quotes))]
    for token, is_opening in zip(quotes, opens, strict=True):
        if is_opening and token is not tokens[-1]:
            token.text, token.after = typography.quotes[0], typography.space_in_quotes
        else:
            token.text, token.before = typography.quotes[1], typography.space_in_quotes


def _nest_quotes(quotes: list[_Token], inner: tuple[str, str]) -> None:
    depth = 0
    for quote in quotes:
        is_opening = quote.after is not None
        depth = max(0, depth + (1 if is_opening else -1))
        if depth > (1 if is_opening else 0):
            quote.text = inner[0] if is_opening else inner[1]


def _move_out_of_quotes(moved: tuple[str, ...], tokens: list[_Token], closing: str) -> None:
    """Undo the English normaliser, which writes `".` as `."`. No comma ends a quotation."""
    for number, (mark, quote) in enumerate(list(pairwise(tokens))):
        if mark.text in moved and quote.text == closing and quote.before is not None:
            tokens[number : number + 2] = quote, mark


def _with_inverted_marks(tokens: list[_Token], typography: Typography) -> list[_Token]:
    """Open each question with one ¿ and each exclamation with one ¡, and drop those left over."""
    starts = [0]  # of the sentence, and of each quotation or bracket that is open in it
    proposed: dict[str, int] = {}  # where the decoder has put each inverted mark
    inserted = defaultdict(list)
    for number, token in enumerate(tokens):
        if token.text in _INVERTED.values():
            proposed.setdefault(token.text, number)
        elif token.text in _INVERTED and starts[-1] < number:
            mark = _INVERTED[token.text]
            inserted[proposed.pop(mark, starts[-1])].append(_Token(mark))
        is_quote = token.text in typography.quotes
        if token.text == "(" or (is_quote and token.after is not None):
            starts.append(number + 1)
        elif (token.text == ")" or is_quote) and len(starts) > 1:
            starts.pop()
        elif token.text in (".", *HIGH_MARKS):
            starts[-1] = number + 1
            proposed.clear()
    result = []
    for number, token in enumerate(tokens):
        result += inserted[number] + ([] if token.text in _INVERTED.values() else [token])
    return result


def _space_by_rule(token: _Token, previous: str, typography: Typography) -> None:
    text = token.text
    if text in ("(", "[", "¿", "¡"):
        token.after = ""
    elif text in (",", ")", "]") or not text.strip("."):
        token.before = ""
    elif text in _CURRENCIES:
        if previous[-1:].isdigit():
            token.before = typography.space_before.get("€", "")
        elif not previous.startswith(("mill", "bill")):
            token.after = ""
    elif text in (*HIGH_MARKS, "%"):
        token.before = "" if previous in ("?", "!") else typography.space_before.get(text, "")
    elif text.endswith("'") and text[:-1].isalpha():  # l'
        token.after = ""
    elif text.startswith("'") and text[1:].isalpha():  # 's
        token.before = ""
    if text != "'":
        token.text = text.replace("'", typography.apostrophe)


def _gap(left: _Token, right: _Token) -> str:
    if left.after == "":
        return ""
    for asked in right.before, left.after:
        if asked is not None:
            return asked
    if left.hidden and _is_joined(left.hidden, left.hidden.after, right.text[0]):
        return ""
    if right.hidden and _is_joined(right.hidden, right.hidden.before, left.text[-1]):
        return ""
    return " "


def _is_joined(piece: Hidden, in_source: str, in_translation: str) -> bool:
    """A tag clings to any word. A symbol does only to its own neighbour, which may have moved."""
    return in_source not in " \u00a0" and (piece.is_tag or in_source == in_translation)
