"""The MaxEnt classifier, and its stored form: a folder of JSON and numbers."""

import hashlib
import io
import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from operator import add
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from factorize.errors import FactorizeError
from factorize.formats.files import check_format_version, safe_outputs
from factorize.formats.stored import read_json
from factorize.labelling.classifier.features import BIAS, Features, encoder, vector_of
from factorize.labelling.simple_past import FoundVerb
from factorize.labels import Prediction, is_safe_label

FORMAT_VERSION = 1
SHIPPED_FOLDER = Path(__file__).parents[2] / "models"
SHIPPED_MODEL = SHIPPED_FOLDER / "boundedness"
SHIPPED_NAMES = ("boundedness", "boundedness-large", "telicity", "boundedness-1")
DEFAULT_ALIAS = "builtin"
MODEL_FILES = ("config.json", "features.json", "weights.npy")
REASONS_SHOWN = 5
_REMEDY = "The model is damaged: copy or train it again."


def model_folder(model: Path) -> Path:
    """Find the folder that a shipped model's name stands for, or give back the user's own.

    A user's model keeps working even if its folder bears a shipped name.
    """
    if model == Path(DEFAULT_ALIAS):
        return SHIPPED_MODEL
    if str(model) in SHIPPED_NAMES and not (model / "config.json").exists():
        return SHIPPED_FOLDER / model
    return model


def is_shipped_name(model: Path) -> bool:
    return model_folder(model) != model


@dataclass(frozen=True, eq=False)
class AspectModel:
    labels: tuple[str, ...]
    features: Features
    vocabulary: list[str]
    # A row for each feature, a column for each label but the first, whose score is always 0.
    # The rows for the dimensions of the features' vector, if any, come last.
    weights: np.ndarray
    task: str = "boundedness"
    training: Mapping[str, Any] = field(default_factory=dict)  # sources and settings, for people

    @property
    def needs_parse(self) -> bool:
        return self.features.needs_parse

    @property
    def needs_encoder(self) -> bool:
        return self.features.needs_encoder

    @cached_property
    def vector_weights(self) -> np.ndarray:
        return self.weights[len(self.vocabulary) :]

    @cached_property
    def fingerprint(self) -> str:
        """Hash the model's files."""
        return hashlib.sha256(b"".join(self._encode())).hexdigest()

    @cached_property
    def _tables(self) -> list[dict[str, float]]:
        columns = self.weights[: len(self.vocabulary)].T.tolist()
        return [dict(zip(self.vocabulary, column, strict=True)) for column in columns]

    def keeping(self, rows: Sequence[int]) -> "AspectModel":
        """Give the model with only these of its named features."""
        weights = np.vstack([self.weights[list(rows)], self.vector_weights])
        return replace(self, vocabulary=[self.vocabulary[row] for row in rows], weights=weights)

    def predict(self, verbs: Sequence[FoundVerb], explain: bool = False) -> list[Prediction]:
        if self.features.columns:
            raise FactorizeError(
                f"this model reads the column {self.features.columns[0]!r} of a table, which "
                "plain text lacks. Train it again without column features."
            )
        return [self.decide(row, explain) for row in self.features.rows(verbs)]

    def decide(self, features: Sequence[str], explain: bool = False) -> Prediction:
        """Choose the label for one verb's features. Plain floats are as quick as arrays here."""
        scores = self.scores(features)
        best = max(scores)
        winner = scores.index(best)
        probability = 1 / sum([math.exp(score - best) for score in scores])
        reasons = self._reasons(features, scores, winner) if explain else ()
        return Prediction(self.labels[winner], probability, reasons)

    def scores(self, features: Sequence[str]) -> list[float]:
        """Give each label's log-odds against the first label."""
        scores = [sum(map(table.get, features, repeat(0.0))) for table in self._tables]
        if (vector := vector_of(features)) is not None:
            scores = list(map(add, scores, vector.dot(self.vector_weights).tolist()))
        return [0.0, *scores]

    def _reasons(
        self, features: Sequence[str], scores: list[float], winner: int
    ) -> tuple[tuple[str, float], ...]:
        """List the features that weighed most, each with its push towards the winner.

        A push is in log-odds against the runner-up, so a negative one spoke for the loser.
        """
        rival = max((n for n in range(len(scores)) if n != winner), key=scores.__getitem__)
        tables = [{}, *self._tables]
        pushes = [
            (name, round(count * (tables[winner].get(name, 0) - tables[rival].get(name, 0)), 2))
            for name, count in Counter(features).items()
        ]
        if (vector := vector_of(features)) is not None:
            by_label = np.pad(self.vector_weights, [(0, 0), (1, 0)])
            by_dimension = vector * (by_label[:, winner] - by_label[:, rival])
            parts, lengths = zip(*self.features.vector_parts, strict=True)
            by_part = np.split(by_dimension, np.cumsum(lengths)[:-1])
            for part, of_part in zip(parts, by_part, strict=True):
                pushes.append((f"encoder={part}", round(float(of_part.sum()), 2)))
        pushes.sort(key=lambda push: -abs(push[1]))
        return tuple(push for push in pushes[:REASONS_SHOWN] if push[1])

    def _encode(self) -> list[bytes]:
        config = {
            "format_version": FORMAT_VERSION,
            "task": self.task,
            "labels": self.labels,
            "features": self.features.names,
            "needs_tagger": "spacy" if self.needs_parse else "any",
            **({"encoder": encoder.PIN} if self.needs_encoder else {}),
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
        """Read a model, given its folder or a shipped model's name."""
        folder = model_folder(path)
        if not (folder / "config.json").is_file():
            raise FactorizeError(
                f"{path}: not a model, as it holds no config.json. "
                f"Name a folder that `factorize train` wrote, or one of {', '.join(SHIPPED_NAMES)}."
            )
        try:
            return cls._read(folder)
        except FactorizeError as error:
            is_placed = str(error).startswith(str(folder))
            raise FactorizeError(str(error) if is_placed else f"{path}: {error}") from error
        except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
            raise FactorizeError(
                f"{path}: the model is damaged ({error!r}). Copy or train it again."
            ) from error

    @classmethod
    def _read(cls, folder: Path) -> "AspectModel":
        config = read_json(folder / "config.json", _REMEDY)
        check_format_version(config["format_version"], FORMAT_VERSION, "config.json")
        labels, vocabulary = tuple(config["labels"]), read_json(folder / "features.json", _REMEDY)
        if len(set(labels)) < max(2, len(labels)) or not all(map(is_safe_label, labels)):
            raise ValueError("its labels cannot be factors")
        if BIAS not in vocabulary or set(map(type, vocabulary)) != {str}:
            raise ValueError("its weights do not match its features and labels")
        features = Features([str(name) for name in config["features"]])
        if features.needs_encoder and config["encoder"] != encoder.PIN:
            raise ValueError("it names another encoder than its features read")
        rows = len(vocabulary) + features.dimensions
        weights = _read_weights(folder / "weights.npy", (rows, len(labels) - 1))
        return cls(labels, features, vocabulary, weights, config["task"], config["training"])


def _read_weights(path: Path, shape: tuple[int, int]) -> np.ndarray:
    try:
        # Mapped first, so that a header that promises too much is refused before any allocation.
        stored = np.lib.format.open_memmap(path, mode="r")
    except (SyntaxError, TokenError, OverflowError) as error:  # numpy parses the header as Python
        raise ValueError("weights.npy has no readable header") from error
    if stored.shape != shape or stored.dtype.kind not in "fi" or not np.isfinite(stored).all():
        raise ValueError("its weights do not match its features and labels")
    return np.array(stored, np.float32)
