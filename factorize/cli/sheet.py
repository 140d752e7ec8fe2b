"""`factorize sheet new`, `factorize sheet export` and `factorize sheet score`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.building import add_command
from factorize.cli.common import (
    JsonOption,
    ModelsOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    progress,
    say,
    warn,
)

LanguageOption = Annotated[
    str, typer.Option(metavar="CODE", help="The target language, whose tenses the labels may be.")
]


def register(app: typer.Typer) -> None:
    sheet = typer.Typer(
        no_args_is_help=True, help="Have people label verbs, or judge labels and translations."
    )
    add_command(sheet, new)
    add_command(sheet, export)
    add_command(sheet, score)
    app.add_typer(sheet, name="sheet")


def new(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="TABLE", help="The .xlsx or .csv to write.")
    ],
    text: Annotated[
        Path, typer.Argument(metavar="[INPUT]", help="English sentences; - is stdin.")
    ] = Path("-"),
    size: Annotated[int, typer.Option(min=1, help="Verbs to draw.")] = 200,
    uncertain: Annotated[
        bool,
        typer.Option(
            "--uncertain",
            help="Draw the verbs that the model doubts most, varied in lemma, and not at random.",
        ),
    ] = False,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="TABLE", help="Leave out the sentences of an earlier table. May be repeated."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides the draw.")] = 1,
    model: Annotated[
        Path | None,
        typer.Option(metavar="NAME|DIR", help="The model whose labels and doubts count."),
    ] = None,
    language: LanguageOption = "fr",
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
) -> None:
    """Write a table of Simple Past verbs from English text, for people to label.

    It has the guideline and a drop-down of the model's labels. `train`, `assess` and `agreement`
    read it once it is filled in.
    """
    from factorize.labelling.labeller import LabelSettings
    from factorize.sheets.run import new_table

    table = new_table(
        text,
        output,
        size=size,
        uncertain=uncertain,
        seed=seed,
        exclude=exclude or (),
        labelling=LabelSettings(tagger, tagger_model, (model,) if model else ()),
        language=language,
        progress=partial(progress, unit="verbs"),
    )
    for warning in table.warnings:
        warn(warning)
    lemmas = len({each.verb.lemma for each in table.verbs})
    how = f"the most doubtful of {table.candidates:,}" if uncertain else "drawn at random"
    say(f"Wrote {output}: {len(table.verbs):,} verbs of {lemmas:,} lemmas, {how}.")
    _point_to_instructions(output)
    say("Fill in its Label column, then give it to `factorize train` or `factorize assess`.")


def _point_to_instructions(sheet: Path) -> None:
    from factorize.sheets.run import instructions_path_for

    if instructions := instructions_path_for(sheet):
        say(f"Send {instructions} with it.")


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
    language: LanguageOption = "fr",
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    models: ModelsOption = None,
) -> None:
    """Write a blind sheet of Simple Past verbs for manual evaluation.

    The systems appear as A and B, shuffled by row. The key goes to SHEET.key.json: keep it from
    the evaluators. A sheet that anyone has changed is never overwritten.
    """
    from factorize.labelling.labeller import LabelSettings
    from factorize.sheets.run import export_sheet

    exported = export_sheet(
        source=source,
        reference=reference,
        baseline=baseline,
        system=system,
        output=output,
        size=size,
        seed=seed,
        labelling=LabelSettings(tagger, tagger_model, tuple(models or ())),
        language=language,
    )
    for warning in exported.warnings:
        warn(warning)
    by_label = ", ".join(f"{count} {label}" for label, count in exported.counts.items() if count)
    say(f"Wrote {exported.path}: {sum(exported.counts.values())} verbs ({by_label}).")
    _point_to_instructions(output)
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

    Gives a sign test of improved against worsened and, for several evaluators, Cohen's kappa
    and the verbs that they dispute. Unanswered rows are counted, never guessed.
    """
    from factorize.formats.printing import print_table
    from factorize.sheets.run import score_sheets
    from factorize.sheets.summary import score_tables, uncounted_answers, verdict

    scores = score_sheets(sheets, key)
    for message in uncounted_answers(scores):
        warn(message)
    if as_json:
        print_json({**asdict(scores), "verdict": verdict(scores)})
        return
    for table in score_tables(scores):
        print_table(table)
    typer.echo(verdict(scores))
