"""The recipe of `window-1.npz`: the small encoder, which learns from `boundedness-large`."""

import numpy as np
import torch
from rich.progress import track
from scipy.special import softmax
from torch.nn.functional import binary_cross_entropy_with_logits

from experiments.recipes.boundedness.muon import Muon
from experiments.recipes.boundedness.pool import TEXTS
from experiments.recipes.boundedness.student import all_instances
from experiments.recipes.boundedness.trainer import scores_of
from experiments.recipes.boundedness.vectors import stored_vectors
from experiments.recipes.boundedness.window_network import WindowNetwork
from experiments.recipes.boundedness.window_words import vocabulary_and_vectors
from experiments.recipes.boundedness.word_knowledge import principal_components
from factorize.labelling.classifier.features import window
from factorize.labelling.classifier.model import SHIPPED_FOLDER, AspectModel

TAUGHT_TEXTS = [name for name in TEXTS if name != "europarl-quarter"]  # "europarl" holds that one
EPOCHS = 8
BATCH_VERBS = 256
LEARNING_RATE = 5e-3
WEIGHT_DECAY = 0.1
# It also learns to give the main components of the teacher's vector, which say more than a label.
COMPONENTS = 48
VECTOR_IMPORTANCE = 2.0
HIDDEN_WORDS = 0.04  # this share is made unknown, so that no single word decides


def build() -> dict[str, np.ndarray]:
    instances = [each for each in all_instances(TAUGHT_TEXTS) if window.is_read(each.verb)]
    verbs = [each.verb for each in instances]
    # A label is certain, and the teacher's doubt says more. So the two are averaged.
    teacher = AspectModel.load(SHIPPED_FOLDER / "boundedness-large")
    chances = (
        softmax(scores_of(teacher, verbs), axis=1) + [each.targets for each in instances]
    ) / 2
    forms, pretrained = vocabulary_and_vectors(verbs)
    torch.manual_seed(1)
    network = WindowNetwork(pretrained, 1 + COMPONENTS)
    fit(
        network,
        torch.tensor(window.Vocabulary(forms).windows(verbs)).long(),
        torch.tensor(chances[:, 1]).float(),
        torch.tensor([each.importance for each in instances]),
        torch.tensor(principal_components(stored_vectors(verbs), COMPONENTS)),
    )
    return network.export(forms)


def fit(
    network: WindowNetwork,
    windows: torch.Tensor,
    chances: torch.Tensor,
    importance: torch.Tensor,
    components: torch.Tensor,
) -> None:
    """Fit to each verb's chance of UNBOUNDED, and to the components of its teacher's vector."""
    torch.set_flush_denormal(True)
    batches = [b for _ in range(EPOCHS) for b in torch.randperm(len(windows)).split(BATCH_VERBS)]
    matrices, others = network.matrices_and_others()
    muon = Muon(matrices, WEIGHT_DECAY)
    adam = torch.optim.AdamW(others, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        adam, LEARNING_RATE, total_steps=len(batches), pct_start=0.05, cycle_momentum=False
    )
    for batch in track(batches, "Training"):
        outputs = network(_with_hidden_words(windows[batch]))
        loss = binary_cross_entropy_with_logits(outputs[:, 0], chances[batch], importance[batch])
        errors = outputs[:, 1:] - components[batch]
        loss = loss + VECTOR_IMPORTANCE * errors.square().sum(dim=1).mean()
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        adam.step()
        muon.step(schedule.get_last_lr()[0])
        schedule.step()


def _with_hidden_words(windows: torch.Tensor) -> torch.Tensor:
    is_hidden = (torch.rand(windows.shape) < HIDDEN_WORDS) & (windows != window.PADDING)
    is_hidden[:, window.BEFORE] = False
    return windows.masked_fill(is_hidden, window.UNKNOWN)
