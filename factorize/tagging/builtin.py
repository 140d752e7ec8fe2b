"""The tagger that ships: a screen for past verbs, then a two-layer LSTM on what passes it.

Whether `adopted` is finite depends on the whole clause, which the LSTM reads. Most lines hold no
past verb, and a window of words around each possible one is enough to see that.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from factorize.tagging.lstm import BidirectionalLstm, Floats
from factorize.tagging.protocol import TaggedSentence, Tagger
from factorize.tagging.word_codes import CUE, SHAPE, SUFFIX, WORD, Codes, Cue, WordCoder

FOLDER = Path(__file__).parent.parent / "models" / "tagger"
WINDOW = np.arange(-4, 4)
# Sentences that go through the LSTM together; more would fall out of the processor's cache.
GROUP_SENTENCES = 160
GROUP_WORDS = 12_000

Integers = NDArray[np.intp]


def lengths_of(sentences: Sequence[Sequence[str]]) -> Integers:
    return np.fromiter(map(len, sentences), np.intp, len(sentences))


def _groups(lengths: Integers) -> Iterator[Integers]:
    """Sentences of about one length, longest first."""
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(order):
        longest = lengths[order[0]]
        group = order[: min(GROUP_SENTENCES, GROUP_WORDS // longest + 1)]
        similar = np.count_nonzero(lengths[group] * 4 >= longest * 3)
        group = group[: max(similar, 16)]
        yield group
        order = order[len(group) :]


class BuiltinTagger(Tagger):
    def __init__(self, folder: Path = FOLDER) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self.coder = WordCoder(vocabulary["words"], vocabulary["suffixes"])
        self.tags = np.array(config["tags"], object)
        self._threshold = config["screen_threshold"]
        with np.load(folder / "weights.npz") as stored:
            self._weights = dict(stored)
        self._words = self._weights["words"] * self._weights["word_scales"]
        self._layers = [BidirectionalLstm(self._weights[name]) for name in ("lstm0", "lstm1")]

    def embed(self, codes: Codes) -> Floats:
        vectors = self._words.take(codes[..., WORD], axis=0)
        vectors += self._weights["suffixes"].take(codes[..., SUFFIX], axis=0)
        vectors += self._weights["shapes"].take(codes[..., SHAPE], axis=0)
        return vectors

    def windows(self, codes: Codes, lengths: Integers, centres: Integers) -> Floats:
        """The vectors of the words around each centre, with zeros past its sentence's ends."""
        ends = np.cumsum(lengths)
        sentence = np.searchsorted(ends, centres, side="right")
        around = centres[:, None] + WINDOW
        outside = (around < (ends - lengths)[sentence, None]) | (around >= ends[sentence, None])
        vectors = self.embed(codes.take(around, axis=0, mode="clip"))
        vectors[outside] = 0
        return vectors.reshape(len(centres), len(WINDOW) * self._words.shape[1])

    def worth_tagging(self, sentences: Sequence[Sequence[str]]) -> list[int]:
        lengths = lengths_of(sentences)
        codes = self.coder(chain.from_iterable(sentences), int(lengths.sum()))
        passed = [np.flatnonzero(codes[:, CUE] == Cue.CERTAIN)]
        possible = np.flatnonzero(codes[:, CUE] == Cue.POSSIBLE)
        for start in range(0, len(possible), 1024):
            centres = possible[start : start + 1024]
            hidden = self.windows(codes, lengths, centres) @ self._weights["screen_hidden"]
            hidden = np.maximum(hidden + self._weights["screen_bias"], 0)
            passed.append(centres[hidden @ self._weights["screen_output"] > self._threshold])
        numbers = np.searchsorted(np.cumsum(lengths), np.concatenate(passed), side="right")
        return sorted(set(numbers.tolist()))

    def scores(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[Integers, Floats]]:
        """In blocks: words' places among all the words, and their scores for each tag."""
        lengths = lengths_of(sentences)
        starts = np.cumsum(lengths) - lengths
        codes = self.coder(chain.from_iterable(sentences), int(lengths.sum()))
        for group in _groups(lengths):
            steps = np.arange(lengths[group[0]])[:, None]
            places, inside = starts[group] + steps, steps < lengths[group]
            states = self.embed(codes.take(places, axis=0, mode="clip")).transpose(0, 2, 1)
            active = inside.sum(axis=1).tolist()
            for layer in self._layers:
                states = layer(states, active)
            scores = (states.transpose(0, 2, 1) @ self._weights["output"])[inside]
            yield places[inside], scores + self._weights["output_bias"]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        best = np.empty(sum(map(len, sentences)), np.intp)
        for places, scores in self.scores(sentences):
            best[places] = scores.argmax(axis=1)
        tags = iter(self.tags[best].tolist())
        return [TaggedSentence(words, list(islice(tags, len(words)))) for words in sentences]
