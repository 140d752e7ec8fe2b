"""Unlabelled verbs for the teacher to label, from the texts that a shipped model may learn from."""

import random

from experiments.cache import cached
from experiments.recipes.boundedness.labelled import finder_fingerprint, may_be_learnt
from experiments.recipes.boundedness.texts import text_lines
from factorize.formats.lines import in_batches
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.text.tokenizer import tokenizer_for

TEXTS = ("un-train", "ewt", "novels", "ntrex", "wordnet", "europarl")
# Europarl alone has more than the encoder can read on a CPU. Its time goes by words, so short
# lines give most for it.
EUROPARL_LINES = 70_000
EUROPARL_LONGEST = 28  # words


def pool_lines(name: str) -> list[str]:
    lines = [line for line in dict.fromkeys(text_lines(name)) if line]
    if name == "europarl":
        short = [line for line in lines if len(line.split()) <= EUROPARL_LONGEST]
        lines = random.Random(1).sample(short, EUROPARL_LINES)
    return list(filter(may_be_learnt, lines))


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
