"""Our telicity models: the paper's features, and what Czech, word vectors and more data add.

Each is MaxEnt with an L2 penalty, whose strength is chosen anew inside each training fold.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from experiments.papers.lexicons import czech_aspect_counts
from experiments.papers.telicity_features import PIPELINE, paper_features
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import Fold, make_folds, out_of_fold, pick
from factorize.labelling.tagging.spacy_tagger import load_pipeline

PENALTIES = (0.03, 0.1, 0.3, 1.0)  # as scikit-learn's C
INNER_FOLDS = 3
# Dense features are scaled up, so that the one penalty holds them back less than rare words.
CZECH_SCALE, VECTOR_SCALE = 3.0, 4.0
PRIOR_TRANSLATIONS = 2
OUR_BEST = "+ the InterCorp study (our best)"


def sparse_features(examples: Sequence[Example]) -> sparse.csr_matrix:
    def row(example: Example) -> dict[str, int]:
        features, lemma = paper_features(example.verb), example.verb.group.lemma
        frames = ("modifier=prt", "modifier=prep", "object=determiner", "voice=")
        joined = [f"{lemma}+{name}" for name in features if name.startswith(frames)]
        return dict.fromkeys([*features, *joined], 1)

    return DictVectorizer().fit_transform(map(row, examples))


def czech_features(examples: Sequence[Example]) -> np.ndarray:
    """The log-odds of a perfective translation, for the verb's lemma and for its form."""
    counts: Counter[tuple[str, ...]] = Counter()
    for (lemma, form, is_perfective), count in czech_aspect_counts().items():
        aspect = "pf" if is_perfective else "impf"
        counts.update({(aspect, lemma): count, (aspect, lemma, form): count})

    def row(example: Example) -> list[float]:
        lemma = example.verb.group.lemma
        form = example.verb.sentence.words[example.verb.group.head].lower()
        values = []
        for key in ((lemma,), (lemma, form)):
            perfective, imperfective = counts["pf", *key], counts["impf", *key]
            share = (perfective + PRIOR_TRANSLATIONS / 2) / (
                perfective + imperfective + PRIOR_TRANSLATIONS
            )
            values += [np.log(share / (1 - share)) / 2, 2 * share - 1, share == 0.5]
        return values

    return CZECH_SCALE * np.array([row(example) for example in examples])


def vector_features(examples: Sequence[Example]) -> np.ndarray:
    vocabulary = load_pipeline(PIPELINE, exclude=["ner"], needed_for="word vectors").vocab

    @cache
    def unit_vector(word: str) -> np.ndarray:
        vector = vocabulary.get_vector(word)
        return vector / (np.linalg.norm(vector) or 1)

    def row(example: Example) -> np.ndarray:
        form = example.verb.sentence.words[example.verb.group.head].lower()
        return (unit_vector(example.verb.group.lemma) + unit_vector(form)) / 2

    return VECTOR_SCALE * np.array([row(example) for example in examples])


def nested_predictions(
    design: sparse.csr_matrix,
    examples: Sequence[Example],
    folds: Sequence[Fold],
    always_training: Sequence[int] = (),
) -> list[str]:
    labels = [example.label for example in examples]

    def fit(model: LogisticRegression, rows: Sequence[int]) -> LogisticRegression:
        rows = [*rows, *always_training]
        return model.fit(design[rows], pick(labels, rows))

    def best_penalty(rows: list[int]) -> float:
        losses = dict.fromkeys(PENALTIES, 0.0)
        for inner in make_folds([examples[row].document for row in rows], INNER_FOLDS):
            model, held_out = _maxent(), pick(rows, inner.test)
            for penalty in PENALTIES:
                fit(model.set_params(C=penalty), pick(rows, inner.training))
                probabilities = model.predict_proba(design[held_out])
                losses[penalty] += log_loss(
                    pick(labels, held_out), probabilities, normalize=False, labels=model.classes_
                )
        return min(losses, key=losses.__getitem__)

    def predict(fold: Fold) -> list[str]:
        model = _maxent().set_params(C=best_penalty(fold.training))
        return fit(model, fold.training).predict(design[fold.test]).tolist()

    return out_of_fold(folds, predict)


def _maxent() -> LogisticRegression:
    return LogisticRegression(solver="newton-cg", warm_start=True)


def our_predictions(
    masc: Sequence[Example], study: Sequence[Example], folds: Sequence[Fold]
) -> dict[str, list[str]]:
    examples = [*masc, *study]
    is_study = np.arange(len(examples)) >= len(masc)
    blocks = [sparse_features(examples), czech_features(examples), vector_features(examples)]

    def run(columns: Sequence[object], extra: Sequence[int] = ()) -> list[str]:
        design = sparse.hstack([sparse.csr_matrix(block) for block in columns], "csr")
        return nested_predictions(design, examples, folds, extra)

    return {
        "full model's features, L2": run(blocks[:1]),
        "+ Czech aspect as a feature": run(blocks[:2]),
        "+ word vectors": run(blocks),
        OUR_BEST: run([*blocks, is_study[:, None] * 1.0], np.flatnonzero(is_study).tolist()),
    }
