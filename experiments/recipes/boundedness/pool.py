"""Unlabelled verbs for the teacher to label, from the texts that a shipped model may learn from."""

import random
import sys

from experiments.cache import cached
from experiments.data import is_held_out, lines_of
from experiments.recipes.boundedness.labelled import TEXTS, TREEBANK_TEXT, finder_fingerprint
from factorize.formats.lines import in_batches
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.text.tokenizer import tokenizer_for

# The most words in a line of each text. The encoder's time goes by words, so short lines give
# most for it. UN text is scarce, and all of it is wanted.
LONGEST_LINE = {"un-train": sys.maxsize, "ewt": 30, "novels": 35, "ntrex": 30, "europarl": 14}
EUROPARL_LINES = 30_000


def pool_lines(name: str) -> list[str]:
    lines = lines_of(TEXTS[name])
    if name == "ewt":
        lines = [each.removeprefix(TREEBANK_TEXT) for each in lines if TREEBANK_TEXT in each]
    short = [line for line in dict.fromkeys(lines) if len(line.split()) <= LONGEST_LINE[name]]
    allowed = [line for line in short if not is_held_out(line)]
    return random.Random(1).sample(allowed, EUROPARL_LINES) if name == "europarl" else allowed


def _verbs_in(lines: list[str]) -> list[FoundVerb]:
    """Find the verbs, without `be`, which is frequent and never in doubt."""
    tokenize = tokenizer_for("en").tokenize
    return [
        verb
        for batch in in_batches(lines)
        for of_line in find_verbs(load_tagger(), list(map(tokenize, batch.lines)))
        for verb in of_line
        if verb.group.lemma != "be"
    ]


def pool_verbs(name: str) -> list[FoundVerb]:
    lines = pool_lines(name)
    return cached("pool", lambda: _verbs_in(lines), lines, finder_fingerprint())
