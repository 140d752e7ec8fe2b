"""The real text of the later stages: what is replayed, and what goes to the teacher."""

import random
import re
from collections.abc import Sequence

from experiments.data import EUROPARL
from experiments.recipes.tagger.mining import doubts
from experiments.recipes.tagger.teacher import teach
from experiments.recipes.tagger.texts import distinct_lines, sentences_of, text_other_than_europarl
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import BuiltinTagger

EUROPARL_SENTENCES = 30_000
SHORT_WORDS = 16
# How many sentences of each kind go to the teacher, which is slow.
TAUGHT_SHORT, TAUGHT_QUESTIONS, TAUGHT_UN = 1250, 250, 250
_MAY_BE_PAST = re.compile(r"ed\b|\b(was|were|did|had|said|made|took|came|gave|set|put)\b")
_PAST_QUESTION = re.compile(r"\b([Dd]id|[Ww]as|[Ww]ere)\b.*\?")

Sentences = list[list[str]]


def running_text() -> Sentences:
    """Gather sentences as they come, with no choice by tense. Half of Europarl is enough."""
    sources = [*text_other_than_europarl().values(), distinct_lines(EUROPARL)[::2]]
    return [words for lines in sources for words in sentences_of(lines)]


def real_text() -> dict[str, Sentences]:
    """Gather the sentences of each source. Of Europarl, take only some that may be in the past."""
    europarl = list(filter(_MAY_BE_PAST.search, distinct_lines(EUROPARL)))
    short = [line for line in europarl if line.count(" ") < SHORT_WORDS - 3]
    lines = text_other_than_europarl() | {
        "europarl": random.Random(1).sample(europarl, EUROPARL_SENTENCES),
        "europarl-short": short[::3],
        "europarl-questions": list(filter(_PAST_QUESTION.search, europarl)),
    }
    return {source: sentences_of(of_source) for source, of_source in lines.items()}


def taught_text(tagger: BuiltinTagger, text: dict[str, Sentences]) -> list[TaggedSentence]:
    """Have the teacher tag the questions, short sentences and UN lines that the tagger doubts."""
    everything = {tuple(words): words for source in text.values() for words in source}.values()
    short = [words for words in everything if 3 <= len(words) <= SHORT_WORDS]
    questions = [
        words
        for words in everything
        if len(words) <= 24 and words[-1] == "?" and "did" in map(str.lower, words)
    ]
    return [
        *teach(_most_doubtful(tagger, short, TAUGHT_SHORT)),
        *teach(sorted(questions, key=len)[-TAUGHT_QUESTIONS:]),
        *teach(_most_doubtful(tagger, text["un-excerpts"], TAUGHT_UN)),
    ]


def _most_doubtful(tagger: BuiltinTagger, sentences: Sentences, count: int) -> list[Sequence[str]]:
    # The teacher's time goes by the word, so doubt is weighed against length.
    ranked = sorted(
        doubts(tagger, sentences), key=lambda pair: -pair[1] / (len(pair[0].words) + 10)
    )
    return [sentence.words for sentence, _ in ranked[:count]]
