"""`factorize compare`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from factorize.cli.building import add_command
from factorize.cli.common import (
    JobsOption,
    JsonOption,
    ModelsOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    say,
    warn,
)
from factorize.errors import FactorizeError

WORSE_STATUS = 3  # 1 is an error, and 2 a mistake in the command line


def register(app: typer.Typer) -> None:
    add_command(app, compare)


def _file(description: str, metavar: str = "FILE") -> Any:
    return typer.Option(metavar=metavar, help=description)


def _flag(name: str, description: str) -> Any:
    return typer.Option(name, help=description)


def _candidates(options: Iterable[str]) -> dict[str, list[Path]]:
    runs: dict[str, list[Path]] = {}
    for option in options:
        name, _, file = option.partition("=")
        if not (name and file):
            raise FactorizeError(f"--candidate takes NAME=FILE, as in big=big.fr; not {option!r}.")
        runs.setdefault(name, []).append(_path(file))
    return runs


def _baseline(options: Iterable[str], usual_name: str) -> tuple[str, list[Path]]:
    """Read each FILE or NAME=FILE. A file that exists wins, since its own name may hold `=`."""
    names, runs = set(), []
    for option in options:
        name, _, file = option.partition("=")
        if name and file and not os.path.lexists(option):
            names.add(name)
            runs.append(_path(file))
        else:
            runs.append(Path(option))
    if len(names) > 1:
        raise FactorizeError("--baseline has several names. Give the others with --candidate.")
    return next(iter(names), usual_name), runs


def _path(file: str) -> Path:
    return Path(os.path.expanduser(file))  # noqa: PTH111  # not every shell does after `=`


def compare(
    reference: Annotated[list[Path], _file("A human translation. Repeat it for several.")],
    baseline: Annotated[
        list[str] | None,
        _file("The output to beat. Repeat it for each tuning run.", "[NAME=]FILE"),
    ] = None,
    system: Annotated[
        list[Path] | None, _file("The system's output. Repeat it for each tuning run.")
    ] = None,
    candidate: Annotated[
        list[str] | None,
        _file("One of several named systems. Repeat a name for its tuning runs.", "NAME=FILE"),
    ] = None,
    source: Annotated[
        Path | None, _file("The English, plain or factored. Adds the subsets and tense accuracy.")
    ] = None,
    language: Annotated[
        str,
        typer.Option(metavar="CODE", help="The target language. Tenses are read in fr and es."),
    ] = "fr",
    report: Annotated[Path | None, _file("Write a self-contained HTML report.")] = None,
    verbs: Annotated[
        Path | None, _file("Write each verb with its tense in every translation.", "FILE.tsv")
    ] = None,
    latex: Annotated[Path | None, _file("Write the tables as LaTeX.")] = None,
    plots: Annotated[Path | None, _file("Save the plots here.", "DIR")] = None,
    plot_format: Annotated[
        Literal["pdf", "svg", "png"], typer.Option(help="The format of --plots.")
    ] = "pdf",
    as_json: JsonOption = False,
    fail_if_worse: Annotated[
        list[str] | None,
        typer.Option(
            metavar="bleu,chrf,ter,tense",
            help=f"Exit with {WORSE_STATUS} if a system is significantly worse in one of these.",
        ),
    ] = None,
    ter: Annotated[bool, _flag("--ter", "Add TER, which is slow and ignores case.")] = False,
    lowercase: Annotated[bool, _flag("--lowercase", "Ignore case in BLEU and chrF.")] = False,
    normalize: Annotated[
        bool, _flag("--normalize", "Make apostrophes, quotes and spaces alike in all files.")
    ] = False,
    detokenize: Annotated[
        bool, _flag("--detokenize", "The outputs are Moses tokens: join and unescape them first.")
    ] = False,
    tokenize: Annotated[
        Literal["13a", "intl", "char", "zh", "none"] | None,
        typer.Option(
            help="sacrebleu's tokeniser for BLEU; none scores your own tokens.  "
            "[default: sacrebleu's choice for --language]"
        ),
    ] = None,
    tense: Annotated[
        bool | None,
        typer.Option(
            "--tense/--no-tense",
            help="Require or skip tense accuracy. By default it runs if its extra is installed.",
            show_default=False,
        ),
    ] = None,
    unmatched: Annotated[
        Literal["wrong", "skip"] | None,
        typer.Option(
            help="A verb that is not found in an output is wrong there, or is skipped in all.  "
            "[default: wrong; with --baseline and --system, skip]"
        ),
    ] = None,
    preset: Annotated[
        Literal["paper"] | None,
        typer.Option(help="Add 100 samples of 300 Simple Past sentences, with a 90% interval."),
    ] = None,
    test: Annotated[
        Literal["bootstrap", "randomization"] | None,
        typer.Option(help="What gives p.  [default: bootstrap; with several runs, randomization]"),
    ] = None,
    paired_runs: Annotated[
        bool,
        _flag("--paired-runs", "Each run shares its weights with the same run of the baseline."),
    ] = False,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Resamples to draw.  [default: 1000]")
    ] = None,
    sample_size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Add samples of N sentences. The verdict ignores them."),
    ] = None,
    level: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Of the intervals and the verdict.  [default: 0.95]"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Decides the resamples.")] = 1,
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    models: ModelsOption = None,
    jobs: JobsOption = 1,
) -> None:
    """Tell whether systems translate better than a baseline, where, and how surely.

    Gives sacrebleu's BLEU and chrF with a paired significance test. With --source, it also scores
    the Simple Past sentences apart, and checks the French or Spanish tense of each verb. Without
    --baseline, each system is scored alone.
    """
    from factorize.evaluation.compare import CompareSettings, compare_files, measures_named
    from factorize.evaluation.report.tables import print_comparison
    from factorize.evaluation.texts import BASELINE
    from factorize.labelling.labeller import LabelSettings

    baseline_name, baselines = _baseline(baseline or (), BASELINE)
    comparison = compare_files(
        references=reference,
        baselines=baselines,
        baseline_name=baseline_name,
        systems=system or (),
        candidates=_candidates(candidate or ()),
        source=source,
        report=report,
        verbs=verbs,
        latex=latex,
        plots=plots,
        plot_format=plot_format,
        settings=CompareSettings(
            ter=ter,
            lowercase=lowercase,
            tokenize=tokenize,
            detokenize=detokenize,
            normalize=normalize,
            language=language,
            tense=tense,
            unmatched=unmatched,
            preset=preset,
            test=test,
            paired_runs=paired_runs,
            samples=samples,
            sample_size=sample_size,
            level=level,
            seed=seed,
            fail_if_worse=measures_named(fail_if_worse or ()),
        ),
        labelling=LabelSettings(tagger, tagger_model, tuple(models or ())),
        jobs=jobs,
    )
    for warning in comparison.warnings:
        warn(warning)
    for path in filter(None, (report, verbs, latex, plots)):
        say(f"Wrote {path}")
    if as_json:
        print_json(comparison.to_json())
    else:
        print_comparison(comparison.measurements)
    for failure in comparison.failures:
        say(f"failed: {failure}")
    if comparison.failures:
        raise typer.Exit(WORSE_STATUS)
