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
FAIL_IF_WORSE_MEASURES = ("bleu", "chrf", "ter", "aspect", "tense", "failures")
MAX_SCORES = 10
_SCORE_NAME = re.compile(r"\w[\w.+-]{0,29}")


def _as_language(written: str | None) -> str | None:
    return None if written is None else base_language(language_code(written))


@frozen(kw_only=True, slots=False)
class CompareSettings(TableOptions, ModelOptions):
    reference: Annotated[
        Runs,
        Option(
            "A human translation of the test set. Repeat the option for several references.",
            "FILE",
            parse=arguments.parse_files,
        ),
    ] = attrs.field(converter=arguments.as_references)
    baseline: Annotated[
        dict[str, Runs],
        Option(
            "The translation that the others are tested against. If the baseline was tuned "
            "several times, repeat the option for each run.",
            "[NAME=]FILE",
            parse=arguments.parse_baseline,
        ),
    ] = attrs.field(default=None, converter=arguments.as_baseline)
    system: Annotated[
        Runs,
        Option(
            "The translation by the system under test. If it was tuned several times, repeat the "
            "option for each run.",
            "FILE",
            parse=arguments.parse_system,
        ),
    ] = attrs.field(default=None, converter=arguments.as_system)
    candidate: Annotated[
        dict[str, Runs],
        Option(
            "A system with a name of your choice, in place of --system. Repeat the option for "
            "each system. Files with the same name count as tuning runs of one system.",
            "NAME=FILE",
            parse=arguments.parse_named_files,
        ),
    ] = attrs.field(default=None, converter=arguments.as_candidates)
    source: Annotated[
        Input | None,
        Option(
            "The English test set, plain or factored. With it, the results also tell what became "
            "of each Simple Past verb.",
            "FILE",
            parse=arguments.parse_file,
        ),
    ] = attrs.field(default=None, converter=arguments.as_source)
    language: Annotated[
        str | None,
        Option(
            "The language of the translations. It chooses BLEU's tokeniser, and tenses are read "
            f"in {language_names('and')}.  [default: the reference's, if that is clear; else fr]",
            "CODE",
        ),
    ] = attrs.field(default=None, converter=_as_language)
    field: Annotated[
        str | None,
        Option("The field or column that holds the text, in JSON, Parquet or a table.", "NAME"),
    ] = None
    scores: Annotated[
        dict[str, Runs],
        Option(
            "Add a score of each line from another program or from people, such as COMET or MQM. "
            "If a file holds only numbers, repeat the option for each translation, starting with "
            "the baseline. The first NAME ranks the systems.",
            "NAME=FILE",
            parse=arguments.parse_named_files,
        ),
    ] = attrs.field(default=None, converter=arguments.as_scores)
    lower_is_better: Annotated[
        tuple[str, ...],
        Option(
            "Name one of --scores that counts errors, so that its lower values are better.", "NAME"
        ),
    ] = attrs.field(default=(), converter=arguments.as_measures)
    subsets: Annotated[
        Input | None,
        Option(
            "A file that gives each line a name, such as its domain. The lines of each name are "
            "also scored by themselves.",
            "FILE",
            parse=arguments.parse_file,
        ),
    ] = attrs.field(default=None, converter=arguments.as_subsets)

    report: Annotated[
        Path | None, Option("Write a report with plots and examples, as one HTML page.", "FILE")
    ] = attrs.field(default=None, converter=as_optional_path)
    verbs: Annotated[
        Path | None,
        Option(
            "Write a table of the Simple Past verbs, with their words and tense in every "
            "translation.",
            "FILE.tsv",
        ),
    ] = attrs.field(default=None, converter=as_optional_path)
    latex: Annotated[Path | None, Option("Write the tables as LaTeX.", "FILE")] = attrs.field(
        default=None, converter=as_optional_path
    )
    plots: Annotated[Path | None, Option("Save each plot as a file in this folder.", "DIR")] = (
        attrs.field(default=None, converter=as_optional_path)
    )
    plot_format: Annotated[Literal["pdf", "svg", "png"], Option("The file format of --plots.")] = (
        "pdf"
    )
    fail_if_worse: Annotated[
        tuple[str, ...],
        Option(
            f"Exit with status {WORSE_STATUS} if a system is significantly worse than the "
            "baseline in a measure that you name. The measures are "
            f"{', '.join(FAIL_IF_WORSE_MEASURES)}, and the names of --scores.",
            "MEASURE,...",
        ),
    ] = attrs.field(default=(), converter=arguments.as_measures)

    ter: Annotated[bool, Option("Add TER, which is slow and ignores case.")] = False
    chrf_word_order: Annotated[
        int,
        Option("The longest word n-grams that chrF counts. Give 2 for chrF++.", "N", min=0, max=4),
    ] = 0
    lowercase: Annotated[bool, Option("Ignore case in BLEU and chrF.")] = False
    normalize: Annotated[
        bool,
        Option(
            "Make apostrophes, quotes and spaces alike in all files before scoring. The "
            "significance tests always do so."
        ),
    ] = False
    detokenize: Annotated[
        bool, Option("Join and unescape the translations before scoring, if they are Moses tokens.")
    ] = False
    tokenize: Annotated[
        Literal["13a", "intl", "char", "zh", "none"] | None,
        Option(
            "Which of sacrebleu's tokenisers BLEU uses. With none, your own tokens are scored.  "
            "[default: sacrebleu's choice for --language]"
        ),
    ] = None
    tense: Annotated[
        bool | None,
        Option(
            "With --tense, it is an error if the tenses of the translations cannot be read. With "
            "--no-tense, they are not read. By default they are read if there is a --source and "
            "the `tense` extra is installed."
        ),
    ] = None
    unmatched: Annotated[
        Unmatched,
        Option(
            "What tense accuracy does with a verb that is not found in a translation. With "
            "wrong, it counts against that system. With skip, it is left out for all systems."
        ),
    ] = "wrong"

    preset: Annotated[
        Literal["paper"] | None,
        Option(
            "Also follow Loáiciga & Grisot (2016): score 100 samples of 300 Simple Past "
            "sentences, and give their 90% interval. The verdict ignores them."
        ),
    ] = None
    test: Annotated[
        Test | None,
        Option(
            "The significance test that gives the p-values.  [default: bootstrap; with several "
            "runs, randomization]"
        ),
    ] = None
    paired_runs: Annotated[
        bool,
        Option(
            "Test the runs in pairs. Give this if each run of a system has the weights of the "
            "same run of the baseline."
        ),
    ] = False
    samples: Annotated[
        int | None,
        Option(
            "How many resamples the tests and intervals use. More are drawn if so few could "
            "never give a significant result.  [default: 1000 or more]",
            "N",
            min=1,
            max=MAX_SAMPLES,
        ),
    ] = None
    sample_size: Annotated[
        int | None,
        Option(
            "Also score random samples of N sentences, as --preset paper does. The verdict "
            "ignores them.",
            "N",
            min=1,
            max=MAX_SAMPLE_SIZE,
        ),
    ] = None
    level: Annotated[
        float | None,
        Option(
            "The confidence level of the intervals and of the verdict.  [default: 0.95]", "SHARE"
        ),
    ] = None
    seed: Annotated[int, Option("The seed of the random resamples.", "N", min=0)] = 1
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
                *FAIL_IF_WORSE_MEASURES,
                "sentences",
                *names_of_scores,
            ):
                raise FactorizeError(
                    f"{name!r} cannot name a score. Give one word of up to 30 characters that no "
                    "other measure has, such as comet."
                )
            names_of_scores.append(name.lower())
        for option, names, known in [
            ("--fail-if-worse", self.fail_if_worse, [*FAIL_IF_WORSE_MEASURES, *names_of_scores]),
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
