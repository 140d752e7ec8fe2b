"""Other labels for the same corpus, as folders for `factorize experiment --variant`."""

from dataclasses import dataclass
from pathlib import Path

from factorize.annotation.records import Example
from factorize.classifier.features import Features
from factorize.classifier.model import AspectModel
from factorize.corpus.lines import in_batches, read_lines
from factorize.corpus.manifest import SPLITS
from factorize.factors.moses import split_factors
from factorize.files import write_lines
from factorize.labels import NULL, UNBOUNDED, LabelledSentence
from factorize.simple_past import FoundVerb, find_verbs
from factorize.workflows.experiment.controls import OTHER, relabelled
from factorize.workflows.labelling.labeller import LabelSettings, labeller_for
from factorize.workflows.training.train import fit_tuned

NAMES = ("confident", "unbounded-only", "tense", "tense-taught")
MIN_CONFIDENCE = 0.9


@dataclass(frozen=True)
class Split:
    sentences: list[LabelledSentence]
    verbs: list[FoundVerb]
    tenses: list[str]  # of each verb, in the reference


def _read(oracle_tenses: Path) -> Split:
    labeller, split = labeller_for(LabelSettings()), Split([], [], [])
    for batch in in_batches(read_lines(oracle_tenses)):
        rows = list(map(split_factors, batch.lines))
        sentences = [words for words, _ in rows]
        found = find_verbs(labeller.tagger, sentences)
        split.sentences.extend(labeller.label_verbs(sentences, found))
        for (_, factors), verbs in zip(rows, found, strict=True):
            split.verbs.extend(verbs)
            split.tenses.extend(factors[v.head_position][0].replace(NULL, OTHER) for v in verbs)
    return split


def _tense_model(train: Split) -> AspectModel:
    """What `factorize train` makes of `factorize project --tense-labels`."""
    tenses = zip(train.verbs, train.tenses, strict=True)
    known = [Example(verb, tense) for verb, tense in tenses if tense != OTHER]
    model, tuning = fit_tuned(known, Features(), None)
    print(f"The tense model, from {len(known):,} verbs: {tuning}")
    return model


def write_variants(oracle_tenses: Path, folder: Path) -> None:
    """Only the training set's French tenses are learnt from."""
    splits = {name: _read(oracle_tenses / name) for name in SPLITS}
    model = _tense_model(splits["train"])
    for name, split in splits.items():
        verbs = [verb for sentence in split.sentences for verb in sentence.verbs]
        tenses = [prediction.label for prediction in model.predict(split.verbs)]
        labellings = (
            [verb.label if verb.probability >= MIN_CONFIDENCE else NULL for verb in verbs],
            [verb.label if verb.label == UNBOUNDED else NULL for verb in verbs],
            tenses,
            split.tenses if name == "train" else tenses,
        )
        for variant, labels in zip(NAMES, labellings, strict=True):
            lines = relabelled(split.sentences, labels)
            write_lines(folder / variant / f"{name}.factored.en", lines)
