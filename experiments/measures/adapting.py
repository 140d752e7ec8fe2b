"""Measure what added verbs gain, for docs/results/adapting.md.

It also runs the commands of docs/training.md, and puts their output there.
"""

import random
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from openpyxl import load_workbook

from experiments.data import DATA, UN_HELD_OUT
from experiments.papers.corpora import masc_simple_past, sitent
from experiments.results import publish
from experiments.standoff import marked_sentences
from factorize.formats.printing import Table, signed
from factorize.formats.tables import fold
from factorize.labelling.annotations.records import Annotation, Example, examples_of
from factorize.labelling.classifier.cross_validation import be_have_rule, pick
from factorize.labelling.classifier.features import BIAS
from factorize.labelling.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.labelling.tagging import load_tagger
from factorize.training.data import feature_rows
from factorize.training.tuning import Rows, fit_and_tune

PAGE = "adapting"
SIZES = (50, 100, 200)
SEEDS = range(10)

DRAWS = [
    "sheet new corpus.en -o test.xlsx --size 200",
    "sheet new corpus.en -o verbs.xlsx --size 100 --exclude test.xlsx",
]
SHOWN_COMMANDS = {  # by block of the page
    "train": "train verbs.xlsx --start-from boundedness -o my-model",
    "check": "assess test.xlsx --model boundedness --model my-model",
}


def held_out_texts() -> dict[str, list[Annotation]]:
    """Give the annotated verbs that the shipped model has not seen, by text."""
    un = [
        Annotation(tuple(sentence.tokens), positions, label, str(sentence.line))
        for sentence in marked_sentences("un-dev")
        for positions, label in sentence.groups.items()
    ]
    masc = [
        Annotation(tuple(each.tokens), (each.head_position,), label, each.verb.document)
        for each in masc_simple_past()
        if (label := each.verb.boundedness)
    ]
    return {"UN": un, "MASC": masc, "MASC, SitEnt's labels": masc_by_sitent()}


def masc_by_sitent() -> list[Annotation]:
    """Give MASC's Simple Past verbs as SitEnt labels them, which is by another guideline."""
    labels = {
        (verb.document.partition("_")[2], verb.sentence, verb.start): verb.boundedness
        for verb in sitent()
    }
    return [
        Annotation(tuple(each.tokens), (each.head_position,), label, each.verb.document)
        for each in masc_simple_past()
        if (label := labels.get((each.verb.document, each.verb.sentence, each.verb.start)))
    ]


def for_rows(model: AspectModel, rows: Rows) -> AspectModel:
    """Drop the weights that none of these rows reads. That changes no score, and saves time."""
    read = {BIAS}.union(*rows)
    kept = [number for number, name in enumerate(model.vocabulary) if name in read]
    return model.keeping(kept)


def halves(examples: Sequence[Example], chance: random.Random) -> tuple[list[int], list[int]]:
    """Split the verbs into a pool to draw from and a test set, keeping each document whole."""
    by_document = defaultdict(list)
    for index, example in enumerate(examples):
        by_document[example.document].append(index)
    documents = chance.sample(list(by_document.values()), len(by_document))
    pool: list[int] = []
    test: list[int] = []
    for document in documents:
        min(pool, test, key=len).extend(document)
    # `sheet new` can draw only what the finder finds.
    return [index for index in pool if examples[index].is_simple_past], test


@dataclass(frozen=True)
class Curve:
    """Each list has a figure for each seed, in percent."""

    verbs: int
    by_rule: list[float]
    at_start: list[float]
    adapted: dict[int, list[float]]  # by the number of added verbs


def learning_curve(annotations: Sequence[Annotation]) -> Curve:
    examples = examples_of(annotations, load_tagger())
    shipped = AspectModel.load(SHIPPED_MODEL)
    rows = feature_rows(examples, shipped.features)
    base = for_rows(shipped, rows)
    lemmas = [example.verb.group.lemma for example in examples]
    curve = Curve(len(examples), [], [], defaultdict(list))

    def percent_right(labels: Sequence[str], indices: Sequence[int]) -> float:
        pairs = zip(labels, pick(examples, indices), strict=True)
        return 100 * fmean(label == example.label for label, example in pairs)

    def accuracy(model: AspectModel, indices: Sequence[int]) -> float:
        return percent_right([model.decide(row).label for row in pick(rows, indices)], indices)

    for seed in SEEDS:
        chance = random.Random(seed)
        pool, test = halves(examples, chance)
        curve.by_rule.append(percent_right([be_have_rule(lemmas[i]) for i in test], test))
        curve.at_start.append(accuracy(base, test))
        order = chance.sample(pool, len(pool))
        for size in SIZES:
            drawn = order[:size]
            fit = fit_and_tune(pick(examples, drawn), pick(rows, drawn), base.features, base)
            curve.adapted[size].append(accuracy(fit.model, test))
    return curve


def gain(new: Sequence[float], old: Sequence[float]) -> str:
    gains = [a - b for a, b in zip(new, old, strict=True)]
    return f"{signed(fmean(gains), 1)} ± {stdev(gains):.1f}"


def curve_table(curves: dict[str, Curve]) -> Table:
    rows = [
        [
            text,
            f"{curve.verbs:,}",
            f"{fmean(curve.by_rule):.1f}",
            f"{fmean(curve.at_start):.1f}",
            *(gain(curve.adapted[size], curve.at_start) for size in SIZES),
        ]
        for text, curve in curves.items()
    ]
    added = [f"{size} added" for size in SIZES]
    return Table("", ["Text", "Verbs", "*be*/*have* rule", "`boundedness`", *added], rows)


def fill_in(table: Path) -> None:
    """Copy the model-labelled verbs of the UN text into a table, as an annotator would."""
    labels = defaultdict(set)
    for sentence in marked_sentences("un-dev"):
        for positions, label in sentence.groups.items():
            labels[sentence.line, fold(" ".join(pick(sentence.tokens, positions)))].add(label)
    workbook = load_workbook(table)
    for line, _, verb, answer, _ in workbook["Verbs"].iter_rows(min_row=2):
        fitting = labels[line.value, fold(verb.value)]
        if len(fitting) == 1:
            (answer.value,) = fitting
    workbook.save(table)


def transcript(command: str, folder: Path) -> str:
    """Run a command in the folder, fill in any table that it draws, and give what it printed."""
    words = command.split()
    printed = subprocess.check_output(
        [sys.executable, "-m", "factorize", *words],
        cwd=folder,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if words[:2] == ["sheet", "new"]:
        fill_in(folder / words[words.index("-o") + 1])
    lines = [line.rstrip() for line in printed.strip().splitlines()]
    return "\n".join(["```console", f"$ factorize {command}", *lines, "```"])


def publish_transcripts(folder: Path) -> None:
    """Run the manual's commands on the UN text, and put their output into its page."""
    shutil.copyfile(DATA / UN_HELD_OUT, folder / "corpus.en")
    publish("../training", "draw", "\n".join(transcript(command, folder) for command in DRAWS))
    for block, command in SHOWN_COMMANDS.items():
        publish("../training", block, transcript(command, folder))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        publish_transcripts(Path(folder))
    curves = {text: learning_curve(verbs) for text, verbs in held_out_texts().items()}
    publish(PAGE, "curve", curve_table(curves))


if __name__ == "__main__":
    main()
