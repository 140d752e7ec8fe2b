"""Named feature sets. A stored model names its sets, so a released set never changes."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from factorize.errors import FactorizeError
from factorize.labelling.classifier.features import encoder, window
from factorize.labelling.simple_past import FoundVerb

# A feature is a string that is present or absent, such as `verb=adopt`.
Extractor = Callable[[FoundVerb], list[str]]

BIAS = "bias"
COLUMN_PREFIX = "column:"
ENCODER_FEATURES = "roberta-1"


@dataclass(frozen=True)
class FeatureSet:
    extractor: str  # `module:function` in this package, imported only when a model uses the set
    needs_parse: bool = False


FEATURE_SETS = {
    "clause-1": FeatureSet(".clause_1:clause_features"),
    "context-1": FeatureSet(".context_1:context_features"),
    "clause-2": FeatureSet(".clause_2:clause_features"),
    "lemma-1": FeatureSet(":lemma_features"),
    "loaiciga-grisot-1": FeatureSet(".papers:loaiciga_grisot_features", needs_parse=True),
    "friedrich-gateva-1": FeatureSet(".papers:friedrich_gateva_features", needs_parse=True),
}
DEFAULT_FEATURES = ("clause-2",)


@dataclass(frozen=True)
class VectorSet:
    """A set that gives each verb a vector of numbers in place of named features."""

    # It is also given a function to tell how many more verbs it has read.
    vectors: Callable[[Sequence[FoundVerb], Callable[[int], object]], np.ndarray]
    parts: Mapping[str, int]  # what `--explain` calls each stretch of the vector, and its length
    load_encoder: Callable[[], object] | None = None  # only if it reads the pretrained encoder


VECTOR_SETS = {
    "window-1": VectorSet(window.verb_vectors, {"the clause": window.DIMENSIONS}),
    ENCODER_FEATURES: VectorSet(
        encoder.verb_vectors, dict.fromkeys(encoder.PARTS, encoder.WIDTH), encoder.load_encoder
    ),
    "roberta-2": VectorSet(
        encoder.adapted_vectors,
        {"the verb": encoder.LAYER_WIDTH},
        partial(encoder.load_encoder, adapted=True),
    ),
}


def lemma_features(verb: FoundVerb) -> list[str]:
    return [f"verb={verb.group.lemma}"]


class Row(list[str]):
    """A verb's features, with its vector if the model reads one."""

    def __init__(self, names: Iterable[str], vector: np.ndarray | None = None) -> None:
        super().__init__(names)
        self.vector = vector


def vector_of(row: Sequence[str]) -> np.ndarray | None:
    return row.vector if isinstance(row, Row) else None


class Features:
    """Several sets as one. `column:NAME` stands for a column of the user's table."""

    def __init__(self, names: Sequence[str] = DEFAULT_FEATURES) -> None:
        self.names = tuple(dict.fromkeys(names))
        self.columns = [n.removeprefix(COLUMN_PREFIX) for n in self.names if _is_column(n)]
        self._vector_sets = [VECTOR_SETS[n] for n in self.names if n in VECTOR_SETS]
        self.vector_parts = [part for each in self._vector_sets for part in each.parts.items()]
        self.dimensions = sum(length for _, length in self.vector_parts)
        self.needs_encoder = any(each.load_encoder for each in self._vector_sets)
        sets = [_feature_set(n) for n in self.names if not _is_column(n) and n not in VECTOR_SETS]
        self.needs_parse = any(each.needs_parse for each in sets)
        self._extractors: list[Extractor] = [
            pkgutil.resolve_name(__name__ + each.extractor) for each in sets
        ]

    def load(self) -> None:
        """Load the encoder, if one is needed, so that a missing one is known before slow work."""
        for each in self._vector_sets:
            if each.load_encoder:
                each.load_encoder()

    def rows(
        self,
        verbs: Sequence[FoundVerb],
        columns: Sequence[Mapping[str, str]] = (),
        advance: Callable[[int], object] = lambda done: None,
    ) -> list[list[str]]:
        """Extract each verb's features. `advance` is told how many more the encoder has read."""
        rows = list(map(self._names, verbs, columns or [{}] * len(verbs)))
        if not self._vector_sets:
            return rows
        vectors = np.hstack([each.vectors(verbs, advance) for each in self._vector_sets])
        return list(map(Row, rows, vectors))

    def of(self, verb: FoundVerb, columns: Mapping[str, str] | None = None) -> list[str]:
        """Extract one verb's features. With a vector, `rows` is several times as fast."""
        return self.rows([verb], [columns or {}])[0]

    def _names(self, verb: FoundVerb, columns: Mapping[str, str]) -> list[str]:
        """List the named features. One that is listed twice counts twice."""
        features = [BIAS]
        for extract in self._extractors:
            features += extract(verb)
        if self.columns and columns:
            from factorize.formats.tables import fold  # labelling never needs that module

            cells = ((name, fold(columns.get(fold(name), ""))) for name in self.columns)
            features += [f"{COLUMN_PREFIX}{name}={cell}" for name, cell in cells if cell]
        return features


def _is_column(name: str) -> bool:
    return name.startswith(COLUMN_PREFIX)


def _feature_set(name: str) -> FeatureSet:
    if name not in FEATURE_SETS:
        raise FactorizeError(
            f"no feature set is called {name!r}. Choose from {', '.join(FEATURE_SETS)}, "
            f"{', '.join(VECTOR_SETS)}, or {COLUMN_PREFIX}NAME for a column of your table."
        )
    return FEATURE_SETS[name]
