"""Giving the subword pieces of a corpus the factors of their words."""

from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting
from factorize.formats.lines import in_batches, name_of, read_aligned
from factorize.labelling.factors.formats import FACTOR_WRITERS
from factorize.labelling.factors.subwords import SpreadError, spread
from factorize.labelling.settings import SpreadSettings
from factorize.text.escaping import split_tokens


def spread_corpus(settings: SpreadSettings) -> list[Path]:
    """Write the factored pieces, and name the files written."""
    factored, pieces, output = settings.factored, settings.pieces, settings.output
    rows, ahead = tee(read_aligned(factored, pieces))
    first_token = next(chain.from_iterable(split_tokens(line) for line, _ in ahead), "word|NULL")
    del ahead  # or tee would keep every row for it
    if not (factor_count := first_token.count("|")):
        raise FactorizeError(
            f"{name_of(factored)}: its first word, {first_token[:40]!r}, has no factor. "
            "Give the word|FACTOR file first, and the pieces second."
        )
    writer = FACTOR_WRITERS[settings.format](((),) * factor_count)
    paths = writer.paths(output)
    refuse_overwriting(paths, [factored, pieces])
    batches = in_batches(_spread_lines(rows, factor_count, factored, pieces))
    writer.write(output, (writer.convert("\n".join([*batch.lines, ""])) for batch in batches))
    return paths


def _spread_lines(
    rows: Iterable[tuple[str, ...]], factor_count: int, factored: Path, pieces: Path
) -> Iterator[str]:
    for number, (words, segmented) in enumerate(rows, 1):
        try:
            yield spread(words, segmented, factor_count)
        except SpreadError as error:
            raise FactorizeError(
                f"{name_of(factored)}:{number} and {name_of(pieces)}:{number}: {error}. Apply BPE "
                "or SentencePiece to the words of the factored file: same lines, tokens and case."
            ) from error
