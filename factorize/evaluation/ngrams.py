"""sacrebleu's counts for BLEU and chrF, taken for many sentences and outputs at once.

That is several times as quick as sacrebleu's loop over n-grams. Counts are by output and sentence.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

Lines = Sequence[str]


class _Symbols:
    """Line-aligned texts, the references first, with a number for each word or character."""

    def __init__(self, texts: Sequence[Sequence[Sequence[str]]], references: int) -> None:
        self.references = references
        self.lengths = np.array([list(map(len, text)) for text in texts])
        lines = list(chain(*texts))
        if isinstance(lines[0], str):
            encoded = "".join(map(str, lines)).encode("utf-32-le", "surrogatepass")
            self.numbers = np.frombuffer(encoded, "<u4").astype(np.int64)
        else:
            known: dict[str, int] = {}
            numbers = [known.setdefault(word, len(known)) for word in chain(*lines)]
            self.numbers = np.array(numbers, np.int64)

    def ngrams(self, order: int) -> list[np.ndarray]:
        """Count each line's n-grams, in the references and in the outputs."""
        return np.split(np.maximum(0, self.lengths - order + 1), [self.references])

    def matches(self, orders: int, *, pooled: bool) -> Iterator[np.ndarray]:
        """For each order, count the shared n-grams by output, reference and sentence.

        `pooled` references count as one, which has each n-gram as often as any of them has.

        To let numpy do the work, each n-gram of each sentence gets one integer as its key. The key
        of a single symbol is made of its sentence's number and the symbol. The key of a longer
        n-gram is made of the rank of its prefix among the shorter keys, and its last symbol. So
        sorted keys are always grouped by sentence, and equal keys are one n-gram of one sentence.
        """
        texts, sentences = self.lengths.shape
        line_lengths = self.lengths.ravel()
        # These have an entry for each position in `self.numbers`.
        line_at = np.repeat(np.arange(len(line_lengths)), line_lengths)
        text_at, sentence_at = np.divmod(line_at, sentences)
        line_end_at = np.cumsum(line_lengths)[line_at]

        last_positions, prefixes = np.arange(len(line_at)), sentence_at
        sentence_starts = np.arange(sentences + 1)  # the lowest prefix of each sentence
        for _ in range(orders):
            keys, text_of_key = (
                _key(prefixes, self.numbers[last_positions]),
                text_at[last_positions],
            )
            # The -1 is a dummy that sorts first, so that no rank below is negative.
            reference_keys = np.unique(np.append(keys[text_of_key < self.references], -1))
            ranks = reference_keys.searchsorted(keys, side="right") - 1
            is_in_reference = reference_keys[ranks] == keys
            sentence_starts = reference_keys.searchsorted(_key(sentence_starts, 0))

            # A table of how often each text has each of the references' n-grams.
            cells = (text_of_key * len(reference_keys) + ranks)[is_in_reference]
            table = np.bincount(cells, minlength=texts * len(reference_keys)).reshape(texts, -1)
            reference_counts, output_counts = np.split(table, [self.references])
            if pooled:
                reference_counts = reference_counts.max(axis=0, keepdims=True)
            clipped = np.minimum(output_counts[:, None], reference_counts)
            # A sentence's sum is the running total at its end less that before its start.
            yield np.diff(clipped.cumsum(axis=-1)[..., sentence_starts - 1])

            # Only an n-gram that matched, and does not end its line, can grow into a longer match.
            can_grow = is_in_reference & (last_positions + 1 < line_end_at[last_positions])
            last_positions, prefixes = last_positions[can_grow] + 1, ranks[can_grow]


def _key(prefixes: np.ndarray, symbols: np.ndarray | int) -> np.ndarray:
    """Pack two numbers into one that sorts by the first, and then by the second."""
    return prefixes << 32 | symbols


def bleu_counts(metric: BLEU, references: Sequence[Lines], outputs: Sequence[Lines]) -> np.ndarray:
    """Give the output's length, the reference's, the matches by order, and the n-grams by order."""
    tokens = [[_tokens(metric, line) for line in text] for text in (*references, *outputs)]
    words, orders = _Symbols(tokens, len(references)), metric.max_ngram_order
    reference_lengths, lengths = words.ngrams(1)
    reference_lengths.sort(axis=0)  # of two that are equally close, the shorter counts
    closest = abs(lengths[:, None] - reference_lengths).argmin(axis=1)
    matches = [each[:, 0] for each in words.matches(orders, pooled=True)]
    totals = [words.ngrams(order + 1)[1] for order in range(orders)]
    in_reference = np.take_along_axis(reference_lengths, closest, axis=0)
    return np.stack([lengths, in_reference, *matches, *totals], axis=-1)


def _tokens(metric: BLEU, line: str) -> list[str]:
    if metric.tokenizer_signature != "13a":
        return metric._preprocess_segment(line).split()
    # This tokeniser is slow, and its rules look no further than the next space.
    return list(chain.from_iterable(map(partial(_tokens_of_word, metric), line.split(" "))))


@lru_cache(maxsize=100_000)
def _tokens_of_word(metric: BLEU, word: str) -> list[str]:
    return metric._preprocess_segment(word).split()


def chrf_counts(metric: CHRF, references: Sequence[Lines], outputs: Sequence[Lines]) -> np.ndarray:
    """Give for each order the output's n-grams, its best reference's, and their matches."""
    texts = [list(map(metric._preprocess_segment, text)) for text in (*references, *outputs)]
    characters = [["".join(line.split()) for line in text] for text in texts]
    kinds = [(_Symbols(characters, len(references)), metric.char_order)]
    if metric.word_order:
        words = [list(map(metric._remove_punctuation, text)) for text in texts]
        kinds.append((_Symbols(words, len(references)), metric.word_order))

    columns: list[np.ndarray] = []
    for symbols, orders in kinds:
        for order, matches in enumerate(symbols.matches(orders, pooled=False), 1):
            in_reference, in_output = symbols.ngrams(order)
            columns += np.broadcast_arrays(
                in_output[:, None] * (in_reference > 0), in_reference, matches
            )
    counts = np.stack(columns, axis=-1)  # by output, reference and sentence
    if len(references) == 1:
        return counts[:, 0]
    output_counts = counts.swapaxes(1, 2).tolist()
    return np.array([[max(c, key=metric._compute_f_score) for c in each] for each in output_counts])


def bleu_scores(totals: np.ndarray) -> np.ndarray:
    """Apply sacrebleu's formula, with its usual smoothing, to each vector along the last axis."""
    length, reference_length = totals[..., 0], totals[..., 1]
    matches, ngrams = np.split(totals[..., 2:], 2, axis=-1)
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    log_precision = np.log(smoothed / np.maximum(ngrams, 1)).mean(axis=-1)
    log_penalty = np.minimum(0, 1 - reference_length / np.maximum(length, 1))
    is_defined = matches.any(axis=-1) & ngrams.all(axis=-1)
    return 100 * np.exp(log_precision + log_penalty) * is_defined


def chrf_scores(totals: np.ndarray) -> np.ndarray:
    in_output, in_reference, matches = (totals[..., start::3] for start in range(3))
    orders = np.maximum(1, (in_output * in_reference > 0).sum(axis=-1))
    precision = (matches / np.maximum(in_output, 1)).sum(axis=-1) / orders
    recall = (matches / np.maximum(in_reference, 1)).sum(axis=-1) / orders
    weight = CHRF.BETA**2
    return 100 * (1 + weight) * precision * recall / np.maximum(weight * precision + recall, 1e-16)
