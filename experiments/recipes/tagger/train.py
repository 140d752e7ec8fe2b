"""Train the builtin tagger on EWT and on the teacher's tags."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from experiments.recipes.tagger.network import Network
from experiments.recipes.tagger.screen import train_screen
from experiments.recipes.tagger.training_text import training_sentences, vocabulary
from factorize.files import safe_path, write_text
from factorize.tagging import TaggedSentence
from factorize.tagging.builtin import BuiltinTagger
from factorize.tagging.word_codes import CUE, HYPHENATED, SHAPE, WORD, Cue, WordCoder

BATCH_WORDS = 1000
LEARNING_RATE = 6e-3
LOWERCASED = 0.25
TRUECASED = 0.25
UNKNOWN = 0.03
# Hiding these more often makes the network read the clause, not recall the verb's habits.
UNKNOWN_PAST_FORM = 0.1
FUNCTION_WORDS = 200
# The finder's decisions hang on these words, so their errors cost more.
DECISIVE_WEIGHT = 4.0
DECISIVE_TAGS = ("VBD", "VBN", "RP")

Examples = tuple[torch.Tensor, torch.Tensor]


def by_length(sentences: list[TaggedSentence], coder: WordCoder, tags: list[str]) -> list[Examples]:
    """Codes and answers, in blocks of one length, which need no padding."""
    blocks = defaultdict(list)
    for sentence in sentences:
        blocks[len(sentence.words)].append(sentence)
    number = {tag: i for i, tag in enumerate(tags)}
    return [
        (
            torch.tensor(np.stack([coder(s.words, length) for s in block]).astype(np.int64)),
            torch.tensor([[number[tag] for tag in s.tags] for s in block]),
        )
        for length, block in blocks.items()
    ]


def shuffled_batches(blocks: list[Examples]) -> Iterator[Examples]:
    batches = [
        (codes[rows], answers[rows])
        for codes, answers in blocks
        for rows in torch.randperm(len(codes)).split(min(128, BATCH_WORDS // codes.shape[1]))
    ]
    return (batches[i] for i in torch.randperm(len(batches)))


def disguise(codes: torch.Tensor) -> torch.Tensor:
    """Lowercase or truecase some sentences, and make some words unknown."""
    chance = torch.rand(len(codes))
    shapes = codes[..., SHAPE]
    lowered = shapes // HYPHENATED * HYPHENATED
    shapes[chance < LOWERCASED] = lowered[chance < LOWERCASED]
    shapes[chance > 1 - TRUECASED, 0] = lowered[chance > 1 - TRUECASED, 0]
    words = codes[..., WORD]
    chances = torch.where(codes[..., CUE] == Cue.POSSIBLE, UNKNOWN_PAST_FORM, UNKNOWN)
    words[(torch.rand(words.shape) < chances) & (words > FUNCTION_WORDS)] = 0
    return codes


def fit(network: Network, blocks: list[Examples], tags: list[str], epochs: int) -> None:
    steps = epochs * sum(1 for _ in shuffled_batches(blocks))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.05, cycle_momentum=False
    )
    is_decisive = torch.tensor([tag in DECISIVE_TAGS for tag in tags])
    for epoch in range(epochs):
        total = 0.0
        for codes, answers in shuffled_batches(blocks):
            weights = torch.where(is_decisive[answers] | (codes[..., CUE] > 0), DECISIVE_WEIGHT, 1)
            with torch.autocast("cpu", dtype=torch.bfloat16):
                scores = network(disguise(codes)).flatten(0, 1).float()
            losses = torch.nn.functional.cross_entropy(scores, answers.flatten(), reduction="none")
            loss = losses @ weights.flatten() / BATCH_WORDS
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total * epochs / steps:.4f}", flush=True)


def save(folder: Path, weights: dict[str, np.ndarray], tags: list[str], threshold: float) -> None:
    config = {"format_version": 1, "task": "tagging", "tags": tags, "screen_threshold": threshold}
    write_text(folder / "config.json", json.dumps(config, indent=1) + "\n")
    with safe_path(folder / "weights.npz") as path:
        np.savez(path, allow_pickle=False, **weights)


def train(folder: Path, *, epochs: int, development: bool = False) -> None:
    """With `development`, half the UN text stays unseen, to read errors on."""
    torch.manual_seed(1)
    torch.set_flush_denormal(True)

    sentences = training_sentences(keep_development_out=development)
    print(sum(len(sentence.words) for sentence in sentences), "words an epoch", flush=True)
    words, suffixes, vectors = vocabulary(sentences)
    tags = sorted({tag for sentence in sentences for tag in sentence.tags})
    network = Network(torch.tensor(vectors), len(suffixes), len(tags))
    fit(network, by_length(sentences, WordCoder(words, suffixes), tags), tags, epochs)

    listing = json.dumps({"words": words, "suffixes": suffixes}, separators=(",", ":"))
    write_text(folder / "vocabulary.json", listing + "\n")
    save(folder, network.export(), tags, threshold=0.0)
    screen, threshold = train_screen(BuiltinTagger(folder), sentences)
    save(folder, network.export() | screen, tags, threshold)
