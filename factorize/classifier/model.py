"""The MaxEnt classifier, and its stored form: a folder of JSON and numbers."""

import hashlib
import io
import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from factorize.classifier.features import BIAS, Features
from factorize.errors import FactorizeError
from factorize.files import check_format_version, safe_outputs
from factorize.labels import Prediction, is_safe_label
from factorize.simple_past import FoundVerb

FORMAT_VERSION = 1
SHIPPED_MODEL = Path(__file__).parent.parent / "models" / "boundedness"
MODEL_FILES = ("config.json", "features.json", "weights.npy")
MAX_FILE_BYTES = 500_000_000
REASONS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class AspectModel:
    labels: tuple[str, ...]
    features: Features
    vocabulary: list[str]
    # A row for each feature, a column for each label but the first, whose score is always 0.
    weights: np.ndarray
    task: str = "boundedness"
    training: Mapping[str, Any] = field(default_factory=dict)  # sources and settings, for people

    @property
    def needs_parse(self) -> bool:
        return self.features.needs_parse

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the model's files."""
        return hashlib.sha256(b"".join(self._encode())).hexdigest()

    @cached_property
    def _tables(self) -> list[dict[str, float]]:
        return [dict(zip(self.vocabulary, c, strict=True)) for c in self.weights.T.tolist()]

    def predict(self, verbs: Sequence[FoundVerb], explain: bool = False) -> list[Prediction]:
        if self.features.columns:
            raise FactorizeError(
                f"this model reads the column {self.features.columns[0]!r} of a table, which "
                "plain text lacks. Train it again without column features."
            )
        return [self.decide(self.features.of(verb), explain) for verb in verbs]

    def decide(self, features: Sequence[str], explain: bool = False) -> Prediction:
        """Plain floats, verb by verb: as quick as arrays here, and no batch can change a sum."""
        scores = self.scores(features)
        best = max(scores)
        winner = scores.index(best)
        probability = 1 / sum([math.exp(score - best) for score in scores])
        reasons = self._reasons(features, scores, winner) if explain else ()
        return Prediction(self.labels[winner], probability, reasons)

    def scores(self, features: Sequence[str]) -> list[float]:
        """Each label's log-odds against the first label."""
        return [0.0, *[sum(map(table.get, features, repeat(0.0))) for table in self._tables]]

    def _reasons(
        self, features: Sequence[str], scores: list[float], winner: int
    ) -> tuple[tuple[str, float], ...]:
        """Pushes are log-odds of the winner against the runner-up; negative ones lost."""
        rival = max((n for n in range(len(scores)) if n != winner), key=scores.__getitem__)
        tables = [{}, *self._tables]
        pushes = [
            (name, round(count * (tables[winner].get(name, 0) - tables[rival].get(name, 0)), 2))
            for name, count in Counter(features).items()
        ]
        pushes.sort(key=lambda push: -abs(push[1]))
        return tuple(push for push in pushes[:REASONS_SHOWN] if push[1])

    def _encode(self) -> list[bytes]:
        config = {
            "format_version": FORMAT_VERSION,
            "task": self.task,
            "labels": self.labels,
            "features": self.features.names,
            "needs_tagger": "spacy" if self.needs_parse else "any",
            "training": self.training,
        }
        weights = io.BytesIO()
        np.save(weights, np.ascontiguousarray(self.weights, "<f4"))
        return [
            f"{json.dumps(config, indent=2)}\n".encode(),
            f"{json.dumps(self.vocabulary, indent=0)}\n".encode(),
            weights.getvalue(),
        ]

    def save(self, folder: Path) -> None:
        with safe_outputs(*(folder / name for name in MODEL_FILES)) as streams:
            for stream, content in zip(streams, self._encode(), strict=True):
                stream.write(content)

    @classmethod
    def load(cls, path: Path) -> "AspectModel":
        folder = SHIPPED_MODEL if path == Path("builtin") else path
        if not (folder / "config.json").is_file():
            raise FactorizeError(
                f"{path}: not a model, as it holds no config.json. "
                "Name a folder that `factorize train` wrote, or `builtin`."
            )
        try:
            return cls._read(folder)
        except FactorizeError as error:
            raise FactorizeError(f"{path}: {error}") from error
        except (OSError, EOFError, ValueError, LookupError, TypeError, RecursionError) as error:
            raise FactorizeError(
                f"{path}: the model is damaged ({error!r}). Copy or train it again."
            ) from error

    @classmethod
    def _read(cls, folder: Path) -> "AspectModel":
        config = _read_json(folder / "config.json")
        check_format_version(config["format_version"], FORMAT_VERSION, "config.json")
        labels, vocabulary = tuple(config["labels"]), _read_json(folder / "features.json")
        if len(set(labels)) < max(2, len(labels)) or not all(map(is_safe_label, labels)):
            raise ValueError("its labels cannot be factors")
        # Mapped first, so that a header that promises too much is refused before any allocation.
        weights = np.array(np.load(folder / "weights.npy", mmap_mode="r"), np.float32)
        fits = weights.shape == (len(vocabulary), len(labels) - 1) and BIAS in vocabulary
        if not fits or not np.isfinite(weights).all() or set(map(type, vocabulary)) != {str}:
            raise ValueError("its weights do not match its features and labels")
        features = Features([str(name) for name in config["features"]])
        return cls(labels, features, vocabulary, weights, config["task"], config["training"])


def _read_json(path: Path) -> Any:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise FactorizeError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    return json.loads(path.read_bytes())
