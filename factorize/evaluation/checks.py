"""Refusing texts that would make a score or a sheet meaningless: shifted lines, and markup."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from factorize.evaluation import affixes, markup
from factorize.evaluation.failures import repeated_lines
from factorize.evaluation.markup import Markup
from factorize.evaluation.texts import Text
from factorize.forcing import refuse_unless_forced
from factorize.formats.language_identification import other_language
from factorize.options import Warn
from factorize.text.pairing import Mispairing, describe_mispairing, find_mispairing

# A few odd lines are a system's own errors. Real systems have markup in under 1% of their lines.
_MAX_ODD_SHARE, _MAX_ODD_LINES = 0.05, 2
_QUOTED_CHARACTERS = 40
_MAX_SHIFTED_SHARE, _MAX_SHIFTED_LINES = 0.02, 20
_MARGIN = 2  # lines; the ends of a shifted stretch are known only roughly
_LEFT_OUT = f"These lines, and {_MARGIN} on each side, are left out for all systems."


def check_outputs(
    references: Sequence[Text],
    outputs: Sequence[Text],
    *,
    source: Text | None = None,
    labels: Collection[str] = (),
    force: bool,
    warn: Warn,
    leave_out: Callable[[range], None] | None = None,
) -> list[str]:
    """Refuse line-aligned texts that cannot be compared. With `force`, warn and give the faults.

    `source` is the English without factors, and `labels` are those that its factors had.
    A caller that can do without some lines gives `leave_out`. It is called with the indices of each
    short shifted stretch, which is then no fault.
    """
    reference, others = references[0], [*references[1:], *outputs]
    kinds = [markup.factors(labels), *markup.KINDS]
    faults = [
        fault for text in (reference, *others) for fault in _markup_faults(text, reference, kinds)
    ]
    if 2 * sum(not line.strip() for line in reference.lines) > len(reference.lines):
        faults.append(f"{reference.name}: most lines are empty. Is it the right file?")
    if source and (language := other_language(source.lines, "en")):
        faults.append(
            f"{source.name}: the source must be English, but looks like the language "
            f"'{language}'. Are the files swapped?"
        )
    elif source:
        faults += [
            f"{text.name} looks English, like the source. Is it the right file?"
            for text in references
            if looks_english(text)
        ]
    if not faults:  # a known kind of markup has the better message
        faults += [fault for text in others for fault in _affix_faults(text, reference)]
    if not faults:  # markup would hide which lines belong together
        for text in [source, *others] if source else others:
            failed = set() if text is source else repeated_lines(text, [reference], english=[])
            stretches = _mispaired_stretches(text.emptied_at(failed), reference)
            if leave_out and _are_short_shifts(stretches, text):
                warn(f"{describe_mispairing(stretches, reference.name, text.name)} {_LEFT_OUT}")
                for each in stretches:
                    leave_out(
                        range(max(0, each.first_line - 1 - _MARGIN), each.last_line + _MARGIN)
                    )
            else:
                faults += _mispairing_faults(stretches, text, reference)
    forced = refuse_unless_forced(dict.fromkeys(faults), force, warn)
    for text in () if forced else others:
        if is_many(len(found := _lines_with(markup.SEPARATORS, text, reference)), text):
            warn(f"{_described(markup.SEPARATORS, found, text)} They are taken as they stand.")
    return forced


def looks_english(text: Text) -> bool:
    # Asked whether a text is in any other language, the identifier names the one that it is in.
    return other_language(text.lines, "fr") == "en"


def is_many(count: int, text: Text) -> bool:
    """Whether so many odd lines are a fault of the file, rather than a few slips."""
    lines = len(text.lines)
    return count > min(max(_MAX_ODD_LINES, _MAX_ODD_SHARE * lines), lines / 2)


def _markup_faults(text: Text, reference: Text, kinds: Sequence[Markup]) -> Iterator[str]:
    """Describe the first kind of markup that fills the text."""
    # A tab may follow a paragraph's number, and a separator may be a model's own error.
    only_in_most_lines = markup.COLUMNS, markup.SEPARATORS
    for kind in (*kinds, *only_in_most_lines):
        found = _lines_with(kind, text, reference)
        is_in_most = 2 * len(found) > len(text.lines)
        if is_in_most if kind in only_in_most_lines else is_many(len(found), text):
            yield f"{_described(kind, found, text)} {kind.remedy}"
            return


def _affix_faults(text: Text, reference: Text) -> Iterator[str]:
    for edge, name in [(affixes.FIRST_TOKEN, "opening"), (affixes.LAST_TOKEN, "ending")]:
        if found := affixes.lines_with_affix(text.lines, reference.lines, edge):
            line = text.lines[found[0]].strip()
            start, end = line[:_QUOTED_CHARACTERS], line[-_QUOTED_CHARACTERS:]
            quoted = _printable(start if edge == affixes.FIRST_TOKEN else end)
            yield (
                f"{text.name}:{found[0] + 1}: most lines share an {name} that the reference "
                f"lacks, as in “{quoted}”. Give the translation alone."
            )


def _lines_with(kind: Markup, text: Text, reference: Text) -> dict[int, str]:
    seen = map(kind.stray_in, text.lines, reference.lines)
    return {index: quoted for index, quoted in enumerate(seen) if quoted}


def _described(kind: Markup, found: dict[int, str], text: Text) -> str:
    index, seen = next(iter(found.items()))
    return (
        f"{text.name}:{index + 1}: {len(found):,} of {len(text.lines):,} lines have "
        f"{kind.name}, as in “{_around(seen, text.lines[index])}”."
    )


def _around(seen: str, line: str) -> str:
    start = max(0, line.find(seen) - _QUOTED_CHARACTERS // 3)
    return _printable(line[start : start + _QUOTED_CHARACTERS])


def _printable(quoted: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in quoted)


def _mispaired_stretches(text: Text, reference: Text) -> list[Mispairing]:
    times = Counter(text.lines)  # a system that breaks down may write one message again and again
    return find_mispairing(reference.lines, [s if times[s] < 3 else "" for s in text.lines])


def _length(stretches: Sequence[Mispairing]) -> int:
    return sum(each.last_line - each.first_line + 1 for each in stretches)


def _are_short_shifts(stretches: Sequence[Mispairing], text: Text) -> bool:
    """Whether the text soon falls into step again, as when a translator joins and splits lines."""
    lines = len(text.lines)
    return 0 < _length(stretches) <= min(_MAX_SHIFTED_LINES, _MAX_SHIFTED_SHARE * lines) and all(
        each.offset is not None and each.last_line + _MARGIN < lines for each in stretches
    )


def _mispairing_faults(
    stretches: Sequence[Mispairing], text: Text, reference: Text
) -> Iterator[str]:
    """A shift is never a system's own error, but a few lines that match nothing may be."""
    is_shifted = any(each.offset is not None for each in stretches)
    description = describe_mispairing(stretches, reference.name, text.name)
    if description and (is_shifted or is_many(_length(stretches), text)):
        yield description
