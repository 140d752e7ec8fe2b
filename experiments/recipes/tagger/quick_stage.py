"""The quick stage: teach a small LSTM the full one's answers, and find when to trust it."""

import json
from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from experiments.cache import cached
from experiments.recipes.tagger import network, train
from experiments.recipes.tagger.later_text import Sentences, running_text
from experiments.recipes.tagger.texts import treebank_sentences
from factorize.labelling.simple_past import find_groups
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import QUICK_PREFIX, SHORT_PREFIX, BuiltinTagger, is_short

WIDTH = 48
EPOCHS = 12
TRAINED = ("lstm0", "output", "output_bias")
HELD_BACK_EVERY = 10
# The share of groups that may differ from the full LSTM's. Where the two differ, each is right
# about as often, so on EWT's development set F1 moves by only 0.001.
CHANGED_GROUPS = 0.01


def quick_stage(folder: Path) -> None:
    """Add the quick LSTM and its limit of uncertainty to the tagger in `folder`."""
    tagger = BuiltinTagger(folder)
    tags = list(tagger.tags)
    vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
    threshold = json.loads((folder / "config.json").read_bytes())["screen_threshold"]
    training = _long_lines_that_pass(tagger)
    held_back = training[::HELD_BACK_EVERY]
    del training[::HELD_BACK_EVERY]

    later = QUICK_PREFIX, SHORT_PREFIX
    first_stage_weights = [
        array for name, array in tagger.weights.items() if not name.startswith(later)
    ]
    inputs = *first_stage_weights, training, WIDTH, EPOCHS
    tagger.weights |= cached("quick-lstm", partial(_quick_lstm, tagger, training), *inputs)
    settings = {"screen_threshold": threshold, "doubt_limit": _limit(tagger, held_back)}
    train.save(folder, vocabulary, tags, tagger.weights, **settings)


def _long_lines_that_pass(tagger: BuiltinTagger) -> Sentences:
    """Gather the kind of line that the quick LSTM will meet."""
    sentences = running_text() + [list(each.words) for each in treebank_sentences()]
    passed = (sentences[number] for number in tagger.worth_tagging(sentences))
    return [words for words in passed if not is_short(words)]


def _quick_lstm(tagger: BuiltinTagger, sentences: Sentences) -> Mapping[str, np.ndarray]:
    torch.manual_seed(1)
    blocks = train.with_probabilities(
        sentences, train.tag_probabilities(tagger, sentences), tagger.coder
    )
    # It is too small to learn its text by heart, so it needs no dropout.
    lstm = network.Network.with_words_of(tagger.weights, [WIDTH], dropout=0.0)
    train.fit(lstm, blocks, list(tagger.tags), epochs=EPOCHS, learning_rate=1e-2)
    weights = lstm.export()
    return {QUICK_PREFIX + name: weights[name] for name in TRAINED}


def _limit(tagger: BuiltinTagger, sentences: Sentences) -> float:
    """Find the highest limit of uncertainty at which few enough groups change."""
    codes, lengths = tagger.encode(sentences)
    best, uncertainties = tagger.quick_tags(codes, lengths, np.arange(len(sentences)))
    quick_tags = iter(tagger.tags[best])
    quick = [TaggedSentence(words, list(islice(quick_tags, len(words)))) for words in sentences]
    full = train.most_likely(
        sentences, train.tag_probabilities(tagger, sentences), list(tagger.tags)
    )
    full_groups, quick_groups = _groups(full), _groups(quick)
    changes = np.array([len(a ^ b) for a, b in zip(full_groups, quick_groups, strict=True)])

    surest_first = np.argsort(uncertainties)
    allowed = CHANGED_GROUPS * sum(map(len, full_groups))
    trusted = surest_first[np.cumsum(changes[surest_first]) <= allowed]
    print(f"quick LSTM: settles {len(trusted) / len(sentences):.0%} of the held-back lines")
    return float(uncertainties[trusted[-1]])


def _groups(sentences: list[TaggedSentence]) -> list[set[tuple[int, ...]]]:
    return [{group.indices for group in find_groups(sentence)} for sentence in sentences]
