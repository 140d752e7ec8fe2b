"""The sets of labelled verbs, tagged by the builtin tagger. No training set holds MASC."""

import csv
from collections.abc import Iterable, Sequence
from functools import cache

from experiments.data import ROOT, is_held_out, lines_of
from experiments.papers.corpora import intercorp_study, masc_simple_past, sitent_without_masc
from experiments.recipes.boundedness import written
from experiments.recipes.boundedness.tenses import TEXTS
from experiments.standoff import marked_sentences
from factorize.annotation.records import Annotation, Example, examples_of
from factorize.annotation.standoff import MarkedVerb
from factorize.corpus.escaping import unescape
from factorize.corpus.lines import read_lines
from factorize.corpus.tokenizer import tokenizer_for
from factorize.tagging import load_tagger


def model_labelled(*names: str) -> list[Annotation]:
    return [
        Annotation(tuple(sentence.tokens), positions, label, f"{name} {sentence.line}")
        for name in names
        for sentence in marked_sentences(name)
        for positions, label in sentence.groups.items()
    ]


def sampled_verbs(text: str) -> list[Annotation]:
    """Single verbs of a text, where `model_labelled` gives all of a sentence's."""
    lines, tokenize = lines_of(TEXTS[text][0]), tokenizer_for("en").tokenize
    table = read_lines(ROOT / "experiments" / "labels" / f"{text}-verbs.tsv")
    return [
        Annotation(
            tuple(tokenize(lines[int(row["line"]) - 1])),
            tuple(map(int, row["positions"].split(","))),
            row["label"],
        )
        for row in csv.DictReader(table, delimiter="\t")
    ]


def _annotated_by_people(verbs: Iterable[MarkedVerb]) -> list[Example]:
    annotations = []
    for verb in verbs:
        may_be_past = verb.word not in ("is", "are", "has") and not verb.word.endswith("ing")
        if verb.boundedness and may_be_past:
            tokens, position = verb.tokens_and_position()
            annotations.append(Annotation(tuple(tokens), (position,), verb.boundedness))
    return _for_training(annotations)


def _for_training(annotations: Sequence[Annotation]) -> list[Example]:
    allowed = [a for a in annotations if not is_held_out(unescape(" ".join(a.tokens)))]
    return examples_of(allowed, load_tagger())


@cache
def training_set(name: str) -> list[Example]:
    return {
        "un": lambda: _for_training(model_labelled("un-test-1", "un-test-2")),
        "europarl": lambda: _for_training(model_labelled("europarl")),
        "doubtful": lambda: _for_training(sampled_verbs("europarl")),
        "stories": lambda: _for_training(sampled_verbs("novels") + sampled_verbs("ntrex")),
        # Telicity does not depend on tense, so the study's other verbs serve too.
        "intercorp": lambda: _annotated_by_people(intercorp_study()),
        "sitent": lambda: [
            e for e in _annotated_by_people(sitent_without_masc()) if e.is_simple_past
        ],
        "sentences": lambda: _for_training(written.sentences()),
        "contrasts": lambda: _for_training(written.contrasts()),
    }[name]()


def masc_verbs() -> list[Annotation]:
    return [
        Annotation(tuple(each.tokens), (each.head_position,), label, each.verb.document)
        for each in masc_simple_past()
        if (label := each.verb.boundedness)
    ]
