"""What an experiment asks of a phrase-based engine, which answers with steps.

Steps are data: they can be printed, compared with an earlier run, or run. A step works in an
empty folder of its own. Among the arguments of its actions, a `Path` is something it reads, and
a plain string names a file in that folder. So its inputs are known without a second list, which
could be incomplete.
"""

import inspect
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from factorize.jobs.store import version_of

# Becomes a number when the action starts. It changes no result, so it must not redo a step.
THREADS = "${THREADS}"
MAX_N_BEST = 1000

EngineName = Literal["moses", "thot"]


@dataclass(frozen=True)
class Command:
    arguments: tuple[str | Path, ...]
    stdin: str | Path | None = None
    stdout: str | None = None

    def __str__(self) -> str:
        words = [
            f'"{word}"' if THREADS in word else shlex.quote(word)
            for word in map(str, self.arguments)
        ]
        for sign, file in ("<", self.stdin), (">", self.stdout):
            if file:
                words += [sign, shlex.quote(str(file))]
        return " ".join(words)


@dataclass(frozen=True)
class Call:
    """A call of a module-level function, whose docstring's first line is shown in a dry run."""

    function: Callable[..., None]
    arguments: tuple[object, ...]

    def __str__(self) -> str:
        summary = (self.function.__doc__ or self.function.__name__).partition("\n")[0]
        return f"# factorize: {summary}"


def command(
    *arguments: str | Path, stdin: str | Path | None = None, stdout: str | None = None
) -> Command:
    return Command(arguments, stdin, stdout)


def call(function: Callable[..., None], *arguments: object) -> Call:
    """Describe a call, without any None at its end that the function has as its default.

    A step is known by its arguments. So a function can gain an optional one, and the stored steps
    that do not use it stay finished.
    """
    defaults = [each.default for each in inspect.signature(function).parameters.values()]
    while arguments and arguments[-1] is None and defaults[len(arguments) - 1] is None:
        arguments = arguments[:-1]
    return Call(function, arguments)


def sort(file: str) -> Command:
    """Sort a file in place, by byte, since steps run with LC_ALL=C."""
    return command("sort", "-T", ".", "-S", "500M", "-o", file, file)


@dataclass(frozen=True)
class Step:
    folder: Path
    actions: list[Command | Call]
    outputs: list[str]  # all else that it writes is deleted when it succeeds
    # Where a record of format 1 recorded other actions, whose output is still good: those actions.
    actions_in_format_1: list[Command | Call] | None = None
    may_be_empty: bool = False  # else an empty output means that the step has failed
    # If this input is empty, the actions do not run, and the outputs are empty too.
    skip_if_empty: Path | None = None
    # The disk that it takes while it runs, as a multiple of the training text. 0 stands for little.
    peak_disk: float = 0

    @property
    def version(self) -> int:
        """It is 1 at first, and rises with the version of each function that the step calls."""
        calls = [action for action in self.actions if isinstance(action, Call)]
        return 1 + sum(version_of(each.function) - 1 for each in calls)

    def arguments(self) -> Iterator[object]:
        """Yield every argument of every action, with lists unpacked."""
        for action in self.actions:
            yield from _flattened(action.arguments)
            if isinstance(action, Command):
                yield from (action.stdin, action.stdout)

    def inputs(self) -> list[Path]:
        return [argument for argument in self.arguments() if isinstance(argument, Path)]


def _flattened(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple):
        yield len(value)
        for item in value:
            yield from _flattened(item)
    else:
        yield value


@dataclass(frozen=True)
class CorpusSide:
    """A folder with one side of the corpus: checked files named train, tune and test."""

    folder: Path
    factors: int = 1  # of each token, counting the word

    def __getitem__(self, split: str) -> Path:
        return self.folder / split


@dataclass(frozen=True)
class SharedData:
    """What all systems have in common."""

    folder: Path  # the experiment's
    source: CorpusSide  # without labels
    target: CorpusSide
    links: Path  # of the training pairs
    lm_texts: list[Path]
    users_lm: Path | None


@dataclass(frozen=True)
class SearchSettings:
    """How much effort tuning and decoding take."""

    tune_size: int = 1000
    iterations: int = 10
    pop_limit: int = 400
    restarts: int = 20


class WholeVerbs(NamedTuple):
    """What it takes to choose a translation whose verbs are whole.

    It is a tuple, so that `Step.inputs` finds `word_lists`.
    """

    language: str
    word_lists: Path  # for the language's lexicon, in JSON
    n_best: int  # the number of translations of a sentence to choose among


@dataclass(frozen=True)
class TenseScore:
    """A further score on a table of bare words: whether a translation has the labelled tense."""

    table: Path
    weight: float  # as a multiple of the language model's
    whole_verbs: WholeVerbs | None = None  # None in a system that scores only the finite word


@dataclass(frozen=True)
class Model:
    """All that a decoder reads, besides its weights."""

    tables: Path  # a folder from `PhraseBasedEngine.train`
    lm: Path
    factors: int = 1  # of each token of the input, counting the word
    backoff: Path | None = None  # the tables of bare words, for phrases that the first ones lack
    tense: TenseScore | None = None
    word_classes: Path | None = None  # a folder from `PhraseBasedEngine.class_model`


class PhraseBasedEngine(Protocol):
    """Moses or Thot: it trains phrase tables and a language model, tunes them, and decodes."""

    def require_installed(self) -> None:
        """Refuse to go on without all that training and tuning need."""
        ...

    def require_decoder(self) -> None:
        """Refuse to go on without the decoder, which is all that translating needs."""
        ...

    def training_folder(self, folder: Path) -> Path:
        """Give the folder's real path, or refuse it if the engine cannot train there."""
        ...

    def check_weights(self, weights: Path) -> None:
        """Refuse a file that does not hold this engine's weights."""
        ...

    def language_model(self, shared: SharedData) -> Path:
        """Name the file or folder in which `shared_steps` leave the language model."""
        ...

    def shared_steps(self, shared: SharedData) -> list[Step]: ...

    def class_model(self, folder: Path, shared: SharedData) -> Step | None:
        """Build a language model over word classes, if the engine can use one."""
        ...

    def weighs_word_classes(self, weights: Path) -> bool:
        """Tell whether these weights were tuned with such a model."""
        ...

    def train(self, folder: Path, shared: SharedData, source: CorpusSide) -> Step:
        """Build tables of the phrases that the tuning and test sets can use."""
        ...

    def train_unfiltered(self, folder: Path, shared: SharedData, source: CorpusSide) -> Step:
        """Build tables for any text. A phrase has the same entries as from `train`."""
        ...

    def tune(self, folder: Path, model: Model, source: Path, reference: Path, seed: int) -> Step:
        """Tune the model, into the output `weights`."""
        ...

    def translate(self, folder: Path, model: Model, weights: Path, text: Path) -> Step:
        """Translate the text, into the output `tokens`."""
        ...
