"""Train the prefilter that decides, from a window of words, whether a line is worth tagging."""

from itertools import chain

import numpy as np
from sklearn.neural_network import MLPClassifier

from factorize.labelling.simple_past import find_groups
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import BuiltinTagger, lengths_of
from factorize.labelling.tagging.word_codes import CUE, Cue

# The share of past verbs that pass by their own window. A neighbour often saves the rest.
RECALL = 0.998


def train_prefilter(
    tagger: BuiltinTagger, sentences: list[TaggedSentence]
) -> tuple[dict[str, np.ndarray], float]:
    """Return the prefilter's weights, and its threshold, set on a tenth of the text held back."""
    distinct = list({tuple(sentence.words): sentence for sentence in sentences}.values())
    random = np.random.default_rng(1)
    distinct = [distinct[i] for i in random.permutation(len(distinct))]
    texts = [
        [w.lower() for w in s.words] if i % 4 == 0 else s.words for i, s in enumerate(distinct)
    ]
    lengths = lengths_of(texts)
    codes = tagger.coder(chain.from_iterable(texts), int(lengths.sum()))
    is_past = np.zeros(len(codes), bool)
    for start, sentence in zip(np.cumsum(lengths) - lengths, distinct, strict=True):
        is_past[[start + group.indices[0] for group in find_groups(sentence)]] = True
    centres = np.flatnonzero(codes[:, CUE] == Cue.POSSIBLE)
    windows, answers = tagger.windows(codes, lengths, centres), is_past[centres]
    cut = len(centres) // 10
    model = MLPClassifier(
        (64,), alpha=0.05, early_stopping=True, n_iter_no_change=3, random_state=1
    )
    model.fit(windows[cut:], answers[cut:])
    hidden, bias, output = model.coefs_[0], model.intercepts_[0], model.coefs_[1][:, 0]
    scores = np.maximum(windows[:cut] @ hidden + bias, 0) @ output
    threshold = float(np.quantile(scores[answers[:cut]], 1 - RECALL))
    print(f"prefilter: {np.mean(scores[~answers[:cut]] > threshold):.1%} of non-finite forms pass")
    return {"screen_hidden": hidden, "screen_bias": bias, "screen_output": output}, threshold
