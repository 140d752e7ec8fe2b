"""`factorize train`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.common import JsonOption, TaggerModelOption, TaggerOption, print_json, say, warn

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
        help="clause-1 (the default), lemma-1, loaiciga-grisot-1, friedrich-gateva-1, or "
        "column:HEADING. Repeat it to combine sets. The papers' sets need --tagger spacy.",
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
    Literal["boundedness", "telicity"],
    typer.Option(
        "--corpus-labels",
        help="From a stand-off corpus: boundedness of Simple Past verbs, or telicity of all.",
    ),
]


def train(
    data: DataArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL_DIR", help="The model's folder.")
    ],
    start_from: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Adjust this model, or `builtin`, instead of starting from nothing."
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
    from factorize.workflows.training.data import DataSettings
    from factorize.workflows.training.train import train_model

    settings = DataSettings(tuple(label_columns or ()), corpus_labels, tagger, tagger_model)
    trained = train_model(data, output, settings, features or (), start_from)
    for message in trained.warnings:
        warn(message)
    model, accuracy = trained.model, trained.tuning.cross_validated_accuracy
    if as_json:
        figures = {"verbs": trained.verbs, "majority": trained.majority_share}
        print_json(figures | asdict(trained.tuning) | {"needs_parse": model.needs_parse})
        return
    by_label = ", ".join(f"{count:,} {label}" for label, count in trained.verbs.items())
    say(f"Trained on {sum(trained.verbs.values()):,} verbs ({by_label}).")
    if accuracy is None:
        say("These are too few to cross-validate, so the probabilities are not calibrated.")
    else:
        say(f"Cross-validated accuracy: {accuracy:.1%}; majority: {trained.majority_share:.1%}.")
    if model.features.columns:
        say(f"Wrote {output}. It reads columns of a table, so `label` cannot use it.")
    else:
        needs = " --tagger spacy" if model.needs_parse else ""
        say(f"Use it with: factorize label --model {output}{needs}")


def register(app: typer.Typer) -> None:
    app.command()(train)
