"""Running an experiment in a folder that is its own."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from factorize.bitext.french import french_pipeline
from factorize.errors import FactorizeError, import_extra
from factorize.smt.systems import ASPECT, BASELINE
from factorize.workflows.experiment.plan import Plan
from factorize.workflows.experiment.results import FIGURES, REPORT, Figures
from factorize.workflows.experiment.runner import Runner

# Steps replace their subfolders, so a folder without this mark must be empty.
MARKER = ".factorize-experiment"


@dataclass(frozen=True)
class Outcome:
    systems: dict[str, Figures]  # each against the baseline
    reports: list[Path]
    sheet: Path | None
    warnings: list[str]


def dry_run_script(plan: Plan) -> str:
    return Runner(plan.folder).script(plan.steps)


def _require_tools(plan: Plan) -> None:
    plan.engine.require_installed()
    if not plan.settings.alignment:
        import_extra("thot", extra="thot", needed_for="word alignment, without --alignment,")
    if any(system.is_oracle for system in plan.systems):
        if plan.layout.target_language != "fr":
            raise FactorizeError("oracle labels come from French tenses, so they need French.")
        import_extra("thot", extra="tense", needed_for="the oracle")
        french_pipeline()


@contextmanager
def _own(folder: Path) -> Iterator[None]:
    if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
        raise FactorizeError(f"{folder}: this folder holds other files. Name a new or empty one.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FactorizeError(
            f"{folder}: another experiment is running here. Wait for it, or name another folder."
        ) from error
    with lock:
        yield


def _export_sheet(plan: Plan, system: str) -> tuple[Path | None, list[str]]:
    """It lies outside the steps' folders, where redoing a step cannot delete its answers."""
    from factorize.workflows.sheets import export_sheet  # slow to import

    split = plan.settings.evaluate_on
    try:
        exported = export_sheet(
            source=plan.source(ASPECT)[split],
            reference=plan.reference,
            baseline=plan.translations[BASELINE][0],
            system=plan.translations[system][0],
            output=plan.folder / "sheets" / f"{split}-{system}.xlsx",
        )
    except FactorizeError as error:
        return None, [f"no new sheet was written: {error}"]
    return exported.path, [f"{exported.path.name}: {warning}" for warning in exported.warnings]


def _earlier_results(plan: Plan) -> list[str]:
    present = (plan.folder / "results" / plan.settings.evaluate_on).glob(f"*/{FIGURES}")
    names = sorted({path.parent.name for path in present} - plan.comparisons.keys())
    return [f"the results of {', '.join(names)} are from an earlier command."] if names else []


def run_experiment(plan: Plan, jobs: int = 1, say: Callable[[str], None] = print) -> Outcome:
    _require_tools(plan)
    with _own(plan.folder):
        Runner(plan.folder, say).run(plan.steps, jobs)
        folders = plan.comparisons
        systems = {name: json.loads((f / FIGURES).read_bytes()) for name, f in folders.items()}
        sheet, warnings = _export_sheet(plan, next(iter(systems))) if systems else (None, [])
    remarks = [line for f in systems.values() for line in (*f["warnings"], *f["notes"])]
    reports = [folder / REPORT for folder in folders.values()]
    return Outcome(
        systems, reports, sheet, list(dict.fromkeys(remarks + warnings + _earlier_results(plan)))
    )
