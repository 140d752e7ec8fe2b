"""`factorize prepare` and `factorize prepare-input`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from factorize.cli.common import (
    JobsOption,
    JsonOption,
    MinConfidenceOption,
    ModelsOption,
    OutputOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    progress,
    say,
    warn,
)

Format = Literal["moses", "sockeye", "marian", "opennmt"]


def register(app: typer.Typer) -> None:
    app.command("prepare")(prepare)
    app.command("prepare-input")(prepare_input)


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


def _count(text: str, minimum: int = 0) -> Any:
    return typer.Option(metavar="N", min=minimum, help=text)


def _step(text: str) -> Any:
    return typer.Option(help=text)


def prepare(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")],
    source: Annotated[Path | None, _file("English, one sentence a line.")] = None,
    target: Annotated[Path | None, _file("Its translation, line by line.")] = None,
    zip: Annotated[Path | None, _file("OPUS' download in Moses format, unopened.")] = None,
    tmx: Annotated[Path | None, _file("A translation memory.")] = None,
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
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    models: ModelsOption = None,
    min_confidence: MinConfidenceOption = 0.0,
    format_name: Annotated[
        Format, typer.Option("--format", help="Also write the factored source for this toolkit.")
    ] = "moses",
    list_dropped: Annotated[
        bool, typer.Option("--list-dropped", help="Write their line numbers to dropped.tsv.")
    ] = False,
    jobs: JobsOption = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Turn a parallel corpus into train, tune and test files, plain and factored.

    Give --source and --target, or --zip, --tmx or --xces. If a run is stopped, the same command
    resumes it.
    """
    from factorize.corpus.cleaning import Limits
    from factorize.errors import FactorizeError
    from factorize.tables.printing import print_table
    from factorize.workflows.cluster import cluster_workers
    from factorize.workflows.labelling.labeller import LabelSettings
    from factorize.workflows.prepare import report, run
    from factorize.workflows.prepare.settings import Inputs, Settings, TextSettings
    from factorize.workflows.shards import local_workers

    if scheduler and jobs > 1:
        raise FactorizeError("--jobs starts workers here, and --scheduler uses others. Give one.")
    inputs = Inputs(
        source=source,
        target=target,
        zip=zip,
        tmx=tmx,
        xces=xces,
        documents=documents,
        tune_source=tune_source,
        tune_target=tune_target,
        test_source=test_source,
        test_target=test_target,
        monolingual=monolingual,
    )
    labelling = LabelSettings(tagger, tagger_model, tuple(models or ()), min_confidence)
    settings = Settings(
        # Normalising would glue tokens together again, as in `( a )` and `note :`.
        text=TextSettings(language, tokenize if normalize is None else normalize, tokenize),
        limits=Limits(min_tokens, max_tokens, max_ratio) if clean else None,
        deduplicate=deduplicate,
        tune_size=tune_size,
        test_size=test_size,
        train_size=train_size,
        by_document=by_document,
        seed=seed,
        truecase=truecase,
        labelling=labelling if label else None,
        format=format_name,
        list_dropped=list_dropped,
    )
    with cluster_workers(scheduler) if scheduler else local_workers(jobs) as workers:
        done = run.prepare(inputs, output, settings, workers=workers, progress=progress, warn=warn)
    if done.reused_shards:
        say(f"Resumed: {done.reused_shards:,} finished shards were reused.")
    if as_json:
        print_json(done.manifest.as_json())
        return
    for table in report.tables(done.manifest):
        print_table(table, stderr=True)
    say(f"Wrote {output}.")


def prepare_input(
    folder: Annotated[
        Path, typer.Argument(metavar="PREPARED_DIR", help="A folder from `factorize prepare`.")
    ],
    source: Annotated[
        Path, typer.Argument(metavar="[INPUT]", help="English, one sentence a line; - is stdin.")
    ] = Path("-"),
    output: OutputOption = Path("-"),
    plain: Annotated[
        bool, typer.Option("--plain", help="Leave out the factors, for the baseline system.")
    ] = False,
    format_name: Annotated[
        Format | None, typer.Option("--format", help="Default: that of the prepared folder.")
    ] = None,
    models: Annotated[
        list[Path] | None,
        typer.Option("--model", metavar="DIR", help="Where the folder's model is, if it moved."),
    ] = None,
    jobs: JobsOption = 1,
) -> None:
    """Prepare new English text for decoding, with a prepared folder's truecaser and settings."""
    from factorize.workflows.prepare.new_text import prepare_new_text
    from factorize.workflows.shards import local_workers

    with local_workers(jobs) as workers:
        prepare_new_text(
            folder,
            source,
            output,
            plain=plain,
            format_name=format_name,
            models=models or (),
            workers=workers,
            warn=warn,
        )
