"""TreeTagger's English tag sets as Penn tags, and its stored output as sentences."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.lines import name_of, read_lines

MAX_SENTENCE_TOKENS = 100_000

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PENN_VARIANT, _BNC = _TABLES["penn-variant"], _TABLES["bnc"]
# In the BNC set, PRP is a preposition; in Penn's, a pronoun.
_ONLY_BNC = _BNC.keys() - {"PRP"}
# Both sets tell be, have, do and other verbs apart by the second letter. The third is the form.
_VERB = re.compile(r"V[BHDV]([DGNPZIB]?)")
_VERB_FORMS = {"I": "", "B": "P"}


def penn_tags(tags: Sequence[str]) -> list[str]:
    """Map one sentence's tags. A parameter file's name does not say which set it holds."""
    table = _PENN_VARIANT if _ONLY_BNC.isdisjoint(tags) else _PENN_VARIANT | _BNC
    return [
        "VB" + _VERB_FORMS.get(verb[1], verb[1])
        if (verb := _VERB.fullmatch(tag))
        else table.get(tag, tag)
        for tag in tags
    ]


def read_tagged(path: Path) -> Iterator[str]:
    """Read stored output, and yield each sentence as its words and tags in turn, tab-separated."""
    fields: list[str] = []
    for number, line in enumerate(read_lines(path), 1):
        row = [cell.strip() for cell in line.split("\t") if cell.strip()]
        is_markup = len(row) == 1 and row[0].startswith("<") and row[0].endswith(">")
        if len(row) >= 2:
            # With -prob or -proto, the lemma and more follow the tag, after spaces.
            fields += ["_".join(row[0].split()), row[1].split()[0]]
        elif row and not is_markup:
            raise FactorizeError(
                f"{name_of(path)}:{number}: expected a word, a tab and its tag. "
                "Run TreeTagger with -token."
            )
        if fields and (fields[-1] == "SENT" or row == ["</s>"]):
            yield "\t".join(fields)
            fields = []
        if len(fields) > 2 * MAX_SENTENCE_TOKENS:
            raise FactorizeError(
                f"{name_of(path)}:{number}: no SENT tag within the limit of "
                f"{MAX_SENTENCE_TOKENS:,} tokens. Is this TreeTagger's English output?"
            )
    if fields:
        yield "\t".join(fields)
