"""`factorize train`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.building import add_command
from factorize.cli.common import (
    JsonOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    progress,
    say,
    warn,
)

DataArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...",
        help="Tables (CSV, TSV, xlsx) with the columns sentence, verb and label; .jsonl from "
        "`label` or `project`; filled sheets; folders of the telicity corpus or SitEnt.",
    ),
]
FeaturesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--features",
        metavar="SET",
        help="clause-2 (the default), roberta-1 (a pretrained encoder; needs the `large` extra), "
        "clause-1, lemma-1, column:HEADING, or with --tagger spacy loaiciga-grisot-1 and "
        "friedrich-gateva-1. Repeat it to combine sets.",
    ),
]
LabelColumnsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--label-column",
        metavar="HEADING",
        help="A table's labels (default: label, boundedness or telicity). Repeat it to join "
        "columns into labels such as NARRATIVE+BOUNDED.",
    ),
]
CorpusLabelsOption = Annotated[
    Literal["boundedness", "telicity", "lexical-aspect"],
    typer.Option(
        "--corpus-labels",
        help="From a stand-off corpus: boundedness of Simple Past verbs, telicity of all "
        "dynamic verbs, or lexical-aspect, which adds STATIVE.",
    ),
]

encoder_progress = partial(progress, "Encoding", unit="verbs")


def train(
    data: DataArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL_DIR", help="The model's folder.")
    ],
    start_from: Annotated[
        Path | None,
        typer.Option(
            metavar="NAME|DIR", help="Adjust this model instead of starting from nothing."
        ),
    ] = None,
    features: FeaturesOption = None,
    label_columns: LabelColumnsOption = None,
    corpus_labels: CorpusLabelsOption = "boundedness",
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a classifier on your own annotations, with any set of labels."""
    from factorize.training.data import DataSettings
    from factorize.training.tables import paired_verdict
    from factorize.training.train import train_model

    settings = DataSettings(tuple(label_columns or ()), corpus_labels, tagger, tagger_model)
    trained = train_model(data, output, settings, features or (), start_from, encoder_progress)
    for message in trained.warnings:
        warn(message)
    model, result = trained.model, trained.result
    if as_json:
        print_json(result.to_json())
        return
    by_label = ", ".join(f"{count:,} {label}" for label, count in result.verbs.items())
    say(f"Trained on {sum(result.verbs.values()):,} verbs ({by_label}).")
    baselines = f"majority: {result.majority:.1%}"
    if result.starting_accuracy is not None:
        baselines = f"starting model: {result.starting_accuracy:.1%}; {baselines}"
    if result.cross_validated_accuracy is not None:
        say(f"Cross-validated accuracy: {result.cross_validated_accuracy:.1%}; {baselines}.")
    elif start_from:
        say(f"These are too few to cross-validate. Accuracy of the {baselines}.")
    else:
        say("These are too few to cross-validate, so the probabilities are not calibrated.")
    if result.against_start:
        say(paired_verdict(str(output), str(start_from), result.against_start))
    if model.features.columns:
        say(f"Wrote {output}. It reads columns of a table, so `label` cannot use it.")
    else:
        needs = " --tagger spacy" if model.needs_parse else ""
        say(f"Use it with: factorize label --model {output}{needs}")


def register(app: typer.Typer) -> None:
    add_command(app, train)
