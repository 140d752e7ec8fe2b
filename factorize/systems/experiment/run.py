"""Running an experiment in a folder that is its own."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import ValidationError

from factorize.errors import FactorizeError, import_extra
from factorize.formats.files import check_format_version, write_text
from factorize.formats.stored import read_json
from factorize.systems.experiment.plan import PREDICTOR_SUMMARY, Plan
from factorize.systems.experiment.results import FIGURES, REPORT, Figures
from factorize.systems.experiment.runner import Runner
from factorize.systems.experiment.settings import FORMAT_VERSION, ExperimentSettings
from factorize.systems.experiment.systems import BASELINE, System
from factorize.systems.tuning import is_untuned
from factorize.tenses import target_language

# Steps replace their subfolders, so a folder without this mark must be empty.
MARKER = ".factorize-experiment"
# For each system, the settings of the last command that finished it.
SETTINGS_FOLDER = "settings"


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
    if any(system.is_oracle or system.scores_tense for system in plan.systems):
        target_language(plan.language).load()


@contextmanager
def own_folder(folder: Path) -> Iterator[None]:
    """Lock an experiment's folder, after making it if it is new."""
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


def _store_settings(plan: Plan) -> None:
    for system in plan.systems:
        path = plan.folder / SETTINGS_FOLDER / f"{system.name}.json"
        write_text(path, json.dumps(plan.settings.as_json(), indent=2))


def stored_settings(folder: Path, name: str | None) -> tuple[str, ExperimentSettings]:
    """Give a finished system's name and settings. Without a name, there must be no choice."""
    if not (folder / MARKER).exists():
        raise FactorizeError(f"{folder}: this is not a folder that `factorize experiment` wrote.")
    paths = {path.stem: path for path in sorted((folder / SETTINGS_FOLDER).glob("*.json"))}
    if not paths:
        raise FactorizeError(
            f"{folder}: no finished system is recorded here. Run the command "
            "`factorize experiment` again: finished steps are kept."
        )
    choices = [system for system in paths if system != BASELINE] or [BASELINE]
    if name is None and len(choices) == 1:
        name = choices[0]
    if name is None or name not in paths:
        raise FactorizeError(f"{folder}: give --system with one of its own: {', '.join(paths)}.")
    remedy = "Run `factorize experiment` again: finished steps are kept."
    stored = read_json(paths[name], remedy)
    try:
        check_format_version(stored["format_version"], FORMAT_VERSION, paths[name])
        return name, ExperimentSettings.from_json(stored, folder)
    except (ValueError, KeyError, TypeError, ValidationError) as error:
        raise FactorizeError(f"{paths[name]}: damaged ({error}). {remedy}") from error


def _export_sheet(plan: Plan, system: System) -> tuple[Path | None, list[str]]:
    """Write a sheet for evaluators, and return it with its warnings.

    It lies outside the steps' folders, where redoing a step cannot delete its answers.
    """
    from factorize.sheets.export import export_sheet  # slow to import
    from factorize.sheets.settings import ExportSettings

    split = plan.settings.evaluate_on
    warnings: list[str] = []
    try:
        settings = ExportSettings(
            source=plan.source(system.labels)[split],
            reference=plan.reference,
            baseline=plan.translations[BASELINE][0],
            system=plan.translations[system.name][0],
            output=plan.folder / "sheets" / f"{split}-{system.name}.xlsx",
        )
        exported = export_sheet(settings, warnings.append)
    except FactorizeError as error:
        return None, [f"no new sheet was written: {error}"]
    return exported.path, [f"{exported.path.name}: {warning}" for warning in warnings]


def _run_warnings(plan: Plan) -> Iterator[str]:
    tuned = [path for system in plan.systems if system.tuned for path in plan.weights(system)]
    if untuned := [path.parent.name for path in tuned if is_untuned(path)]:
        yield (
            f"tuning found nothing better than the starting weights for {', '.join(untuned)}, "
            "so those were kept. A larger tuning set may help."
        )
    present = (plan.folder / "results" / plan.settings.evaluate_on).glob(f"*/{FIGURES}")
    if earlier := sorted({path.parent.name for path in present} - plan.comparisons.keys()):
        yield f"the results of {', '.join(earlier)} are from an earlier command."


def run_experiment(plan: Plan, say: Callable[[str], None] = print) -> Outcome:
    """Run the plan's unfinished steps, and gather the results."""
    _require_tools(plan)
    with own_folder(plan.folder):
        Runner(plan.folder, say).run(plan.steps, plan.settings.jobs)
        _store_settings(plan)
        for system in plan.systems:
            if predictor := plan.predictor(system.labels):
                say(predictor.with_name(PREDICTOR_SUMMARY).read_text(encoding="utf-8").strip())
        systems = {
            name: json.loads((folder / FIGURES).read_bytes())
            for name, folder in plan.comparisons.items()
        }
        warnings = list(_run_warnings(plan))
        for figures in systems.values():
            warnings += [*figures["warnings"], *figures["notes"]]
        sheet, sheet_warnings = _export_sheet(plan, plan.systems[1]) if systems else (None, [])
    reports = [folder / REPORT for folder in plan.comparisons.values()]
    return Outcome(systems, reports, sheet, list(dict.fromkeys(warnings + sheet_warnings)))
