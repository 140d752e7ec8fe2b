"""MaxEnt models of related tasks with plenty of data. Their scores are evidence for the recipe.

Each uses the features of the shipped model, so its weights fold into that model's.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from experiments.data import EUROPARL, UN_TRAINING, training_lines
from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.present import verbs_by_tense
from experiments.recipes.boundedness.tenses import FOLDER, TRAINING_TEXTS, verbs_with_tense
from factorize.annotation.projection import LABEL_OF_ANY_TENSE
from factorize.annotation.records import examples_of
from factorize.classifier.features import Features
from factorize.classifier.model import AspectModel
from factorize.classifier.training import FeatureVectors, FitSettings, fit_rows
from factorize.corpus.lines import in_batches
from factorize.corpus.tokenizer import tokenizer_for
from factorize.simple_past import FoundVerb
from factorize.tagging import load_tagger
from factorize.tagging.penn import penn_words

EUROPARL_LINES = 120_000

Labelled = Iterator[tuple[FoundVerb, str]]


def _present_or_past() -> Labelled:
    lines = random.Random(1).sample(training_lines(EUROPARL), EUROPARL_LINES)
    for batch in in_batches(line.text for line in lines + training_lines(UN_TRAINING)):
        sentences = [penn_words(tokenizer_for("en").tokenize(line)).words for line in batch.lines]
        for sentence in load_tagger().tag(sentences):
            for verb, tense in verbs_by_tense(sentence):
                if verb.group.lemma not in ("be", "'s"):  # frequent, and never in doubt
                    yield verb, tense


def _french_tense() -> Labelled:
    verbs = [verb for name in TRAINING_TEXTS for verb in verbs_with_tense(name)]
    for example in examples_of([v for v in verbs if v.label in LABEL_OF_ANY_TENSE], load_tagger()):
        if example.is_simple_past:
            yield example.verb, LABEL_OF_ANY_TENSE[example.label]


def _situation_entities() -> Labelled:
    return ((example.verb, example.label) for example in training_set("sitent"))


# Each task's verbs, and how often a feature must occur in them to be kept.
TASKS: dict[str, tuple[Callable[[], Labelled], int]] = {
    "present": (_present_or_past, 3),
    "french": (_french_tense, 2),
    "sitent": (_situation_entities, 2),
}


def related_model(task: str) -> AspectModel:
    folder = FOLDER / task
    if not (folder / "config.json").exists():
        verbs, fewest = TASKS[task]
        features = Features()
        rows, labels = zip(*((features.of(verb), label) for verb, label in verbs()), strict=True)
        counts = Counter(name for row in rows for name in row)
        frequent = [[name for name in row if counts[name] >= fewest] for row in rows]
        model = fit_rows(frequent, labels, FitSettings(c=0.2))
        replace(model, task=task, training={"verbs": len(rows)}).save(folder)
    return AspectModel.load(folder)


def evidence_from(task: str, scale: float) -> FeatureVectors:
    model = related_model(task)
    return FeatureVectors(model.vocabulary, scale * model.weights)
