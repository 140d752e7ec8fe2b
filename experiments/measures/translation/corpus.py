"""Drawing the training, tuning and test sets from Europarl.

The draw depends on the tagger, so it is stored: `python -m experiments.measures.translation.corpus`
replaces it.
"""

import random
from pathlib import Path
from typing import Any

from experiments.data import (
    EUROPARL,
    EUROPARL_FRENCH,
    EUROPARL_SITTINGS,
    fingerprint,
    held_out_europarl,
    is_held_out,
    lines_of,
)
from factorize.formats.files import write_lines
from factorize.formats.lines import in_batches, read_lines
from factorize.labelling.simple_past import find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.text.normalizer import normalize
from factorize.text.tokenizer import tokenizer_for

# A letter for each line of Europarl. Lines marked UNUSED go into no model and no set.
ROLES = Path(__file__).with_name("roles.txt.xz")
TRAIN, MERT, DIAGNOSIS, TEST, UNUSED = "rmdt-"
TOKENS = range(5, 31)  # of a tuning or test sentence
TRAINING_PAIRS = 350_000
MERT_SENTENCES = 500
TEST_SENTENCES_WITHOUT_VERB = 500
# Three MERT runs of the baseline on this split. `--tune` runs MERT anew.
STORED_WEIGHTS = tuple(sorted(Path(__file__).with_name("weights").glob("baseline-*.ini")))
WEIGHTS_WITHOUT_CLASSES = tuple(
    path.parent / "without-classes" / path.name for path in STORED_WEIGHTS
)


def _short_sentences(lines: list[int]) -> tuple[list[int], list[int]]:
    """The distinct short ones among these lines, shuffled: with a Simple Past verb, and without."""
    english, french = lines_of(EUROPARL), lines_of(EUROPARL_FRENCH)
    distinct = {fingerprint(english[n]): n for n in lines if french[n].strip()}
    numbers = [n for n in distinct.values() if english[n].count(" ") < TOKENS.stop]
    random.Random(1).shuffle(numbers)
    tagger, tokenize = load_tagger("builtin"), tokenizer_for("en").tokenize
    with_verb: list[int] = []
    without: list[int] = []
    for batch in in_batches(english[n] for n in numbers):
        tokenized = enumerate(map(tokenize, batch.lines), batch.first_line - 1)
        short = {numbers[i]: tokens for i, tokens in tokenized if len(tokens) in TOKENS}
        for number, verbs in zip(short, find_verbs(tagger, list(short.values())), strict=True):
            (with_verb if verbs else without).append(number)
    return with_verb, without


def draw() -> list[str]:
    english, french, sittings = map(lines_of, (EUROPARL, EUROPARL_FRENCH, EUROPARL_SITTINGS))
    held_out = sorted(n - 1 for n in held_out_europarl())
    tuning_sittings = set(list(dict.fromkeys(sittings))[9::20])
    allowed = [n for n, line in enumerate(english) if not is_held_out(line)]
    tuning = [n for n in allowed if sittings[n] in tuning_sittings]
    reserved = {fingerprint(side[n]) for n in held_out + tuning for side in (english, french)}
    training = [
        n for n in allowed if reserved.isdisjoint(map(fingerprint, (english[n], french[n])))
    ]

    roles = dict.fromkeys(training, TRAIN)
    with_verb, without = _short_sentences(tuning)
    half = MERT_SENTENCES // 2
    roles |= dict.fromkeys(with_verb, DIAGNOSIS)
    roles |= dict.fromkeys(with_verb[:half] + without[:half], MERT)
    with_verb, without = _short_sentences(held_out)
    roles |= dict.fromkeys(with_verb + without[:TEST_SENTENCES_WITHOUT_VERB], TEST)
    return [roles.get(n, UNUSED) for n in range(len(english))]


def write_corpus(folder: Path) -> dict[str, Any]:
    """Write the sets, with the French elisions repaired. Return them as keywords of `prepare`."""
    roles = "".join(read_lines(ROLES))
    sides = {"source": lines_of(EUROPARL), "target": normalize(lines_of(EUROPARL_FRENCH), "fr")}
    files = {
        f"{prefix}{side}": (lines, wanted)
        for prefix, wanted in (("", TRAIN), ("tune_", MERT + DIAGNOSIS), ("test_", TEST))
        for side, lines in sides.items()
    }
    for name, (lines, wanted) in files.items():
        chosen = (lines[n] for letter in wanted for n, role in enumerate(roles) if role == letter)
        write_lines(folder / name, chosen)
    return {name: folder / name for name in files}


if __name__ == "__main__":
    write_lines(ROLES, ["".join(draw())])
