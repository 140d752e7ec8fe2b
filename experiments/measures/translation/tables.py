"""What a run leaves in the repository: its weights, and the tables of its page."""

import json
import shutil
from collections import Counter
from pathlib import Path

from experiments.results import machine, publish
from factorize.corpus.manifest import read_manifest
from factorize.smt.systems import ASPECT
from factorize.tables.numbers import bracketed, p_text, signed
from factorize.tables.printing import Table, markdown
from factorize.workflows.experiment.results import Figures, difference_cells, measures
from factorize.workflows.experiment.runner import STAMP
from factorize.workflows.prepare.report import corpus_table

PAGE = "translation"
WEIGHTS = Path(__file__).with_name("weights")
PAPER = [
    ["*The paper*", "BLEU", "31.75", "32.73", "+0.98", "", "", ""],
    ["", "BLEU, Simple Past", "30.05", "31.63", "+1.58", "", "", ""],
]


def publish_corpus(prepared: Path) -> None:
    publish(PAGE, "corpus", corpus_table(read_manifest(prepared)))


def store_weights(run: Path) -> None:
    WEIGHTS.mkdir(exist_ok=True)
    for weights in run.glob("tuning/*-[0-9]/weights"):
        shutil.copyfile(weights, WEIGHTS / f"{weights.parent.name}.ini")


def _trivial(figures: Figures) -> str:
    tenses = figures["tense"]["labels"]["all"]
    return f"{tenses['commonest_share']:.1f} of {tenses['matched']:,}"


def publish_gains(systems: dict[str, Figures]) -> None:
    rows = [
        [
            *(f"`{name}`" * (not n), measure, *difference_cells(change)),
            *(p_text(change["p_value"]), "" if "BLEU" in measure else _trivial(figures)),
        ]
        for name, figures in systems.items()
        for n, (measure, change) in enumerate(measures(figures))
    ]
    header = ["System", "Measure", "Baseline", "System", "Change", "95% interval", "p", "Trivial"]
    publish(PAGE, "gains", Table("", header, PAPER + rows))


def publish_runs(aspect: Figures) -> None:
    changes = dict(measures(aspect))
    rows = [
        [f"`{name}-{run + 1}`", *(f"{c['runs'][side][run]:.2f}" for c in changes.values())]
        for side, name in (("baseline", "baseline"), ("system", ASPECT))
        for run in range(aspect["runs"][side])
    ]
    publish(PAGE, "runs", Table("", ["Run", *changes], rows))


def _changes(heading: str, systems: dict[str, Figures]) -> Table:
    rows = [
        [name, *(f"{signed(c['delta'])} {bracketed(c['interval'])}" for _, c in measures(f))]
        for name, f in systems.items()
    ]
    names = [measure for measure, _ in measures(next(iter(systems.values())))]
    return Table("", [heading, *names], rows)


def publish_diagnosis(systems: dict[str, Figures]) -> None:
    named = {f"`{name}`": figures for name, figures in systems.items()}
    publish(PAGE, "diagnosis", _changes("Change from the baseline", named))


def publish_duels(duels: dict[str, Figures]) -> None:
    publish(PAGE, "duels", _changes("Change", duels))


def publish_cost(run: Path) -> None:
    seconds: Counter[str] = Counter()
    steps: Counter[str] = Counter()
    for stamp in sorted(run.rglob(STAMP)):
        kind = stamp.relative_to(run).parts[0]
        seconds[kind] += json.loads(stamp.read_bytes())["cpu_seconds"]
        steps[kind] += 1
    rows = [[f"`{k}/`", str(steps[k]), f"{seconds[k] / steps[k] / 60:.1f}"] for k in steps]
    table = Table("", ["Folder", "Steps", "CPU minutes a step"], rows)
    publish(PAGE, "cost", f"{markdown(table)}\n{machine()}.")
