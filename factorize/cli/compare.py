"""`factorize compare`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from factorize.cli.common import (
    JsonOption,
    ModelsOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    say,
    warn,
)


def register(app: typer.Typer) -> None:
    app.command()(compare)


def _file(description: str) -> Any:
    return typer.Option(metavar="FILE", help=description)


def _flag(name: str, description: str) -> Any:
    return typer.Option(name, help=description)


def compare(
    reference: Annotated[list[Path], _file("A human translation. Repeat it for several.")],
    baseline: Annotated[list[Path], _file("The baseline's output. Repeat it for each tuning run.")],
    system: Annotated[list[Path], _file("The system's output. Repeat it for each tuning run.")],
    source: Annotated[
        Path | None, _file("The English, plain or factored. Adds the subsets and tense accuracy.")
    ] = None,
    report: Annotated[Path | None, _file("Write a self-contained HTML report.")] = None,
    latex: Annotated[Path | None, _file("Write the tables as LaTeX.")] = None,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the plots here.")] = None,
    plot_format: Annotated[
        Literal["pdf", "svg", "png"], typer.Option(help="The format of --plots.")
    ] = "pdf",
    as_json: JsonOption = False,
    ter: Annotated[bool, _flag("--ter", "Add TER, which is slow and ignores case.")] = False,
    lowercase: Annotated[bool, _flag("--lowercase", "Ignore case in BLEU and chrF.")] = False,
    detokenize: Annotated[
        bool, _flag("--detokenize", "The outputs are Moses tokens: join and unescape them first.")
    ] = False,
    tokenize: Annotated[
        Literal["13a", "intl", "char", "zh", "none"],
        typer.Option(help="sacrebleu's tokeniser for BLEU; none scores your own tokens."),
    ] = "13a",
    language: Annotated[
        str, typer.Option(metavar="CODE", help="The target language. Tenses are read in fr alone.")
    ] = "fr",
    tense: Annotated[
        bool | None,
        typer.Option(
            "--tense/--no-tense",
            help="Require or skip tense accuracy. By default it runs if its extra is installed.",
            show_default=False,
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
) -> None:
    """Tell whether a system translates better than a baseline, where, and how surely.

    Gives sacrebleu's BLEU and chrF with a paired significance test. With --source, it also scores
    the Simple Past sentences apart, and checks the French tense of each verb.
    """
    from factorize.evaluation.report.tables import print_comparison
    from factorize.workflows.compare import CompareSettings, compare_files
    from factorize.workflows.labelling.labeller import LabelSettings

    comparison = compare_files(
        references=reference,
        baselines=baseline,
        systems=system,
        source=source,
        report=report,
        latex=latex,
        plots=plots,
        plot_format=plot_format,
        settings=CompareSettings(
            ter=ter,
            lowercase=lowercase,
            tokenize=tokenize,
            detokenize=detokenize,
            language=language.lower(),
            tense=tense,
            preset=preset,
            test=test,
            samples=samples,
            sample_size=sample_size,
            level=level,
            seed=seed,
        ),
        labelling=LabelSettings(tagger, tagger_model, tuple(models or ())),
    )
    for warning in comparison.warnings:
        warn(warning)
    for path in filter(None, (report, latex, plots)):
        say(f"Wrote {path}")
    if as_json:
        print_json(comparison.to_json())
    else:
        print_comparison(comparison)
