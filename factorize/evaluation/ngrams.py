"""sacrebleu's counts for BLEU and chrF, taken for all translations of a sentence at once.

With twenty systems, that is several times as quick as sacrebleu's loop over n-grams.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

Lines = Sequence[str]
# A text as numbers: one for each of its words, or characters.
Symbols = np.ndarray


def bleu_counts(metric: BLEU, references: Lines, outputs: Lines) -> np.ndarray:
    """Give a row an output: its length, the reference's, matches by order, and n-grams by order."""
    texts = _numbered([metric._preprocess_segment(s).split() for s in (*references, *outputs)])
    wanted_lengths, lengths = np.split(np.array(list(map(len, texts))), [len(references)])
    wanted_lengths.sort()  # of two that are equally close, the shorter counts
    closest = wanted_lengths[abs(lengths[:, None] - wanted_lengths).argmin(axis=1)]
    matches = [
        np.minimum(given, wanted.max(axis=0)).sum(axis=1)
        for wanted, given in _occurrences(texts, len(references), metric.max_ngram_order)
    ]
    totals = np.maximum(0, lengths[:, None] - np.arange(metric.max_ngram_order))
    return np.column_stack([lengths, closest, *matches, totals])


def chrf_counts(metric: CHRF, references: Lines, outputs: Lines) -> np.ndarray:
    """Give a row an output. Each order has its n-grams, its best reference's, and their matches."""
    lines = list(map(metric._preprocess_segment, (*references, *outputs)))
    encoded = ("".join(line.split()).encode("utf-32-le", "surrogatepass") for line in lines)
    kinds = [([np.frombuffer(each, "<u4") for each in encoded], metric.char_order)]
    if metric.word_order:
        kinds.append((_numbered(list(map(metric._remove_punctuation, lines))), metric.word_order))

    counts = np.zeros((len(outputs), len(references), metric.order, 3))
    of_orders = iter(np.moveaxis(counts, 2, 0))
    for texts, orders in kinds:
        lengths = np.array(list(map(len, texts[len(references) :])))[:, None]
        for order, (wanted, given) in enumerate(_occurrences(texts, len(references), orders)):
            of_order, wanted_total = next(of_orders), wanted.sum(axis=1)
            of_order[..., 0] = np.maximum(0, lengths - order) * (wanted_total > 0)
            of_order[..., 1] = wanted_total
            of_order[..., 2] = np.minimum(given[:, None], wanted).sum(axis=2)
    rows = counts.reshape(len(outputs), len(references), -1)
    if len(references) == 1:
        return rows[:, 0]
    return np.array([max(choices, key=metric._compute_f_score) for choices in rows.tolist()])


def _numbered(texts: Sequence[Sequence[str]]) -> list[Symbols]:
    numbers: dict[str, int] = {}
    return [np.array([numbers.setdefault(w, len(numbers)) for w in words], int) for words in texts]


def _occurrences(
    texts: Sequence[Symbols], references: int, orders: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each order, tell how often each text has each n-gram of the references, which come first.

    The references' rows and the outputs' rows are given apart.
    """
    lengths = list(map(len, texts))
    symbols = np.concatenate(texts).astype(np.int64)
    text_at = np.repeat(np.arange(len(texts)), lengths)
    end_at = np.repeat(np.cumsum(lengths), lengths)
    # Where each n-gram ends, and the number of the n-gram one shorter that it extends.
    lasts, prefixes = np.arange(len(symbols)), np.zeros(len(symbols), np.int64)
    for _ in range(orders):
        ngrams, owners = prefixes << 32 | symbols[lasts], text_at[lasts]
        wanted = np.unique(np.append(ngrams[owners < references], -1))  # -1, so it is never empty
        numbers = wanted.searchsorted(ngrams, side="right") - 1
        is_wanted = wanted[numbers] == ngrams
        cells = (owners * len(wanted) + numbers)[is_wanted]
        table = np.bincount(cells, minlength=len(texts) * len(wanted)).reshape(len(texts), -1)
        yield table[:references], table[references:]
        goes_on = is_wanted & (lasts + 1 < end_at[lasts])
        lasts, prefixes = lasts[goes_on] + 1, numbers[goes_on]


def bleu_scores(totals: np.ndarray) -> np.ndarray:
    """Apply sacrebleu's formula, with its usual smoothing, to each vector along the last axis."""
    length, wanted_length = totals[..., 0], totals[..., 1]
    matches, ngrams = np.split(totals[..., 2:], 2, axis=-1)
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    log_precision = np.log(smoothed / np.maximum(ngrams, 1)).mean(axis=-1)
    log_penalty = np.minimum(0, 1 - wanted_length / np.maximum(length, 1))
    is_defined = matches.any(axis=-1) & ngrams.all(axis=-1)
    return 100 * np.exp(log_precision + log_penalty) * is_defined


def chrf_scores(totals: np.ndarray) -> np.ndarray:
    given, wanted, matches = (totals[..., start::3] for start in range(3))
    orders = np.maximum(1, (given * wanted > 0).sum(axis=-1))
    precision = (matches / np.maximum(given, 1)).sum(axis=-1) / orders
    recall = (matches / np.maximum(wanted, 1)).sum(axis=-1) / orders
    weight = CHRF.BETA**2
    return 100 * (1 + weight) * precision * recall / np.maximum(weight * precision + recall, 1e-16)
