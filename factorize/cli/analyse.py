"""`factorize cv` and `factorize agreement`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.common import JsonOption, print_json, warn

# Cochran's rule for the chi-square test.
_SMALLEST_TRUSTED_COUNT = 5


def agreement(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA...", help="Tables (CSV, TSV, xlsx), or a stand-off telicity corpus."
        ),
    ],
    annotators: Annotated[
        list[str] | None,
        typer.Option(
            "--annotator",
            metavar="HEADING",
            help="A column of one annotator's labels. Repeat it for each.",
        ),
    ] = None,
    label_column: Annotated[
        str, typer.Option(metavar="HEADING", help="The agreed label. `Boundedness` is found too.")
    ] = "label",
    tense_column: Annotated[
        str, typer.Option(metavar="HEADING", help="The French tense. `FR tense` is found too.")
    ] = "French tense",
    as_json: JsonOption = False,
) -> None:
    """Measure annotators' kappa, and how their labels go with the French tense."""
    from factorize.aspect.analysis_tables import kappa_table, tense_tables
    from factorize.tables import print_table
    from factorize.workflows.agreement import measure_agreement

    report = measure_agreement(data, annotators or (), label_column, tense_column)
    if report.incomplete_rows:
        warn(f"rows left out for lack of a label or a tense: {report.incomplete_rows:,}.")
    test = report.tense and report.tense.chi_square
    if test and test.smallest_expected < _SMALLEST_TRUSTED_COUNT:
        warn("some labels or tenses are rare, so the p-value of the chi-square test is rough.")
    if as_json:
        print_json(asdict(report))
        return
    if report.annotators:
        print_table(kappa_table(report.annotators))
    for table in tense_tables(report.tense) if report.tense else ():
        print_table(table)


def register(app: typer.Typer) -> None:
    app.command()(agreement)
