"""`factorize assess`, `factorize cv` and `factorize agreement`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.building import add_command
from factorize.cli.common import JsonOption, TaggerModelOption, TaggerOption, print_json, say, warn
from factorize.cli.train import (
    CorpusLabelsOption,
    DataArgument,
    FeaturesOption,
    LabelColumnsOption,
    encoder_progress,
)

# Cochran's rule for the chi-square test.
_SMALLEST_TRUSTED_COUNT = 5


def assess(
    data: DataArgument,
    models: Annotated[
        list[Path] | None,
        typer.Option(
            "--model",
            metavar="NAME|DIR",
            help="A model to score (default: boundedness). Repeat it to compare models.",
        ),
    ] = None,
    label_columns: LabelColumnsOption = None,
    corpus_labels: CorpusLabelsOption = "boundedness",
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score models on the same annotated verbs, with paired tests and trivial baselines."""
    from factorize.formats.printing import print_table
    from factorize.training.assess import assess_files
    from factorize.training.data import DataSettings
    from factorize.training.tables import model_tables, paired_verdict

    settings = DataSettings(tuple(label_columns or ()), corpus_labels, tagger, tagger_model)
    scores, warnings = assess_files(data, models or (), settings, encoder_progress)
    for message in warnings:
        warn(message)
    if as_json:
        print_json(asdict(scores))
        return
    for table in model_tables(scores):
        print_table(table)
    for test in scores.model_tests:
        typer.echo(paired_verdict(test.model, test.against, test.mcnemar))


def cv(
    data: DataArgument,
    features: FeaturesOption = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="SET", help="Also test a model with these features, and compare."),
    ] = None,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Also leave out each kind of feature in turn.")
    ] = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ablate, and draw the box plot: .png, .svg or .pdf."),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="The number of folds.")] = 10,
    c: Annotated[
        float | None,
        typer.Option(
            "--c",
            metavar="C",
            help="Fix the inverse of the penalty, which is about 20 times quicker than choosing "
            "it inside each fold.",
        ),
    ] = None,
    label_columns: LabelColumnsOption = None,
    corpus_labels: CorpusLabelsOption = "boundedness",
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Cross-validate the classifier that `train` would make, beside trivial baselines.

    Here --features also takes `oracle`: every further column of your table.
    """
    from factorize.formats.printing import print_table
    from factorize.training.assess import Trial, cross_validate_files
    from factorize.training.data import DataSettings
    from factorize.training.tables import assessment_tables

    settings = DataSettings(tuple(label_columns or ()), corpus_labels, tagger, tagger_model)
    trial = Trial(tuple(features or ()), tuple(against or ()), folds, c, ablate, plot)
    assessment, warnings = cross_validate_files(data, settings, trial, encoder_progress)
    for message in warnings:
        warn(message)
    if as_json:
        print_json(asdict(assessment))
    else:
        versus = f"; against: {', '.join(assessment.against)}" if against else ""
        typer.echo(f"Features: {', '.join(assessment.features)}{versus}\n")
        for table in assessment_tables(assessment):
            print_table(table)
    if plot:
        say(f"Wrote {plot}.")


def agreement(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA...",
            help="Tables (CSV, TSV, xlsx), such as each annotator's copy of one from `sheet new`, "
            "or a stand-off telicity corpus.",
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
    from factorize.formats.printing import print_table
    from factorize.training.agreement_files import measure_agreement
    from factorize.training.tables import kappa_table, tense_tables

    report = measure_agreement(data, annotators or (), label_column, tense_column)
    if report.incomplete_rows:
        warn(f"rows left out for lack of a label or a tense: {report.incomplete_rows:,}.")
    if any(not pair.agreed for pair in report.annotators):
        warn("some annotators never agree. Do they write the labels in the same way?")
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
    add_command(app, assess)
    add_command(app, cv)
    add_command(app, agreement)
