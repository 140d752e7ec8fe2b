"""The command that trains and compares translation systems."""

from typing import Annotated

import typer

from factorize.cli import translate
from factorize.cli.building import add_command
from factorize.cli.common import JsonOption, print_json, say, warn
from factorize.systems.experiment.settings import ExperimentSettings


def register(app: typer.Typer) -> None:
    add_command(app, experiment)
    translate.register(app)


def experiment(
    settings: ExperimentSettings,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the commands, and run nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train, tune and compare a baseline and a system with a factor.

    Run it again to resume, or to add systems: a step is redone only if its inputs changed.
    """
    from factorize.formats.printing import print_table
    from factorize.systems.experiment.plan import Plan
    from factorize.systems.experiment.results import summary_table, table_notes
    from factorize.systems.experiment.run import dry_run_script, run_experiment

    plan = Plan(settings)
    if dry_run:
        typer.echo(dry_run_script(plan))
        return
    outcome = run_experiment(plan, say)
    for warning in outcome.warnings:
        warn(warning)
    if as_json:
        print_json({"systems": outcome.systems})
    elif outcome.systems:
        print_table(summary_table(outcome.systems))
        for note in table_notes(outcome.systems):
            typer.echo(note)
        for figures in outcome.systems.values():
            typer.echo(figures["verdict"])
    for path in filter(None, [*outcome.reports, outcome.sheet]):
        say(f"See {path}")
