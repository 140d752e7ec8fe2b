"""The options of `factorize compare`, which are also the keywords of `factorize.compare`."""

import os
import re
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import attrs
from attrs import frozen

from factorize.errors import FactorizeError
from factorize.evaluation import arguments
from factorize.evaluation.arguments import Input, Runs
from factorize.forcing import Force
from factorize.formats.languages import base_language, language_code
from factorize.formats.table_options import TableOptions
from factorize.jobs.settings import Jobs
from factorize.labelling.settings import ModelOptions
from factorize.options import Option, as_optional_path, option_name
from factorize.tenses import language_names

Test = Literal["bootstrap", "randomization"]
# A verb that is not found in an output counts as wrong there, or is skipped in all systems.
Unmatched = Literal["wrong", "skip"]

WORSE_STATUS = 3  # 1 is an error, and 2 a mistake in the command line
MAX_SAMPLES = 100_000
MAX_SAMPLE_SIZE = 1_000_000
GATES = ("bleu", "chrf", "ter", "aspect", "tense", "failures")
MAX_SCORES = 10
_SCORE_NAME = re.compile(r"\w[\w.+-]{0,29}")


def _as_language(written: str | None) -> str | None:
    return None if written is None else base_language(language_code(written))


def _as_unmatched(choice: Unmatched | None) -> Unmatched:
    return choice or "wrong"


@frozen(kw_only=True, slots=False)
class CompareSettings(TableOptions, ModelOptions):
    reference: Annotated[
        Runs,
        Option("A human translation. Repeat it for several.", "FILE", parse=arguments.parse_files),
    ] = attrs.field(converter=arguments.as_references)
    baseline: Annotated[
        dict[str, Runs],
        Option(
            "The output to beat. Repeat it for each tuning run.",
            "[NAME=]FILE",
            parse=arguments.parse_baseline,
        ),
    ] = attrs.field(default=None, converter=arguments.as_baseline)
    system: Annotated[
        Runs,
        Option(
            "The system's output. Repeat it for each tuning run.",
            "FILE",
            parse=arguments.parse_system,
        ),
    ] = attrs.field(default=None, converter=arguments.as_system)
    candidate: Annotated[
        dict[str, Runs],
        Option(
            "One of several named systems. Repeat a name for its tuning runs.",
            "NAME=FILE",
            parse=arguments.parse_named_files,
        ),
    ] = attrs.field(default=None, converter=arguments.as_candidates)
    source: Annotated[
        Input | None,
        Option(
            "The English, plain or factored. Adds the subsets and the tenses.",
            "FILE",
            parse=arguments.parse_file,
        ),
    ] = attrs.field(default=None, converter=arguments.as_source)
    language: Annotated[
        str | None,
        Option(
            f"The target language. Tenses are read in {language_names('and')}.  "
            "[default: the reference's, if it is plain; else fr]",
            "CODE",
        ),
    ] = attrs.field(default=None, converter=_as_language)
    field: Annotated[
        str | None,
        Option("The field or column with the text, in JSONL, Parquet or a table.", "NAME"),
    ] = None
    scores: Annotated[
        dict[str, Runs],
        Option(
            "A score of each line from another program or from people, such as COMET or MQM. "
            "Plain numbers need a file for each output, the baseline's first. The first NAME "
            "ranks the systems.",
            "NAME=FILE",
            parse=arguments.parse_named_files,
        ),
    ] = attrs.field(default=None, converter=arguments.as_scores)
    lower_is_better: Annotated[
        tuple[str, ...], Option("These --scores count errors, as MetricX does.", "NAME")
    ] = attrs.field(default=(), converter=arguments.as_measures)
    subsets: Annotated[
        Input | None,
        Option(
            "A name for each line, such as its domain. Each name is scored apart.",
            "FILE",
            parse=arguments.parse_file,
        ),
    ] = attrs.field(default=None, converter=arguments.as_subsets)

    report: Annotated[Path | None, Option("Write a self-contained HTML report.", "FILE")] = (
        attrs.field(default=None, converter=as_optional_path)
    )
    verbs: Annotated[
        Path | None, Option("Write each verb with its tense in every translation.", "FILE.tsv")
    ] = attrs.field(default=None, converter=as_optional_path)
    latex: Annotated[Path | None, Option("Write the tables as LaTeX.", "FILE")] = attrs.field(
        default=None, converter=as_optional_path
    )
    plots: Annotated[Path | None, Option("Save the plots here.", "DIR")] = attrs.field(
        default=None, converter=as_optional_path
    )
    plot_format: Annotated[Literal["pdf", "svg", "png"], Option("The format of --plots.")] = "pdf"
    fail_if_worse: Annotated[
        tuple[str, ...],
        Option(
            f"Exit with {WORSE_STATUS} if a system is significantly worse in one of these: "
            f"{', '.join(GATES)}, or a name of --scores.",
            "MEASURE,...",
        ),
    ] = attrs.field(default=(), converter=arguments.as_measures)

    ter: Annotated[bool, Option("Add TER, which is slow and ignores case.")] = False
    chrf_word_order: Annotated[int, Option("2 turns chrF into chrF++.", "N", min=0, max=4)] = 0
    lowercase: Annotated[bool, Option("Ignore case in BLEU and chrF.")] = False
    normalize: Annotated[
        bool, Option("Make apostrophes, quotes and spaces alike in all files.")
    ] = False
    detokenize: Annotated[
        bool, Option("The outputs are Moses tokens: join and unescape them first.")
    ] = False
    tokenize: Annotated[
        Literal["13a", "intl", "char", "zh", "none"] | None,
        Option(
            "sacrebleu's tokeniser for BLEU; none scores your own tokens.  "
            "[default: sacrebleu's choice for --language]"
        ),
    ] = None
    tense: Annotated[
        bool | None,
        Option("Require or skip the tenses. By default they are read if their extra is installed."),
    ] = None
    unmatched: Annotated[
        Unmatched,
        Option("In tense accuracy, a verb not found in an output is wrong, or is skipped in all."),
    ] = attrs.field(default="wrong", converter=_as_unmatched)

    preset: Annotated[
        Literal["paper"] | None,
        Option("Add 100 samples of 300 Simple Past sentences, with a 90% interval."),
    ] = None
    test: Annotated[
        Test | None, Option("What gives p.  [default: bootstrap; with several runs, randomization]")
    ] = None
    paired_runs: Annotated[
        bool, Option("Each run shares its weights with the same run of the baseline.")
    ] = False
    samples: Annotated[
        int | None,
        Option("Resamples to draw.  [default: 1000 or more]", "N", min=1, max=MAX_SAMPLES),
    ] = None
    sample_size: Annotated[
        int | None,
        Option(
            "Add samples of N sentences. The verdict ignores them.", "N", min=1, max=MAX_SAMPLE_SIZE
        ),
    ] = None
    level: Annotated[
        float | None, Option("Of the intervals and the verdict.  [default: 0.95]", "SHARE")
    ] = None
    seed: Annotated[int, Option("Decides the resamples.", "N", min=0)] = 1
    force: Force = False
    jobs: Jobs = 1

    @property
    def needs_ter(self) -> bool:
        return self.ter or "ter" in self.fail_if_worse

    @property
    def needs_tense(self) -> bool:
        return bool(self.tense or self.verbs or {"aspect", "tense"} & set(self.fail_if_worse))

    @property
    def input_files(self) -> list[Path]:
        named = [*self.baseline.values(), *self.candidate.values(), *self.scores.values()]
        inputs = chain(self.reference, self.system, [self.source, self.subsets], *named)
        return [each for each in inputs if isinstance(each, Path)]

    @property
    def output_files(self) -> list[Path]:
        return [path for path in (self.report, self.verbs, self.latex) if path]

    def refuse_contradictions(self) -> None:
        if not self.reference:
            raise FactorizeError("there is nothing to score against. Give a reference.")
        if self.system and self.candidate:
            raise FactorizeError(
                f"give {option_name('--system')} for one system or {option_name('--candidate')} "
                "for each, not both."
            )
        if self.level is not None and not 0.5 <= self.level < 1:
            raise FactorizeError(
                f"{option_name('--level')} is a share, at least 0.5 and below 1: write 0.9 for 90%."
            )
        if self.tense is False and self.needs_tense:
            wanted = option_name("--verbs" if self.verbs else "--fail-if-worse")
            raise FactorizeError(f"{wanted} needs the tenses, but they are turned off.")
        self._refuse_unknown_measures()
        self._refuse_bad_outputs()

    def _refuse_unknown_measures(self) -> None:
        if len(self.scores) > MAX_SCORES:
            raise FactorizeError(f"{len(self.scores)} scores are above the limit of {MAX_SCORES}.")
        names_of_scores: list[str] = []
        for name in self.scores:
            if not _SCORE_NAME.fullmatch(name) or name.lower() in (
                *GATES,
                "sentences",
                *names_of_scores,
            ):
                raise FactorizeError(
                    f"{name!r} cannot name a score. Give one word of up to 30 characters that no "
                    "other measure has, such as comet."
                )
            names_of_scores.append(name.lower())
        for option, names, known in [
            ("--fail-if-worse", self.fail_if_worse, [*GATES, *names_of_scores]),
            ("--lower-is-better", self.lower_is_better, names_of_scores),
        ]:
            if unknown := [name for name in names if name not in known]:
                choices = ", ".join(known) or f"a name of {option_name('--scores')}"
                raise FactorizeError(f"{option_name(option)} takes {choices}; not {unknown[0]!r}.")

    def _refuse_bad_outputs(self) -> None:
        report, verbs, files = self.report, self.verbs, self.output_files
        for path in files:
            if str(path) == "-" or path.is_dir():
                raise FactorizeError(f"{path}: name a file to write.")
        if report and report.suffix.lower() == ".pdf":
            raise FactorizeError(f"{report}: the report is HTML. Name it .html, and print to PDF.")
        if verbs and verbs.suffix.lower() in (".csv", ".xlsx"):
            raise FactorizeError(f"{verbs}: the verbs are tab-separated text. Name the file .tsv.")
        if len(set(map(os.path.realpath, files))) < len(files):
            raise FactorizeError("the report, the verbs and the LaTeX need a file each.")
        if self.plots and self.plots.exists() and not self.plots.is_dir():
            raise FactorizeError(f"{self.plots}: this is a file. Name a folder for the plots.")
