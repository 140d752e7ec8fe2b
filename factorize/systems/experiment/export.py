"""Taking a system out of an experiment, as a folder that `factorize translate` can use alone."""

import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from attrs import evolve

from factorize.errors import FactorizeError
from factorize.jobs.store import RECORD
from factorize.options import Say, Warn
from factorize.preparation.new_text import Preparation
from factorize.systems.engine import Model
from factorize.systems.experiment.disk import check_disk
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import own_folder, stored_settings
from factorize.systems.experiment.runner import Runner
from factorize.systems.experiment.systems import BASELINE, CONTROLS, System
from factorize.systems.exported import SOURCE, WEIGHTS, ExportedSystem
from factorize.systems.settings import ExportSettings
from factorize.systems.tuning import is_untuned


def export_system(wanted: ExportSettings, say: Say, warn: Warn) -> ExportedSystem:
    """Write a system with the weights of one tuning run. Without a name, take the only system."""
    run_folder, output, run = wanted.run_folder, wanted.output, wanted.run
    name, settings = stored_settings(run_folder, wanted.system)
    if not settings.prepared.is_dir():
        raise FactorizeError(
            f"{settings.prepared}: the experiment's prepared folder is no longer here. Run "
            "`factorize experiment` again with its new place: finished steps are kept."
        )
    plan = Plan(evolve(settings, moses_home=wanted.moses_home or settings.moses_home))
    system = next(system for system in plan.systems if system.name == name)
    _refuse_impossible(plan, system, run, output)
    plan.engine.require_installed()
    with own_folder(plan.folder):
        runner = Runner(plan.folder, say)
        weights = plan.weights(system)[run - 1]
        if stale := runner.outdated_for(plan.parts_of(system, run), plan.steps):
            raise FactorizeError(
                f"{run_folder}: the step {runner.name(stale)} is missing or out of date, so "
                f"this is not the {name} that was measured. Run `factorize experiment` again."
            )
        preparation = _preparation(plan, system, warn)
        if is_untuned(weights):
            say(f"Run {run} has the starting weights, since tuning found none better.")
        model = _unfiltered_model(plan, system, runner, wanted, warn)
        exported = ExportedSystem(
            name=name,
            engine=settings.engine,
            language=plan.language,
            pop_limit=settings.search.pop_limit,
            factors=model.factors,
            backoff=system.backoff,
            tense_weight=model.tense.weight if model.tense else None,
            lm=model.lm.name,
            word_classes=bool(model.word_classes),
            n_best=settings.n_best if model.tense and model.tense.whole_verbs else None,
        )
        try:
            _write(exported, model, weights, preparation, output)
        except OSError as error:
            raise FactorizeError(
                f"{output}: the system could not be written: {error.strerror}. Its tables are "
                f"kept in {model.tables.parent}, so the next export only has to copy them."
            ) from error
    return exported


def _refuse_impossible(plan: Plan, system: System, run: int, output: Path) -> None:
    if system.labels in CONTROLS:
        raise FactorizeError(
            f"--system {system.name} is a control, whose labels cannot be given to new text."
        )
    if not 1 <= run <= (last := plan.settings.run_count):
        raise FactorizeError(f"--run {run}: the experiment has runs 1 to {last}.")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise FactorizeError(f"{output}: this is not an empty folder. Name a new or empty one.")


def _preparation(plan: Plan, system: System, warn: Warn) -> Preparation:
    """Open the system's truecaser and labeller."""
    folder, predictor = plan.prepared_with(system.labels), plan.predictor(system.labels)
    if predictor:
        return Preparation.open(folder, plain=True, warn=warn).with_models([predictor])
    return Preparation.open(folder, plain=system.labels == BASELINE, warn=warn)


def _unfiltered_model(
    plan: Plan, system: System, runner: Runner, wanted: ExportSettings, warn: Warn
) -> Model:
    """Build the tables for any text. They stay in the experiment, for resuming and for reuse."""
    model = plan.model(system)
    steps = [
        plan.engine.train_unfiltered(
            plan.folder / "unfiltered" / tables.name, plan.shared, plan.source(tables.name)
        )
        for tables in filter(None, [model.tables, model.backoff])
    ]
    if not wanted.force:
        check_disk(plan, steps, runner, wanted.jobs, warn)
    runner.run(steps, wanted.jobs)
    backoff = steps[1].folder if model.backoff else None
    return replace(model, tables=steps[0].folder, backoff=backoff)


def _write(
    system: ExportedSystem, model: Model, weights: Path, preparation: Preparation, output: Path
) -> None:
    """Fill a hidden folder, which takes the output's name only when it is complete."""
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=output.parent) as hidden:
        folder = Path(hidden, "system")
        preparation.save(folder / SOURCE)
        copy = system.model(folder)
        _copy(weights, folder / WEIGHTS)
        _copy(model.tables, copy.tables, _link_or_copy)
        _copy(model.lm, copy.lm)
        if model.word_classes and copy.word_classes:
            _copy(model.word_classes, copy.word_classes)
        if model.backoff and copy.backoff:
            _copy(model.backoff, copy.backoff, _link_or_copy)
        if model.tense and copy.tense:
            _copy(model.tense.table, copy.tense.table)
            if model.tense.whole_verbs and copy.tense.whole_verbs:
                _copy(model.tense.whole_verbs.word_lists, copy.tense.whole_verbs.word_lists)
        system.save(folder)
        folder.replace(output)


def _link_or_copy(source: Path, destination: Path) -> None:
    """Make a hard link where that is possible, since the tables dwarf all other files."""
    try:
        os.link(source, destination)
    except OSError:  # another file system, or one without links
        shutil.copyfile(source, destination)


def _copy(
    source: Path, destination: Path, copy_file: Callable[[Path, Path], object] = shutil.copyfile
) -> None:
    """Copy a file or a folder. `shutil.copytree` would go on with a full disk, and hide why."""
    if not source.is_dir():
        copy_file(source, destination)
        return
    destination.mkdir(parents=True)
    for entry in source.iterdir():
        if entry.name != RECORD:
            _copy(entry, destination / entry.name, copy_file)
