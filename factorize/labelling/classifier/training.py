"""Fitting the MaxEnt model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from factorize.errors import FactorizeError
from factorize.labelling.classifier.features import BIAS, DEFAULT_FEATURES, Features, vector_of
from factorize.labelling.classifier.model import AspectModel
from factorize.labels import is_safe_label

MAX_LABELS = 50


@dataclass(frozen=True)
class FitSettings:
    features: tuple[str, ...] = DEFAULT_FEATURES
    c: float = 1.0  # the inverse of the penalty's strength
    penalty: Literal["l1", "l2"] = "l2"


def fit_rows(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    settings: FitSettings,
    weights: Sequence[float] | None = None,
) -> AspectModel:
    """Fit on features that are already extracted, as cross-validation and ablation want."""
    check_labels(set(labels))
    if vector_of(rows[0]) is not None:
        # scikit-learn would hold the vectors as a sparse matrix, at several times the cost.
        names = tuple(sorted(set(labels)))
        nothing = np.zeros((1, len(names) - 1), np.float32)
        blank = AspectModel(names, Features(settings.features), [BIAS], nothing)
        return adapt(blank, rows, labels, settings.c, weights)
    vocabulary = sorted({name for row in rows for name in row} | {BIAS})
    index = {name: number for number, name in enumerate(vocabulary)}
    classes, coefficients, intercept = _regress(_counts(rows, index), labels, settings, weights)
    coefficients[index[BIAS]] += intercept
    features = Features(settings.features)
    return AspectModel(classes, features, vocabulary, coefficients.astype(np.float32))


def adapt(
    base: AspectModel,
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    c: float,
    weights: Sequence[float] | None = None,
) -> AspectModel:
    """Move a model's weights only as far as the new verbs demand.

    The penalty is on the change, which takes an offset that scikit-learn does not offer.
    """
    seen = sorted({name for row in rows for name in row})
    counts = _counts(rows, {name: number for number, name in enumerate(seen)})
    vectors = np.array([_vector_or_empty(row) for row in rows])
    freedom = _freedom_of_dimensions(vectors, len(base.vector_weights))
    vectors *= freedom
    # The new verbs may bring vector sets that the base lacks. Those follow its own.
    added = vectors.shape[1] - len(base.vector_weights)
    base = replace(base, weights=np.pad(base.weights, [(0, added), (0, 0)]))
    offsets = np.array([base.scores(row) for row in rows])
    gold = np.eye(len(base.labels))[[base.labels.index(label) for label in labels]]
    importance = np.ones((len(rows), 1)) if weights is None else np.array(weights)[:, None]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        of_names, of_vectors = np.split(flat.reshape(-1, len(base.labels)), [len(seen)])
        scores = offsets + counts @ of_names + _product(vectors, of_vectors)
        log_chances = log_softmax(scores, axis=1)
        # A change is spread over two labels' columns, so this equals the binary model's penalty.
        loss = (flat @ flat) / c - (importance * gold * log_chances).sum()
        errors = importance * (np.exp(log_chances) - gold)
        gradient = np.vstack([counts.T @ errors, _product(vectors.T, errors)])
        return loss, 2 * flat / c + gradient.ravel()

    with threadpool_limits(1):
        start = np.zeros((len(seen) + vectors.shape[1]) * len(base.labels))
        best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B")
    change = best.x.reshape(-1, len(base.labels))
    change[len(seen) :] *= freedom[:, None]
    return _changed(base, seen, change[:, 1:] - change[:, :1])


def _freedom_of_dimensions(vectors: np.ndarray, base_dimensions: int) -> np.ndarray:
    """Give the factor that scales each dimension while the change is fitted.

    A long vector would take up the whole change, and carry it to verbs unlike the new ones.
    So the base's own vector may move a score only as easily as one named feature does.
    """
    freedom = np.ones(vectors.shape[1], np.float32)
    mean_length = np.linalg.norm(vectors[:, :base_dimensions], axis=1).mean()
    freedom[:base_dimensions] /= max(1, mean_length)
    return freedom


def _vector_or_empty(row: Sequence[str]) -> np.ndarray:
    vector = vector_of(row)
    return np.empty(0, np.float32) if vector is None else vector


def _product(vectors: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Multiply column by column in single precision, which spares numpy a copy of the vectors."""
    return np.column_stack([vectors @ column for column in columns.T.astype(np.float32)])


def _changed(base: AspectModel, names: Sequence[str], change: np.ndarray) -> AspectModel:
    """Add a change that has a row for each name, then one for each dimension of the vector."""
    index = {name: n for n, name in enumerate(dict.fromkeys([*base.vocabulary, *names]))}
    named = np.zeros((len(index), len(base.labels) - 1), np.float32)
    named[: len(base.vocabulary)] = base.weights[: len(base.vocabulary)]
    named[[index[name] for name in names]] += change[: len(names)]
    weights = np.vstack([named, base.vector_weights + change[len(names) :]], dtype=np.float32)
    return replace(base, vocabulary=list(index), weights=weights)


def check_labels(labels: set[str]) -> None:
    if not 2 <= len(labels) <= MAX_LABELS:
        raise FactorizeError(
            f"a model needs from 2 to {MAX_LABELS} different labels, and the data has "
            f"{len(labels)}: {', '.join(sorted(labels)[:5]) or 'none'}. Check the label column."
        )
    for label in sorted(labels):
        if not is_safe_label(label):
            raise FactorizeError(f"the label {label!r} cannot be a factor. Rename it.")


def _counts(rows: Sequence[Sequence[str]], index: dict[str, int]) -> sparse.csr_matrix:
    columns = [index[name] for row in rows for name in row]
    starts = np.cumsum([0, *map(len, rows)])
    counts = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(rows), len(index)))
    counts.sum_duplicates()
    return counts


def _regress(
    design: sparse.csr_matrix,
    labels: Sequence[str],
    settings: FitSettings,
    weights: Sequence[float] | None,
) -> tuple[tuple[str, ...], np.ndarray, np.ndarray]:
    """The labels in order, and each one's coefficients and intercept against the first."""
    is_binary = len(set(labels)) == 2
    is_l1 = settings.penalty == "l1"
    solver = "newton-cg" if not is_l1 else "liblinear" if is_binary else "saga"
    regression = LogisticRegression(
        C=settings.c, l1_ratio=float(is_l1), solver=solver, max_iter=1000, random_state=0
    )
    with threadpool_limits(1):  # sums in another order would give other weights
        regression.fit(design, labels, sample_weight=weights)
    coefficients, intercept = regression.coef_, regression.intercept_
    if not is_binary:
        coefficients, intercept = coefficients[1:] - coefficients[0], intercept[1:] - intercept[0]
    return tuple(map(str, regression.classes_)), coefficients.T, intercept
