"""`factorize prepare`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from factorize.cli.building import add_command
from factorize.cli.common import (
    JobsOption,
    JsonOption,
    MinConfidenceOption,
    ModelsOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    progress,
    say,
    warn,
)
from factorize.errors import FactorizeError

Format = Literal["moses", "sockeye", "marian", "opennmt"]


def register(app: typer.Typer) -> None:
    add_command(app, prepare, "prepare")


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


def _count(text: str, minimum: int = 0) -> Any:
    return typer.Option(metavar="N", min=minimum, help=text)


def _step(text: str) -> Any:
    return typer.Option(help=text)


def _column_numbers(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r" *([0-9]{1,9}) *, *([0-9]{1,9}) *", text)):
        raise FactorizeError(f"--columns takes two numbers, such as 2,3, and not {text!r}.")
    return int(match[1]), int(match[2])


def prepare(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")],
    source: Annotated[Path | None, _file("English, one sentence a line.")] = None,
    target: Annotated[Path | None, _file("Its translation, line by line.")] = None,
    zip: Annotated[
        Path | None, _file("OPUS' zip in Moses format or the UN's tar, opened or not.")
    ] = None,
    tsv: Annotated[Path | None, _file("Pairs with a tab between the sides.")] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="N,N", help="The columns of --tsv: English, then target.")
    ] = None,
    tmx: Annotated[Path | None, _file("A translation memory, or a zip of them.")] = None,
    xces: Annotated[
        Path | None, _file("An OPUS alignment, with its documents in folders or zips beside it.")
    ] = None,
    language: Annotated[str, typer.Option(metavar="CODE", help="The target language.")] = "fr",
    monolingual: Annotated[Path | None, _file("More target text, for the language model.")] = None,
    tune_size: Annotated[int | None, _count("Pairs to draw for tuning (default: 3000).")] = None,
    test_size: Annotated[int | None, _count("Pairs to draw for testing (default: 2500).")] = None,
    train_size: Annotated[
        int | None, _count("Sample this many training pairs (default: keep all).", 1)
    ] = None,
    test_with: Annotated[
        Literal["simple-past"] | None,
        typer.Option(help="Draw only pairs with a Simple Past verb for tuning and testing."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides what is drawn.")] = 1,
    documents: Annotated[
        Path | None, _file("Each line's document. Tune and test sets get whole documents.")
    ] = None,
    by_document: Annotated[
        bool, typer.Option("--by-document", help="The same, with those that --zip or --xces names.")
    ] = False,
    tune_source: Annotated[Path | None, _file("Your own tune set, never filtered.")] = None,
    tune_target: Annotated[Path | None, _file("Its translation.")] = None,
    test_source: Annotated[Path | None, _file("Your own test set, never filtered.")] = None,
    test_target: Annotated[Path | None, _file("Its translation.")] = None,
    normalize: Annotated[
        bool | None, _step("Normalise punctuation (default: when tokenising).")
    ] = None,
    tokenize: Annotated[bool, _step("Tokenise. Turn it off for tokenised text.")] = True,
    clean: Annotated[bool, _step("Drop empty, overlong and badly proportioned pairs.")] = True,
    min_tokens: Annotated[int, _count("The fewest tokens a side may have.")] = 1,
    max_tokens: Annotated[int, _count("The most tokens a side may have.", 1)] = 80,
    max_ratio: Annotated[
        float, typer.Option(metavar="X", help="How many times longer one side may be.")
    ] = 9,
    deduplicate: Annotated[bool, _step("Keep only the first copy of a pair.")] = True,
    truecase: Annotated[bool, _step("Truecase, with a model of the training part.")] = True,
    label: Annotated[bool, _step("Label Simple Past verbs.")] = True,
    factor: Annotated[
        Literal["boundedness", "tense"],
        typer.Option(help="tense: the French or Spanish tense, learnt from the training part."),
    ] = "boundedness",
    large: Annotated[
        bool, typer.Option("--large", help="Learn the tense with a pretrained encoder. It is slow.")
    ] = False,
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    models: ModelsOption = None,
    min_confidence: MinConfidenceOption = 0.0,
    format: Annotated[
        Format, typer.Option("--format", help="Also write the factored source for this toolkit.")
    ] = "moses",
    list_dropped: Annotated[
        bool, typer.Option("--list-dropped", help="List every dropped line in dropped.tsv.")
    ] = False,
    jobs: JobsOption = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Turn a parallel corpus into train, tune and test files, plain and factored.

    Give --source and --target, or --zip, --tsv, --tmx or --xces. If a run is stopped, the same
    command resumes it.
    """
    options = {**locals(), "columns": _column_numbers(columns) if columns else None}
    from factorize.formats.printing import print_table
    from factorize.preparation import report
    from factorize.preparation.run import open_workers, prepare_folder
    from factorize.preparation.settings import from_options

    inputs, settings = from_options(options)
    with open_workers(jobs, scheduler) as workers:
        done = prepare_folder(
            inputs, output, settings, workers=workers, progress=progress, warn=warn
        )
    if done.reused_batches:
        say(f"Resumed: {done.reused_batches:,} finished batches were reused.")
    if done.tense_summary:
        say(done.tense_summary)
    if as_json:
        print_json(done.manifest.as_json())
        return
    for table in report.tables(done.manifest):
        print_table(table, stderr=True)
    say(f"Wrote {output}.")
