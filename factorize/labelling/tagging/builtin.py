"""The tagger that ships: a prefilter, a quick LSTM and a full one, each slower than the last.

Most lines hold no past verb, and the prefilter sees that from the words around each possible one.
Whether `adopted` is finite can hang on the whole sentence, so the LSTMs read all of it.
The quick LSTM tags the lines that pass, and the full one tags again those where it is uncertain.

Short sentences cost little and read differently: `the shop closed in May` is a whole sentence,
but in a long one it is often a noun phrase. They go straight to an LSTM of their own.

In the stored files, the names of the prefilter's weights and threshold begin with `screen_`, and
`doubt_limit` is the uncertainty above which the full LSTM takes over.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from factorize.labelling.tagging.corrections import corrected, may_hide_past_verb
from factorize.labelling.tagging.lstm import BidirectionalLstm, Floats, Steps
from factorize.labelling.tagging.penn import SPLIT_HYPHEN, penn_words
from factorize.labelling.tagging.protocol import TaggedSentence, Tagger
from factorize.labelling.tagging.word_codes import (
    CUE,
    SHAPE,
    SUFFIX,
    WORD,
    Codes,
    Cue,
    WordCoder,
    distinct_codes,
)

FOLDER = Path(__file__).parents[2] / "models" / "tagger"
# The words that the prefilter reads, counted from a possible past form.
WINDOW = np.arange(-4, 4)
# The most words of a short sentence, and of a question that counts as one.
SHORT_WORDS = 14
SHORT_QUESTION_WORDS = 24
# These begin the names of the weights of the LSTM for short sentences, and of the quick one.
SHORT_PREFIX = "short_"
QUICK_PREFIX = "quick_"
# How much the uncertainty of each tag counts. VBD decides whether there is a group at all, and the
# others only where it ends.
UNCERTAINTY_WEIGHTS = {"VBD": 1.0, "VBN": 0.3, "RP": 0.3}
# How many go through the LSTM and the prefilter together. More would not fit the CPU's cache.
GROUP_SENTENCES = 128
PREFILTER_GROUP_WINDOWS = 256

Integers = NDArray[np.intp]


def lengths_of(sentences: Sequence[Sequence[str]]) -> Integers:
    return np.fromiter(map(len, sentences), np.intp, len(sentences))


def is_short(words: Sequence[str]) -> bool:
    return len(words) <= SHORT_WORDS or (len(words) <= SHORT_QUESTION_WORDS and words[-1] == "?")


def _side_by_side(lengths: Integers, chosen: Integers) -> Iterator[tuple[Integers, list[int]]]:
    """Group the chosen sentences by length, in the form that the LSTM reads.

    For each group, yield the places of its first words among all words, then of its second words,
    and so on, and the number of sentences that reach each step.
    """
    starts = np.cumsum(lengths) - lengths
    chosen = chosen[lengths[chosen] > 0]
    order = chosen[np.argsort(-lengths[chosen], kind="stable")]
    for first in range(0, len(order), GROUP_SENTENCES):
        group = order[first : first + GROUP_SENTENCES]
        steps = np.arange(lengths[group[0]])[:, None]
        inside = steps < lengths[group]
        yield (starts[group] + steps)[inside], inside.sum(axis=1).tolist()


def _sentences_at(places: Integers, lengths: Integers) -> Integers:
    """Return the number of the sentence that holds each of these words."""
    return np.searchsorted(np.cumsum(lengths), places, side="right")


class Embedding:
    """A word's vector is the sum of three: for the word, for its suffix and for its capitals."""

    def __init__(self, words: Floats, suffixes: Floats, shapes: Floats) -> None:
        self._words = words
        self._shape_count = len(shapes)
        self._suffixes_and_shapes = (suffixes[:, None] + shapes).reshape(-1, shapes.shape[1])

    def __call__(self, codes: Codes) -> Floats:
        vectors = self._words.take(codes[..., WORD], axis=0)
        pairs = codes[..., SUFFIX] * self._shape_count + codes[..., SHAPE]
        vectors += self._suffixes_and_shapes.take(pairs, axis=0)
        return vectors


class _Lstm:
    def __init__(self, embed: Embedding, weights: Mapping[str, Floats], prefix: str = "") -> None:
        self._embed = embed
        layer_names = sorted(name for name in weights if name.startswith(f"{prefix}lstm"))
        self._layers = [BidirectionalLstm(weights[name]) for name in layer_names]
        self._output, self._bias = weights[f"{prefix}output"], weights[f"{prefix}output_bias"]

    def scores(
        self, codes: Codes, lengths: Integers, chosen: Integers
    ) -> Iterator[tuple[Integers, Floats]]:
        """Yield, in blocks, the places of the chosen sentences' words and each tag's score."""
        for places, active in _side_by_side(lengths, chosen):
            distinct, rows = distinct_codes(codes[places])
            steps = Steps(self._embed(distinct), rows, active)
            for layer in self._layers:
                steps = layer(steps)
            yield places, steps.vectors @ self._output + self._bias


class BuiltinTagger(Tagger):
    def __init__(self, folder: Path = FOLDER) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self.coder = WordCoder(vocabulary["words"], vocabulary["suffixes"])
        self.tags = np.array(self._config["tags"], object)
        with np.load(folder / "weights.npz") as stored:
            self.weights = dict(stored)
        words = self.weights["words"] * self.weights["word_scales"]
        self._embed = Embedding(words, self.weights["suffixes"], self.weights["shapes"])
        self._lstm = _Lstm(self._embed, self.weights)

    @cached_property
    def _short_lstm(self) -> _Lstm:
        """Built on first use, since the recipe also loads taggers that have none yet."""
        return _Lstm(self._embed, self.weights, SHORT_PREFIX)

    @cached_property
    def _quick_lstm(self) -> _Lstm:
        return _Lstm(self._embed, self.weights, QUICK_PREFIX)

    def worth_tagging(self, sentences: Sequence[Sequence[str]]) -> list[int]:
        sentences = [
            penn_words(tokens).words if SPLIT_HYPHEN in tokens else tokens for tokens in sentences
        ]
        codes, lengths = self.encode(sentences)
        cued = np.flatnonzero(codes[:, CUE])
        numbers = _sentences_at(cued, lengths)
        passes = lengths <= SHORT_WORDS
        passes[numbers[codes[cued, CUE] == Cue.CERTAIN]] = True
        undecided = cued[~passes[numbers]]
        passes[_sentences_at(self._prefiltered(codes, lengths, undecided), lengths)] = True
        return [
            n for n in np.unique(numbers).tolist() if passes[n] or may_hide_past_verb(sentences[n])
        ]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        codes, lengths = self.encode(sentences)
        short = np.fromiter(map(is_short, sentences), bool, len(sentences))
        best, uncertainties = self.quick_tags(codes, lengths, np.flatnonzero(~short))
        uncertain = np.flatnonzero(uncertainties > self._config["doubt_limit"])
        for lstm, chosen in (self._short_lstm, np.flatnonzero(short)), (self._lstm, uncertain):
            for places, scores in lstm.scores(codes, lengths, chosen):
                best[places] = scores.argmax(axis=1)
        tags = iter(self.tags[best].tolist())
        return [
            corrected(TaggedSentence(words, list(islice(tags, len(words))))) for words in sentences
        ]

    def quick_tags(
        self, codes: Codes, lengths: Integers, chosen: Integers
    ) -> tuple[Integers, Floats]:
        """Tag the chosen sentences with the quick LSTM.

        Return the number of each word's tag, and the greatest uncertainty in each sentence. A tag's
        uncertainty is how far its probability lies from both 0 and 1.
        """
        columns = [self._config["tags"].index(tag) for tag in UNCERTAINTY_WEIGHTS]
        weights = list(UNCERTAINTY_WEIGHTS.values())
        best = np.zeros(len(codes), np.intp)
        uncertainties = np.zeros(len(codes), np.float32)
        for places, scores in self._quick_lstm.scores(codes, lengths, chosen):
            best[places] = scores.argmax(axis=1)
            exponentials = np.exp(scores, out=scores)
            # A softmax. Multiplying by ones sums short rows several times as fast as `sum` does.
            probabilities = exponentials[:, columns] / (
                exponentials @ np.ones((len(self.tags), 1), np.float32)
            )
            uncertainties[places] = np.minimum(probabilities, 1 - probabilities) @ weights
        greatest = np.zeros(len(lengths), np.float32)
        np.maximum.at(greatest, np.repeat(np.arange(len(lengths)), lengths), uncertainties)
        return best, greatest

    def encode(self, sentences: Sequence[Sequence[str]]) -> tuple[Codes, Integers]:
        """Return the codes of all the words in one array, and the length of each sentence."""
        lengths = lengths_of(sentences)
        return self.coder(chain.from_iterable(sentences), int(lengths.sum())), lengths

    def windows(self, codes: Codes, lengths: Integers, centres: Integers) -> Floats:
        """Join the vectors of the words around each centre, with zeros past its sentence's ends."""
        ends = np.cumsum(lengths)
        sentence = np.searchsorted(ends, centres, side="right")
        around = centres[:, None] + WINDOW
        starts = ends - lengths
        is_past_the_ends = (around < starts[sentence, None]) | (around >= ends[sentence, None])
        vectors = self._embed(codes.take(around, axis=0, mode="clip"))
        vectors[is_past_the_ends] = 0
        return vectors.reshape(len(centres), len(WINDOW) * vectors.shape[2])

    def scores(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[Integers, Floats]]:
        """Yield, in blocks, words' places among all the words and the full LSTM's tag scores."""
        return self._lstm.scores(*self.encode(sentences), np.arange(len(sentences)))

    def _prefiltered(self, codes: Codes, lengths: Integers, centres: Integers) -> Integers:
        """Keep the possible past forms that may be finite, judging by the words around them."""
        scores = np.empty(len(centres), np.float32)
        for start in range(0, len(centres), PREFILTER_GROUP_WINDOWS):
            part = slice(start, start + PREFILTER_GROUP_WINDOWS)
            hidden = self.windows(codes, lengths, centres[part]) @ self.weights["screen_hidden"]
            hidden = np.maximum(hidden + self.weights["screen_bias"], 0)
            scores[part] = hidden @ self.weights["screen_output"]
        return centres[scores > self._config["screen_threshold"]]
