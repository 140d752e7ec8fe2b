"""`factorize moses-config` and `factorize experiment`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.common import JsonOption, print_json, say, warn

PreparedArgument = Annotated[
    Path, typer.Argument(metavar="PREPARED_DIR", help="A folder from `factorize prepare`.")
]
MosesHomeOption = Annotated[
    Path | None,
    typer.Option(
        "--moses-home",
        metavar="DIR",
        envvar="MOSES_HOME",
        help="Your built mosesdecoder folder, which holds bin/ and scripts/.",
    ),
]
AlignmentOption = Annotated[
    Path | None,
    typer.Option(
        "--alignment",
        metavar="FILE",
        help="Your own symmetrised links for the training pairs (0-0 1-2, English first).",
    ),
]


def register(app: typer.Typer) -> None:
    app.command("moses-config")(moses_config)
    app.command("experiment")(experiment)


def moses_config(
    prepared: PreparedArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write, and to train.")
    ],
    moses_home: MosesHomeOption = None,
    alignment: AlignmentOption = None,
) -> None:
    """Write Moses configurations for a prepared corpus, and its word alignment.

    They train the baseline, aspect-aware and back-off systems, by EMS or by plain commands.
    """
    from factorize.workflows.experiment.moses_config import write_configs

    folder = write_configs(prepared, output, moses_home, alignment, say)
    say(f"Wrote the configurations to {folder}. To train a system: bash {folder}/run.sh aspect")


def _variants(given: list[str]) -> dict[str, Path]:
    variants = {}
    for name, _, folder in (text.partition("=") for text in given):
        if not folder or name in variants:
            raise typer.BadParameter("write NAME=DIR, each name once.", param_hint="--variant")
        variants[name] = Path(folder).expanduser()
    return variants


def experiment(
    prepared: PreparedArgument,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="For the models, logs and results."),
    ],
    engine: Annotated[
        Literal["moses", "thot"],
        typer.Option(help="thot needs no Moses, and treats word|LABEL as one word."),
    ] = "moses",
    runs: Annotated[
        int, typer.Option(min=1, max=100, help="Tuning runs a system, each with its own seed.")
    ] = 3,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            "--system",
            metavar="NAME",
            help="What to compare with the baseline; repeat it. One of aspect (the default), "
            "backoff, shared-weights, shuffled, oracle, oracle-tense, or a --variant. "
            "NAME+backoff lets those labels back off to the bare word.",
        ),
    ] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option(
            "--variant",
            metavar="NAME=DIR",
            help="A further system: the same corpus, prepared with other labels.",
        ),
    ] = None,
    tune_all: Annotated[
        bool,
        typer.Option(
            "--tune-all",
            help="Tune controls and variants too; else they use the baseline's weights.",
        ),
    ] = False,
    evaluate_on: Annotated[
        Literal["test", "tune"],
        typer.Option(help="Choose among systems on the tuning set, to keep the test set unseen."),
    ] = "test",
    lm: Annotated[
        Path | None,
        typer.Option("--lm", metavar="FILE", help="Your own language model: ARPA or KenLM binary."),
    ] = None,
    alignment: AlignmentOption = None,
    tune_size: Annotated[
        int, typer.Option(min=1, help="Tune on the first so many sentences of the tuning set.")
    ] = 1000,
    iterations: Annotated[int, typer.Option(min=2, help="Iterations of each tuning run.")] = 10,
    pop_limit: Annotated[
        int, typer.Option(min=1, help="Moses' cube pruning: lower is faster, and a little worse.")
    ] = 400,
    restarts: Annotated[
        int, typer.Option(min=1, help="MERT's random starting points in each iteration.")
    ] = 20,
    moses_home: MosesHomeOption = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, max=512, help="Cores to use.")] = 1,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the commands, and run nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train, tune and compare a baseline and an aspect-aware system.

    Run it again to resume, or to add systems: a step is redone only if its inputs have changed.
    """
    from factorize.smt.engine import Search
    from factorize.tables.printing import print_table
    from factorize.workflows.experiment.plan import ExperimentSettings, Plan
    from factorize.workflows.experiment.results import summary_table
    from factorize.workflows.experiment.run import dry_run_script, run_experiment

    plan = Plan(
        ExperimentSettings(
            prepared=prepared,
            output=output,
            engine=engine,
            moses_home=moses_home,
            systems=tuple(systems or ["aspect"]),
            variants=_variants(variants or []),
            runs=runs,
            tune_all=tune_all,
            evaluate_on=evaluate_on,
            lm=lm,
            alignment=alignment,
            search=Search(tune_size, iterations, pop_limit, restarts),
        )
    )
    if dry_run:
        typer.echo(dry_run_script(plan))
        return
    outcome = run_experiment(plan, jobs, say)
    for warning in outcome.warnings:
        warn(warning)
    if as_json:
        print_json({"systems": outcome.systems})
    elif outcome.systems:
        print_table(summary_table(outcome.systems))
        for name, figures in outcome.systems.items():
            typer.echo(f"{name}: {figures['verdict']}")
    for path in filter(None, [*outcome.reports, outcome.sheet]):
        say(f"See {path}")
