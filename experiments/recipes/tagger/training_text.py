"""The sentences and the vocabulary that the builtin tagger is trained on."""

import re
from collections import Counter

import numpy as np
import spacy

from experiments.data import TRAINING_TREEBANK, is_held_out
from experiments.recipes.tagger.mining import in_the_past, with_late_particle
from experiments.recipes.tagger.teacher import taught
from experiments.standoff import marked_sentences
from experiments.treebanks import gold_sentences
from factorize.tagging import TaggedSentence
from factorize.tagging.penn import penn_words
from factorize.tagging.word_codes import normal_form

VOCABULARY = 50_000
SUFFIXES = 600
# Gold tags, and the scarce UN text, count for more.
REPEATS = {"un": 3, "ntrex": 1, "novels": 1, "sitent": 1, "doubtful": 1, "shifted": 1, "sure": 1}
TREEBANK_REPEATS = 2
UN_DEVELOPMENT = "un-test-2"


def training_sentences(*, keep_development_out: bool) -> list[TaggedSentence]:
    treebank = [
        TaggedSentence(penn.words, [gold.tags[position] for position in penn.positions])
        for gold in gold_sentences(TRAINING_TREEBANK)
        if not is_held_out(" ".join(gold.words))
        for penn in [penn_words(gold.words)]
    ]
    sentences = treebank * TREEBANK_REPEATS
    for source, repeats in REPEATS.items():
        sentences += taught(source) * repeats
    # The UN's own sentence shapes, with more finite -ed verbs in them.
    sentences += filter(None, map(in_the_past, [] if keep_development_out else taught("un")))
    sentences += list(filter(None, map(with_late_particle, sentences)))
    if keep_development_out:
        unseen = {tuple(penn_words(s.tokens).words) for s in marked_sentences(UN_DEVELOPMENT)}
        sentences = [sentence for sentence in sentences if tuple(sentence.words) not in unseen]
    return sentences


def vocabulary(sentences: list[TaggedSentence]) -> tuple[list[str], list[str], np.ndarray]:
    """Words by frequency, suffixes, and each word's vector from en_core_web_lg."""
    vectors = spacy.load("en_core_web_lg", exclude=["parser", "ner", "tagger"]).vocab
    counts = Counter(normal_form(word) for sentence in sentences for word in sentence.words)
    seen = [w for w, count in counts.most_common() if count > 4 or vectors.has_vector(w)]
    # The vectors are stored by frequency, so the first are the words worth adding.
    common = (vectors.strings[key].lower() for key in vectors.vectors.key2row)
    words = dict.fromkeys(["", *seen, *filter(re.compile("[a-z]{3,}").fullmatch, common)])
    kept = list(words)[:VOCABULARY]
    endings = Counter(word[-size:] for word in counts for size in (2, 3) if len(word) > 3)
    table = np.stack([vectors.get_vector(word) for word in kept])
    return kept, ["", *(ending for ending, _ in endings.most_common(SUFFIXES))], table / table.std()
