"""Running an experiment in a folder that is its own."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve
from filelock import FileLock, Timeout
from msgspec import ValidationError

from factorize.errors import FactorizeError, import_extra
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import check_format_version, write_text
from factorize.formats.stored import read_json
from factorize.options import Say, Warn
from factorize.preparation.manifest import SOURCE_LANGUAGE
from factorize.sheets.settings import ExportSettings
from factorize.systems.experiment.disk import check_disk
from factorize.systems.experiment.plan import PREDICTOR_SUMMARY, Plan
from factorize.systems.experiment.results import FIGURES, Figures
from factorize.systems.experiment.runner import Runner
from factorize.systems.experiment.settings import FORMAT_VERSION, ExperimentSettings
from factorize.systems.experiment.systems import BASELINE, TENSE, System
from factorize.tenses import DEFAULT_BALANCE, target_language

# Steps replace their subfolders, so a folder without this mark must be empty.
MARKER = ".factorize-experiment"
# For each system, the settings of the last command that finished it.
SETTINGS_FOLDER = "settings"


def _refuse_impossible(plan: Plan) -> None:
    if plan.manifest.factor == TENSE and plan.settings.tense_balance != DEFAULT_BALANCE:
        raise FactorizeError(
            f"--tense-balance: {plan.settings.prepared} has its tenses already. "
            "Prepare the corpus without --factor tense, and the experiment learns them."
        )
    plan.engine.require_installed()
    if not plan.settings.alignment:
        import_extra("thot", extra="thot", needed_for="word alignment, without --alignment,")
    if any(system.is_oracle or system.scores_tense for system in plan.systems):
        target_language(plan.language).load()


def _ignored_corrections(plan: Plan) -> Iterator[str]:
    """Find corrections of a raw text but not its tokens, or the reverse, that would be ignored."""
    split, target = plan.settings.evaluate_on, plan.language
    read_in_place_of = {
        f"{split}.raw.en": f"{split}.en",
        f"{split}.{target}": f"{split}.raw.{target}",
    }
    if any(system.tuned for system in plan.systems):
        read_in_place_of |= {f"tune.raw.{code}": f"tune.{code}" for code in plan.layout.languages}

    def was_edited(name: str) -> bool:
        is_known = name in plan.manifest.files and (plan.layout.folder / name).exists()
        return is_known and plan.manifest.was_edited(plan.layout.folder, name)

    for unread, read in read_in_place_of.items():
        if was_edited(unread) and not was_edited(read):
            yield (
                f"{plan.settings.prepared / unread} was edited, but the experiment reads {read} in "
                "its place. Correct that file too, or give `factorize prepare` the corrected set."
            )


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
        return name, evolve(ExperimentSettings.from_json(stored, folder), systems=(name,))
    except (ValueError, KeyError, TypeError, ValidationError) as error:
        raise FactorizeError(f"{paths[name]}: damaged ({error}). {remedy}") from error


def _export_sheet(plan: Plan, system: System, say: Say, warn: Warn) -> None:
    """Write a sheet for evaluators, outside the steps' folders, where no answer can be deleted."""
    from factorize.sheets.export import export_sheet  # slow to import

    split = plan.settings.evaluate_on
    sheet = plan.folder / "sheets" / f"{split}-{system.name}.xlsx"
    english = plan.layout.raw(split, SOURCE_LANGUAGE)  # evaluators should not have to read tokens
    settings = ExportSettings(
        questions="errors",
        source=english if english.is_file() else plan.source(system.labels)[split],
        reference=plan.reference,
        baseline=plan.translations[BASELINE][0],
        candidate={system.name: plan.translations[system.name][0]},
        language=plan.language,
        output=sheet,
        force=plan.settings.force,
    )
    try:
        export_sheet(settings, lambda _: None)  # nobody asked for its size or its marks
        say(f"Wrote a sheet for evaluators to {sheet}")
    except FactorizeError as error:
        warn(f"no new sheet was written: {error}")


def _remarks(plan: Plan) -> Iterator[str]:
    for system in plan.systems:
        if predictor := plan.predictor(system.labels):
            yield predictor.with_name(PREDICTOR_SUMMARY).read_text(encoding="utf-8").strip()
    present = (plan.folder / "results" / plan.settings.evaluate_on).glob(f"*/{FIGURES}")
    if earlier := sorted({path.parent.name for path in present} - plan.comparisons.keys()):
        yield f"The folder also holds the results of {', '.join(earlier)}, from an earlier command."


def run_experiment(plan: Plan, say: Say = print, warn: Warn = print) -> dict[str, Figures]:
    """Run the plan's unfinished steps, and give each system's figures against the baseline."""
    refuse_unless_forced(_ignored_corrections(plan), plan.settings.force, warn)
    _refuse_impossible(plan)
    with own_folder(plan.folder):
        runner = Runner(plan.folder, say)
        if not plan.settings.force:
            check_disk(plan, plan.steps, runner, plan.settings.jobs, warn)
        runner.run(plan.steps, plan.settings.jobs)
        _store_settings(plan)
        for remark in _remarks(plan):
            say(remark)
        systems = {name: read_json(folder / FIGURES) for name, folder in plan.comparisons.items()}
        warnings = [text for each in systems.values() for text in each["warnings"] + each["notes"]]
        for warning in dict.fromkeys(warnings):
            warn(warning)
        if systems:
            _export_sheet(plan, plan.systems[1], say, warn)
    return systems
