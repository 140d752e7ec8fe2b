"""Other labels for the same corpus, as folders for `factorize experiment --variant`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.aspect.annotations import Example
from factorize.aspect.labels import NULL, UNBOUNDED, LabelledSentence
from factorize.aspect.model import AspectModel
from factorize.aspect.training import FitSettings, fit
from factorize.corpus.lines import in_batches, read_lines
from factorize.corpus.manifest import SPLITS
from factorize.factors.moses import split_factors
from factorize.files import write_lines
from factorize.simple_past import FoundVerb, find_verbs
from factorize.workflows.experiment.controls import OTHER, relabelled
from factorize.workflows.labeller import LabelSettings, labeller_for

NAMES = ("confident", "unbounded-only", "tense", "tense-taught")
MIN_CONFIDENCE = 0.9
FOLDS = 3
TENSE_MODEL = FitSettings(c=0.1)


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


def _tense_model(verbs: Sequence[FoundVerb], tenses: Sequence[str]) -> AspectModel:
    known = [Example(v, tense) for v, tense in zip(verbs, tenses, strict=True) if tense != OTHER]
    return fit(known, TENSE_MODEL)


def _predict(model: AspectModel, verbs: Sequence[FoundVerb]) -> list[str]:
    return [prediction.label for prediction in model.predict(verbs, explain=False)]


def _cross_predicted(train: Split) -> list[str]:
    """By models that have not seen the verb, so that the tables meet realistic errors."""
    labels = [""] * len(train.verbs)
    for fold in range(FOLDS):
        rest = [n for n in range(len(labels)) if n % FOLDS != fold]
        model = _tense_model([train.verbs[n] for n in rest], [train.tenses[n] for n in rest])
        labels[fold::FOLDS] = _predict(model, train.verbs[fold::FOLDS])
    return labels


def write_variants(oracle_tenses: Path, folder: Path) -> None:
    """Only the training set's French tenses are learnt from."""
    splits = {name: _read(oracle_tenses / name) for name in SPLITS}
    model = _tense_model(splits["train"].verbs, splits["train"].tenses)
    for name, split in splits.items():
        verbs = [verb for sentence in split.sentences for verb in sentence.verbs]
        tenses = _cross_predicted(split) if name == "train" else _predict(model, split.verbs)
        labellings = (
            [verb.label if verb.probability >= MIN_CONFIDENCE else NULL for verb in verbs],
            [verb.label if verb.label == UNBOUNDED else NULL for verb in verbs],
            tenses,
            split.tenses if name == "train" else tenses,
        )
        for variant, labels in zip(NAMES, labellings, strict=True):
            lines = relabelled(split.sentences, labels)
            write_lines(folder / variant / f"{name}.factored.en", lines)
