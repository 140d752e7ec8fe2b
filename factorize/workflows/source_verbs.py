"""The labelled verbs of a test set's source, whether it is plain or already factored."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from factorize.aspect.labels import NULL, LabelledSentence, LabelledVerb, Prediction
from factorize.corpus.lines import in_batches, name_of, read_lines
from factorize.errors import FactorizeError
from factorize.factors.moses import looks_factored, split_factors
from factorize.simple_past import FoundVerb, find_verbs
from factorize.tagging import load_tagger
from factorize.workflows.labeller import LabelSettings, labeller_for


def read_source(path: Path, settings: LabelSettings | None = None) -> list[LabelledSentence]:
    """One record a line. A factored file keeps its labels; a plain one is labelled."""
    return label_source(list(read_lines(path)), name_of(path), settings)


def label_source(
    lines: Sequence[str], name: str, settings: LabelSettings | None = None
) -> list[LabelledSentence]:
    settings = settings or LabelSettings()
    factored = any("|" in line and looks_factored(line) for line in lines)
    sentences: list[LabelledSentence] = []
    for batch in in_batches(lines):
        if factored:
            sentences += _as_given(batch.lines, name, batch.first_line, settings)
        else:
            sentences += labeller_for(settings).label_lines(
                batch.lines, tokenized=False, name=name, first_line=batch.first_line
            )
    return sentences


def _as_given(
    lines: Sequence[str], name: str, first_line: int, settings: LabelSettings
) -> list[LabelledSentence]:
    split = [_split(line, f"{name}:{number}") for number, line in enumerate(lines, first_line)]
    # Factors do not say where one verb ends and the next begins, so the finder is asked.
    tagger = load_tagger(settings.tagger, settings.tagger_model)
    found = find_verbs(tagger, [words if set(labels) - {NULL} else [] for words, labels in split])
    return [
        LabelledSentence(words, _group(words, labels, verbs))
        for (words, labels), verbs in zip(split, found, strict=True)
    ]


def _split(line: str, place: str) -> tuple[list[str], list[str]]:
    """The words, and the first factor of each."""
    words, factors = split_factors(line)
    for word, of_word in zip(words, factors, strict=True):
        if not (word and of_word and of_word[0]):
            raise FactorizeError(
                f"{place}: {'|'.join([word, *of_word])[:40]!r} is not word|LABEL, though other "
                "lines are factored. Give a source that is all plain or all factored."
            )
    return words, [of_word[0].upper() for of_word in factors]


def _group(
    words: Sequence[str], labels: Sequence[str], found: Sequence[FoundVerb]
) -> tuple[LabelledVerb, ...]:
    """Put every labelled token in one verb: the finder's group, or else a run of its label."""
    verbs: list[LabelledVerb] = []
    for verb in found:
        label, group = labels[verb.head_position], verb.group
        if label != NULL:
            indices = tuple(i for i in verb.positions if labels[i] == label)
            given = (Prediction(label, 1.0),)
            verbs.append(
                LabelledVerb(indices, verb.head_position, group.lemma, group.pattern, given)
            )
    owner = {index: number for number, verb in enumerate(verbs) for index in verb.indices}
    for index, label in enumerate(labels):
        if label == NULL or index in owner:
            continue
        if index - 1 in owner and labels[index - 1] == label:
            number = owner[index] = owner[index - 1]
            verbs[number] = replace(
                verbs[number], indices=tuple(sorted((*verbs[number].indices, index)))
            )
        else:
            owner[index] = len(verbs)
            given = (Prediction(label, 1.0),)
            verbs.append(LabelledVerb((index,), index, words[index].lower(), "simple", given))
    return tuple(sorted(verbs, key=lambda verb: verb.indices))
