"""The recipe of `roberta-2.npz`: adapters that tune the encoder to tell boundedness."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from rich.progress import track
from transformers import get_linear_schedule_with_warmup

from experiments.recipes.boundedness import teacher
from experiments.recipes.boundedness.adapted_network import AdaptedNetwork
from experiments.recipes.boundedness.labelled import development_set, training_set
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.features import encoder
from factorize.labelling.classifier.features.window import is_read
from factorize.labels import UNBOUNDED

IMPORTANCE = teacher.IMPORTANCE | {"un": 1.5, "doubtful-un": 1.5, "sitent": 0.5}
EPOCHS = 3
LEARNING_RATE = 6e-4
WARM_UP_STEPS = 80
BATCH_PIECES = 640
# Labels are sometimes wrong, so none is taken as certain.
DOUBT = 0.02
# The words that are read before a passage's first labelled verb, and after its last.
BEFORE, AFTER = 24, 12
# Main-verb `be` is never in doubt, so only this share of the passages that hold no other is read.
SHARE_OF_BE = 0.2


@dataclass(frozen=True)
class _Verb:
    piece: int
    is_unbounded: bool
    importance: float
    is_sitent: bool


@dataclass
class _Passage:
    pieces: list[int]
    verbs: list[_Verb]
    lower_states: torch.Tensor | None = None


def _passages(network: AdaptedNetwork, sets: dict[str, list[Example]]) -> list[_Passage]:
    by_words = defaultdict(list)
    for name, examples in sets.items():
        for each in examples:
            words, head = encoder.passage_around(each.verb.sentence.words, each.verb.group.head)
            by_words[words].append((head, each, name))
    passages, chance = [], random.Random(1)
    for words, labelled in by_words.items():
        heads = [head for head, each, _ in labelled if is_read(each.verb)]
        if not heads and chance.random() > SHARE_OF_BE:
            continue
        heads = heads or [head for head, _, _ in labelled]
        start, end = max(0, min(heads) - BEFORE), max(heads) + AFTER + 1
        text, offsets = encoder.running_text(words[start:end])
        pieces = network.tokenizer(text)
        verbs = [
            _Verb(
                pieces.char_to_token(offsets[head - start]) or 0,
                each.label == UNBOUNDED,
                IMPORTANCE.get(name, 1.0),
                name == "sitent",
            )
            for head, each, name in labelled
            if start <= head < end
        ]
        passages.append(_Passage(pieces["input_ids"], verbs))
    return passages


def _batches(passages: Sequence[_Passage]) -> Iterator[list[_Passage]]:
    batch: list[_Passage] = []
    for passage in passages:
        batch.append(passage)
        if sum(len(each.pieces) for each in batch) >= BATCH_PIECES:
            yield batch
            batch = []
    if batch:
        yield batch


def _scores(network: AdaptedNetwork, batch: list[_Passage]) -> torch.Tensor:
    """Give each verb's log-odds of UNBOUNDED, in the scheme that it was labelled in."""
    lengths = [len(each.pieces) for each in batch]
    if batch[0].lower_states is None:
        states = network.lower_states([each.pieces for each in batch]).half()
        for passage, own in zip(batch, states.split(lengths), strict=True):
            passage.lower_states = own
    starts = accumulate(lengths, initial=0)
    rows = [start + v.piece for start, each in zip(starts, batch, strict=False) for v in each.verbs]
    scores = network(torch.cat([each.lower_states for each in batch]).float(), lengths, rows)
    is_sitent = torch.tensor([verb.is_sitent for each in batch for verb in each.verbs])
    return scores[:, 0] + is_sitent * scores[:, 1]


def _loss(network: AdaptedNetwork, batch: list[_Passage]) -> torch.Tensor:
    verbs = [verb for each in batch for verb in each.verbs]
    targets = torch.tensor([1 - DOUBT if verb.is_unbounded else DOUBT for verb in verbs])
    importance = torch.tensor([verb.importance for verb in verbs])
    scores = _scores(network, batch)
    return torch.nn.functional.binary_cross_entropy_with_logits(scores, targets, importance)


@torch.no_grad()
def _accuracy(network: AdaptedNetwork, passages: list[_Passage]) -> float:
    scores = torch.cat([_scores(network, batch) for batch in _batches(passages)]).numpy()
    return np.mean((scores > 0) == [verb.is_unbounded for each in passages for verb in each.verbs])


def build() -> dict[str, np.ndarray]:
    torch.manual_seed(1)
    network = AdaptedNetwork()
    sets = {name: training_set(name) for name in IMPORTANCE}
    sets["sitent"] = [each for each in sets["sitent"] if each.is_simple_past]
    passages = _passages(network, sets)
    development = _passages(network, {"development": development_set()})
    shuffle = random.Random(1).sample
    epochs = [list(_batches(shuffle(passages, len(passages)))) for _ in range(EPOCHS)]
    learning = [each for each in network.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(learning, LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, WARM_UP_STEPS, sum(map(len, epochs)))
    for number, batches in enumerate(epochs, 1):
        for batch in track(batches, f"Epoch {number}"):
            optimiser.zero_grad()
            _loss(network, batch).backward()
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimiser.step()
            schedule.step()
        print(f"{_accuracy(network, development):.1%} right on the development set", flush=True)
    return network.export()
