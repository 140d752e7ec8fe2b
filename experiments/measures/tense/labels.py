"""Model labels of which word translates each Simple Past verb, and the texts that they are of.

A row of matches.tsv has the text, the line, the main verb's position among the English Moses
tokens, and the position of the translation's verb, or `none` if no verb translates it. Where
several verbs do, as in `a fini par accepter`, it is the one that has the tense. Where Russian
leaves out `to be`, it is the short adjective if there is one, and else `none`. All verbs of
randomly drawn sentences were labelled, without sight of any program's answers.
"""

from dataclasses import dataclass
from pathlib import Path

from experiments.data import UN_HELD_OUT, lines_of
from factorize.formats.lines import read_lines
from factorize.labelling.source_verbs import label_source
from factorize.tenses.translations import EnglishVerb, SentencePair
from factorize.text.tokenizer import tokenizer_for

LABELS = Path(__file__).with_name("matches.tsv")

Place = tuple[int, int]  # of an English verb: its line, and its main verb's position


@dataclass(frozen=True)
class LabelledText:
    name: str
    english: str
    translation: str
    language: str
    first_line: int
    last_line: int

    def pairs(self) -> dict[int, SentencePair]:
        """By line, the sentences that have a Simple Past verb, as `compare` reads them."""
        english, target = (
            lines_of(name)[self.first_line - 1 : self.last_line]
            for name in (self.english, self.translation)
        )
        sentences = zip(label_source(english, "source"), target, strict=True)
        return {
            line: SentencePair(
                sentence.tokens,
                tokenizer_for(self.language).tokenize(translation),
                [EnglishVerb(verb.indices, verb.head) for verb in sentence.verbs],
            )
            for line, (sentence, translation) in enumerate(sentences, self.first_line)
            if sentence.verbs
        }

    def labels(self) -> dict[Place, int | None]:
        rows = (row.split("\t") for row in read_lines(LABELS))
        return {
            (int(line), int(head)): None if position == "none" else int(position)
            for text, line, head, position in rows
            if text == self.name
        }


_NEWS_FR = "parallel/news-en-fr/newstest2008-2013"
_NEWS_ES = "parallel/news-en-es/newstest2008-2013"
_NEWS_RU = "parallel/news-en-ru/newstest2012-2020"
_NTREX = "parallel/ntrex/ntrex"
_UN = "parallel/un/un"
TRAINING = [
    LabelledText("ntrex-fr", f"{_NTREX}.en", f"{_NTREX}.fr", "fr", 1, 1000),
    LabelledText("un-train-fr", f"{_UN}-train.en.xz", f"{_UN}-train.fr.xz", "fr", 1, 1500),
]
TEST = [
    LabelledText("news-fr", f"{_NEWS_FR}.en.gz", f"{_NEWS_FR}.fr.gz", "fr", 13072, 14571),
    LabelledText("un-fr", UN_HELD_OUT, f"{_UN}-dev.fr", "fr", 1, 2000),
    LabelledText("news-es", f"{_NEWS_ES}.en.xz", f"{_NEWS_ES}.es.xz", "es", 14572, 16071),
    LabelledText("un-es", UN_HELD_OUT, f"{_UN}-dev.es", "es", 1, 2000),
    LabelledText("news-ru", f"{_NEWS_RU}.en.xz", f"{_NEWS_RU}.ru.xz", "ru", 19001, 20500),
]
