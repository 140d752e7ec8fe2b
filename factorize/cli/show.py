"""`factorize show`, and printing factored text with its verbs in colour."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.common import say, warn
from factorize.errors import FactorizeError
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.text.escaping import split_tokens, unescape

_COLOURS = [
    typer.colors.BLUE,
    typer.colors.YELLOW,
    typer.colors.GREEN,
    typer.colors.MAGENTA,
    typer.colors.CYAN,
    typer.colors.RED,
]
_DROPPED_SHOWN_BY_DEFAULT = 2
_CHARACTERS_SHOWN = 600


def coloured(factored: str, labels: Sequence[str] = (BOUNDED, UNBOUNDED)) -> str:
    """Write a factored line for reading: labels in colour, and no NULL or escapes."""
    shown = []
    for token in split_tokens(_printable(factored)):
        word, *factors = token.split("|")
        found = [factor.upper() for factor in factors if factor.upper() in labels]
        if found:
            colour = _COLOURS[labels.index(found[0]) % len(_COLOURS)]
            shown.append(typer.style("|".join([unescape(word), *factors]), fg=colour, bold=True))
        else:
            shown.append(unescape(word))
    return " ".join(shown)


def _printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(c if c.isprintable() or c in "\xa0\u202f" else ascii(c)[1:-1] for c in text)


def show(
    corpus: Annotated[
        Path,
        typer.Argument(
            metavar="FACTORED|PREPARED_DIR",
            help="A word|FACTOR file, - for stdin, or a folder from `factorize prepare`.",
        ),
    ],
    label: Annotated[
        str | None,
        typer.Option(
            "--label", metavar="LABEL", help="Show only lines that have a verb with this label."
        ),
    ] = None,
    lemma: Annotated[
        str | None,
        typer.Option(metavar="VERB", help="Show only lines that have this verb, such as `take`."),
    ] = None,
    dropped: Annotated[
        str | None,
        typer.Option(
            metavar="REASON",
            help="Show the pairs that `prepare` dropped for this reason, such as too_long. "
            "Give `all` for every reason.",
        ),
    ] = None,
    split: Annotated[
        Literal["train", "tune", "test"],
        typer.Option(help="Which part of a prepared folder to show."),
    ] = "train",
    sample: Annotated[int, typer.Option(min=1, max=10_000, help="How many lines to show.")] = 10,
    seed: Annotated[
        int, typer.Option(help="The seed of the sample. Another seed gives other lines.")
    ] = 1,
) -> None:
    """Print a sample of labelled sentences, or of the pairs that `prepare` dropped."""
    from factorize.preparation.sample_corpus import ALL_REASONS, sample_corpus

    if dropped:
        if label or lemma:
            raise FactorizeError("dropped pairs have no labels. Leave out --label and --lemma.")
        _show_dropped(corpus, dropped, sample, seed)
        return
    found = sample_corpus(corpus, split=split, size=sample, seed=seed, label=label, lemma=lemma)
    are_aspects = set(found.labels) <= {BOUNDED, UNBOUNDED}
    labels = [BOUNDED, UNBOUNDED] if are_aspects else found.labels
    for line in found.lines:
        typer.echo(f"{line.number:>7}  {coloured(line.factored, labels)}")
        if line.target is not None:
            typer.secho(f"{'':>7}  {_printable(unescape(line.target))}\n", dim=True)
    say(f"Shown: {len(found.lines):,} of the {found.lines_read:,} lines of {found.file}.")
    if corpus.is_dir() and not (label or lemma):
        try:
            _show_dropped(corpus, ALL_REASONS, min(sample, _DROPPED_SHOWN_BY_DEFAULT), seed)
        except FactorizeError as error:  # the sample above is still worth having
            warn(str(error))


def _show_dropped(folder: Path, reason: str, size: int, seed: int) -> None:
    from factorize.preparation.manifest import read_manifest
    from factorize.preparation.sample_corpus import sample_dropped

    samples = sample_dropped(folder, reason, size=size, seed=seed)
    name_corpora = len(read_manifest(folder).corpora) > 1
    if not samples:
        say("No pair was dropped.")
    for name, (count, pairs) in samples.items():
        typer.secho(f"\nDropped as {name}: {len(pairs):,} of {count:,}\n", bold=True)
        named = ""
        for pair in pairs:
            texts = [pair.source, pair.target]
            if pair.flaw:  # which stands for the text that was not read
                texts = [*filter(None, texts), pair.flaw]
            first, *others = texts
            if name_corpora and pair.corpus != named:
                named = pair.corpus
                typer.secho(f"{_printable(pair.corpus)}:", dim=True)
            typer.echo(f"{pair.line:>7}  {_excerpt(first)}")
            for text in others:
                typer.secho(f"{'':>7}  {_excerpt(text)}\n", dim=True)


def _excerpt(text: str) -> str:
    ending = " …" if len(text) > _CHARACTERS_SHOWN else ""
    return _printable(text[:_CHARACTERS_SHOWN]) + ending if text.strip() else "(no text)"
