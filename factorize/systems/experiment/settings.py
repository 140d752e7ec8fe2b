"""The options of `experiment`, and the form in which its folder keeps them."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from attrs import asdict, field, frozen

from factorize.errors import FactorizeError
from factorize.forcing import Force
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
    output: Annotated[Path, Option("For the models, logs and results.", "DIR", short="-o")]
    engine: Annotated[
        EngineName, Option("thot needs no Moses, and treats word|LABEL as one word.")
    ] = "moses"
    runs: Annotated[
        int, Option("Tuning runs a system, each with its own seed.", min=1, max=100)
    ] = 3
    systems: Annotated[
        tuple[str, ...],
        Option(
            "What to compare with the baseline; repeat it. One of tense, aspect, "
            "backoff, shared-weights, shuffled, oracle, oracle-tense, or a --variant. "
            "The default is tense; it is aspect if you bring labels of your own, or if the "
            "target's tenses cannot be read. "
            "NAME+backoff lets those labels back off to the bare word.",
            "NAME",
            flag="--system",
        ),
    ] = ()
    variants: Annotated[
        dict[str, Path],
        Option(
            "A further system: the same corpus, prepared with other labels.",
            "NAME=DIR",
            flag="--variant",
            parse=_named_folders,
        ),
    ] = field(default={}, converter=dict)
    tune_all: Annotated[
        bool,
        Option("Tune tense, the controls and variants too; else they use the baseline's weights."),
    ] = False
    weights: Annotated[
        tuple[Path, ...],
        Option(
            "The baseline's weights from an earlier experiment, in place of tuning it. "
            "Repeat it: each file is a run, whatever --runs says.",
            "FILE",
        ),
    ] = ()
    tense_weight: Annotated[
        float,
        Option(
            "How hard the tense system insists on its tense, as a multiple of the language "
            "model's weight. The default was chosen on Europarl.",
            min=0,
            max=100,
        ),
    ] = 6.0
    tense_balance: Annotated[
        float,
        Option(
            "How far the tense system favours the rarer aspect. At 1 both aspects weigh the same, "
            "and 0 chooses each verb's likeliest tense.",
            min=0,
            max=2,
        ),
    ] = DEFAULT_BALANCE
    n_best: Annotated[
        int,
        Option(
            "The tense system looks through so many of the decoder's best translations of a "
            "sentence for one whose verbs are whole.",
            min=1,
            max=MAX_N_BEST,
        ),
    ] = 100
    evaluate_on: Annotated[
        Literal["test", "tune"],
        Option("Choose among systems on the tuning set, to keep the test set unseen."),
    ] = "test"
    lm: Annotated[Path | None, Option("Your own language model: ARPA or KenLM binary.", "FILE")] = (
        None
    )
    word_classes: Annotated[
        bool,
        Option(
            "Give every system of Moses a second language model, over classes of words. "
            "With --weights, it is used if they were tuned with it."
        ),
    ] = True
    alignment: Alignment = None
    tune_size: Annotated[
        int, Option("Tune on the first so many sentences of the tuning set.", min=1)
    ] = SearchSettings.tune_size
    iterations: Annotated[int, Option("Iterations of each tuning run.", min=2)] = (
        SearchSettings.iterations
    )
    pop_limit: Annotated[
        int, Option("Moses' cube pruning: lower is faster, and a little worse.", min=1)
    ] = SearchSettings.pop_limit
    restarts: Annotated[int, Option("MERT's random starting points in each iteration.", min=1)] = (
        SearchSettings.restarts
    )
    force: Force = False
    moses_home: MosesHome = None
    jobs: Cores = 1
    # A run in format 1 or 2 measured a tense system without them, which `export` must then give.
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
