"""Fit the quick pass to the LSTM's answers, so that it can spare the LSTM most long sentences."""

from collections.abc import Sequence

import numpy as np
import torch

from experiments.recipes.tagger import train
from experiments.recipes.tagger.mining import in_the_past
from experiments.recipes.tagger.network import QuickNetwork
from factorize.tagging.builtin import SHORT_WORDS, BuiltinTagger

EPOCHS = 5
# Its doubts about past forms decide how often the LSTM must run.
DECISIVE_WEIGHT = 12.0


def train_quick_pass(
    tagger: BuiltinTagger, sentences: Sequence[Sequence[str]], un: Sequence[Sequence[str]]
) -> dict[str, np.ndarray]:
    """Return its weights. The scarce UN sentences are also shown moved into the past."""
    torch.manual_seed(1)
    tags = list(tagger.tags)
    guessed = train.most_likely(un, train.chances_by(tagger, un), tags)
    shifted = [past.words for past in map(in_the_past, guessed) if past]
    distinct = dict.fromkeys(map(tuple, [*sentences, *shifted]))
    # In use, it meets only the long sentences that pass the screen.
    long = [words for words in distinct if len(words) > SHORT_WORDS]
    passing = [long[number] for number in tagger.worth_tagging(long)]
    print(f"quick pass: {sum(map(len, passing)):,} words", flush=True)
    quick = QuickNetwork(tagger.weights)
    train.fit(
        quick,
        train.with_chances(passing, train.chances_by(tagger, passing), tagger.coder),
        tags,
        epochs=EPOCHS,
        learning_rate=6e-3,
        decisive_weight=DECISIVE_WEIGHT,
        hide_words=False,  # the answers are what the LSTM said when it saw every word
    )
    return quick.export()
