"""What is taken from a spaCy pipeline: its list of lemmas, and its tags for doubtful words."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

import msgspec

_SENTENCES_AT_ONCE = 64
_TAGGER_REACH = 4  # the network sees this many words on either side, and no more
_UNUSED_PARTS = ("tokenizer", "strings", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")


class _Lookups(msgspec.Struct):
    """By the hash of the part of speech: the regular lemmas, and the other forms with theirs."""

    lemma_index: dict[int, list[str]]
    lemma_exc: dict[int, dict[str, tuple[str, ...]]]


def pipeline_lemmas(name: str) -> dict[str, list[str]]:
    """List the infinitives, nouns, adjectives and adverbs of a rule-based lemmatiser.

    The French and Spanish pipelines have one, but most do not. Its file is read directly, since
    spaCy's own loader takes seconds longer.
    """
    from spacy.strings import hash_string

    packed = (_pipeline(name).path / "lemmatizer" / "lookups" / "lookups.bin").read_bytes()
    tables = msgspec.msgpack.decode(packed, type=_Lookups)
    lemmas = {}
    for part in ("verb", "noun", "adj", "adv"):
        exceptions = tables.lemma_exc.get(hash_string(part), {})
        listed = chain.from_iterable(exceptions.values()) if part == "verb" else exceptions
        lemmas[part] = sorted({*tables.lemma_index.get(hash_string(part), ()), *listed})
    return lemmas


def tag_words(
    name: str, sentences: Sequence[Sequence[str]], wanted: Sequence[Sequence[int]]
) -> list[dict[int, str]]:
    """The features that the pipeline gives the wanted words of each sentence.

    Its layers are called one by one, so that a word is embedded once however often it occurs, and
    only the words within reach of a wanted one are encoded.
    """
    from spacy.tokens import Doc

    pipeline = _pipeline(name)
    network = pipeline.get_pipe("tok2vec").model
    morphologizer = pipeline.get_pipe("morphologizer")
    labels = morphologizer.labels
    excerpts = {n: _within_reach(sentences[n], some) for n, some in enumerate(wanted) if some}
    words = dict.fromkeys(chain(["."], *(excerpt.values() for excerpt in excerpts.values())))
    row_of = {word: row for row, word in enumerate(words)}
    (embedded,) = network.get_ref("embed").predict([Doc(pipeline.vocab, words=list(words))])
    tags: list[dict[int, str]] = [{} for _ in sentences]
    numbers = list(excerpts)
    for start in range(0, len(numbers), _SENTENCES_AT_ONCE):
        batch = numbers[start : start + _SENTENCES_AT_ONCE]
        vectors = [embedded[[row_of[word] for word in excerpts[n].values()]] for n in batch]
        for number, states in zip(batch, network.get_ref("encode").predict(vectors), strict=True):
            best = morphologizer.model.get_ref("softmax").predict(states).argmax(axis=1)
            label_at = dict(zip(excerpts[number], best.tolist(), strict=True))
            tags[number] = {index: labels[label_at[index]] for index in wanted[number]}
    return tags


def _within_reach(words: Sequence[str], wanted: Sequence[int]) -> dict[int, str]:
    near = {index + step for index in wanted for step in range(-_TAGGER_REACH, _TAGGER_REACH + 1)}
    return {index: word for index, word in enumerate(words) if index in near}


@cache
def _pipeline(name: str) -> Any:
    import spacy
    from thinc.api import use_ops

    # The text is tokenised already. Loading the pipeline as `xx`, spaCy's code for any language,
    # gives the same tags and spares the seconds in which French compiles its tokeniser's patterns.
    with use_ops("numpy", use_blis=False):  # numpy multiplies matrices a third sooner
        return spacy.load(name, exclude=_UNUSED_PARTS, config={"nlp": {"lang": "xx"}})
