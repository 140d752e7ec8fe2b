"""How the verbs of `labels/un-reports-test.tsv` were drawn. It prints them for labelling.

The finder proposes the verbs of the held-out UN reports, and no classifier runs. The test set is
the first 1,000 of them, in this order, that the labeller confirmed as Simple Past.
"""

import random
from collections.abc import Iterator

from experiments.data import UN_REPORTS, fingerprint, held_out_un_reports
from factorize.labelling.simple_past import find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.text.escaping import unescape
from factorize.text.tokenizer import tokenizer_for

SEED = 1
PROPOSED_VERBS = 1100


def proposed_rows() -> Iterator[str]:
    """Give a row for each verb: collection, line, positions, and the sentence with it marked."""
    tagger, tokenize = load_tagger(), tokenizer_for("en").tokenize
    seen: set[str] = set()
    for collection in UN_REPORTS:
        lines = []
        for line in held_out_un_reports(collection):
            if fingerprint(line.text) not in seen:
                seen.add(fingerprint(line.text))
                lines.append(line)
        sentences = [tokenize(line.text) for line in lines]
        for line, tokens, verbs in zip(
            lines, sentences, find_verbs(tagger, sentences), strict=True
        ):
            for verb in verbs:
                marked = [f"[{t}]" if i in verb.positions else t for i, t in enumerate(tokens)]
                positions = ",".join(map(str, verb.positions))
                yield f"{collection}\t{line.number}\t{positions}\t{unescape(' '.join(marked))}"


if __name__ == "__main__":
    print(*random.Random(SEED).sample(list(proposed_rows()), PROPOSED_VERBS), sep="\n")
