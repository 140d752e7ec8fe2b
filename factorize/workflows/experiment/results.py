"""Each system's comparison with the baseline, and one table of them all."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factorize.bitext.french import PIPELINE
from factorize.errors import is_installed
from factorize.files import write_text
from factorize.tables.numbers import bracketed, signed
from factorize.tables.printing import Table

FIGURES, REPORT = "comparison.json", "report.html"
Figures = dict[str, Any]  # as `factorize compare --json` prints them


def can_read_tenses() -> bool:
    return is_installed("spacy", "thot", PIPELINE)


def compare_with_baseline(
    source: Path,
    reference: Path,
    baselines: list[Path],
    systems: list[Path],
    language: str,
    tenses_readable: bool,  # an argument so that installing the tools redoes the step
    title: str | None = None,
) -> None:
    """Compare with the baseline, and write the report."""
    from factorize.workflows.compare import CompareSettings, compare_files

    comparison = compare_files(
        references=[reference],
        baselines=baselines,
        systems=systems,
        source=source,
        report=Path(REPORT),
        title=title,
        settings=CompareSettings(language=language, tense=tenses_readable or None),
    )
    write_text(Path(FIGURES), json.dumps(comparison.to_json(), indent=2, ensure_ascii=False))


def measures(figures: Figures) -> Iterator[tuple[str, Figures]]:
    """The differences that an experiment is judged by, as far as they could be measured."""
    subsets, tense = figures["subsets"], figures["tense"]
    named = {
        "BLEU": subsets["all"]["bleu"],
        "BLEU, Simple Past": subsets["simple_past"]["bleu"],
        "Tense accuracy": tense and tense["labels"]["all"]["agreement"],
    }
    return ((name, difference) for name, difference in named.items() if difference)


def difference_cells(difference: Figures) -> list[str]:
    def score(side: str) -> str:
        spread = difference["tuning_sd"][side]
        return f"{difference[side]:.2f}" + ("" if spread is None else f" ± {spread:.2f}")

    change = signed(difference["delta"]), bracketed(difference["interval"])
    return [score("baseline"), score("system"), *change]


def summary_table(systems: dict[str, Figures]) -> Table:
    several_runs = any(figures["runs"]["system"] > 1 for figures in systems.values())
    return Table(
        "Mean ± standard deviation over tuning runs" if several_runs else "One tuning run",
        ["System", "Measure", "Baseline", "System", "Change", "95% interval"],
        [
            [system, measure, *difference_cells(difference)]
            for system, figures in systems.items()
            for measure, difference in measures(figures)
        ],
    )
