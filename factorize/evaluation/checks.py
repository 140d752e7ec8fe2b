"""Refusing texts that would make a score or a sheet meaningless: shifted lines, and markup."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from factorize.evaluation.texts import Text
from factorize.forcing import refuse_unless_forced
from factorize.labels import BOUNDED, NULL, UNBOUNDED
from factorize.options import Warn
from factorize.text.dirt import mojibake_in, tag_in
from factorize.text.language import other_language
from factorize.text.pairing import describe_mispairing, find_mispairing

# A few odd lines are a system's own errors. Real systems have markup in under 1% of their lines.
_MOST_ODD_SHARE, _MOST_ODD_LINES = 0.05, 2
_QUOTED_CHARACTERS = 40


class _Markup(NamedTuple):
    name: str
    find: Callable[[str], str | None]  # quotes what it sees in a line
    remedy: str = "Remove them."
    # Whether it is part of the text where the reference's line has it too.
    may_be_text: bool = False


def _finder(pattern: str) -> Callable[[str], str | None]:
    search = re.compile(pattern).search
    return lambda line: match[0] if (match := search(line)) else None


_MARKUP = [
    _Markup(
        "JSON",
        _finder(r"""^\s*(?:\[\s*)?\{\s*["'][^"']+["']\s*:|^\s*\[".*"\],?$|\\u[0-9a-f]{4}"""),
        "Give the text alone, or name the file .jsonl.",
    ),
    _Markup(
        "n-best or alignment fields",
        _finder(r"^\s*\d+\s*\|\|\||\|\|\|\s*-?\d"),
        "Give the text of the best translation alone.",
    ),
    _Markup(
        "the decoder's phrase spans",
        _finder(r"\|(?<!\S\|)\d+-\d+[|,]"),
        "Decode without -report-segmentation (-t).",
    ),
    _Markup(
        "fairseq's prefixes",
        _finder(r"^[STHDPAW]-\d+\t"),
        "Keep the text alone, in order: grep ^D- | sort -V | cut -f3",
    ),
    _Markup(
        "SGML tags",
        _finder(r"^\s*<(?:seg|doc|DOC|refset|tstset|srcset)\b[^>]*>"),
        "Give the whole .sgm file, or plain text.",
    ),
    _Markup(
        "a toolkit's special tokens",
        _finder(
            r"</?s>|<(?:pad|eos|bos|end_of_turn)>|<[|｜][^<>\s]{1,30}[|｜]>|\[(?:/?INST|SEP|CLS|PAD)\]"
        ),
    ),
    _Markup(
        "language tokens",
        _finder(
            r"^(?:[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}|__[a-z]{2,3}__|>>\w+<<|<2[a-z]{2,3}>)"
        ),
    ),
    _Markup("subword marks", _finder(r"@@(?: |$)|▁|￭| ##\w|Ġ(?<!\SĠ)\w"), "Join the pieces."),
    _Markup(
        "a language model's wrapping",
        _finder(r"\*\*\S|\\n|```|^[^:]{0,40}(?i:tradu|translat|french|spanish)[^:]{0,30}:"),
        "Give the translation alone.",
        may_be_text=True,
    ),
    _Markup("tags that the reference lacks", tag_in, may_be_text=True),
    _Markup("mojibake", mojibake_in, "Write the file again, reading and writing UTF-8."),
]
_COLUMNS = _Markup(
    "tab-separated columns",
    _finder(r"\t(?<!^\t) *\S"),
    "Put each column in its own file with `cut -f`.",
)


def check_outputs(
    references: Sequence[Text],
    outputs: Sequence[Text],
    *,
    source: Text | None = None,
    labels: Collection[str] = (),
    force: bool,
    warn: Warn,
) -> list[str]:
    """Refuse line-aligned texts that cannot be compared. With `force`, warn and give the faults.

    `source` is the English without factors, and `labels` are those that its factors had.
    """
    reference, others = references[0], [*references[1:], *outputs]
    kinds = [_factors(labels), *_MARKUP]
    faults = [fault for text in (reference, *others) for fault in _markup(text, reference, kinds)]
    if 2 * sum(not line.strip() for line in reference.lines) > len(reference.lines):
        faults.append(f"{reference.name}: most lines are empty. Is it the right file?")
    if source and (language := other_language(source.lines, "en")):
        faults.append(
            f"{source.name}: the source must be English, but looks like the language "
            f"'{language}'. Are the files swapped?"
        )
    elif source and other_language(reference.lines, "fr") == "en":
        faults.append(f"{reference.name} looks English, like the source. Is it the right file?")
    if not faults:  # markup would hide which lines belong together
        for text in [source, *others] if source else others:
            faults += _mispairing(text, reference)
    return refuse_unless_forced(dict.fromkeys(faults), force, warn)


def _factors(labels: Collection[str]) -> _Markup:
    known = "|".join(map(re.escape, [NULL, BOUNDED, UNBOUNDED, "UNK", *labels]))
    find = _finder(rf"\|(?<=\S\|)(?i:{known})\b|^(?:[^ |]+(?:\|[^ |]+)+(?: +|$)){{3,}}$")
    return _Markup(
        "factors",
        lambda line: find(line) if "|" in line else None,
        "Remove them, or have the decoder print the words alone.",
    )


def _is_many(count: int, text: Text) -> bool:
    lines = len(text.lines)
    return count > min(max(_MOST_ODD_LINES, _MOST_ODD_SHARE * lines), lines / 2)


def _markup(text: Text, reference: Text, kinds: Sequence[_Markup]) -> Iterator[str]:
    """Describe the first kind of markup that fills the text."""
    for kind in (*kinds, _COLUMNS):
        found = {
            number: seen
            for number, seen in enumerate(map(kind.find, text.lines))
            if seen and not (kind.may_be_text and kind.find(reference.lines[number]))
        }
        # A tab may follow the number of a paragraph, so columns must stand in most lines.
        if 2 * len(found) > len(text.lines) if kind is _COLUMNS else _is_many(len(found), text):
            number, seen = next(iter(found.items()))
            yield (
                f"{text.name}:{number + 1}: {len(found):,} of {len(text.lines):,} lines have "
                f"{kind.name}, as in “{_around(seen, text.lines[number])}”. {kind.remedy}"
            )
            return


def _around(seen: str, line: str) -> str:
    start = max(0, line.find(seen) - _QUOTED_CHARACTERS // 3)
    quoted = line[start : start + _QUOTED_CHARACTERS]
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in quoted)


def _mispairing(text: Text, reference: Text) -> Iterator[str]:
    """A shift is never a system's own error, but a few lines that match nothing may be."""
    times = Counter(text.lines)  # a system that breaks down may write one message again and again
    stretches = find_mispairing(reference.lines, [s if times[s] < 3 else "" for s in text.lines])
    lines = sum(each.last_line - each.first_line + 1 for each in stretches)
    is_shifted = any(each.offset is not None for each in stretches)
    description = describe_mispairing(stretches, reference.name, text.name)
    if description and (is_shifted or _is_many(lines, text)):
        yield description
