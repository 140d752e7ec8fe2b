"""How well each tagger finds whole Simple Past groups, in real text and in plain sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from experiments.data import EVERYDAY, HELD_OUT_TREEBANKS
from experiments.results import publish
from experiments.standoff import marked_sentences
from experiments.treebanks import gold_sentences
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.labelling.simple_past import find_verbs
from factorize.labelling.tagging import TaggedSentence, Tagger, load_tagger
from factorize.labelling.tagging.verb_forms import is_past_tense
from factorize.text.tokenizer import tokenizer_for

PLAIN_DEVELOPMENT = Path(__file__).with_name("plain-sentences.tsv")
# `[word]` belongs to a group. A letter after it gives its label, which plays no part here.
_BRACKETED = re.compile(r"\[([^]]+)\][BU]?")

Marked = list[tuple[list[str], set[tuple[int, ...]]]]


@dataclass(frozen=True)
class PlainSentence:
    kind: str
    tokens: list[str]
    in_groups: set[int]  # the positions of the words of all its groups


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


def plain_sentence(kind: str, text: str) -> PlainSentence:
    """Read a sentence in which the words of the groups are bracketed."""

    def tokens_of(text: str) -> list[str]:
        return tokenizer_for("en").tokenize(_BRACKETED.sub(r"\1", text))

    positions = {len(tokens_of(text[: word.end()])) - 1 for word in _BRACKETED.finditer(text)}
    return PlainSentence(kind, tokens_of(text), positions)


def plain_sentences(path: Path) -> list[PlainSentence]:
    """Read a table of kinds and sentences."""
    return [plain_sentence(*row.split("\t")) for row in list(read_lines(path))[1:]]


def mistaken(tagger: Tagger, sentences: list[PlainSentence]) -> list[PlainSentence]:
    """List the sentences in which a word is wrongly in a group, or wrongly in none."""
    found = find_verbs(tagger, [sentence.tokens for sentence in sentences])
    return [
        sentence
        for sentence, verbs in zip(sentences, found, strict=True)
        if {position for verb in verbs for position in verb.positions} != sentence.in_groups
    ]


def lowercased(marked: Marked) -> Marked:
    return [([token.lower() for token in tokens], groups) for tokens, groups in marked]


def score(tagger: Tagger, marked: Marked) -> Score:
    verbs = find_verbs(tagger, [tokens for tokens, _ in marked])
    found = {(i, verb.positions) for i, of_sentence in enumerate(verbs) for verb in of_sentence}
    expected = {(i, group) for i, (_, groups) in enumerate(marked) for group in groups}
    return Score(len(found & expected), len(found), len(expected))


def real_text_table(taggers: dict[str, Tagger]) -> Table:
    sets = {name: treebank(path) for name, path in HELD_OUT_TREEBANKS.items()}
    sets["Held-out UN, model-labelled"] = model_labelled("un-dev")
    sizes = (sum(len(groups) for _, groups in marked) for marked in sets.values())
    rows = [["Groups", *map(str, sizes)]]
    for name, tagger in taggers.items():
        rows.append([name, *(str(score(tagger, marked)) for marked in sets.values())])
        if not isinstance(tagger, FormTagger):  # which ignores capitals
            scores = (score(tagger, lowercased(marked)) for marked in sets.values())
            rows.append([f"{name}, lowercased", *map(str, scores)])
    return Table("", ["Precision / recall / F1", *sets], rows)


def plain_table(taggers: dict[str, Tagger]) -> Table:
    sets = {
        "Everyday set": plain_sentences(EVERYDAY),
        "Development set": plain_sentences(PLAIN_DEVELOPMENT),
    }

    def share_right(tagger: Tagger, sentences: list[PlainSentence]) -> str:
        right = len(sentences) - len(mistaken(tagger, sentences))
        return f"{right / len(sentences):.1%} ({right} of {len(sentences)})"

    rows = [
        [name, *(share_right(tagger, sentences) for sentences in sets.values())]
        for name, tagger in taggers.items()
    ]
    return Table("", ["Sentences with the right groups", *sets], rows)


def main() -> None:
    taggers = {
        "`builtin`": load_tagger("builtin"),
        "`spacy`, en_core_web_sm": load_tagger("spacy"),
        "Baseline: every past form": FormTagger(),
    }
    publish("finder", "plain", plain_table(taggers))
    publish("finder", "scores", real_text_table(taggers))


if __name__ == "__main__":
    main()
