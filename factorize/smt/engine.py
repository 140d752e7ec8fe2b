"""What an experiment asks of a translation engine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from factorize.smt.steps import Step


@dataclass(frozen=True)
class Text:
    """A folder with one side of the corpus: checked files named train, tune and test."""

    folder: Path
    factors: int = 1  # of each token, counting the word

    def __getitem__(self, split: str) -> Path:
        return self.folder / split


@dataclass(frozen=True)
class Shared:
    """What all systems have in common."""

    folder: Path  # the experiment's
    source: Text  # without labels
    target: Text
    links: Path  # of the training pairs
    lm_texts: list[Path]
    users_lm: Path | None


@dataclass(frozen=True)
class Search:
    tune_size: int = 1000
    iterations: int = 10
    pop_limit: int = 400
    restarts: int = 20


@dataclass(frozen=True)
class Model:
    source: Text
    folder: Path
    backoff: Path | None = None  # the folder of the model of bare words


class Engine(Protocol):
    def require_installed(self) -> None: ...

    def shared_steps(self) -> list[Step]: ...

    def train(self, model: Model) -> Step: ...

    def tune(self, folder: Path, model: Model, seed: int) -> Step:
        """Its output is `weights`."""
        ...

    def translate(self, folder: Path, model: Model, weights: Path, split: str) -> Step:
        """Its output is `tokens`, a line for each line of the split."""
        ...
