"""Verbs for the teacher to label, from the texts that a shipped model may learn from.

The encoder's time goes by sentences. So the pool takes the other verbs of the sentences that it
has read for the teacher's own training, which cost nothing more.
"""

from experiments.cache import cached
from experiments.recipes.boundedness.labelled import finder_fingerprint, may_be_learnt, table_rows
from experiments.recipes.boundedness.texts import text_lines
from factorize.formats.lines import in_batches
from factorize.labelling.classifier.features.encoder import PASSAGE_WORDS
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.text.tokenizer import tokenizer_for

TEXTS = ("un-train", "ewt", "novels", "ntrex", "wordnet", "europarl")


def pool_lines(name: str) -> list[str]:
    rows = [row for row in table_rows("least-sure") if row["text"] == name]
    if name not in ("wordnet", "europarl"):
        rows += table_rows(f"{name}-verbs")
    lines = dict.fromkeys(text_lines(name)[int(row["line"]) - 1] for row in rows)
    return list(filter(may_be_learnt, lines))


def _verbs_in(lines: list[str]) -> list[FoundVerb]:
    """Find the verbs, without `be`, which is frequent and never in doubt."""
    tokenize = tokenizer_for("en").tokenize
    return [
        verb
        for batch in in_batches(lines)
        for of_line in find_verbs(load_tagger(), list(map(tokenize, batch.lines)))
        for verb in of_line
        if verb.group.lemma != "be" and len(verb.sentence.words) <= PASSAGE_WORDS
    ]


def pool_verbs(name: str) -> list[FoundVerb]:
    lines = pool_lines(name)
    return cached("pool", lambda: _verbs_in(lines), lines, finder_fingerprint())
