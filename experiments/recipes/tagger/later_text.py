"""The real text of the later stages: what is replayed, and what goes to the teacher."""

import random
import re
from collections.abc import Sequence

from experiments.data import EUROPARL
from experiments.recipes.tagger.mining import tag_with_uncertainty
from experiments.recipes.tagger.teacher import teacher_tagged
from experiments.recipes.tagger.texts import distinct_lines, sentences_of, text_other_than_europarl
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import BuiltinTagger

EUROPARL_SENTENCES = 30_000
SHORT_WORDS = 16
# How many sentences of each kind go to the teacher, which is slow.
TEACHER_SHORT, TEACHER_QUESTIONS, TEACHER_UN = 1250, 250, 250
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
    return {source: sentences_of(source_lines) for source, source_lines in lines.items()}


def teacher_tagged_text(tagger: BuiltinTagger, text: dict[str, Sentences]) -> list[TaggedSentence]:
    """Have the teacher tag questions, and the most uncertain short sentences and UN lines."""
    everything = {tuple(words): words for source in text.values() for words in source}.values()
    short = [words for words in everything if 3 <= len(words) <= SHORT_WORDS]
    questions = [
        words
        for words in everything
        if len(words) <= 24 and words[-1] == "?" and "did" in map(str.lower, words)
    ]
    return [
        *teacher_tagged(_most_uncertain(tagger, short, TEACHER_SHORT)),
        *teacher_tagged(sorted(questions, key=len)[-TEACHER_QUESTIONS:]),
        *teacher_tagged(_most_uncertain(tagger, text["un-excerpts"], TEACHER_UN)),
    ]


def _most_uncertain(tagger: BuiltinTagger, sentences: Sentences, count: int) -> list[Sequence[str]]:
    # The teacher's time goes by the word, so uncertainty is weighed against length.
    ranked = sorted(
        tag_with_uncertainty(tagger, sentences),
        key=lambda pair: -pair[1] / (len(pair[0].words) + 10),
    )
    return [sentence.words for sentence, _ in ranked[:count]]
