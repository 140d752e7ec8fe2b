"""`factorize demo`."""

from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.show import coloured


def _heading(text: str) -> None:
    typer.secho(f"\n{text}\n", bold=True)


def demo(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for its files.")
    ] = Path("factorize-demo"),
) -> None:
    """Label a short sample, compare two translations of it, and export a sheet."""
    from factorize.demo import Demo
    from factorize.evaluation.report.tables import summary
    from factorize.formats.printing import print_table

    run = Demo(output)
    sentences = run.label()
    _heading("1. factorize label: each Simple Past verb gets a factor, and other words NULL")
    for sentence in sentences:
        typer.echo(f"  {coloured(sentence.factored)}")
    typer.echo(f"\nThe corpus for Moses is {run.factored}. It begins:\n  {sentences[0].factored}")

    _heading("2. factorize compare: does the aspect-aware translation beat the baseline?")
    typer.echo("Both translations were written as an illustration. No MT system made them.\n")
    comparison = run.compare()
    print_table(summary(comparison.measurements))
    typer.echo(comparison.verdict)
    typer.echo(f"\nThe report, with plots and examples, is {run.report}.")

    _heading("3. factorize sheet export: verbs for an evaluator to judge, blind")
    run.export_sheet()
    typer.echo(f"Fill in {run.sheet}, then run: factorize sheet score {run.sheet}")
