"""Friedrich & Gateva's instances, and their features with the lexicons that do not ship."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lemminflect import getLemma

from experiments.papers.lexicons import countability, linguistic_indicators, most_frequent_sense
from factorize.labelling.annotations.records import Annotation, Example, examples_of
from factorize.labelling.classifier.features.papers import (
    ParseTree,
    arguments,
    friedrich_gateva_features,
)
from factorize.labelling.simple_past import FoundVerb
from factorize.labelling.tagging import load_tagger
from factorize.training.standoff import MarkedVerb

PIPELINE = "en_core_web_lg"


def telicity_examples(verbs: Sequence[MarkedVerb]) -> list[Example]:
    annotations = []
    for verb in verbs:
        if verb.telicity:
            tokens, position = verb.tokens_and_position()
            annotations.append(Annotation(tuple(tokens), (position,), verb.telicity, verb.document))
    examples = examples_of(annotations, load_tagger("spacy", PIPELINE, parse=True))
    return list(map(_with_known_lemma, examples))


def _with_known_lemma(example: Example) -> Example:
    """spaCy leaves a verb that it takes for an adjective inflected, and guesses at rare ones."""
    verb = example.verb
    if most_frequent_sense(verb.group.lemma, "verb"):
        return example
    word = verb.sentence.words[verb.group.head].lower().rstrip(".")
    group = replace(verb.group, lemma=getLemma(word, "VERB")[0])
    return replace(example, verb=replace(verb, group=group))


def indicator_features(lemma: str) -> list[str]:
    return [f"indicator={value}" for value in linguistic_indicators().get(lemma, [])]


def verb_type_features(lemma: str) -> list[str]:
    return [f"verb={lemma}"]


def lemma_features(lemma: str) -> list[str]:
    """All of the full model's features that need no sentence."""
    senses = [f"verb-sense={fact}" for fact in _senses(lemma, "verb", levels=2)]
    return [*verb_type_features(lemma), *senses, *indicator_features(lemma)]


def paper_features(verb: FoundVerb) -> list[str]:
    features = [*friedrich_gateva_features(verb), *lemma_features(verb.group.lemma)]
    tree = ParseTree(verb.sentence)
    for role, noun in arguments(tree, verb.group.head):
        if tree.tags[noun].startswith("NN"):
            lemma = tree.lemma(noun)
            features.append(f"{role}=countable {countability().get(lemma, 'unknown')}")
            features += [f"{role}={fact}" for fact in _senses(lemma, "noun", levels=4)]
    return list(dict.fromkeys(features))


def _senses(lemma: str, part_of_speech: str, levels: int) -> Iterator[str]:
    if sense := most_frequent_sense(lemma, part_of_speech):
        yield f"supersense {sense.supersense}"
        for level, synset in enumerate(sense.path[:levels]):
            yield f"level {level} {synset}"
