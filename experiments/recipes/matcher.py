"""Fit the weights by which an English verb chooses its translation: factorize/tenses/matching.json.

    python -m experiments.recipes.matcher

The verbs are model-labelled, in NTREX-128 (Federmann et al. 2022, CC BY-SA 4.0) and in the United
Nations Parallel Corpus (Ziemski et al. 2016).
"""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from experiments.measures.tense.labels import TRAINING, LabelledText
from factorize.tenses import target_language
from factorize.tenses.matching import WEIGHTS_PATH, AlignedPair, Clues
from factorize.tenses.translations import aligned_pairs

PENALTY = 0.3  # on the squares of the weights

Example = tuple[list[Clues], int]  # the clues of each choice, and which one is right


def labelled_verbs(text: LabelledText) -> Iterator[tuple[AlignedPair, int, int | None]]:
    """Each verb's pair, number and label, thrice.

    The aligner learns from a reference of `compare`, but not from an output, and `prepare` keeps
    the links of training. Their links differ in quality, and the weights must suit all three.
    """
    pairs, labels = text.pairs(), text.labels()
    for learn_from in (len(pairs), len(pairs) // 2, None):
        aligned = aligned_pairs([*pairs.values()], target_language(text.language), map, learn_from)
        for line, each in zip(pairs, aligned, strict=True):
            for number, verb in enumerate(each.pair.verbs):
                if (line, verb.head) in labels:
                    yield each, number, labels[line, verb.head]


def example(aligned: AlignedPair, number: int, position: int | None) -> Example:
    """A verb that the reader missed cannot be chosen, and then none is the best choice."""
    right = (n for n, other in enumerate(aligned.candidates) if position in other.indices)
    return aligned.clues(aligned.pair.verbs[number]), next(right, len(aligned.candidates))


def fit(examples: Sequence[Example]) -> dict[str, float]:
    names = list(
        dict.fromkeys(name for choices, _ in examples for each in choices for name in each)
    )
    values = np.zeros((len(examples), max(len(choices) for choices, _ in examples), len(names)))
    is_choice = np.zeros(values.shape[:2], dtype=bool)
    for row, (choices, _) in enumerate(examples):
        values[row, : len(choices)] = [[each.get(name, 0) for name in names] for each in choices]
        is_choice[row, : len(choices)] = True
    of_right = values[range(len(examples)), [right for _, right in examples]].sum(axis=0)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.where(is_choice, values @ weights, -np.inf)
        totals = logsumexp(scores, axis=1, keepdims=True)
        expected = np.einsum("ec,ecn->n", np.exp(scores - totals), values)
        loss = totals.sum() - of_right @ weights + PENALTY * weights @ weights
        return loss, expected - of_right + 2 * PENALTY * weights

    best = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def main() -> None:
    examples = [example(*verb) for text in TRAINING for verb in labelled_verbs(text)]
    WEIGHTS_PATH.write_text(json.dumps(fit(examples), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
