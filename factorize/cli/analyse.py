"""`factorize assess`, `factorize cv` and `factorize agreement`."""

from dataclasses import asdict

import typer

from factorize.cli.common import JsonOption, print_json, say, warn
from factorize.cli.train import verb_progress
from factorize.training.settings import AgreementSettings, AssessSettings, CvSettings


def assess(settings: AssessSettings, as_json: JsonOption = False) -> None:
    """Score models on the same annotated verbs, with paired tests and trivial baselines."""
    from factorize.formats.printing import print_table
    from factorize.training.assess import assess_files
    from factorize.training.tables import model_tables, paired_verdict

    scores = assess_files(settings, warn, verb_progress)
    if as_json:
        print_json(asdict(scores))
        return
    for table in model_tables(scores):
        print_table(table)
    for test in scores.model_tests:
        typer.echo(paired_verdict(test.model, test.against, test.mcnemar))


def cv(settings: CvSettings, as_json: JsonOption = False) -> None:
    """Cross-validate the classifier that `train` would make, beside trivial baselines.

    Here --features also takes `oracle`, which makes a feature of every column of your table but
    the sentence, the document and the label.
    """
    from factorize.formats.printing import print_table
    from factorize.training.cv import cross_validate_files
    from factorize.training.tables import assessment_tables

    assessment = cross_validate_files(settings, warn, verb_progress)
    if as_json:
        print_json(asdict(assessment))
    else:
        versus = f"; against: {', '.join(assessment.against)}" if settings.against else ""
        typer.echo(f"Features: {', '.join(assessment.features)}{versus}\n")
        for table in assessment_tables(assessment):
            print_table(table)
    if settings.plot:
        say(f"Wrote {settings.plot}.")


def agreement(settings: AgreementSettings, as_json: JsonOption = False) -> None:
    """Measure how well annotators agree, and how their labels go with the translation's tense."""
    from factorize.formats.printing import print_table
    from factorize.training.agreement_files import measure_agreement
    from factorize.training.tables import kappa_table, tense_tables

    report = measure_agreement(settings, warn)
    if report.incomplete_rows:
        warn(f"rows left out for lack of a label or a tense: {report.incomplete_rows:,}.")
    if as_json:
        print_json(asdict(report))
        return
    if report.annotators:
        print_table(kappa_table(report.annotators))
    for table in tense_tables(report.tense) if report.tense else ():
        print_table(table)
