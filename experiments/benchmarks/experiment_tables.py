"""The tables of docs/results/experiment.md, and their extrapolation in docs/experiment.md."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import linear_regression

from experiments.benchmarks.step_costs import StepCost
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.systems.texts import MAX_PAIRS_AT_ONCE

MULTIUN_PAIRS = 13_200_000
# Buffers fill and then stop growing, so small sizes say nothing of the memory of a far larger one.
_FURTHEST_FOR_MEMORY = 10  # times the largest size that was measured
_MB, _GB, _HOUR = 1e6, 1e9, 3600
_UNKNOWN = "–"

BySize = Mapping[int, StepCost]  # by the number of training pairs


@dataclass(frozen=True)
class Part:
    """A row of the tables."""

    name: str
    steps: tuple[str, ...]  # how the names of its steps begin, in the order in which they run
    memory_grows_until: int = MULTIUN_PAIRS  # beyond so many pairs, its memory stays the same


EXPERIMENT = (
    Part("Word alignment", ("alignment",), MAX_PAIRS_AT_ONCE),
    Part("Language model of words", ("lm",)),
    Part("Word classes and their model", ("word-classes",)),
    Part("Reordering table", ("reordering",)),
    Part("Phrase table", ("models/",)),
    Part("Reading the tenses", ("tenses/train",)),
    # Its sample of sentences is full well before this size.
    Part("Tense predictor", ("tenses/predictor",), 1_400_000),
    Part("Tense scores", ("tenses/scores",)),
    Part("Decoding with both systems", ("decodings/test/baseline", "decodings/test/tense")),
    Part(
        "Copying texts, and comparing",
        ("text/", "inputs/", "tenses/word-lists", "translations/", "results/", "sheets"),
    ),
)
EXPORT = Part("`export`", ("unfiltered/", "copying"))
TRANSLATE = Part("`translate`", ("translate",))


def _costs_of(part: Part, records: Mapping[int, Mapping[str, StepCost]]) -> BySize:
    """Join the costs of the part's steps, at each size at which it was measured."""
    joined = {}
    for pairs, record in records.items():
        if any(step.startswith(part.steps[-1]) for step in record):
            costs = [cost for step, cost in record.items() if step.startswith(part.steps)]
            kept = sum(cost.kept_disk_bytes for cost in costs)
            joined[pairs] = StepCost(
                sum(cost.cpu_seconds for cost in costs),
                max(cost.memory_bytes for cost in costs),
                max(kept, *(cost.peak_disk_bytes for cost in costs)),
                kept,
            )
    return joined


def _extrapolated(costs: BySize, figure: str, pairs: int = MULTIUN_PAIRS) -> int:
    """Continue the straight line through the two largest sizes. It is not allowed to fall."""
    sizes = sorted(costs)[-2:]
    figures = [getattr(costs[size], figure) for size in sizes]
    slope, intercept = linear_regression(sizes, figures)
    return round(max(intercept + slope * pairs, *figures))


def _for_multiun(part: Part, costs: BySize) -> StepCost:
    """Extrapolate a part's costs. A memory of 0 is one that cannot be told."""
    grows_until = part.memory_grows_until
    can_tell_memory = grows_until <= _FURTHEST_FOR_MEMORY * max(costs)
    return StepCost(
        _extrapolated(costs, "cpu_seconds"),
        _extrapolated(costs, "memory_bytes", grows_until) if can_tell_memory else 0,
        _extrapolated(costs, "peak_disk_bytes"),
        _extrapolated(costs, "kept_disk_bytes"),
    )


def _multiun_cells(cost: StepCost) -> list[str]:
    return [
        f"{cost.cpu_seconds / _HOUR:.1f}",
        f"{cost.memory_bytes / _GB:.1f}" if cost.memory_bytes else _UNKNOWN,
        f"{cost.peak_disk_bytes / _GB:.0f}",
        f"{cost.kept_disk_bytes / _GB:.0f}",
    ]


def _publish_multiun(costs: Mapping[Part, BySize]) -> None:
    def row(part: Part) -> list[str]:
        cells = _multiun_cells(_for_multiun(part, costs[part]))
        return [part.name, f"{max(costs[part]):,}", *cells]

    parts = [_for_multiun(part, costs[part]) for part in EXPERIMENT]
    kept = sum(cost.kept_disk_bytes for cost in parts)
    whole = StepCost(
        sum(cost.cpu_seconds for cost in parts),
        max(cost.memory_bytes for cost in parts),
        kept + max(cost.peak_disk_bytes - cost.kept_disk_bytes for cost in parts),
        kept,
    )
    rows = [*map(row, EXPERIMENT), ["**All of `experiment`**", "", *_multiun_cells(whole)]]
    header = ["MultiUN, extrapolated", "Measured up to, pairs", "CPU hours", "Memory, GB"]
    header += ["Peak disk, GB", "Kept disk, GB"]
    publish("../experiment", "multiun", Table("", header, [*rows, row(EXPORT)]))


def publish_costs(records: Mapping[int, Mapping[str, StepCost]]) -> None:
    """Publish the costs of each step, which are given by the number of training pairs."""
    costs = {part: _costs_of(part, records) for part in (*EXPERIMENT, EXPORT, TRANSLATE)}

    def publish_measured(block: str, title: str, cell: Callable[[StepCost], str]) -> None:
        rows = [
            [part.name, *(cell(sizes[pairs]) if pairs in sizes else _UNKNOWN for pairs in records)]
            for part, sizes in costs.items()
        ]
        header = [title, *(f"{pairs:,} pairs" for pairs in records)]
        publish("experiment", block, Table("", header, rows))

    publish_measured("time", "CPU seconds", lambda cost: f"{cost.cpu_seconds:,.0f}")
    publish_measured("memory", "Memory, MB", lambda cost: f"{cost.memory_bytes / _MB:,.0f}")
    publish_measured(
        "disk",
        "Disk at the peak / kept, MB",
        lambda cost: f"{cost.peak_disk_bytes / _MB:,.0f} / {cost.kept_disk_bytes / _MB:,.0f}",
    )
    _publish_multiun(costs)


def publish_tuning(record: Mapping[str, StepCost]) -> None:
    costs = {
        "Tuning": record["tuning/baseline-1"],
        "Decoding the test set": record["decodings/test/baseline-1"],
    }
    rows = [
        [name, f"{cost.cpu_seconds / 60:.0f}", f"{cost.memory_bytes / _GB:.1f}"]
        for name, cost in costs.items()
    ]
    header = ["One run with the default settings", "CPU minutes", "Memory, GB"]
    publish("../experiment", "tuning", Table("", header, rows))
