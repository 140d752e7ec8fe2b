"""Stand-ins for Loáiciga & Grisot's 435 sentences, each with one of their oracle features."""

from dataclasses import replace

from experiments.data import EUROPARL_FRENCH, EUROPARL_SITTINGS, lines_of
from experiments.papers.corpora import masc_simple_past, sitent
from experiments.standoff import marked_sentences
from factorize.labelling.annotations.records import Annotation, Example, examples_of
from factorize.labelling.tagging import load_tagger
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.tenses.french import FRENCH
from factorize.tenses.translations import EnglishVerb, SentencePair, translated_by
from factorize.text.normalizer import normalize
from factorize.text.tokenizer import tokenizer_for

HABITUALITY, FRENCH_TENSE = "habituality", "french tense"


def masc_examples() -> list[Example]:
    """SitEnt's annotators marked the same texts for habituality, a part of grammatical aspect."""
    habituality = {(v.document.partition("_")[2], v.offset): v.habituality for v in sitent()}
    annotations = [
        Annotation(
            tuple(listed.tokens),
            listed.positions,
            str(listed.verb.boundedness),
            listed.verb.document,
            {HABITUALITY: habituality.get((listed.verb.document, listed.verb.offset)) or ""},
        )
        for listed in masc_simple_past()
    ]
    return examples_of(annotations, load_tagger("spacy", parse=True))


def europarl_examples() -> list[Example]:
    """Model-labelled verbs, with the French tense where the aligner finds one."""
    sittings, french = lines_of(EUROPARL_SITTINGS), lines_of(EUROPARL_FRENCH)
    marked = [
        (sentence, positions, label)
        for sentence in marked_sentences("europarl")
        for positions, label in sentence.groups.items()
        if label in (BOUNDED, UNBOUNDED)
    ]
    examples = examples_of(
        [Annotation(tuple(s.tokens), at, label, sittings[s.line - 1]) for s, at, label in marked],
        load_tagger("spacy", parse=True),
    )
    verbs: dict[int, list[EnglishVerb]] = {}
    for (sentence, positions, _), example in zip(marked, examples, strict=True):
        verbs.setdefault(sentence.line, []).append(
            EnglishVerb(positions, example.verb.head_position)
        )
    english = {sentence.line: sentence.tokens for sentence, _, _ in marked}
    targets = map(tokenizer_for("fr").tokenize, normalize([french[n - 1] for n in verbs], "fr"))
    pairs = list(map(SentencePair, english.values(), targets, verbs.values()))
    found = [verb for of_pair in translated_by(pairs, FRENCH) for verb in of_pair]
    return [
        replace(example, columns={FRENCH_TENSE: verb.tense} if verb else {})
        for example, verb in zip(examples, found, strict=True)
    ]
