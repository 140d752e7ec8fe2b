"""The sets of labelled verbs, tagged by the builtin tagger. No training set holds MASC."""

import csv
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from experiments.cache import cached
from experiments.data import LABELS, fingerprint, is_held_out
from experiments.papers.corpora import intercorp_study, masc_simple_past, sitent_without_masc
from experiments.recipes.boundedness import written
from experiments.recipes.boundedness.texts import text_lines
from experiments.standoff import marked_sentences
from factorize.formats.lines import read_lines
from factorize.labelling.annotations.records import Annotation, Example, examples_of
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.pinning import tagger_sha256
from factorize.labelling.tagging import load_tagger
from factorize.labelling.tagging.verb_forms import past_lemma
from factorize.text.escaping import unescape
from factorize.text.tokenizer import tokenizer_for
from factorize.training.standoff import MarkedVerb

TEMPLATE_SEEDS = (0, 1, 2)


def model_labelled(*names: str) -> list[Annotation]:
    """Read files in which every Simple Past verb of each sentence is labelled."""
    return [
        Annotation(tuple(sentence.tokens), positions, label, f"{name} {sentence.line}")
        for name in names
        for sentence in marked_sentences(name)
        for positions, label in sentence.groups.items()
    ]


def _table_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(read_lines(LABELS / f"{name}.tsv"), delimiter="\t"))


def single_verbs(name: str, text: str = "") -> list[Annotation]:
    """Read the labels of single verbs, of one text or of the text that each row names.

    An annotation's document is that text.
    """
    tokenize = tokenizer_for("en").tokenize
    return [
        Annotation(
            tuple(tokenize(text_lines(text or row["text"])[int(row["line"]) - 1])),
            tuple(map(int, row["positions"].split(","))),
            row["label"],
            text or row["text"],
        )
        for row in _table_rows(name)
    ]


def sampled_verbs(text: str) -> list[Annotation]:
    return single_verbs(f"{text}-verbs", text)


@cache
def _development_fingerprints() -> frozenset[str]:
    rows = _table_rows("development")
    return frozenset(fingerprint(text_lines(row["text"])[int(row["line"]) - 1]) for row in rows)


def may_be_learnt(line: str) -> bool:
    return not is_held_out(line) and fingerprint(line) not in _development_fingerprints()


def annotations_of(
    verbs: Iterable[MarkedVerb], label_of: Callable[[MarkedVerb], str | None]
) -> list[Annotation]:
    """Give the verbs that get a label, and whose form leaves open that they are in the past."""
    annotations = []
    for verb in verbs:
        may_be_past = verb.word not in ("is", "are", "has") and not verb.word.endswith("ing")
        if may_be_past and (label := label_of(verb)):
            tokens, position = verb.tokens_and_position()
            annotations.append(Annotation(tuple(tokens), (position,), label, verb.document))
    return annotations


def past_forms_of_sitent() -> list[MarkedVerb]:
    """Leave out the verbs in the present or the infinitive, which would only cost tagging."""
    return [verb for verb in sitent_without_masc() if _is_past_form(verb.word.lower())]


def _is_past_form(word: str) -> bool:
    return word in ("was", "were") or word.endswith("ed") or past_lemma(word) != word


def _relabelled_sitent() -> dict[tuple[str, int], str]:
    return {
        (row["document"], int(row["offset"])): row["label"] for row in _table_rows("sitent-verbs")
    }


def _model_labelled_sitent() -> list[Annotation]:
    labels = _relabelled_sitent()
    return annotations_of(
        past_forms_of_sitent(), lambda verb: labels.get((verb.document, verb.offset))
    )


def _rest_of_sitent() -> list[Annotation]:
    """Give the verbs that are not model-labelled, with SitEnt's own labels."""
    labels = _relabelled_sitent()
    rest = [verb for verb in past_forms_of_sitent() if (verb.document, verb.offset) not in labels]
    return annotations_of(rest, lambda verb: verb.boundedness)


def _written(annotations: Iterable[Annotation]) -> list[Annotation]:
    return written.without_echoes_of_tests(annotations)


SETS: dict[str, Callable[[], list[Annotation]]] = {
    "un": lambda: model_labelled("un-test-1", "un-test-2"),
    "europarl": lambda: model_labelled("europarl"),
    "stories": lambda: sampled_verbs("novels") + sampled_verbs("ntrex"),
    "doubtful-un": lambda: sampled_verbs("un-train"),
    "doubtful-europarl": lambda: sampled_verbs("europarl"),
    "doubtful-web": lambda: sampled_verbs("ewt"),
    "least-sure": lambda: single_verbs("least-sure"),
    "un-reports": lambda: single_verbs("un-reports-verbs"),
    "least-sure-sitent": _model_labelled_sitent,
    # Telicity does not depend on tense, so the study's other verbs serve too.
    "intercorp": lambda: annotations_of(intercorp_study(), lambda verb: verb.boundedness),
    "sitent": _rest_of_sitent,
    "sentences": lambda: _written(written.free_sentences("plain", "senses", "reports", "scenes")),
    "templates": lambda: _written(written.templated_sentences(TEMPLATE_SEEDS[0])),
    "more-templates": lambda: _written(
        each for seed in TEMPLATE_SEEDS[1:] for each in written.templated_sentences(seed)
    ),
}


@cache
def finder_fingerprint() -> str:
    """Hash all that decides which verbs are found in a sentence's tokens."""
    return tagger_sha256(LabelSettings())


def tagged(annotations: Sequence[Annotation]) -> list[Example]:
    """Give an example for each annotation. They are kept until the labels or the finder change."""
    contents = [(each.tokens, each.positions, each.label, each.document) for each in annotations]
    return cached(
        "examples", lambda: examples_of(annotations, load_tagger()), contents, finder_fingerprint()
    )


def for_training(annotations: Sequence[Annotation]) -> list[Example]:
    """Tag the annotations, without those of held-out lines and of the development set."""
    return tagged([each for each in annotations if may_be_learnt(unescape(" ".join(each.tokens)))])


@cache
def training_set(name: str) -> list[Example]:
    return for_training(SETS[name]())


@cache
def development_set() -> list[Example]:
    return tagged(single_verbs("development"))


def masc_verbs() -> list[Annotation]:
    return [
        Annotation(tuple(each.tokens), (each.head_position,), label, each.verb.document)
        for each in masc_simple_past()
        if (label := each.verb.boundedness)
    ]
