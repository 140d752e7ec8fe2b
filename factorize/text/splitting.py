"""Splitting an English paragraph into sentences, with Moses' list of abbreviations and our own."""

import re
from functools import cache
from itertools import pairwise

from factorize.text.english_values import ZONE_OR_DAY
from factorize.text.verbatim import blanked, find_pieces, has_words

# Those of UN and legal text that Moses lacks, in any letter case.
_ABBREVIATIONS = """
    para paras subpara subparas chap chaps sect sects vol vols supp suppl corr doc docs cf viz
    ibid cit approx excl incl resp amb dept govt jr ltd inc co mt ste sra
"""
# These are also words, or can end a sentence. They end none before a number, as in `art. IV`.
_BEFORE_A_NUMBER = """
    no nos art arts p pp par sec secs ch cl fig figs tab add amend rev res dec reg ann app ser
    ed op pt tel ext sept
"""
_TAG = "\0"
_END = re.compile(
    rf"""
    (?<![\w.])(?P<word>(?:[\w.]*\w)?)
    (?P<marks>[.?!…]++) ["'”’»)\]{_TAG}]*+ \s++
    (?=(?P<dash>[-–—])?[\s"'“‘«(\[{_TAG}]*+(?P<next>\w++))
    """,
    re.VERBOSE,
)
_END_OF_BLOCK = re.compile(r"\t|<br ?/?>|</(?:p|li|t[dh]|h[1-6]|div|title)>", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9].*|[IVXLC]+")
_INITIALS = re.compile(r"(?:[A-Z]\.)+[A-Z]")


@cache
def _abbreviations() -> tuple[set[str], set[str]]:
    """Give those that never end a sentence, and those that do not before a number."""
    from sacremoses import MosesTokenizer  # slow to import

    def in_any_case(words: str) -> set[str]:
        return {form for word in words.split() for form in (word, word.title(), word.upper())}

    moses = MosesTokenizer("en")
    return (
        {*moses.NONBREAKING_PREFIXES, *in_any_case(_ABBREVIATIONS)},
        {*moses.NUMERIC_ONLY_PREFIXES, *in_any_case(_BEFORE_A_NUMBER)},
    )


def _ends_a_sentence(end: re.Match[str], *, is_first_word: bool) -> bool:
    word, following = end["word"], end["next"]
    if following[0].islower():
        return False
    if end["marks"] != ".":
        return True
    if word.lower().endswith(("a.m", "p.m")):
        return not re.fullmatch(ZONE_OR_DAY, following)
    always, before_a_number = _abbreviations()
    is_paragraph_number = is_first_word and _NUMBER.fullmatch(word)
    is_abbreviation = word in always or (word in before_a_number and _NUMBER.fullmatch(following))
    return not (is_paragraph_number or is_abbreviation or _INITIALS.fullmatch(word))


def split_sentences(paragraph: str) -> list[str]:
    """Cut after the spaces that follow each sentence, so that the parts add up to the paragraph."""
    outline = blanked(paragraph, tag=_TAG, symbol="0")
    first_word = re.search(r"\w|$", outline)
    assert first_word
    is_dialogue = paragraph[: first_word.start()].rstrip().endswith(("-", "–", "—"))
    cuts = {
        end.end()
        for end in _END.finditer(outline)
        if (is_dialogue or not end["dash"])  # there, a dash opens the next speaker's words
        and _ends_a_sentence(end, is_first_word=end.start() == first_word.start())
    }
    tags = (piece for piece in find_pieces(paragraph) if piece.is_tag)
    cuts |= {tag.end for tag in tags if _END_OF_BLOCK.fullmatch(paragraph, tag.start, tag.end)}
    edges = sorted({0, *cuts, len(paragraph)})
    sentences: list[list[str]] = []
    needs_words = False
    for part in (paragraph[start:end] for start, end in pairwise(edges)):
        # On its own, a cell such as `4,000` would keep its English form, as a line without words.
        is_bare_value = not has_words(part) and any(piece.is_value for piece in find_pieces(part))
        if needs_words or (is_bare_value and sentences):
            sentences[-1].append(part)
            needs_words = needs_words and not has_words(part)
        else:
            sentences.append([part])
            needs_words = is_bare_value
    return list(map("".join, sentences))
