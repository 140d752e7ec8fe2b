"""The labels of the control systems, on the same verbs as the real ones."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from factorize.annotation.projection import BOUNDEDNESS_OF_TENSE
from factorize.bitext import french
from factorize.bitext.french import ABBREVIATIONS
from factorize.bitext.translations import EnglishVerb, SentencePair, french_translations
from factorize.corpus.escaping import split_tokens
from factorize.corpus.lines import read_aligned, read_lines
from factorize.corpus.manifest import SPLITS
from factorize.factors.moses import split_factors
from factorize.files import write_lines
from factorize.labels import NULL, LabelledSentence
from factorize.workflows.labelling.source_verbs import read_source

OTHER = "OTHER"
BOUNDEDNESS = {ABBREVIATIONS[tense]: label for tense, label in BOUNDEDNESS_OF_TENSE.items()}


def relabelled(sentences: Sequence[LabelledSentence], labels: Sequence[str]) -> Iterator[str]:
    """Factored lines, given a new label for each verb in turn."""
    remaining = iter(labels)
    for sentence in sentences:
        factors = [NULL] * len(sentence.tokens)
        for verb in sentence.verbs:
            label = next(remaining)
            for index in verb.indices:
                factors[index] = label
        yield " ".join(map("|".join, zip(sentence.tokens, factors, strict=True)))


def shuffle_labels(labelled: list[Path]) -> None:
    """Shuffle the labels among the verbs of each split."""
    for split, text in zip(SPLITS, labelled, strict=True):
        sentences = read_source(text)
        labels = [verb.label for sentence in sentences for verb in sentence.verbs]
        random.Random(split).shuffle(labels)
        write_lines(Path(split), relabelled(sentences, labels))


def label_with_tenses(labelled: list[Path], translations: list[Path]) -> None:
    """Label each verb with the tense that translates it in the reference."""
    splits = [read_source(text) for text in labelled]
    pairs = [
        SentencePair(
            s.tokens, split_tokens(line), [EnglishVerb(v.indices, v.head) for v in s.verbs]
        )
        for sentences, translation in zip(splits, translations, strict=True)
        for s, line in zip(sentences, read_lines(translation), strict=True)
        if s.verbs
    ]
    matches = (match for of_pair in french_translations(pairs) for match in of_pair)
    tenses = (french.ABBREVIATIONS.get(match.tense, OTHER) if match else OTHER for match in matches)
    for split, sentences in zip(SPLITS, splits, strict=True):
        labels = [next(tenses) for sentence in sentences for _ in sentence.verbs]
        write_lines(Path(split), relabelled(sentences, labels))


def _from_tenses(predicted_line: str, tense_line: str) -> str:
    words, predicted = split_factors(predicted_line)
    tokens = zip(words, predicted, split_factors(tense_line)[1], strict=True)
    return " ".join(f"{word}|{BOUNDEDNESS.get(tense[0], own[0])}" for word, own, tense in tokens)


def label_from_tenses(labelled: list[Path], tenses: list[Path]) -> None:
    """Read boundedness off the reference's tense; where that says nothing, keep the label."""
    for split, *texts in zip(SPLITS, labelled, tenses, strict=True):
        write_lines(Path(split), (_from_tenses(*lines) for lines in read_aligned(*texts)))
