"""How the noun classes of `clause-2` were made. Stored models depend on them, so they are final."""

import textwrap
from collections import defaultdict
from pathlib import Path

from experiments.data import WORDNET
from experiments.papers.lexicons import most_frequent_sense
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.labelling.classifier import features

NOUN_CLASSES = Path(features.__file__).with_name("noun_classes.toml")
# WordNet's lexicographer files 3 to 28, as lexnames(5WN) lists them.
SUPERSENSES = """top act animal artifact attribute body cognition communication event feeling food
group location motive object person phenomenon plant possession process quantity relation shape
state substance time""".split()  # noqa: SIM905
FIRST_NOUN_FILE = 3
LONGEST_RARE_NOUN = 8
HEADER = """\
# The supersense of each noun's most frequent sense, for the feature set `clause-2`. From WordNet
# 3.0, Copyright 2006 by Princeton University, under the terms in WORDNET-LICENSE in this folder."""


def main() -> None:
    nouns = defaultdict(list)
    for fields in map(str.split, read_lines(WORDNET / "index.noun")):
        noun = fields[0]
        if noun.isalpha() and (sense := most_frequent_sense(noun, "noun")):
            synsets = int(fields[2])
            is_attested = fields[-synsets - 1] != "0"
            if is_attested or synsets > 1 or len(noun) <= LONGEST_RARE_NOUN:
                nouns[SUPERSENSES[int(sense.supersense) - FIRST_NOUN_FILE]].append(noun)
    entries = [
        f"{name} = '''\n{textwrap.fill(' '.join(words), 100)}\n'''" for name, words in nouns.items()
    ]
    write_lines(NOUN_CLASSES, [HEADER, *sorted(entries)])
