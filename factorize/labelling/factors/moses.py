"""Reading `word|FACTOR` lines."""

from collections.abc import Collection, Iterable

from factorize.errors import FactorizeError
from factorize.labels import BOUNDED, NULL, UNBOUNDED
from factorize.text.escaping import split_tokens

OPENNMT_SEPARATOR = "\uffe8"


def looks_factored(line: str, labels: Collection[str] = ()) -> bool:
    """Tell factors from a stray bar, as in `Home | About` or `either|or`."""
    if "|" not in line and OPENNMT_SEPARATOR not in line:
        return False
    tokens = [token.split("|") for token in split_tokens(line.replace(OPENNMT_SEPARATOR, "|"))]
    if not tokens or not all(len(parts) > 1 and all(parts) for parts in tokens):
        return False
    known = {NULL, BOUNDED, UNBOUNDED, *labels}
    return len(tokens) >= 3 or all(parts[-1] in known for parts in tokens)


def refuse_factors(
    numbered_lines: Iterable[tuple[int, str]], name: str, labels: Collection[str] = ()
) -> None:
    for number, line in numbered_lines:
        if looks_factored(line, labels):
            raise FactorizeError(
                f"{name}:{number}: this line already has factors. Give the plain text, "
                "or write &#124; for a bar that belongs to a word."
            )


def split_factors(line: str) -> tuple[list[str], list[list[str]]]:
    """A factored line's words, and each word's factors."""
    tokens = [token.split("|") for token in split_tokens(line)]
    return [parts[0] for parts in tokens], [parts[1:] for parts in tokens]
