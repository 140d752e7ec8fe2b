"""`factorize label` and `factorize spread`, which write factored text."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.building import add_command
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
            metavar="[INPUT]",
            help="English: one sentence a line, a WMT test set, or MultiUN or OPUS XML, as a "
            "file, an archive or a folder.",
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
        typer.Option(help="Needed for TreeTagger's output, and for XML that is not named *.xml."),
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
    from factorize.labelling.label_corpus import label_corpus
    from factorize.labelling.labeller import LabelSettings

    with progress("Labelling") as advance:
        summary = label_corpus(
            source,
            output,
            LabelSettings(tagger, tagger_model, tuple(models or ()), min_confidence, explain),
            input_format=input_format,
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


def spread(
    factored: Annotated[
        Path, typer.Argument(metavar="FACTORED", help="word|FACTOR text from `label` or `prepare`.")
    ],
    pieces: Annotated[
        Path,
        typer.Argument(metavar="[PIECES]", help="The same words after BPE or SentencePiece."),
    ] = Path("-"),
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ] = Path("-"),
    format_name: Annotated[
        Literal["moses", "sockeye", "marian", "opennmt"],
        typer.Option("--format", help="sockeye and marian write further files beside -o."),
    ] = "moses",
) -> None:
    """Give each subword piece the factor of its word.

    `adopted|BOUNDED` and `adop@@ ted` become `adop@@|BOUNDED ted|BOUNDED`. Pieces that do not
    spell the words are refused. `-` is stdin or stdout.
    """
    from factorize.labelling.spread import spread_corpus

    written = spread_corpus(factored, pieces, output, format_name)
    if len(written) > 1:
        say(f"Wrote {', '.join(map(str, written))}.")


def register(app: typer.Typer) -> None:
    add_command(app, label)
    add_command(app, spread)
