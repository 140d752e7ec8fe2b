"""`factorize sheet new`, `factorize sheet export` and `factorize sheet score`."""

from pathlib import Path

import typer

from factorize.cli.building import add_command
from factorize.cli.common import JsonOption, print_json, say, warn
from factorize.formats.table_options import describe_columns
from factorize.sheets.settings import ExportSettings, NewTableSettings, ScoreSettings


def new(settings: NewTableSettings) -> None:
    """Write a table of Simple Past verbs from English text, for people to label.

    The table comes with instructions, and offers the labels of --model in a drop-down list. It does
    not show the model's own answers. Once it is filled in, give it to `train`, `assess` or
    `agreement`.
    """
    from factorize.sheets.new_table import new_table

    table = new_table(settings, warn)
    for sentence in describe_columns(table.columns):
        say(sentence)
    drawn = table.verbs
    lemmas = len({each.verb.lemma for each in drawn})
    say(f"Wrote {settings.output}: {len(drawn):,} verbs of {lemmas:,} lemmas, drawn at random.")
    _point_to_instructions(settings.output)
    say("Fill in its Label column, then give it to `factorize train` or `factorize assess`.")


def _point_to_instructions(sheet: Path) -> None:
    from factorize.sheets.storing import instructions_path_for

    if instructions := instructions_path_for(sheet):
        say(f"Send {instructions} with it.")


def export(settings: ExportSettings) -> None:
    """Write a blind sheet on which people judge the translations of Simple Past verbs.

    To learn how many verbs each system gets wrong, give --questions errors. The key, which says who
    wrote each translation, is written beside the sheet as NAME.key.json. Keep it from the
    evaluators, and give the filled sheets to `sheet score`. A sheet that anyone has changed is
    never overwritten.
    """
    from factorize.sheets.errors.strata import ASSUMED_ERROR_RATE
    from factorize.sheets.export import export_sheet

    exported = export_sheet(settings, warn)
    for sentence in describe_columns(exported.columns):
        say(sentence)
    paths, drawn = ", ".join(map(str, exported.paths)), sum(exported.counts.values())
    if precision := exported.precision:
        in_all = sum(exported.population.values())
        say(f"Wrote {paths}: {drawn:,} of the test set's {in_all:,} verbs.")
        for stratum, count in exported.counts.items():
            say(f"  {count:,} of the {exported.population[stratum]:,} where {stratum}")
        rate = f"about ±{precision.rate:.1f} points" if precision.rate else "the last verb"
        assumed = f"{ASSUMED_ERROR_RATE:.0%}"
        say(f"If every row is answered, a rate near {assumed} will be known to {rate},")
        say(f"and a difference between systems to about ±{precision.difference:.1f} points.")
    else:
        by_label = ", ".join(f"{n} {label}" for label, n in exported.counts.items() if n)
        say(f"Wrote {paths}: {drawn} verbs ({by_label}).")
    for path in exported.paths:
        _point_to_instructions(path)
    if others := len(exported.paths) - 1:
        shared = (sum(exported.rows) - drawn) // others
        say(f"A file has up to {max(exported.rows):,} rows, of which {shared:,} are in every file.")
    sent = "one file" if others else "a copy"
    say(f"Give each evaluator {sent}, and keep {exported.key_path} for `factorize sheet score`.")


def score(settings: ScoreSettings, as_json: JsonOption = False) -> None:
    """Score filled sheets, and say which system translates the verbs better.

    Where evaluators differ, the mean of their answers counts, unless an adjudicator's sheet is
    among those given. Unanswered rows are left out, and the output says how many there are.
    """
    from factorize.formats.printing import print_table
    from factorize.sheets.score import score_sheets

    warnings: list[str] = []
    try:
        scores = score_sheets(settings, warnings.append)
        if as_json:
            print_json(scores.to_json())
        else:
            for table in scores.tables:
                print_table(table)
            if scores.remarks:
                typer.echo("\n".join([*scores.remarks, ""]))
            typer.echo(scores.verdict)
    finally:
        for warning in warnings:  # after the verdict, where the tables cannot push them away
            warn(warning)
    if settings.report:
        say(f"Wrote {settings.report}.")
    if settings.disputed:
        _describe_disputed(settings.disputed, scores.rows_in_dispute, scores.rows_to_judge_again)


def _describe_disputed(sheet: Path, in_dispute: int, to_judge_again: int) -> None:
    if not in_dispute + to_judge_again:
        say(f"No row is in dispute, so {sheet} was not written.")
        return
    say(f"Wrote {sheet}, with one row for each verb in dispute: {in_dispute:,}.")
    if to_judge_again:
        say(f"It also has the verbs that only a doubtful evaluator judged: {to_judge_again:,}.")
    _point_to_instructions(sheet)
    say("Once an adjudicator has filled it in, score it together with the evaluators' sheets.")


sheet = typer.Typer(
    name="sheet",
    no_args_is_help=True,
    help="Have people label verbs, or judge labels and translations.",
)
for subcommand in new, export, score:
    add_command(sheet, subcommand)
