"""The labelled verbs of a test set's source, whether it is plain or already factored."""

from collections import defaultdict
from collections.abc import Sequence

from factorize.errors import FactorizeError
from factorize.formats.lines import in_batches
from factorize.labelling.factors.moses import looks_factored, split_factors
from factorize.labelling.labeller import LabelSettings, labeller_for
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.labels import NULL, LabelledSentence, LabelledVerb, Prediction


def label_source(
    lines: Sequence[str], name: str, settings: LabelSettings | None = None
) -> list[LabelledSentence]:
    """Give a record for each line. Factored lines keep their labels, and plain ones get some."""
    settings = settings or LabelSettings()
    if any(map(looks_factored, lines)):
        return factored_sentences(lines, name, settings)
    sentences: list[LabelledSentence] = []
    for batch in in_batches(lines):
        sentences += labeller_for(settings).label_lines(
            batch.lines, tokenized=False, name=name, first_line=batch.first_line
        )
    return sentences


def factored_sentences(
    lines: Sequence[str], name: str, settings: LabelSettings | None = None
) -> list[LabelledSentence]:
    """Group the labelled words of lines that are known to have factors, however short they are."""
    return [
        sentence
        for batch in in_batches(lines)
        for sentence in _with_own_labels(
            batch.lines, name, batch.first_line, settings or LabelSettings()
        )
    ]


def _with_own_labels(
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
    for word, word_factors in zip(words, factors, strict=True):
        if not (word and word_factors and word_factors[0]):
            raise FactorizeError(
                f"{place}: {'|'.join([word, *word_factors])[:40]!r} is not word|LABEL, though "
                "other lines are factored. Give a source that is all plain or all factored."
            )
    return words, [word_factors[0].upper() for word_factors in factors]


def _group(
    words: Sequence[str], labels: Sequence[str], found: Sequence[FoundVerb]
) -> tuple[LabelledVerb, ...]:
    """Put every labelled token in one verb: the finder's group, or else a run of its label."""
    known = {v.head_position: v for v in found if labels[v.head_position] != NULL}
    head_of = {
        i: head for head, v in known.items() for i in v.positions if labels[i] == labels[head]
    }
    members: dict[int, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        if label != NULL:
            continues = index > 0 and labels[index - 1] == label
            head = head_of.setdefault(index, head_of[index - 1] if continues else index)
            members[head].append(index)
    return tuple(
        LabelledVerb(
            tuple(indices),
            head,
            known[head].group.lemma if head in known else words[head].lower(),
            known[head].group.pattern if head in known else "simple",
            (Prediction(labels[head], 1.0),),
        )
        for head, indices in members.items()
    )
