"""Verbs for the teacher to label, from the texts that a shipped model may learn from."""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from experiments.cache import cached
from experiments.data import UN_REPORTS, UN_TRAINING, lines_of
from experiments.papers.corpora import intercorp_study, sitent_without_masc
from experiments.recipes.boundedness.labelled import finder_fingerprint, may_be_learnt
from experiments.recipes.boundedness.texts import speeches, stories, text_lines
from experiments.recipes.boundedness.written import endings_of_tests
from experiments.recipes.tagger.mining import in_the_past
from factorize.formats.lines import in_batches
from factorize.labelling.classifier.features.encoder import PASSAGE_WORDS
from factorize.labelling.classifier.features.window import is_read
from factorize.labelling.simple_past import FoundVerb, find_verbs, verbs_of
from factorize.labelling.tagging import load_tagger
from factorize.labelling.tagging.penn import penn_words
from factorize.text.tokenizer import tokenizer_for

NO_LIMIT = sys.maxsize


@dataclass(frozen=True)
class Text:
    lines: Callable[[], list[str]]
    # Of the sentences with no past verb, this many are moved from the present into the past.
    # That gives the states and habits which running text has few of.
    moved: int
    most_words: int = 45  # the encoder's time goes by the word
    # A sentence is skipped if each of its verbs has been taken this often from the text.
    most_of_a_verb: int = 250


def _un_reports() -> list[str]:
    return [line for collection in UN_REPORTS for line in text_lines(collection)]


TEXTS = {
    "un": Text(lambda: text_lines("un-train") + lines_of(UN_TRAINING), 10_000, PASSAGE_WORDS),
    "un-reports": Text(_un_reports, 0, most_words=NO_LIMIT, most_of_a_verb=NO_LIMIT),
    "ewt": Text(partial(text_lines, "ewt"), 6000),
    "novels": Text(partial(text_lines, "novels"), 1000),
    "ntrex": Text(partial(text_lines, "ntrex"), 1000),
    "wordnet": Text(partial(text_lines, "wordnet"), 10_000),
    "sitent": Text(lambda: [verb.sentence for verb in sitent_without_masc()], 10_000),
    "intercorp": Text(lambda: [verb.sentence for verb in intercorp_study()], 500),
    "books": Text(stories, 0),
    "speeches": Text(speeches, 3000),
    "europarl": Text(partial(text_lines, "europarl"), 16_000),
    "europarl-quarter": Text(lambda: text_lines("europarl")[::4], 4000),
}


def _by_sentence(lines: list[str], text: Text) -> Iterator[list[FoundVerb]]:
    """Yield each sentence's verbs, without those that the small encoder does not read."""
    tagger, tokenize, moved = load_tagger(), tokenizer_for("en").tokenize, 0
    for batch in in_batches(lines):
        sentences = [each for each in map(tokenize, batch.lines) if len(each) <= text.most_words]
        found = find_verbs(tagger, sentences)
        yield from (list(filter(is_read, verbs)) for verbs in found)
        if moved < text.moved:
            others = [penn_words(s).words for s, v in zip(sentences, found, strict=True) if not v]
            for past in filter(None, map(in_the_past, tagger.tag(others))):
                verbs = list(filter(is_read, verbs_of(past, range(len(past.words)))))
                if verbs and moved < text.moved:
                    moved += 1
                    yield verbs


def _verbs_in(lines: list[str], text: Text) -> list[FoundVerb]:
    taken: list[FoundVerb] = []
    counts: Counter[tuple[str, str]] = Counter()
    for verbs in _by_sentence(random.Random(1).sample(lines, len(lines)), text):
        kinds = [(verb.group.lemma, verb.group.pattern) for verb in verbs]
        is_needed = any(counts[kind] < text.most_of_a_verb for kind in kinds)
        if is_needed and tuple(map(str.lower, verbs[0].sentence.words)) not in endings_of_tests():
            taken += verbs
            counts.update(kinds)
    return taken


def pool_lines(name: str) -> list[str]:
    return [line for line in dict.fromkeys(TEXTS[name].lines()) if line and may_be_learnt(line)]


def pool_verbs(name: str) -> list[FoundVerb]:
    text, lines = TEXTS[name], pool_lines(name)
    inputs = lines, text.moved, text.most_words, text.most_of_a_verb, finder_fingerprint()
    return cached("pool", partial(_verbs_in, lines, text), *inputs)
