"""The options of `experiment`, and the form in which its folder keeps them."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from attrs import asdict, field, frozen

from factorize.errors import FactorizeError
from factorize.options import Option, Settings
from factorize.systems.engine import MAX_N_BEST, EngineName, SearchSettings
from factorize.systems.settings import Alignment, Cores, MosesHome, PreparedFolder
from factorize.tenses import DEFAULT_BALANCE

FORMAT_VERSION = 3
_NOT_STORED = ("output", "jobs")


def _named_folders(arguments: list[str]) -> dict[str, Path]:
    folders = {}
    for text in arguments:
        name, _, folder = text.partition("=")
        if not folder or name in folders:
            raise FactorizeError(f"--variant {text}: write NAME=DIR, and each name once.")
        folders[name] = Path(folder).expanduser()
    return folders


@frozen(kw_only=True, slots=False)
class ExperimentSettings(Settings):
    prepared: PreparedFolder
    output: Annotated[
        Path,
        Option(
            "The folder for the models, logs and results. Name the same one again to resume.",
            "DIR",
            short="-o",
        ),
    ]
    engine: Annotated[
        EngineName,
        Option(
            "The phrase-based engine. Thot needs no Moses, but it scores lower and suits only a "
            "small corpus."
        ),
    ] = "moses"
    runs: Annotated[
        int,
        Option("How many times a system is tuned, each time with another seed.", min=1, max=100),
    ] = 3
    systems: Annotated[
        tuple[str, ...],
        Option(
            "A system to compare with the baseline: tense, aspect, backoff, shared-weights, "
            "shuffled, oracle, oracle-tense, or the name of a --variant. Repeat the option for "
            "several. The default is tense, or aspect if you bring labels of your own or the "
            "target's tenses cannot be read. NAME+backoff adds a table of unlabelled words, for "
            "phrases that training never saw with those labels.",
            "NAME",
            flag="--system",
        ),
    ] = ()
    variants: Annotated[
        dict[str, Path],
        Option(
            "Add a system with your own labels. DIR is the same corpus, prepared with those "
            "labels.",
            "NAME=DIR",
            flag="--variant",
            parse=_named_folders,
        ),
    ] = field(default={}, converter=dict)
    tune_all: Annotated[
        bool,
        Option(
            "Tune every system but shared-weights. By default only the baseline and aspect are "
            "tuned, and the others take the baseline's weights."
        ),
    ] = False
    weights: Annotated[
        tuple[Path, ...],
        Option(
            "Do not tune the baseline, but take its weights from this file of an earlier "
            "experiment, such as tuning/baseline-1/weights. Repeat the option for several runs; "
            "--runs is then ignored.",
            "FILE",
        ),
    ] = ()
    tense_weight: Annotated[
        float,
        Option(
            "How much the predicted tense counts in the tense system, as a multiple of the "
            "language models' weight.",
            min=0,
            max=100,
        ),
    ] = 6.0
    tense_balance: Annotated[
        float,
        Option(
            "How far the tense predictor favours the rarer aspect. At 0 it chooses each verb's "
            "likeliest tense, and at 1 both aspects weigh the same.",
            min=0,
            max=2,
        ),
    ] = DEFAULT_BALANCE
    n_best: Annotated[
        int,
        Option(
            "How many of the decoder's best translations of a sentence the tense system searches "
            "for one with well-formed verbs.",
            min=1,
            max=MAX_N_BEST,
        ),
    ] = 100
    evaluate_on: Annotated[
        Literal["test", "tune"],
        Option(
            "The set that is translated and scored. Use tune while you choose among systems, so "
            "that the test set stays unseen."
        ),
    ] = "test"
    lm: Annotated[
        Path | None,
        Option(
            "Use this language model, in ARPA or KenLM's binary format, and do not train one. It "
            "needs Moses.",
            "FILE",
        ),
    ] = None
    word_classes: Annotated[
        bool,
        Option(
            "With Moses, give every system a second language model, over classes of words. If you "
            "give --weights, it is used only if they were tuned with it."
        ),
    ] = True
    alignment: Alignment = None
    tune_size: Annotated[
        int,
        Option(
            "How many sentences to tune on. They are taken from the start of the tuning set.", min=1
        ),
    ] = SearchSettings.tune_size
    iterations: Annotated[int, Option("The most iterations that a tuning run takes.", min=2)] = (
        SearchSettings.iterations
    )
    pop_limit: Annotated[
        int,
        Option(
            "The size of Moses' beam, which is its pop limit for cube pruning. A lower value is "
            "faster, and translates a little worse.",
            min=1,
        ),
    ] = SearchSettings.pop_limit
    restarts: Annotated[
        int, Option("How many random starting points MERT tries in each iteration.", min=1)
    ] = SearchSettings.restarts
    force: Annotated[
        bool,
        Option(
            "Go on, with a warning, if the input is refused because it may give a wrong result. "
            "Also try a disk that seems too small."
        ),
    ] = False
    moses_home: MosesHome = None
    jobs: Cores = 1
    # This is no option. It is False only in stored settings of format 1 or 2, so that `export`
    # gives the system that was measured.
    whole_verbs: bool = True

    @property
    def search(self) -> SearchSettings:
        return SearchSettings(self.tune_size, self.iterations, self.pop_limit, self.restarts)

    @property
    def run_count(self) -> int:
        return len(self.weights) or self.runs

    def as_json(self) -> dict[str, Any]:
        """Give what decides the result, with absolute paths."""
        values = asdict(self, filter=lambda each, _: each.name not in _NOT_STORED)
        settings = msgspec.to_builtins(values, enc_hook=lambda path: str(path.resolve()))
        return {"format_version": FORMAT_VERSION, "settings": settings}

    @classmethod
    def from_json(cls, stored: dict[str, Any], output: Path) -> "ExperimentSettings":
        values = stored["settings"] | {"output": str(output)}
        if stored["format_version"] == 1:
            values |= values.pop("search") | {"tense_balance": 0}
        if stored["format_version"] < 3:
            values |= {"whole_verbs": False, "word_classes": False}
        return msgspec.convert(values, cls, dec_hook=lambda kind, text: Path(text))
