"""What is known of words before any label: vectors, Czech aspect and WordNet's classes."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from experiments.papers.lexicons import WORDNET, czech_aspect_counts
from experiments.recipes.boundedness.tenses import FOLDER
from factorize.classifier.training import FeatureVectors
from factorize.corpus.lines import read_lines
from factorize.files import safe_path, write_text
from factorize.tagging.spacy_tagger import load_pipeline

VERBS = 4000
DIMENSIONS = 60
SUPERSENSES = range(29, 44)  # WordNet's lexicographer files for verbs


def _reduce(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """The first principal components, scaled so that a vector's mean length is 1."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:dimensions].T
    return reduced / np.linalg.norm(reduced, axis=1).mean()


def _compute_vectors() -> dict[str, np.ndarray]:
    from lemminflect import getInflection

    parts = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    table = load_pipeline("en_core_web_lg", exclude=parts, needed_for="the recipe").vocab.vectors

    # The past form, as the base form is often a noun too.
    lemmas = sorted({line.split(" ")[0] for line in read_lines(WORDNET / "index.verb")})
    pasts = {getInflection(lemma, "VBD")[0]: lemma for lemma in lemmas if lemma.isalpha()}
    # The table's rows are in order of frequency.
    rows = sorted((table.find(key=past), lemma) for past, lemma in pasts.items())
    rows = [(row, lemma) for row, lemma in rows if row >= 0][:VERBS]
    return {
        "verbs": np.array([lemma for _, lemma in rows]),
        "verb_vectors": _reduce(table.data[[row for row, _ in rows]], DIMENSIONS),
    }


@cache
def _vectors() -> dict[str, np.ndarray]:
    path = FOLDER / "vectors.npz"
    if not path.exists():
        with safe_path(path) as partial:
            np.savez(partial, allow_pickle=False, **_compute_vectors())
    with np.load(path) as stored:
        return dict(stored)


def _named(group: str, words: Sequence[str], vectors: np.ndarray) -> FeatureVectors:
    return FeatureVectors([f"{group}={word}" for word in words], vectors)


def word_vectors(group: str, scale: float) -> FeatureVectors:
    """For a group of features whose values are verbs' lemmas."""
    return _named(group, _vectors()["verbs"].tolist(), scale * _vectors()["verb_vectors"])


@cache
def _czech_counts() -> dict[str, list[int]]:
    path = FOLDER / "czech.json"
    if not path.exists():
        counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        for (lemma, _, is_perfective), count in czech_aspect_counts().items():
            counts[lemma][is_perfective] += count
        write_text(path, json.dumps(counts, sort_keys=True))
    return json.loads(path.read_bytes())


def czech_aspect(group: str, scale: float) -> FeatureVectors:
    """Each lemma's smoothed log-odds of an imperfective translation."""
    counts = np.array(list(_czech_counts().values())) + np.array([2, 3])
    odds = np.log(counts[:, :1] / counts[:, 1:]) - np.log(2 / 3)
    return _named(group, list(_czech_counts()), scale * odds)


@cache
def wordnet_classes(group: str, scale: float) -> FeatureVectors:
    """How each verb's uses in SemCor divide among the supersenses, of which `stative` is one."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for line in read_lines(WORDNET / "cntlist.rev"):
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        if sense.startswith("2:") and lemma.isalpha():
            counts[lemma][int(sense.split(":")[1])] += int(count)
    shares = [[each[n] / (each.total() + 1) for n in SUPERSENSES] for each in counts.values()]
    return _named(group, list(counts), scale * np.array(shares))
