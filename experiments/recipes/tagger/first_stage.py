"""The first stage: an LSTM and a prefilter, trained from nothing on EWT and the teacher's tags."""

import re
from collections import Counter
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import spacy
import torch

from experiments.cache import cached_path
from experiments.data import EUROPARL
from experiments.recipes.tagger import network, prefilter, train
from experiments.recipes.tagger.mining import (
    hardest,
    has_ambiguous_past,
    in_the_past,
    tag_with_uncertainty,
    with_late_particle,
)
from experiments.recipes.tagger.teacher import teacher_tagged
from experiments.recipes.tagger.texts import (
    AMBIGUOUS,
    distinct_lines,
    general_text,
    sentences_of,
    treebank_sentences,
)
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import BuiltinTagger
from factorize.labelling.tagging.verb_forms import TABLE
from factorize.labelling.tagging.word_codes import WordCoder, normal_form

VECTORS = "en_core_web_lg"
VOCABULARY = 50_000
SUFFIXES = 600
# Gold tags, and the scarce UN text, count for more.
TREEBANK_REPEATS = 2
UN_REPEATS = 3
UNCERTAIN_SENTENCES = 12_000
SHIFTED_SENTENCES = 24_000
SURE_SENTENCES = 6000
SURE = 0.01
MOST_MINED_WORDS = 50


def first_stage() -> Path:
    """Train a rough tagger, mine Europarl with it, train again, and return the result's folder."""
    from_teacher = {
        source: teacher_tagged(sentences_of(lines)) for source, lines in general_text().items()
    }
    un = from_teacher.pop("un")
    sentences = treebank_sentences() * TREEBANK_REPEATS + un * UN_REPEATS
    for source_sentences in from_teacher.values():
        sentences += source_sentences
    rough = BuiltinTagger(_trained("rough-tagger", sentences, epochs=4))
    sentences += _mined_from_europarl(rough, un)
    # The UN's own sentence shapes, with more finite -ed verbs in them.
    sentences += filter(None, map(in_the_past, un))
    return _trained("first-stage-tagger", sentences, epochs=12)


def _mined_from_europarl(tagger: BuiltinTagger, un: list[TaggedSentence]) -> list[TaggedSentence]:
    lines = distinct_lines(EUROPARL)
    sentences = sentences_of(filter(AMBIGUOUS.search, lines))
    sentences = [words for words in sentences if len(words) <= MOST_MINED_WORDS]
    self_tagged = list(tag_with_uncertainty(tagger, sentences))
    # The teacher's time goes by the word, so uncertainty is weighed against length.
    ranked = sorted(self_tagged, key=lambda pair: -pair[1] / (len(pair[0].words) + 10))
    uncertain = teacher_tagged([sentence.words for sentence, _ in ranked[:UNCERTAIN_SENTENCES]])
    sure = [sentence for sentence, uncertainty in self_tagged if uncertainty < SURE]
    shifted = [
        past
        for sentence in sure + un + uncertain
        if (past := in_the_past(sentence)) and past != sentence and has_ambiguous_past(past)
    ]
    # Without some sure sentences, every ambiguous word of Europarl would seem to be a close call.
    some_sure = sure[:: len(sure) // SURE_SENTENCES]
    return uncertain + hardest(tagger, shifted, SHIFTED_SENTENCES) + some_sure


def _trained(name: str, sentences: list[TaggedSentence], *, epochs: int) -> Path:
    sentences = sentences + list(filter(None, map(with_late_particle, sentences)))
    text = [[sentence.words, sentence.tags] for sentence in sentences]
    inputs = text, epochs, version(VECTORS), TABLE
    return cached_path(name, partial(_train, sentences, epochs), *inputs)


def _train(sentences: list[TaggedSentence], epochs: int, folder: Path) -> None:
    torch.manual_seed(1)
    words, suffixes, vectors = _vocabulary(sentences)
    tags = sorted({tag for sentence in sentences for tag in sentence.tags})
    lstm = network.Network(torch.tensor(vectors), len(suffixes), len(tags))
    blocks = train.with_known_tags(sentences, WordCoder(words, suffixes), tags)
    train.fit(lstm, blocks, tags, epochs=epochs, learning_rate=6e-3, weight_decay=0.05)
    vocabulary = {"words": words, "suffixes": suffixes}
    # The prefilter reads the LSTM's word vectors, so those are saved first.
    train.save(folder, vocabulary, tags, lstm.export())
    prefilter_weights, threshold = prefilter.train_prefilter(BuiltinTagger(folder), sentences)
    train.save(
        folder, vocabulary, tags, lstm.export() | prefilter_weights, screen_threshold=threshold
    )


def _vocabulary(sentences: list[TaggedSentence]) -> tuple[list[str], list[str], np.ndarray]:
    """List words by frequency, suffixes, and each word's vector from en_core_web_lg."""
    vectors = spacy.load(VECTORS, exclude=["parser", "ner", "tagger"]).vocab
    counts = Counter(normal_form(word) for sentence in sentences for word in sentence.words)
    seen = [w for w, count in counts.most_common() if count > 4 or vectors.has_vector(w)]
    # The vectors are stored by frequency, so the first are the words worth adding.
    common = (vectors.strings[key].lower() for key in vectors.vectors.key2row)
    words = dict.fromkeys(["", *seen, *filter(re.compile("[a-z]{3,}").fullmatch, common)])
    kept = list(words)[:VOCABULARY]
    endings = Counter(word[-size:] for word in counts for size in (2, 3) if len(word) > 3)
    table = np.stack([vectors.get_vector(word) for word in kept])
    return kept, ["", *(ending for ending, _ in endings.most_common(SUFFIXES))], table / table.std()
