"""Fitting MaxEnt to a teacher's probabilities, with what is known of words beforehand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from factorize.labelling.classifier.features import BIAS, Features, vector_of
from factorize.labelling.classifier.model import AspectModel


@dataclass(frozen=True)
class Knowledge:
    """A vector for each of some features, such as a word vector for each `verb=…`.

    Features with similar vectors get similar weights, even those that no example has. The
    vectors are folded into the weights, so the model needs none of them afterwards.
    """

    names: Sequence[str]
    vectors: np.ndarray


class Design:
    """Verbs as matrices, built once for any number of fits.

    A feature with twice the `freedom` can have twice the weight for the same penalty.
    """

    def __init__(
        self,
        features: Features,
        rows: Sequence[Sequence[str]],
        knowledge: Sequence[Knowledge] = (),
        freedom: Callable[[str], float] = lambda name: 1.0,
    ) -> None:
        seen = {name for row in rows for name in row}
        self.features = features
        self.vocabulary = sorted(seen.union([BIAS], *(each.names for each in knowledge)))
        index = {name: number for number, name in enumerate(self.vocabulary)}
        columns = [[index[name] for name in row] for row in rows]
        starts = np.cumsum([0, *map(len, columns)])
        self._counts = sparse.csr_matrix(
            (np.ones(starts[-1]), np.concatenate(columns), starts), (len(rows), len(index))
        )
        vectors = [vector_of(row) if features.dimensions else () for row in rows]
        self._vectors = np.array(vectors, np.float32)
        self._freedoms = np.array(list(map(freedom, self.vocabulary)))
        self._known = [
            (np.array([index[name] for name in each.names]), each.vectors) for each in knowledge
        ]

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Give each verb's log-odds against the first label, whose own are 0."""
        named, of_vectors = np.split(weights, [len(self.vocabulary)])
        scores = self._counts @ named + self._vectors @ of_vectors.astype(np.float32)
        return np.pad(scores, [(0, 0), (1, 0)])

    def fit(
        self,
        labels: Sequence[str],
        targets: np.ndarray,
        importance: np.ndarray,
        c: float,
        reads_vector: bool = True,
    ) -> AspectModel:
        """Fit to `targets`, each verb's probability for each label, under an L2 penalty of 1/c.

        A verb whose importance is 0 is held out.
        """
        own = len(self.vocabulary) + self._vectors.shape[1]
        freedoms = np.pad(
            self._freedoms, (0, self._vectors.shape[1]), constant_values=reads_vector
        )[:, None]
        borders = np.cumsum([own, *(vectors.shape[1] for _, vectors in self._known)])

        def folded(flat: np.ndarray) -> np.ndarray:
            weights, *shared = np.split(flat.reshape(borders[-1], -1), borders[:-1])
            weights = weights * freedoms
            for (rows, vectors), of_dimensions in zip(self._known, shared, strict=True):
                weights[rows] += vectors @ of_dimensions
            return weights

        def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
            log_chances = log_softmax(self.scores(folded(flat)), axis=1)
            loss = flat @ flat / (2 * c) - importance @ (targets * log_chances).sum(axis=1)
            errors = (importance[:, None] * (np.exp(log_chances) - targets))[:, 1:]
            named = self._counts.T @ errors
            of_vectors = self._vectors.T @ errors.astype(np.float32)
            parts = [np.vstack([named, of_vectors]) * freedoms]
            parts += [vectors.T @ named[rows] for rows, vectors in self._known]
            return loss, flat / c + np.vstack(parts).ravel()

        start = np.zeros(borders[-1] * (len(labels) - 1))
        options = {"ftol": 1e-5, "maxcor": 5}
        best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
        weights = folded(best.x).astype(np.float32)
        return AspectModel(tuple(labels), self.features, self.vocabulary, weights)
