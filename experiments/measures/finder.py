"""Precision, recall and F1 of whole Simple Past groups, for each tagger."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiments.data import HELD_OUT_TREEBANKS
from experiments.results import publish
from experiments.standoff import marked_sentences
from experiments.treebanks import gold_sentences
from factorize.simple_past import find_verbs
from factorize.tables.printing import Table
from factorize.tagging import TaggedSentence, Tagger, load_tagger
from factorize.tagging.verb_forms import is_past_tense

Marked = list[tuple[list[str], set[tuple[int, ...]]]]


@dataclass(frozen=True)
class Score:
    right: int
    found: int
    expected: int

    @property
    def precision(self) -> float:
        return self.right / self.found

    @property
    def recall(self) -> float:
        return self.right / self.expected

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.expected)

    def __str__(self) -> str:
        return f"{self.precision:.3f} / {self.recall:.3f} / {self.f1:.3f}"


class FormTagger(Tagger):
    """The trivial baseline: a word that can be a past tense is one."""

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        return [
            TaggedSentence(words, ["VBD" if is_past_tense(w.lower()) else "NN" for w in words])
            for words in sentences
        ]


def treebank(name: str) -> Marked:
    return [(sentence.words, sentence.groups) for sentence in gold_sentences(name)]


def model_labelled(name: str) -> Marked:
    return [(sentence.tokens, set(sentence.groups)) for sentence in marked_sentences(name)]


def lowercased(marked: Marked) -> Marked:
    return [([token.lower() for token in tokens], groups) for tokens, groups in marked]


def score(tagger: Tagger, marked: Marked) -> Score:
    verbs = find_verbs(tagger, [tokens for tokens, _ in marked])
    found = {(i, verb.positions) for i, of_sentence in enumerate(verbs) for verb in of_sentence}
    expected = {(i, group) for i, (_, groups) in enumerate(marked) for group in groups}
    return Score(len(found & expected), len(found), len(expected))


def main() -> None:
    sets = {name: treebank(path) for name, path in HELD_OUT_TREEBANKS.items()}
    sets["Held-out UN, model-labelled"] = model_labelled("un-dev")
    taggers = {
        "`builtin`": load_tagger("builtin"),
        "`spacy`, en_core_web_sm": load_tagger("spacy"),
    }
    rows = [["Groups", *(str(sum(len(groups) for _, groups in s)) for s in sets.values())]]
    for name, tagger in taggers.items():
        rows.append([name, *(str(score(tagger, s)) for s in sets.values())])
        rows.append(
            [f"{name}, lowercased", *(str(score(tagger, lowercased(s))) for s in sets.values())]
        )
    rows.append(
        ["Baseline: every past form", *(str(score(FormTagger(), s)) for s in sets.values())]
    )
    publish("finder", "scores", Table("", ["Precision / recall / F1", *sets], rows))


if __name__ == "__main__":
    main()
