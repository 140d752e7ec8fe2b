"""Named feature sets. A stored model names its sets, so a released set never changes."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from factorize.errors import FactorizeError
from factorize.simple_past import FoundVerb

# A feature is a string that is present or absent, such as `verb=adopt`.
Extractor = Callable[[FoundVerb], list[str]]

BIAS = "bias"
COLUMN_PREFIX = "column:"


@dataclass(frozen=True)
class FeatureSet:
    extractor: str  # `module:function`, imported only when a model uses the set
    needs_parse: bool = False


FEATURE_SETS = {
    "clause-1": FeatureSet("factorize.classifier.features.clause_1:clause_features"),
    "lemma-1": FeatureSet("factorize.classifier.features:lemma_features"),
    "loaiciga-grisot-1": FeatureSet(
        "factorize.classifier.features.loaiciga_grisot:loaiciga_grisot_features", needs_parse=True
    ),
    "friedrich-gateva-1": FeatureSet(
        "factorize.classifier.features.friedrich_gateva:friedrich_gateva_features", needs_parse=True
    ),
}
DEFAULT_FEATURES = ("clause-1",)


def lemma_features(verb: FoundVerb) -> list[str]:
    return [f"verb={verb.group.lemma}"]


class Features:
    """Several sets as one. `column:NAME` stands for a column of the user's table."""

    def __init__(self, names: Sequence[str] = DEFAULT_FEATURES) -> None:
        self.names = tuple(dict.fromkeys(names))
        self.columns = [n.removeprefix(COLUMN_PREFIX) for n in self.names if _is_column(n)]
        sets = [_feature_set(name) for name in self.names if not _is_column(name)]
        self.needs_parse = any(each.needs_parse for each in sets)
        self._extractors: list[Extractor] = [pkgutil.resolve_name(s.extractor) for s in sets]

    def of(self, verb: FoundVerb, columns: Mapping[str, str] | None = None) -> list[str]:
        """A feature that is listed twice counts twice."""
        features = [BIAS]
        for extract in self._extractors:
            features += extract(verb)
        if self.columns and columns:
            from factorize.tables.reading import fold  # labelling never needs that module

            cells = ((name, fold(columns.get(fold(name), ""))) for name in self.columns)
            features += [f"{COLUMN_PREFIX}{name}={cell}" for name, cell in cells if cell]
        return features


def _is_column(name: str) -> bool:
    return name.startswith(COLUMN_PREFIX)


def _feature_set(name: str) -> FeatureSet:
    if name not in FEATURE_SETS:
        raise FactorizeError(
            f"no feature set is called {name!r}. Choose from {', '.join(FEATURE_SETS)}, "
            f"or {COLUMN_PREFIX}NAME for a column of your table."
        )
    return FEATURE_SETS[name]
