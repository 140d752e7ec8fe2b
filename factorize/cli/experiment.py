"""The commands that build and use translation systems."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.building import add_command
from factorize.cli.common import JsonOption, OutputOption, print_json, progress, say, warn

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
CoresOption = Annotated[int, typer.Option("--jobs", "-j", min=1, max=512, help="Cores to use.")]


def register(app: typer.Typer) -> None:
    add_command(app, moses_config, "moses-config")
    add_command(app, experiment, "experiment")
    add_command(app, export, "export")
    add_command(app, translate, "translate")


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
    from factorize.systems.experiment.moses_config import write_configs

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
            help="What to compare with the baseline; repeat it. One of tense, aspect, "
            "backoff, shared-weights, shuffled, oracle, oracle-tense, or a --variant. "
            "The default is aspect, or tense for a folder from `prepare --factor tense`. "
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
            help="Tune tense, the controls and variants too; else they use the baseline's weights.",
        ),
    ] = False,
    weights: Annotated[
        list[Path] | None,
        typer.Option(
            "--weights",
            metavar="FILE",
            help="The baseline's weights from an earlier experiment, in place of tuning it. "
            "Repeat it: each file is a run, whatever --runs says.",
        ),
    ] = None,
    tense_weight: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=100,
            help="How hard the tense system insists on its tense, as a multiple of the language "
            "model's weight. The default was chosen on Europarl.",
        ),
    ] = None,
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
    jobs: CoresOption = 1,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the commands, and run nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train, tune and compare a baseline and a system with a factor.

    Run it again to resume, or to add systems: a step is redone only if its inputs changed.
    """
    from factorize.formats.printing import print_table
    from factorize.systems.engine import Search
    from factorize.systems.experiment.plan import ExperimentSettings, Plan
    from factorize.systems.experiment.results import summary_table, table_notes
    from factorize.systems.experiment.run import dry_run_script, run_experiment
    from factorize.systems.tense_score import DEFAULT_WEIGHT

    plan = Plan(
        ExperimentSettings(
            prepared=prepared,
            output=output,
            engine=engine,
            moses_home=moses_home,
            systems=tuple(systems or ()),
            variants=_variants(variants or []),
            runs=len(weights) if weights else runs,
            tune_all=tune_all,
            evaluate_on=evaluate_on,
            lm=lm,
            alignment=alignment,
            search=Search(tune_size, iterations, pop_limit, restarts),
            weights=tuple(weights or ()),
            tense_weight=DEFAULT_WEIGHT if tense_weight is None else tense_weight,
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
        for note in table_notes(outcome.systems):
            typer.echo(note)
        for figures in outcome.systems.values():
            typer.echo(figures["verdict"])
    for path in filter(None, [*outcome.reports, outcome.sheet]):
        say(f"See {path}")


def export(
    run_folder: Annotated[
        Path, typer.Argument(metavar="RUN", help="A folder from `factorize experiment`.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")
    ],
    system: Annotated[
        str | None,
        typer.Option(
            "--system",
            metavar="NAME",
            help="Which system. Leave it out if the experiment has one besides the baseline.",
        ),
    ] = None,
    run: Annotated[int, typer.Option(min=1, help="The tuning run whose weights it gets.")] = 1,
    moses_home: MosesHomeOption = None,
    jobs: CoresOption = 1,
) -> None:
    """Write one system of an experiment as a folder that can translate any text.

    The folder can be moved, and needs neither the experiment nor the prepared corpus.
    """
    from factorize.systems.experiment.export import export_system

    exported = export_system(
        run_folder, system, output, run=run, moses_home=moses_home, jobs=jobs, say=say, warn=warn
    )
    say(f"Wrote the system {exported.name} to {output}. Use it with `factorize translate`.")


def translate(
    system: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder from `factorize export`.")
    ],
    source: Annotated[
        Path,
        typer.Argument(metavar="[INPUT]", help="Plain English, a paragraph or a sentence a line."),
    ] = Path("-"),
    output: OutputOption = Path("-"),
    split: Annotated[
        bool,
        typer.Option(help="Split each line into sentences. Turn it off for a test set."),
    ] = True,
    moses_home: MosesHomeOption = None,
    jobs: CoresOption = 1,
) -> None:
    """Translate plain English with an exported system: one line out for each line in."""
    from factorize.systems.translate import translate_file

    with progress("Translating") as advance:
        translate_file(
            system,
            source,
            output,
            split=split,
            moses_home=moses_home,
            jobs=jobs,
            advance=advance,
            warn=warn,
        )
