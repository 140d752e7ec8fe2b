"""`factorize sheet export` and `factorize sheet score`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.common import (
    JsonOption,
    ModelsOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    say,
    warn,
)


def register(app: typer.Typer) -> None:
    sheet = typer.Typer(
        no_args_is_help=True, help="Have people judge verbs, their labels and their translations."
    )
    sheet.command()(export)
    sheet.command()(score)
    app.add_typer(sheet, name="sheet")


def export(
    source: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The English test set: plain, or factored as decoded."),
    ],
    reference: Annotated[Path, typer.Option(metavar="FILE", help="Its human translation.")],
    baseline: Annotated[Path, typer.Option(metavar="FILE", help="The baseline's translation.")],
    system: Annotated[
        Path, typer.Option(metavar="FILE", help="The aspect-aware system's translation.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="SHEET", help="The .xlsx or .csv to write.")
    ],
    size: Annotated[int, typer.Option(min=1, help="Verbs to draw, evenly by label.")] = 200,
    seed: Annotated[int, typer.Option(help="Decides the draw, and which system is A.")] = 1,
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    models: ModelsOption = None,
) -> None:
    """Write a blind sheet of Simple Past verbs for manual evaluation.

    The systems appear as A and B, shuffled by row. The key goes to SHEET.key.json: keep it from
    the evaluators. A sheet that holds answers is never overwritten.
    """
    from factorize.workflows.labelling.labeller import LabelSettings
    from factorize.workflows.sheets import export_sheet

    exported = export_sheet(
        source=source,
        reference=reference,
        baseline=baseline,
        system=system,
        output=output,
        size=size,
        seed=seed,
        labelling=LabelSettings(tagger, tagger_model, tuple(models or ())),
    )
    for warning in exported.warnings:
        warn(warning)
    by_label = ", ".join(f"{count} {label}" for label, count in exported.counts.items())
    say(f"Wrote {exported.path}: {sum(exported.counts.values())} verbs ({by_label}).")
    say(f"Give each evaluator a copy, and keep {exported.key_path} for `factorize sheet score`.")


def score(
    sheets: Annotated[
        list[Path],
        typer.Argument(metavar="SHEET...", help="Filled copies of one sheet, one an evaluator."),
    ],
    key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The key, if it is not in the sheets' folder."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score filled sheets: verbs found, labels right, translations improved.

    Gives a sign test of improved against worsened and, for several evaluators, Cohen's kappa.
    Unanswered rows are counted, never guessed.
    """
    from factorize.sheets.summary import score_tables, uncounted_answers, verdict
    from factorize.tables.printing import print_table
    from factorize.workflows.sheets import score_sheets

    scores = score_sheets(sheets, key)
    for message in uncounted_answers(scores):
        warn(message)
    if as_json:
        print_json({**asdict(scores), "verdict": verdict(scores)})
        return
    for table in score_tables(scores):
        print_table(table)
    typer.echo(verdict(scores))
