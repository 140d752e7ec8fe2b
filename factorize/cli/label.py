"""`factorize label`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.common import (
    JobsOption,
    MinConfidenceOption,
    ModelsOption,
    OutputOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    progress,
    say,
)


def label(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="[INPUT]", help="English, one sentence a line; .gz, .xz, .bz2 and .zst too."
        ),
    ] = Path("-"),
    output: OutputOption = Path("-"),
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="The input is tokenised: keep its tokens.")
    ] = False,
    output_format: Annotated[
        Literal["moses", "jsonl", "sockeye", "marian", "opennmt"],
        typer.Option("--format", help="sockeye and marian write further files beside -o."),
    ] = "moses",
    input_format: Annotated[
        Literal["text", "xml", "treetagger"] | None,
        typer.Option(help="MultiUN or OPUS XML (the default for *.xml), or TreeTagger's output."),
    ] = None,
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    models: ModelsOption = None,
    min_confidence: MinConfidenceOption = 0.0,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show the features that decided each verb, on stderr."),
    ] = False,
    jobs: JobsOption = 1,
    as_json: Annotated[
        bool,
        typer.Option("--json", help="Print the summary as JSON: on stdout with -o, else stderr."),
    ] = False,
) -> None:
    """Write each token as word|FACTOR, with Simple Past verbs BOUNDED or UNBOUNDED."""
    from factorize.workflows.labelling.label_corpus import guess_input_format, label_corpus
    from factorize.workflows.labelling.labeller import LabelSettings

    with progress("Labelling") as advance:
        summary = label_corpus(
            source,
            output,
            LabelSettings(tagger, tagger_model, tuple(models or ()), min_confidence, explain),
            input_format=input_format or guess_input_format(source),
            tokenized=tokenized,
            output_format=output_format,
            jobs=jobs,
            advance=advance,
            note=say,
        )
    speed = round(summary.tokens / summary.seconds)
    if as_json:
        print_json(vars(summary) | {"tokens_per_second": speed}, stderr=output == Path("-"))
        return
    by_label = ", ".join(f"{count:,} {name}" for name, count in summary.verbs.items())
    say(
        f"Lines: {summary.lines:,}. Tokens: {summary.tokens:,}. "
        f"Simple Past verbs: {summary.verbs.total():,} ({by_label}). "
        f"{summary.seconds:.1f} s, {speed:,} tokens/s."
    )


def register(app: typer.Typer) -> None:
    app.command()(label)
