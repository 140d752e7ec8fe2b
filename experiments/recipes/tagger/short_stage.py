"""The short stage: add an LSTM for short sentences to the first stage."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from experiments.cache import cached
from experiments.data import EVERYDAY
from experiments.measures.finder import PLAIN_DEVELOPMENT, plain_sentences
from experiments.recipes.tagger import generated, mining, network, train
from experiments.recipes.tagger.later_text import Sentences, real_text, teacher_tagged_text
from experiments.recipes.tagger.texts import treebank_sentences
from factorize.labelling.tagging import TaggedSentence, word_codes
from factorize.labelling.tagging.builtin import SHORT_PREFIX, SHORT_WORDS, BuiltinTagger, is_short
from factorize.labelling.tagging.penn import penn_words

GENERATED_SENTENCES = 110_000
TREEBANK_REPEATS = 5
TEACHER_REPEATS = 3
# A little more than it will meet, as real sentences of the right length are scarce.
MOST_WORDS = SHORT_WORDS + 4
EPOCHS = 2
RETRAINED = ("lstm0", "lstm1", "output", "output_bias")

Weights = Mapping[str, np.ndarray]


def short_stage(first: Path, folder: Path) -> None:
    """Go on from the tagger in `first`, and save the finished one in `folder`."""
    tagger, text = BuiltinTagger(first), real_text()
    tags = list(tagger.tags)
    vocabulary = json.loads((first / "vocabulary.json").read_bytes())
    treebank, from_teacher = treebank_sentences(), teacher_tagged_text(tagger, text)
    known = [[each.words, each.tags] for each in treebank + from_teacher]
    inputs = first, text, known, _measuring_sentences(), generated.GRAMMAR

    lstm = cached("short-lstm", partial(_short_lstm, tagger, text, treebank, from_teacher), *inputs)
    threshold = json.loads((first / "config.json").read_bytes())["screen_threshold"]
    weights = {**tagger.weights, **lstm}
    train.save(folder, vocabulary, tags, weights, screen_threshold=threshold)


def _short_lstm(
    tagger: BuiltinTagger,
    text: dict[str, Sentences],
    treebank: list[TaggedSentence],
    from_teacher: list[TaggedSentence],
) -> Weights:
    """Fine-tune a copy of the LSTM. Real text keeps its old tags, so that it does not forget."""
    torch.manual_seed(1)
    tags = list(tagger.tags)
    corrected = {tuple(sentence.words) for sentence in from_teacher}
    blocks, self_tagged = [], []
    for sentences in text.values():
        replayed = [words for words in sentences if _fits(words) and tuple(words) not in corrected]
        probabilities = train.tag_probabilities(tagger, replayed)
        blocks += train.with_probabilities(replayed, probabilities, tagger.coder)
        self_tagged += train.most_likely(replayed, probabilities, tags)
    known = treebank * TREEBANK_REPEATS + from_teacher * TEACHER_REPEATS
    # The present form shows which verbs are finite, so these come with sure answers.
    for sentence in self_tagged + treebank:
        past = mining.in_the_past(sentence)
        if past and past != sentence and mining.has_ambiguous_past(past):
            known.append(past)
    known += filter(None, map(mining.with_late_particle, treebank + self_tagged))
    known += _generated(treebank + self_tagged, GENERATED_SENTENCES)
    known = [sentence for sentence in known if _fits(sentence.words)]
    blocks += train.with_known_tags(known, tagger.coder, tags)
    print(f"short LSTM: {sum(codes[..., 0].numel() for codes, _ in blocks):,} words", flush=True)
    lstm = network.Network.restored(tagger.weights)
    train.fit(lstm, blocks, tags, epochs=EPOCHS, learning_rate=2e-3)
    weights = lstm.export()
    return {SHORT_PREFIX + name: weights[name] for name in RETRAINED}


def _fits(words: Sequence[str]) -> bool:
    return len(words) <= MOST_WORDS or is_short(words)


def _measuring_sentences() -> list[str]:
    sentences = plain_sentences(EVERYDAY) + plain_sentences(PLAIN_DEVELOPMENT)
    return [" ".join(penn_words(sentence.tokens).words).lower() for sentence in sentences]


def _generated(real: list[TaggedSentence], count: int) -> list[TaggedSentence]:
    """Generate sentences, and drop any that the tagger sees as one that measures it."""
    measuring = set(map(word_codes.normal_form, _measuring_sentences()))
    sentences = generated.Grammar(real, seed=1).sentences(count)
    return [
        sentence
        for sentence in sentences
        if word_codes.normal_form(" ".join(sentence.words)) not in measuring
    ]
