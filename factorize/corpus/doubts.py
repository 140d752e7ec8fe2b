"""Signs, in its first lines, that a text is not what the user says it is."""

import re
from collections.abc import Iterator, Sequence

# Frequent in English and rare in its neighbours, unlike "a", "in", "on" or "to".
_ENGLISH = {"the", "and", "that", "with", "this", "which", "from", "have", "were", "it", "you"}
_CHARACTERS_TO_JUDGE = 2000
_LINES_READ = 1000
_JOINED_FULL_STOP = re.compile(r"\w[.?!]$")
_SPLIT_FULL_STOP = re.compile(r" [.?!]$")
_TAGGED_WORD = re.compile(r"\S+\t[A-Z][A-Z0-9$]+(\t\S+)?")


def _english_share(lines: Sequence[str]) -> float:
    """The share of words that are English function words: about 0.15 in English."""
    words = [word for line in lines[:_LINES_READ] for word in line.lower().split()]
    return sum(word in _ENGLISH for word in words) / max(len(words), 1)


def _is_foreign(lines: Sequence[str]) -> bool:
    return sum(map(len, lines)) >= _CHARACTERS_TO_JUDGE and _english_share(lines) < 0.01


def about_languages(sources: Sequence[str], targets: Sequence[str]) -> str | None:
    source, target = _english_share(sources), _english_share(targets)
    if target > max(0.04, 2 * source):
        return "the target looks English and the source does not. Are the languages swapped?"
    if _is_foreign(sources):
        return "the source does not look English. Is it the right file?"
    if sum(map(len, sources)) >= _CHARACTERS_TO_JUDGE and target > max(0.04, source / 2):
        return "both sides look English. Is the target the right file?"
    return None


def about_english(lines: Sequence[str], *, tokenized: bool) -> Iterator[str]:
    if lines[0].startswith("<?xml"):
        yield "the input looks like XML. Add --input-format xml, or give TMX to `prepare --tmx`."
    elif 2 * sum(bool(_TAGGED_WORD.fullmatch(line)) for line in lines) > len(lines):
        yield "the input looks like TreeTagger's output. Add --input-format treetagger."
    elif _is_foreign(lines):
        yield "the input does not look English. Is it the right file?"
    ends = [line.rstrip()[-2:] for line in lines]
    joined = sum(bool(_JOINED_FULL_STOP.search(end)) for end in ends)
    split = sum(bool(_SPLIT_FULL_STOP.search(end)) for end in ends)
    if tokenized and joined > 2 * split + 2:
        yield "the input does not look tokenised. For raw text, leave out --tokenized."
    if not tokenized and split > 2 * joined + 2:
        yield "the input looks tokenised. To keep its tokens as they are, add --tokenized."
