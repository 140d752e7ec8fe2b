"""Warnings that a text is not what the user takes it for. The text is used all the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

from factorize.labels import BOUNDED, NULL, UNBOUNDED
from factorize.text.escaping import ENTITIES
from factorize.text.normalizer import base_language

_LINES_READ = 1000
_CHARACTERS_TO_JUDGE = 2000
# Frequent in one language and rare in its neighbours, unlike "a", "in", "de" or "la".
_COMMON_WORDS = {
    "en": {"the", "and", "that", "with", "this", "which", "from", "have", "were", "it", "you"},
    "fr": {"et", "est", "une", "dans", "pour", "du", "des", "aux", "avec", "sur", "pas", "été"},
    "es": {"y", "los", "las", "por", "su", "sus", "más", "fue", "pero"},
}
# The language identifier mixes up the members of each group.
_CLOSE_LANGUAGES = [
    {"bs", "hr", "sr"},
    {"da", "nb", "nn", "no"},
    {"id", "ms"},
    {"wuu", "yue", "zh"},
    {"ar", "ary", "arz"},
    {"an", "es", "ext"},
]
_PASSAGE_CHARACTERS = 200

_JOINED_FULL_STOP = re.compile(r"\w[.?!]$")
_SPLIT_FULL_STOP = re.compile(r" [.?!]$")
# French puts a space before ; : ! ? but never before these.
_DETACHED_MARK = re.compile(r" \.\s*$| , ")
_MARK = re.compile(r"\.\s*$|, ")
_TAGGED_WORD = re.compile(r"\S+\t[A-Z][A-Z0-9$]+([\t ].*)?")
_TAB_BETWEEN_TEXTS = re.compile(r"\S *\t *\S")
_ESCAPE = re.compile("|".join(ENTITIES.values()))
_ALL_FACTORED = re.compile(r"(?:[^ |]+(?:\|[^ |]+)+(?: +|$)){3,}")
_STRAIGHT_APOSTROPHE = re.compile(r"\w'\w")
_CURLY_APOSTROPHE = re.compile(r"\w[’ʼ´]\w")
# What tools leave in their output: how it looks, its name, and the remedy.
_MARKUP = [
    (
        re.compile(r"^\s*\d+\s*\|\|\||\|\|\|\s*-?\d"),
        "n-best or alignment fields (|||)",
        "Give the text of the best translation alone.",
    ),
    (
        re.compile(r"(?:^|\s)\|\d+-\d+[|,]"),
        "the decoder's phrase spans (as in |0-2|)",
        "Decode without -report-segmentation (-t).",
    ),
    (
        re.compile(r"^[STHDPAW]-\d+\t"),
        "fairseq's prefixes (as in D-0 and a score)",
        "Keep the text alone, in order: grep ^D- | sort -V | cut -f3",
    ),
    (
        re.compile(r"^\s*<(?:seg|doc|DOC|refset|tstset|srcset)\b"),
        "SGML tags (as in <seg>)",
        "Give the whole .sgm file, or plain text.",
    ),
    (
        re.compile(r"</?s>|<pad>|<eos>"),
        "a toolkit's special tokens (as in </s>)",
        "Remove them.",
    ),
    (
        re.compile(r"@@(?: |$)|▁|￭| ##\w|(?:^| )Ġ\w"),
        "subword marks (as in @@ or ▁)",
        "Join the pieces before scoring.",
    ),
    (
        re.compile(" @[-,.]@ "),
        "split hyphens (@-@)",
        "For Moses output, add --detokenize.",
    ),
]


class NamedLines(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def lines(self) -> Sequence[str]: ...


def about_english(lines: Sequence[str], *, tokenized: bool) -> Iterator[str]:
    """Warn about the first lines of a text that is to be labelled."""
    if lines[0].startswith("<?xml"):
        yield "the input looks like XML. Add --input-format xml, or give TMX to `prepare --tmx`."
    elif 2 * sum(bool(_TAGGED_WORD.fullmatch(line)) for line in lines) > len(lines):
        yield "the input looks like TreeTagger's output. Add --input-format treetagger."
    elif _has_columns(lines):
        yield (
            "the input has tab-separated columns, and all are labelled as English. Take the "
            "English one with `cut -f`, or give pairs to `prepare --tsv`."
        )
    elif _is_foreign(lines):
        yield "the input does not look English. Is it the right file?"
    ends = [line.rstrip()[-2:] for line in lines]
    joined = sum(bool(_JOINED_FULL_STOP.search(end)) for end in ends)
    split = sum(bool(_SPLIT_FULL_STOP.search(end)) for end in ends)
    if tokenized and joined > 2 * split + 2:
        yield "the input does not look tokenised. For raw text, leave out --tokenized."
    if not tokenized and split > 2 * joined + 2:
        yield "the input looks tokenised. To keep its tokens as they are, add --tokenized."


def about_languages(
    sources: Sequence[str], targets: Sequence[str], language: str | None = None
) -> str | None:
    """Warn if the source is not English, or if the target is not in `language`."""
    source, target = _common_share(sources, "en"), _common_share(targets, "en")
    if target > max(0.04, 2 * source):
        return "the target looks English and the source does not. Are the languages swapped?"
    if _is_foreign(sources):
        return "the source does not look English. Is it the right file?"
    if sum(map(len, sources)) >= _CHARACTERS_TO_JUDGE and target > max(0.04, source / 2):
        return "both sides look English. Is the target the right file?"
    return _about_target_language("the target", targets, language) if language else None


def about_translations(
    references: Sequence[NamedLines],
    outputs: Sequence[NamedLines],
    *,
    source: NamedLines | None = None,
    language: str = "fr",
    labels: Collection[str] = (),
    lowercase: bool = False,
    scored: bool = True,
) -> list[str]:
    """Warn of the slips in line-aligned texts that would quietly spoil a score or a sheet.

    Unless the texts are to be `scored`, what only a metric would mind is passed over.
    """
    from factorize.text.pairing import describe_mispairing, find_mispairing  # needs numpy

    reference, others = references[0], [*references[1:], *outputs]
    found: list[str | None] = []
    for text in (reference, *others):
        found += [*_markup_in(text), _factors_in(text, labels)]
    if scored:
        found += map(_empty_lines_in, (reference, *others))
        for output in outputs:
            found += _differences_in_form(output, reference, lowercase)
    if source and (doubt := about_languages(source.lines, reference.lines)):
        found.append(f"{source.name} and {reference.name}: {doubt}")
    else:
        found.append(_about_target_language(reference.name, reference.lines, language))
    if not found[-1]:  # with the wrong --language, every text would be named
        found += [_about_output_language(text, language) for text in others]
    for text in [source, *others] if source else others:
        stretches = find_mispairing(reference.lines, text.lines)
        found.append(describe_mispairing(stretches, reference.name, text.name))
    return list(dict.fromkeys(filter(None, found)))


def looks_tokenized(lines: Sequence[str]) -> bool:
    return _count(lines, _DETACHED_MARK) > _count(lines, _MARK) / 2


def other_language(lines: Sequence[str], language: str) -> str | None:
    """Name the language of the text, if it is plainly not `language`. A region is ignored."""
    expected = base_language(language)
    # The identifier takes a second to load, which the usual case need not wait for.
    if expected in _COMMON_WORDS and _common_share(lines, expected) > 0.035:
        return None
    text = " ".join(line[:_PASSAGE_CHARACTERS] for line in lines[:_LINES_READ] if line)
    starts = range(0, len(text) - _PASSAGE_CHARACTERS + 1, _PASSAGE_CHARACTERS)
    passages = [text[start : start + _PASSAGE_CHARACTERS] for start in starts[:100]]
    if not passages:
        return None
    import py3langid

    alike = {expected}.union(*(group for group in _CLOSE_LANGUAGES if expected in group))
    if alike.isdisjoint(code for code, _ in py3langid.rank(passages[0])):
        return None  # a language that the identifier does not know
    votes = Counter(py3langid.classify(passage)[0] for passage in passages)
    found, count = votes.most_common(1)[0]
    is_plain = count >= 0.7 * len(passages) and found != "zxx"  # zxx is "no language"
    return found if is_plain and found not in alike else None


def _about_target_language(name: str, lines: Sequence[str], language: str) -> str | None:
    if found := other_language(lines, language):
        return (
            f"{name} looks like the language '{found}', not '{language}'. "
            f"Check the file, or set --language to {found}."
        )
    return None


def _about_output_language(text: NamedLines, language: str) -> str | None:
    if found := other_language(text.lines, language):
        return (
            f"{text.name} looks like the language '{found}', not '{language}'. "
            "Is it the right file?"
        )
    return None


def _common_share(lines: Sequence[str], language: str) -> float:
    """Give the share of words that are the language's common ones: 0.07 to 0.15 in its prose."""
    words = [word for line in lines[:_LINES_READ] for word in line.lower().split()]
    return sum(word in _COMMON_WORDS[language] for word in words) / max(len(words), 1)


def _is_foreign(lines: Sequence[str]) -> bool:
    return sum(map(len, lines)) >= _CHARACTERS_TO_JUDGE and _common_share(lines, "en") < 0.01


def _count(lines: Sequence[str], pattern: re.Pattern[str]) -> int:
    return sum(1 for line in lines if pattern.search(line))


def _has_columns(lines: Sequence[str]) -> bool:
    return 2 * _count(lines, _TAB_BETWEEN_TEXTS) > sum(map(bool, lines))


def _so_many_lines(count: int) -> str:
    return "1 line" if count == 1 else f"{count:,} lines"


def _markup_in(text: NamedLines) -> list[str]:
    """A stray match may be part of a sentence, so markup counts from one line in twenty."""
    found = []
    for pattern, name, remedy in _MARKUP:
        numbers = [number for number, line in enumerate(text.lines, 1) if pattern.search(line)]
        if 20 * len(numbers) > len(text.lines):
            found.append(
                f"{text.name}:{numbers[0]}: {name} stand in {_so_many_lines(len(numbers))}, "
                f"and are taken for words. {remedy}"
            )
    if not found and _has_columns(text.lines):
        found.append(
            f"{text.name} has tab-separated columns, which are read as one sentence. Put each "
            "column in its own file with `cut -f`; for several references, repeat --reference."
        )
    return found


def _factors_in(text: NamedLines, labels: Collection[str]) -> str | None:
    known = "|".join(map(re.escape, [NULL, BOUNDED, UNBOUNDED, "UNK", *labels]))
    factor = re.compile(rf"\S\|(?:{known})\b", re.IGNORECASE)
    numbers = [
        number
        for number, line in enumerate(text.lines, 1)
        if "|" in line and (factor.search(line) or _ALL_FACTORED.fullmatch(line))
    ]
    if not numbers:
        return None
    return (
        f"{text.name}:{numbers[0]}: factors (word|LABEL) are left in "
        f"{_so_many_lines(len(numbers))}, and count as errors. Remove them, or have the decoder "
        "print the words alone."
    )


def _empty_lines_in(text: NamedLines) -> str | None:
    numbers = [number for number, line in enumerate(text.lines, 1) if not line.strip()]
    if not numbers:
        return None
    empty = _so_many_lines(len(numbers))
    return f"{text.name}:{numbers[0]}: no text in {empty}; scored all the same."


def _differences_in_form(
    output: NamedLines, reference: NamedLines, lowercase: bool
) -> Iterator[str]:
    """Find what makes the same words count as different in an output and in the reference."""
    is_tokenized, should_be = looks_tokenized(output.lines), looks_tokenized(reference.lines)
    signs = ["tokenised"] if is_tokenized and not should_be else []
    if _count(output.lines, _ESCAPE) > 2 * _count(reference.lines, _ESCAPE):
        signs.append("escaped (as in &apos;)")
    if signs:
        yield (
            f"{output.name} looks {' and '.join(signs)}, but {reference.name} does not, which "
            "lowers its scores. For Moses output, add --detokenize."
        )
    elif should_be and not is_tokenized and any(output.lines):
        yield f"{reference.name} looks tokenised, but {output.name} does not. Add --detokenize."
    if _has_loose_accents(output.lines) != _has_loose_accents(reference.lines):
        yield (
            f"{output.name} and {reference.name} encode accents differently, which counts as "
            "errors. Convert both to Unicode's NFC."
        )
    curly, expected = _curly_share(output.lines), _curly_share(reference.lines)
    if curly is not None and expected is not None and abs(curly - expected) > 0.2:
        yield (
            f"the apostrophes differ, which counts as errors: {curly:.0%} are curly (’) in "
            f"{output.name}, and {expected:.0%} in {reference.name}. Add --normalize."
        )
    if not lowercase and looks_lowercased(output.lines) and not looks_lowercased(reference.lines):
        yield f"{output.name} is in lower case, but {reference.name} is not. Add --lowercase."


def _has_loose_accents(lines: Sequence[str]) -> bool:
    return 10 * sum(not unicodedata.is_normalized("NFC", line) for line in lines) > len(lines)


def looks_lowercased(lines: Sequence[str]) -> bool:
    return sum(map(str.islower, lines)) > 0.9 * sum(map(bool, lines))


def _curly_share(lines: Sequence[str]) -> float | None:
    """Give the share of curly apostrophes, or None if the text has no apostrophes."""
    curly, straight = _count(lines, _CURLY_APOSTROPHE), _count(lines, _STRAIGHT_APOSTROPHE)
    return curly / (curly + straight) if curly + straight else None
