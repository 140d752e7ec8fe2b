"""Fitting a tagging network, and saving a tagger."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax

from experiments.recipes.networks import save_arrays
from experiments.recipes.tagger.teacher import in_bfloat16
from factorize.formats.files import write_text
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import BuiltinTagger
from factorize.labelling.tagging.word_codes import CUE, HYPHENATED, SHAPE, WORD, Cue, WordCoder

BATCH_WORDS = 1000
LOWERCASED = 0.25
TRUECASED = 0.25
UNKNOWN = 0.03
# Hiding these more often makes the network read the clause, not recall the verb's habits.
UNKNOWN_PAST_FORM = 0.1
FUNCTION_WORDS = 200
# The finder's decisions hang on these words, so their errors cost more.
DECISIVE_WEIGHT = 4.0
DECISIVE_TAGS = ("VBD", "VBN", "RP")

# The codes and tag probabilities of sentences that have one length, and so need no padding.
Block = tuple[torch.Tensor, torch.Tensor]


def with_known_tags(
    sentences: Sequence[TaggedSentence], coder: WordCoder, tags: Sequence[str]
) -> list[Block]:
    number = {tag: index for index, tag in enumerate(tags)}
    answers = [number[tag] for sentence in sentences for tag in sentence.tags]
    probabilities = np.eye(len(tags), dtype=np.float16)[answers]
    return with_probabilities([sentence.words for sentence in sentences], probabilities, coder)


def tag_probabilities(tagger: BuiltinTagger, sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """Return the LSTM's probability of each tag, with a row for each word of each sentence."""
    probabilities = np.empty((sum(map(len, sentences)), len(tagger.tags)), np.float16)
    for places, scores in tagger.scores(sentences):
        probabilities[places] = softmax(scores, axis=1)
    return probabilities


def most_likely(
    sentences: Sequence[Sequence[str]], probabilities: np.ndarray, tags: Sequence[str]
) -> list[TaggedSentence]:
    best = (tags[number] for number in probabilities.argmax(axis=1))
    return [TaggedSentence(words, list(islice(best, len(words)))) for words in sentences]


def with_probabilities(
    sentences: Sequence[Sequence[str]], probabilities: np.ndarray, coder: WordCoder
) -> list[Block]:
    codes = coder(chain.from_iterable(sentences), len(probabilities)).astype(np.int32)
    starts, start = defaultdict(list), 0
    for words in sentences:
        starts[len(words)].append(start)
        start += len(words)
    places = (np.add.outer(of_length, np.arange(length)) for length, of_length in starts.items())
    return [
        (torch.from_numpy(codes[block]), torch.from_numpy(probabilities[block])) for block in places
    ]


def _shuffled_batches(blocks: list[Block]) -> Iterator[Block]:
    batches = [
        (codes, answers, rows)
        for codes, answers in blocks
        for rows in torch.randperm(len(codes)).split(min(128, BATCH_WORDS // codes.shape[1]))
    ]
    for index in torch.randperm(len(batches)):
        codes, answers, rows = batches[index]
        yield codes[rows], answers[rows].float()


def _change_case(codes: torch.Tensor) -> None:
    """Lowercase some sentences, and truecase others."""
    draws = torch.rand(len(codes))
    shapes = codes[..., SHAPE]
    lowered = shapes // HYPHENATED * HYPHENATED
    shapes[draws < LOWERCASED] = lowered[draws < LOWERCASED]
    shapes[draws > 1 - TRUECASED, 0] = lowered[draws > 1 - TRUECASED, 0]


def _hide_words(codes: torch.Tensor) -> None:
    """Make some words unknown."""
    words = codes[..., WORD]
    probabilities = torch.where(codes[..., CUE] == Cue.POSSIBLE, UNKNOWN_PAST_FORM, UNKNOWN)
    words[(torch.rand(words.shape) < probabilities) & (words > FUNCTION_WORDS)] = 0


def fit(
    model: torch.nn.Module,
    blocks: list[Block],
    tags: Sequence[str],
    *,
    epochs: int,
    learning_rate: float,
    weight_decay: float = 0.0,
) -> None:
    torch.set_flush_denormal(True)
    steps = epochs * sum(1 for _ in _shuffled_batches(blocks))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, learning_rate, total_steps=steps, pct_start=0.05, cycle_momentum=False
    )
    decisive = [tags.index(tag) for tag in DECISIVE_TAGS]
    for epoch in range(epochs):
        total = 0.0
        for codes, answers in _shuffled_batches(blocks):
            is_decisive = (answers[..., decisive].sum(dim=2) > 0.1) | (codes[..., CUE] > 0)
            weights = torch.where(is_decisive, DECISIVE_WEIGHT, 1)
            _change_case(codes)
            _hide_words(codes)
            with in_bfloat16():
                scores = model(codes).float()
            losses = -(scores.log_softmax(dim=2) * answers).sum(dim=2)
            loss = (losses * weights).sum() / BATCH_WORDS
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total * epochs / steps:.4f}", flush=True)


def save(
    folder: Path,
    vocabulary: Mapping[str, list[str]],
    tags: Sequence[str],
    weights: Mapping[str, np.ndarray],
    **settings: float,
) -> None:
    config = {"format_version": 1, "task": "tagging", "tags": tags, **settings}
    write_text(folder / "config.json", json.dumps(config, indent=1) + "\n")
    write_text(folder / "vocabulary.json", json.dumps(vocabulary, separators=(",", ":")) + "\n")
    save_arrays(folder / "weights.npz", weights)
