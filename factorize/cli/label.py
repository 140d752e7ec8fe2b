"""`factorize label` and `factorize spread`, which write factored text."""

from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.common import print_json, progress, say, warn
from factorize.formats.table_options import describe_columns
from factorize.labelling.settings import LabelCorpusSettings, SpreadSettings


def label(
    settings: LabelCorpusSettings,
    as_json: Annotated[
        bool,
        typer.Option("--json", help="Print the summary as JSON: on stdout with -o, else stderr."),
    ] = False,
) -> None:
    """Write each token as word|FACTOR, with Simple Past verbs BOUNDED or UNBOUNDED."""
    from factorize.labelling.label_corpus import label_corpus

    with progress("Labelling") as advance:
        summary = label_corpus(settings, warn, say, advance)
    speed = round(summary.tokens / summary.seconds)
    if as_json:
        print_json(
            vars(summary) | {"tokens_per_second": speed}, stderr=settings.output == Path("-")
        )
        return
    for sentence in describe_columns(summary.columns):
        say(sentence)
    by_label = ", ".join(f"{count:,} {name}" for name, count in summary.verbs.items())
    say(
        f"Lines: {summary.lines:,}. Tokens: {summary.tokens:,}. "
        f"Simple Past verbs: {summary.verbs.total():,} ({by_label}). "
        f"{summary.seconds:.1f} s, {speed:,} tokens/s."
    )


def spread(settings: SpreadSettings) -> None:
    """Give each subword piece the factor of its word.

    `adopted|BOUNDED` and `adop@@ ted` become `adop@@|BOUNDED ted|BOUNDED`. Pieces that do not
    spell the words are refused. `-` is stdin or stdout.
    """
    from factorize.labelling.spread import spread_corpus

    written = spread_corpus(settings)
    if len(written) > 1:
        say(f"Wrote {', '.join(map(str, written))}.")
