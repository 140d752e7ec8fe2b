"""Lemmas of past forms, from a shipped table, so that every tagger gives the same ones."""

import re
from functools import cache
from pathlib import Path

from factorize.formats.lines import read_lines

TABLE = Path(__file__).parents[2] / "models" / "tagger" / "verb-forms.tsv.gz"
# Spelling rules for verbs that the table lacks; the first that matches decides.
_ENDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(.+[^aeiou])ied$", r"\1y"),
        (r"(.+([bdgmnprt]))\2ed$", r"\1"),
        (r"(.+(?:[cuvz]|[^s]s|[^aeiourl]l|[^aeiou][aiou][bdgkmnrt]))ed$", r"\1e"),
        (r"(..+)ed$", r"\1"),
    ]
]


@cache
def _table() -> dict[str, tuple[str, str]]:
    """For each form: its lemma, and which of VBD and VBN it can be."""
    rows = (line.split("\t") for line in read_lines(TABLE))
    return {form: (lemma, tags) for form, lemma, tags in rows}


def past_lemma(form: str) -> str:
    """The lemma of a lower-case past tense or participle."""
    if entry := _table().get(form):
        return entry[0]
    prefix, hyphen, rest = form.rpartition("-")
    if hyphen and rest:
        return prefix + hyphen + past_lemma(rest)
    for ending, replacement in _ENDINGS:
        if match := ending.fullmatch(form):
            return match.expand(replacement)
    return form


def is_participle(form: str) -> bool:
    """Whether a lower-case word is some verb's past participle, and differs from its base form."""
    lemma, tags = _table().get(form, (form, ""))
    return "VBN" in tags and form != lemma


def is_past_tense(form: str) -> bool:
    return "VBD" in _table().get(form, ("", ""))[1]
