"""What is known of words before any label: vectors, Czech aspect and WordNet's classes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from experiments.cache import cached
from experiments.data import WORDNET
from experiments.papers.corpora import INTERCORP_PROJECTED
from experiments.papers.lexicons import czech_aspect_counts
from experiments.recipes.boundedness.fitting import Knowledge
from factorize.formats.lines import read_lines
from factorize.labelling.classifier.features import encoder

DIMENSIONS = 60
SUPERSENSES = range(29, 44)  # WordNet's lexicographer files for verbs


def input_embeddings() -> tuple[Any, np.ndarray]:
    """Give the encoder's tokeniser, and its vector for each piece."""
    tokenizer, network = encoder.pinned_roberta(layers=0)
    return tokenizer, network.get_input_embeddings().weight.detach().numpy()


def _verb_vectors() -> dict[str, np.ndarray]:
    """Reduce the encoder's input embedding of each verb's past form, where that is one piece."""
    from lemminflect import getInflection

    tokenizer, table = input_embeddings()
    pieces = tokenizer.get_vocab()
    lemmas = sorted({line.split(" ")[0] for line in read_lines(WORDNET / "index.verb")})
    # The past form, as the base form is often a noun too. The first character marks a word's start.
    pasts = {lemma: f"Ġ{getInflection(lemma, 'VBD')[0]}" for lemma in lemmas if lemma.isalpha()}
    rows = {lemma: pieces[past] for lemma, past in pasts.items() if past in pieces}
    vectors = principal_components(table[list(rows.values())], DIMENSIONS)
    return dict(zip(rows, vectors, strict=True))


def principal_components(vectors: np.ndarray, count: int | None = None) -> np.ndarray:
    """Keep the first components, scaled so that a vector's mean length is 1."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:count].T
    return reduced / np.linalg.norm(reduced, axis=1).mean()


def _of(group: str, lemmas: Iterable[str], vectors: np.ndarray) -> Knowledge:
    return Knowledge([f"{group}={lemma}" for lemma in lemmas], vectors)


def word_vectors(group: str, scale: float) -> Knowledge:
    """Give a vector to each feature of a group whose values are verbs' lemmas."""
    inputs = DIMENSIONS, encoder.PIN, WORDNET / "index.verb"
    vectors = cached("verb-vectors", _verb_vectors, *inputs)
    return _of(group, vectors, scale * np.array(list(vectors.values())))


def czech_aspect(group: str, scale: float) -> Knowledge:
    """Give each lemma's smoothed log-odds of an imperfective translation."""
    by_form = cached("czech", czech_aspect_counts, INTERCORP_PROJECTED)
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for (lemma, _, is_perfective), count in by_form.items():
        counts[lemma][is_perfective] += count
    # Each lemma starts with two imperfective translations and three perfective ones.
    smoothed = np.array(list(counts.values())) + np.array([2, 3])
    odds = np.log(smoothed[:, :1] / smoothed[:, 1:]) - np.log(2 / 3)
    return _of(group, counts, scale * odds)


@cache
def wordnet_classes(group: str, scale: float) -> Knowledge:
    """Give each supersense's share of a verb's uses in SemCor. One of them is `stative`."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for line in read_lines(WORDNET / "cntlist.rev"):
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        if sense.startswith("2:") and lemma.isalpha():
            counts[lemma][int(sense.split(":")[1])] += int(count)
    shares = [[each[n] / (each.total() + 1) for n in SUPERSENSES] for each in counts.values()]
    return _of(group, counts, scale * np.array(shares))


def knowledge_of_verbs() -> list[Knowledge]:
    """List all three sources, each at the scale that cross-validation chose."""
    return [
        word_vectors("verb", 2.5),
        czech_aspect("active", 0.5),
        wordnet_classes("verb", 1.5),
    ]
