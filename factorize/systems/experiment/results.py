"""Each system's comparison with the baseline, and one table of them all."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factorize.formats.files import write_text
from factorize.formats.printing import Table, bracketed, signed
from factorize.jobs.store import step_version
from factorize.systems.tuning import is_untuned

FIGURES, REPORT = "comparison.json", "report.html"
Figures = dict[str, Any]  # as `factorize compare --json` prints them, and `untuned_runs`
ASPECT_SCORE, TENSE_ACCURACY = "Aspect score", "Tense accuracy"
_SIDES = ("baseline", "system")


@dataclass(frozen=True)
class ComparedSystem:
    """What a comparison must know of its system, besides the files."""

    name: str
    language: str
    is_oracle: bool
    shares_weights: bool  # then run n of each side is a pair
    tenses_readable: bool  # an input of the step, so that installing spaCy redoes it
    rivals: int  # the systems to choose from, for which the tests are corrected
    force: bool


@step_version(5)
def compare_with_baseline(
    system: ComparedSystem,
    source: Path,
    reference: Path,
    translations: list[list[Path]],
    weights: list[list[Path]],
    jobs: int,
) -> None:
    """Compare with the baseline, and write the report.

    `translations` and `weights` list the baseline's runs, then the system's.
    """
    from factorize.evaluation.compare import run_comparison
    from factorize.evaluation.settings import CompareSettings

    untuned = {
        side: [run for run, path in enumerate(paths, 1) if is_untuned(path)]
        for side, paths in zip(_SIDES, weights, strict=True)
    }
    title = f"Baseline against {system.name}"
    if system.is_oracle:
        title += ", which reads the reference"
    if any(untuned.values()):
        title += " (with untuned weights)"
    settings = CompareSettings(
        reference=reference,
        baseline=translations[0],
        system=translations[1],
        source=source,
        language=system.language,
        tense=system.tenses_readable or None,
        paired_runs=system.shares_weights,
        report=REPORT,
        force=system.force,
        jobs=jobs,
    )
    # The figures keep the warnings.
    comparison = run_comparison(
        settings, lambda _: None, name=system.name, title=title, rivals=system.rivals
    )
    figures = comparison.to_json() | {"untuned_runs": untuned}
    write_text(Path(FIGURES), json.dumps(figures, indent=2, ensure_ascii=False))


def measures(figures: Figures) -> Iterator[tuple[str, Figures]]:
    """Yield the differences that an experiment is judged by, as far as they could be measured."""
    subsets, aspect, tense = figures["subsets"], figures["aspect"], figures["tense"]
    named = {
        ASPECT_SCORE: aspect and aspect["score"],
        "BLEU": subsets["all"]["bleu"],
        "BLEU, Simple Past": subsets["simple_past"]["bleu"],
        TENSE_ACCURACY: tense and tense["labels"]["all"]["agreement"],
    }
    return ((name, difference) for name, difference in named.items() if difference)


def _score_cell(figures: Figures, difference: Figures, side: str) -> str:
    cell = f"{difference[side]:.2f}"
    if (spread := difference["tuning_sd"][side]) is not None:
        cell += f" ± {spread:.2f}"
    return f"{cell} †" if figures["untuned_runs"][side] else cell


def _row(name: str, figures: Figures, measure: str, difference: Figures) -> list[str]:
    scores = [_score_cell(figures, difference, side) for side in _SIDES]
    change = signed(difference["delta"]), bracketed(difference["interval"])
    constant = ""
    if measure == ASPECT_SCORE:
        constant = f"{figures['aspect']['constant']:.2f}"
    elif measure == TENSE_ACCURACY:
        constant = f"{figures['tense']['labels']['all']['commonest_share']:.2f}"
    return [name, measure, *scores, *change, constant]


def summary_table(systems: dict[str, Figures]) -> Table:
    several_runs = any(figures["runs"]["system"] > 1 for figures in systems.values())
    return Table(
        "Mean ± standard deviation over tuning runs" if several_runs else "One tuning run",
        ["System", "Measure", "Baseline", "System", "Change", "95% interval", "Constant"],
        [
            _row(name, figures, measure, difference)
            for name, figures in systems.items()
            for measure, difference in measures(figures)
        ],
    )


def table_notes(systems: dict[str, Figures]) -> list[str]:
    """Explain the constant, the mark for untuned weights, and any interval that could mislead."""
    notes = []
    for name, figures in systems.items():
        differences = dict(measures(figures))
        if TENSE_ACCURACY in differences:
            verbs = figures["tense"]["labels"]["all"]
            tense, lead = verbs["commonest_tense"], verbs["against_constant"]
            notes.append(
                f"{name}, {TENSE_ACCURACY} against the constant (always the {tense}): "
                f"{signed(lead['delta'])} {bracketed(lead['interval'])}"
            )
        notes += [
            f"{name}, {measure}: the change is not significant, whatever its interval suggests, "
            f"because {difference['caveat']}."
            for measure, difference in differences.items()
            if difference["caveat"]
        ]
        if any(figures["untuned_runs"].values()):
            notes.append("†: a run kept its starting weights, since tuning found none better.")
    return list(dict.fromkeys(notes))
