"""The labels that the tense system's decoder reads, which tell each word's role in its verb.

adopted|PC
did|PC.do not|NULL adopt|PC.main
was|PC.be later|NULL adopted|PC.main
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.labelling.factors.moses import split_factors
from factorize.labels import NULL, LabelledVerb

WHOLE = ""  # the only word of its verb, but for a particle
MAIN = "main"  # the main verb after an auxiliary
DO = "do"
BE = "be"


@dataclass(frozen=True, slots=True)
class SourceVerb:
    positions: tuple[int, ...]  # of the finite word, and of the main verb if that is another
    tense: str  # the predicted label
    role: str = WHOLE  # of the finite word
    is_copula: bool = False

    @property
    def is_passive(self) -> bool:
        return self.role == BE


def roles_in(verb: LabelledVerb) -> dict[int, str]:
    """Give the role of the finite word and of the main verb, by their positions."""
    finite = verb.indices[0]
    if finite == verb.head:
        return {finite: WHOLE}
    return {finite: BE if verb.pattern == "passive" else DO, verb.head: MAIN}


def split_label(label: str) -> tuple[str, str]:
    """Give the tense and the role."""
    tense, _, role = label.partition(".")
    return tense, role


def _role_labels(verb: LabelledVerb) -> dict[int, str]:
    roles = roles_in(verb).items()
    return {position: f"{verb.label}.{role}" if role else verb.label for position, role in roles}


def _relabelled(
    lines: Sequence[str], labels_of: Callable[[LabelledVerb], dict[int, str]]
) -> list[str]:
    from factorize.labelling.source_verbs import factored_sentences  # slow to import

    relabelled = []
    for line, sentence in zip(lines, factored_sentences(lines, "the labelled text"), strict=True):
        labels = {i: label for verb in sentence.verbs for i, label in labels_of(verb).items()}
        words = enumerate(split_factors(line)[0])
        relabelled.append(" ".join(f"{word}|{labels.get(i, NULL)}" for i, word in words))
    return relabelled


def with_roles(lines: Sequence[str]) -> list[str]:
    """Turn a tense on every word of a verb into the labels above."""
    return _relabelled(lines, _role_labels)


def with_finite_labels(lines: Sequence[str]) -> list[str]:
    """Keep each verb's tense on its first word alone, for a stored table that knows no roles."""
    return _relabelled(lines, lambda verb: {verb.indices[0]: verb.label})


def write_roles(labelled: Path, output: str) -> None:
    """Label the finite word and the main verb of each verb with their roles."""
    write_lines(Path(output), with_roles(list(read_lines(labelled))))


def write_finite_labels(labelled: Path, output: str) -> None:
    """Keep the label of each verb's finite word."""
    write_lines(Path(output), with_finite_labels(list(read_lines(labelled))))


def source_verbs(tokens: Sequence[str]) -> list[SourceVerb]:
    """Read the verbs of a decoder's input. A word without a label is no verb."""
    verbs: list[SourceVerb] = []
    waiting: list[int] = []  # the verbs whose main verb is still to come
    for position, token in enumerate(tokens):
        word, _, label = token.partition("|")
        tense, role = split_label(label)
        if tense in ("", NULL):
            continue
        if role != MAIN:
            if role != WHOLE:
                waiting.append(len(verbs))
            is_copula = role == WHOLE and word.lower() in ("was", "were", "wasn", "weren")
            verbs.append(SourceVerb((position,), tense, role, is_copula))
        elif waiting:
            number = waiting.pop()
            verbs[number] = replace(verbs[number], positions=(*verbs[number].positions, position))
    return verbs
