"""Sharing a sheet's rows among a team of evaluators."""

import random
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from factorize.sheets.key import Key


def share_items(
    groups: Sequence[str], evaluators: int, overlap: float, seed: int
) -> list[list[int]]:
    """Give the numbers of each evaluator's items. `groups` has each item's stratum or label.

    The share `overlap` goes to everyone. Each evaluator gets the same part of every group, so that
    a strict one weighs no more in one group than in another.
    """
    rng = random.Random(seed)
    numbers = rng.sample(range(1, len(groups) + 1), len(groups))
    numbers.sort(key=lambda number: groups[number - 1])
    # Evenly spaced places in that order take from each group in proportion.
    count = round(overlap * len(numbers))
    shared = {numbers[(2 * n + 1) * len(numbers) // (2 * count)] for n in range(count)}
    team = [list(shared) for _ in range(evaluators)]
    for number, items in zip((n for n in numbers if n not in shared), cycle(team)):
        items.append(number)
    return [sorted(items) for items in team]


def recipient_of(evaluator: int) -> str:
    """Name a member of the team, counted from 1, in the codes of their rows."""
    return f"e{evaluator}"


def items_of(recipient: str, key: Key) -> Sequence[int]:
    """Give the items of a recipient's blank sheet. Without a team, those are all."""
    members = {recipient_of(number): items for number, items in enumerate(key.team, 1)}
    return members.get(recipient, range(1, len(key.items) + 1))


def team_paths(sheet: Path, evaluators: int) -> list[Path]:
    if evaluators == 1:
        return [sheet]
    return [sheet.with_stem(f"{sheet.stem}-{number}") for number in range(1, evaluators + 1)]
