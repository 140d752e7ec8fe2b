from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import f1_score

from experiments.papers.f1_test import randomised_f1_test
from factorize import statistics
from factorize.training.scores import score


def test_sign_test_is_the_binomial_tail_twice():
    assert statistics.sign_test(9, 1) == approx(2 * 11 / 1024)
    assert statistics.sign_test(0, 0) == statistics.sign_test(4, 4) == 1


def test_mcnemar_counts_only_where_systems_differ():
    result = statistics.mcnemar([1] * 9 + [0, 1, 0], [0] * 9 + [1, 1, 0])
    assert (result.only_first_right, result.only_second_right) == (9, 1)
    assert result.p_value == approx(22 / 1024)
    with pytest.raises(ValueError):
        statistics.mcnemar([True], [True, False])


def test_wilson_interval():
    # Newcombe (1998), Statistics in Medicine 17, Table II.
    assert statistics.proportion_interval(81, 263) == approx((0.2553, 0.3662), abs=1e-4)
    assert statistics.proportion_interval(0, 0) == (0, 1)


def test_kappa():
    first, second = "y" * 25 + "n" * 25, "y" * 20 + "n" * 5 + "y" * 10 + "n" * 15
    assert statistics.cohen_kappa(first, second) == approx((0.7 - 0.5) / (1 - 0.5))
    assert statistics.cohen_kappa("yy", "yy") is statistics.cohen_kappa("", "") is None


def test_paired_t_test():
    result = statistics.paired_t_test([2, 4, 6], [1, 2, 3])
    assert (result.t, result.degrees_of_freedom) == (approx(2 * 3**0.5), 2)
    assert statistics.paired_t_test([1, 0], [1, 0]).p_value is None


@given(st.lists(st.tuples(*[st.booleans()] * 3), min_size=1, max_size=7))
def test_randomisation_approximates_trying_every_swap(items):
    def gap(swaps):
        def f1(side):
            pairs = [(item[0], item[1 + (side != s)]) for item, s in zip(items, swaps, strict=True)]
            return 2 * pairs.count((True, True)) / max(1, sum(map(sum, pairs)))

        return abs(f1(0) - f1(1))

    gaps = [gap(swaps) for swaps in product((0, 1), repeat=len(items))]
    exact = sum(each >= gaps[0] - 1e-12 for each in gaps) / len(gaps)
    assert randomised_f1_test(*zip(*items, strict=True)) == approx(exact, abs=0.02)


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 2), min_size=1))
def test_f1_equals_scikit_learns(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    ours = [each.f1 for each in score(gold, predicted).classes.values()]
    assert ours == approx(f1_score(gold, predicted, average=None).tolist())


def test_macro_f1_is_that_of_friedrich_and_gateva():
    scores = score(["telic"] * 1527 + ["atelic"] * 336, ["telic"] * 1863)
    assert (scores.accuracy, scores.macro_f1) == approx((0.820, 0.450), abs=5e-4)
    assert scores.confusion["atelic"] == {"atelic": 0, "telic": 336}


@pytest.mark.parametrize(
    "gains", [[1, 1, 1, 1, -1, 0], [1, 0.5, 0.5, -0.5, 1 / 3, 1, 1], [-1, -0.5, 0.5, 1], [0]]
)
def test_the_sign_flip_test_counts_every_choice_of_signs(gains):
    sums = [abs(sum(signed)) for signed in product(*((gain, -gain) for gain in gains))]
    as_great = sum(each >= abs(sum(gains)) - 1e-9 for each in sums)
    assert statistics.sign_flip_test(gains) == approx(as_great / len(sums))
