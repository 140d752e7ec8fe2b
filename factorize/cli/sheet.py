"""`factorize sheet new`, `factorize sheet export` and `factorize sheet score`."""

from dataclasses import asdict
from pathlib import Path

import typer

from factorize.cli.building import add_command
from factorize.cli.common import JsonOption, print_json, say, warn
from factorize.sheets.settings import ExportSettings, NewTableSettings, ScoreSettings


def new(settings: NewTableSettings) -> None:
    """Write a table of Simple Past verbs from English text, for people to label.

    It has the guideline and a drop-down of the model's labels. `train`, `assess` and `agreement`
    read it once it is filled in.
    """
    from factorize.sheets.new_table import new_table

    drawn = new_table(settings, warn)
    lemmas = len({each.verb.lemma for each in drawn})
    say(f"Wrote {settings.output}: {len(drawn):,} verbs of {lemmas:,} lemmas, drawn at random.")
    _point_to_instructions(settings.output)
    say("Fill in its Label column, then give it to `factorize train` or `factorize assess`.")


def _point_to_instructions(sheet: Path) -> None:
    from factorize.sheets.storing import instructions_path_for

    if instructions := instructions_path_for(sheet):
        say(f"Send {instructions} with it.")


def export(settings: ExportSettings) -> None:
    """Write a blind sheet of Simple Past verbs for manual evaluation.

    Labels are drawn evenly, and the systems appear as A and B, shuffled by row. The key goes
    to SHEET.key.json: keep it from the evaluators. A changed sheet is never overwritten.
    """
    from factorize.sheets.export import export_sheet

    exported = export_sheet(settings, warn)
    by_label = ", ".join(f"{count} {label}" for label, count in exported.counts.items() if count)
    say(f"Wrote {exported.path}: {sum(exported.counts.values())} verbs ({by_label}).")
    _point_to_instructions(exported.path)
    say(f"Give each evaluator a copy, and keep {exported.key_path} for `factorize sheet score`.")


def score(settings: ScoreSettings, as_json: JsonOption = False) -> None:
    """Score filled sheets: verbs found, labels right, translations improved.

    Gives a sign test of improved against worsened and, for several evaluators, Cohen's kappa
    and the verbs that they dispute. Unanswered rows are counted, never guessed.
    """
    from factorize.formats.printing import print_table
    from factorize.sheets.filled import score_sheets
    from factorize.sheets.summary import score_tables, uncounted_answers, verdict

    scores = score_sheets(settings, warn)
    for message in uncounted_answers(scores):
        warn(message)
    if as_json:
        print_json({**asdict(scores), "verdict": verdict(scores)})
        return
    for table in score_tables(scores):
        print_table(table)
    typer.echo(verdict(scores))


sheet = typer.Typer(
    name="sheet",
    no_args_is_help=True,
    help="Have people label verbs, or judge labels and translations.",
)
for subcommand in new, export, score:
    add_command(sheet, subcommand)
