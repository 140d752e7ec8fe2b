"""The command that trains and compares translation systems."""

from typing import Annotated

import typer

from factorize.cli.common import JsonOption, print_json, say, warn
from factorize.systems.experiment.settings import ExperimentSettings


def experiment(
    settings: ExperimentSettings,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the commands, and run nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train, tune and compare a baseline and a system with a factor.

    Run it again to resume, or to add systems. A step is redone only if its inputs have changed.
    """
    from factorize.formats.printing import print_table
    from factorize.systems.experiment.plan import Plan
    from factorize.systems.experiment.results import REPORT, summary_table, table_notes
    from factorize.systems.experiment.run import run_experiment
    from factorize.systems.experiment.runner import Runner

    plan = Plan(settings)
    if dry_run:
        typer.echo(Runner(plan.folder).script(plan.steps))
        return
    systems = run_experiment(plan, say, warn)
    if as_json:
        print_json({"systems": systems})
    elif systems:
        print_table(summary_table(systems))
        for line in [*table_notes(systems), *(each["verdict"] for each in systems.values())]:
            typer.echo(line)
    for folder in plan.comparisons.values():
        say(f"See {folder / REPORT}")
