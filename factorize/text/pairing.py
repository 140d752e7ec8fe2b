"""Finding the stretches where two texts of equal length no longer translate each other.

A line and its translation have like lengths, and share names, numbers and cognates. Lengths are
quick to compare, and clear nearly all of a sound corpus. In the rest, each line looks for its best
match nearby. `docs/results/prepare.md` gives the rates of hits and of false alarms.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

# Lines are examined in blocks that overlap, so a short fault lies whole in one of them.
_BLOCK_LINES = 120
_BLOCK_STEP = 80
_WINDOW_LINES = 20
# How far from its place a line's translation is looked for.
_REACH = 50
# A window is sound if its pairs differ in length this much less than neighbouring lines do.
_SOUND_LENGTH_GAP = 0.6
# Gaps are natural logarithms of length ratios. Past this one, all lines are equally unlike.
_WIDEST_LENGTH_GAP = 0.8
# A match is a rival to a line's own partner if its score is higher by this margin.
_MARGIN = 0.15
# How many lines must find their best match at the same distance to show a shift.
_LINES_OF_A_SHIFT = 8
# The usual gap of a sound pair is this over the root of its length, as in Gale and Church (1993),
# but no less than the floor.
_GAP_AT_ONE_CHARACTER = 0.9
_GAP_FLOOR = 0.1
# Evidence is in natural log odds. Each line's is capped, and a fixed penalty is subtracted from
# it, so that only a run of doubtful lines adds up to a fault.
_MOST_EVIDENCE_OF_A_LINE = 2
_PENALTY_PER_LINE = 0.12
_EVIDENCE_OF_A_FAULT = 10
# Where the left is sorted by length, only the right's lengths can show a fault. They vary in a
# sound text too, so their evidence counts for this much less.
_DISCOUNT_OF_ONE_SIDE = 1.5
# A few characters more make the ratios of very short lines less wild.
_ADDED_CHARACTERS = 5
_CHARACTERS_READ = 1000
# A word's first four letters stand for it, which matches "president" with "président".
_STEM = re.compile(r"\d+|(?<![^\W\d])[^\W\d]{4}|[?!%(]")
_DENSE_SCRIPT = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")
_ACCENT = re.compile("[\u0300-\u036f]")


class Mispairing(NamedTuple):
    first_line: int
    last_line: int
    # Line n on the left belongs with line n + offset on the right. None if with no line nearby.
    offset: int | None


def find_mispairing(
    left: Sequence[str], right: Sequence[str], first_line: int = 1
) -> list[Mispairing]:
    """Find the mispaired stretches of two line-aligned texts, which begin at `first_line`."""
    if len(left) <= _LINES_OF_A_SHIFT:
        return []
    left_lengths, right_lengths = _relative_lengths(left), _relative_lengths(right)
    found = []
    for start in range(0, max(len(left) - _BLOCK_LINES, 0) + _BLOCK_STEP, _BLOCK_STEP):
        block = slice(start, start + _BLOCK_LINES)
        if _lengths_agree(left_lengths[block], right_lengths[block]):
            continue
        nearby = slice(max(start - _REACH, 0), block.stop + _REACH)
        scores = _shared_stems(left[block], right[nearby])
        scores -= _length_gaps(left_lengths[block, None], right_lengths[None, nearby])
        first_partner = start - nearby.start
        own_lines = scores[:, first_partner : first_partner + len(scores)]
        if fault := _shift_in(scores, first_partner) or _unrelated_in(own_lines, left[block]):
            place = first_line + start
            found.append(Mispairing(max(place + fault[0], first_line), place + fault[1], fault[2]))
    return _joined(found)


def describe_mispairing(found: Iterable[Mispairing], left_name: str, right_name: str) -> str | None:
    """Write one warning for all the stretches found in two texts, or None if there are none."""
    stretches = _joined(found)
    if not stretches:
        return None
    start, end, offset = stretches[0]
    if offset is None:
        cause = (
            f"lines {start} to {end} do not seem to match the same lines of {left_name}. "
            "Are these the right files, and in the same order?"
        )
    else:
        example = start + max(-offset, 0)
        cause = (
            f"from about line {start} to {end}, the lines are shifted by {abs(offset)} against "
            f"{left_name}, whose line {example} belongs with line {example + offset} here. "
            "Look there for a lost or added line."
        )
    if len(stretches) > 1:
        others = ", ".join(f"{each.first_line}-{each.last_line}" for each in stretches[1:6])
        more = f" and {len(stretches) - 6:,} more stretches" if len(stretches) > 6 else ""
        cause += f" Also mispaired: lines {others}{more}."
    return f"{right_name}:{start}: {cause}"


def _relative_lengths(lines: Sequence[str]) -> np.ndarray:
    """Give each line's log length less the text's typical one, or NaN for an empty line."""
    # A character of Chinese, Japanese or Korean says as much as about three letters, and takes
    # three bytes. So bytes measure such text fairly even where it has Latin names in it.
    is_dense = _DENSE_SCRIPT.search("".join(lines[:: len(lines) // 20 + 1]))
    measured = [line.encode(errors="replace") for line in lines] if is_dense else lines
    characters = np.fromiter(map(len, measured), float, len(lines))
    has_text = characters > 0
    lengths = np.where(has_text, np.log(characters + _ADDED_CHARACTERS), np.nan)
    return lengths - np.median(lengths[has_text]) if has_text.any() else lengths


def _length_gaps(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.minimum(np.abs(left - right), _WIDEST_LENGTH_GAP)


def _lengths_agree(left: np.ndarray, right: np.ndarray) -> bool:
    """Whether, in every window, lines are nearer in length to their partners than to the next."""
    own = _length_gaps(left[1:], right[1:])
    neighbours = (_length_gaps(left[1:], right[:-1]) + _length_gaps(left[:-1], right[1:])) / 2
    advantage = np.nan_to_num(_SOUND_LENGTH_GAP * neighbours - own)
    return bool(np.convolve(advantage, np.ones(_WINDOW_LINES), "valid").min() > 0)


def _lines_by_stem(lines: Sequence[str]) -> dict[str, list[int]]:
    numbers = defaultdict(list)
    for number, line in enumerate(lines):
        plain = line[:_CHARACTERS_READ].lower()
        if not plain.isascii():
            plain = _ACCENT.sub("", unicodedata.normalize("NFD", plain))
        for stem in dict.fromkeys(_STEM.findall(plain)):
            numbers[stem].append(number)
    return numbers


def _shared_stems(left: Sequence[str], right: Sequence[str]) -> np.ndarray:
    """Score each left line against each right line by the stems in both. Rare ones count most."""
    scores = np.zeros((len(left), len(right)))
    in_right = _lines_by_stem(right)
    for stem, rows in _lines_by_stem(left).items():
        if columns := in_right.get(stem):
            weight = 1 / max(len(rows), len(columns))
            if len(rows) == len(columns) == 1:  # most stems, and many times quicker
                scores[rows[0], columns[0]] += weight
            else:
                scores[np.array(rows)[:, None], columns] += weight
    return np.sqrt(scores)


def _shift_in(scores: np.ndarray, first_partner: int) -> Mispairing | None:
    """Find a stretch of a block whose best matches lie at one distance, counting its lines from 0.

    `scores` has a row for each of the block's left lines and a column for each right line nearby,
    with NaN for an empty line. The first row is paired with column `first_partner`.
    """
    rows = np.arange(len(scores))
    own = scores[rows, rows + first_partner]
    has_rival = (scores > own[:, None] + _MARGIN).any(axis=1)
    best_offsets = np.nan_to_num(scores, nan=-1).argmax(axis=1) - rows - first_partner

    for offset, _ in Counter(best_offsets[has_rival].tolist()).most_common(2):
        columns = rows + first_partner + offset
        exists = (columns >= 0) & (columns < scores.shape[1])
        gains = np.where(exists, scores[rows, np.where(exists, columns, 0)] - own, 0)
        # A line must gain something to count, or chance would lengthen the stretch.
        stretch, _ = _best_stretch(np.clip(np.nan_to_num(gains), -0.5, 0.5) - _MARGIN / 2)
        votes = np.count_nonzero(has_rival[stretch] & (best_offsets[stretch] == offset))
        if votes >= max(_LINES_OF_A_SHIFT, (stretch.stop - stretch.start) / 8):
            # The fault begins on the side that comes first.
            start = stretch.start + min(offset, 0)
            return Mispairing(start, stretch.stop - 1, offset)
    return None


def _unrelated_in(scores: np.ndarray, left: Sequence[str]) -> Mispairing | None:
    """Find a stretch of a block whose lines fit their partners worse than they fit the others.

    `scores` is square, with the pairs on its diagonal. Where all lines are alike, as short ones or
    those sorted by length are, any pairing fits as well as another. That is no evidence of a fault.
    """
    lengths = np.fromiter(map(len, left), float, len(left)) + _ADDED_CHARACTERS
    usual_gaps = np.maximum(_GAP_AT_ONE_CHARACTER / np.sqrt(lengths), _GAP_FLOOR)
    # A likelihood for each pairing. The cap keeps one rare name from outweighing all other lines.
    fits = np.exp(np.minimum(scores / np.sqrt(np.outer(usual_gaps, usual_gaps)), 3))
    own = fits.diagonal()
    is_other = ~(np.isnan(fits) | np.eye(len(fits), dtype=bool))
    if not is_other.any():
        return None
    with np.errstate(invalid="ignore"):  # an empty line has no mean
        of_left, of_right = (fits.sum(axis, where=is_other) / is_other.sum(axis) for axis in (1, 0))
    # How well two lines would fit by chance, given how well each fits the others.
    by_chance = of_left * of_right / fits.mean(where=is_other)
    evidence = np.maximum(np.log(by_chance / own), np.log(of_left / own) - _DISCOUNT_OF_ONE_SIDE)
    evidence = np.clip(evidence, -_MOST_EVIDENCE_OF_A_LINE, _MOST_EVIDENCE_OF_A_LINE)
    stretch, total = _best_stretch(np.nan_to_num(evidence - _PENALTY_PER_LINE))
    if total <= _EVIDENCE_OF_A_FAULT:
        return None
    return Mispairing(stretch.start, stretch.stop - 1, None)


def _best_stretch(values: np.ndarray) -> tuple[slice, float]:
    """Find the run of values with the highest sum, and give that sum too."""
    totals = np.concatenate([[0], np.cumsum(values)])
    rises = totals - np.minimum.accumulate(totals)
    stop = int(rises.argmax())
    start = stop - int(totals[stop::-1].argmin())
    return slice(start, stop), float(rises[stop])


def _joined(stretches: Iterable[Mispairing]) -> list[Mispairing]:
    """Join stretches that overlap or nearly touch. The first offset that is known stands."""
    joined: list[Mispairing] = []
    for new in sorted(stretches, key=lambda each: each.first_line):
        if joined and new.first_line <= joined[-1].last_line + _REACH:
            old = joined[-1]
            offset = new.offset if old.offset is None else old.offset
            joined[-1] = Mispairing(old.first_line, max(old.last_line, new.last_line), offset)
        else:
            joined.append(new)
    return joined
