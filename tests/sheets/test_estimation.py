import math
import random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.measures.sheets.simulation import Evaluators, equally_good, judged_sample
from factorize.sheets.errors.rates import JudgedVerb, Sample, sample_of
from factorize.sheets.errors.strata import OTHER_VERB, SAME_SENTENCE, SAME_VERB, allocate
from factorize.sheets.estimation import Stratum, estimate, p_value_of_zero
from factorize.sheets.team import share_items
from factorize.statistics import proportion_interval


@pytest.mark.parametrize(("wrong", "verbs"), [(0, 1), (0, 20), (3, 20), (20, 20), (700, 10_000)])
def test_one_stratum_gives_wilsons_interval(wrong, verbs):
    found = estimate([Stratum(verbs, [1] * wrong + [0] * (verbs - wrong))])
    expected = [100 * limit for limit in proportion_interval(wrong, verbs)]
    assert found.interval == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("gains", "losses", "ties"), [(15, 5, 30), (6, 0, 0), (0, 3, 100)])
def test_one_stratum_gives_mcnemars_test(gains, losses, ties):
    values = [1] * gains + [-1] * losses + [0] * ties
    z = abs(gains - losses) / math.sqrt(gains + losses)
    assert p_value_of_zero([Stratum(1, values, (-1, 1))]) == pytest.approx(math.erfc(z / 2**0.5))


STRATA = st.lists(
    st.builds(
        Stratum,
        size=st.integers(1, 5000),
        values=st.lists(st.sampled_from([-1, -0.5, 0, 1 / 3, 1]), min_size=1, max_size=30),
        bounds=st.just((-1, 1)),
    ),
    min_size=1,
    max_size=3,
)


@settings(max_examples=50)
@given(STRATA)
def test_the_interval_holds_the_estimate_and_agrees_with_the_test(strata):
    found = estimate(strata)
    low, high = found.interval
    assert -100 <= low <= round(found.rate, 4) <= high <= 100
    assert (p_value_of_zero(strata) < 0.05) == (low > 0 or high < 0)


def verb(line, stratum, baseline, system):
    return JudgedVerb(line, stratum, {"baseline": baseline.split(), "system": system.split()})


def test_a_small_stratum_without_errors_is_not_taken_for_faultless():
    verbs = [verb(n, OTHER_VERB, "right", "right") for n in range(30)]
    verbs += [verb(n, SAME_SENTENCE, "right", "right") for n in (30, 31)]
    rate = Sample(verbs, {OTHER_VERB: 30, SAME_SENTENCE: 970}).rate("system")
    assert rate.rate == 0 and rate.interval[1] > 50


def test_only_a_tiny_stratum_may_go_without_answers():
    verbs = [verb(1, OTHER_VERB, "form", "right")]
    assert sample_of(verbs, {OTHER_VERB: 99, SAME_SENTENCE: 1}).rate("baseline").rate == 100
    assert sample_of(verbs, {OTHER_VERB: 90, SAME_SENTENCE: 10}) is None


def test_judging_every_verb_settles_the_rate_only_if_evaluators_agree():
    def sample(second_opinion):
        verbs = [verb(n, OTHER_VERB, "right right", "right right") for n in range(18)]
        verbs += [verb(n, OTHER_VERB, "right right", f"form {second_opinion}") for n in (18, 19)]
        return Sample(verbs, {OTHER_VERB: 20})

    assert sample("tense").rate("system").interval == (10, 10)
    assert sample("tense").difference("system", "baseline").p_value > 0.1
    low, high = sample("right").rate("system").interval
    assert low < 4 and high > 10


def test_verbs_of_one_sentence_weigh_less_than_those_of_many():
    def p_value(lines):
        verbs = [verb(line, OTHER_VERB, "form", "right") for line in lines]
        return Sample(verbs, {OTHER_VERB: 100}).difference("system", "baseline").p_value

    assert p_value(range(12)) < 0.001
    assert p_value([1, 2] * 6) == pytest.approx(p_value([1, 2]))


@given(
    st.dictionaries(
        st.sampled_from([OTHER_VERB, SAME_VERB, SAME_SENTENCE]), st.integers(1, 500), min_size=1
    ),
    st.integers(3, 300),
)
def test_every_stratum_gets_rows_and_the_differing_verbs_get_most(population, size):
    rows = allocate(population, size)
    assert sum(rows.values()) == min(size, sum(population.values()))
    assert all(1 <= rows[name] <= count for name, count in population.items())
    if size > 4 and OTHER_VERB in population:
        assert rows[OTHER_VERB] == population[OTHER_VERB] or rows[OTHER_VERB] > size / 2


@given(st.lists(st.sampled_from("abc"), min_size=1), st.integers(2, 5), st.floats(0, 1))
def test_a_team_gets_every_item_and_equal_parts_of_each_group(groups, evaluators, overlap):
    team = [set(items) for items in share_items(groups, evaluators, overlap, seed=1)]
    shared = set.intersection(*team)
    assert set.union(*team) == set(range(1, len(groups) + 1))
    assert len(shared) == round(overlap * len(groups))
    assert sum(len(items - shared) for items in team) == len(groups) - len(shared)
    for group in "abc":
        counts = [sum(groups[item - 1] == group for item in items) for items in team]
        assert max(counts) - min(counts) <= 1


@pytest.fixture(scope="module")
def test_set():
    """1,000 verbs, of which the baseline has 32% wrong and the system 16%."""
    counts = {
        (OTHER_VERB, "form", "right"): 200,
        (OTHER_VERB, "right", "aspect"): 40,
        (OTHER_VERB, "tense", "missing"): 50,
        (OTHER_VERB, "right", "right"): 110,
        (SAME_VERB, "right", "right"): 100,
        (SAME_SENTENCE, "form", "form"): 70,
        (SAME_SENTENCE, "right", "right"): 430,
    }
    kinds = [kind for kind, count in counts.items() for _ in range(count)]
    random.Random(1).shuffle(kinds)
    return [verb(n // 2, *kind) for n, kind in enumerate(kinds)]


def test_rates_are_unbiased_and_their_intervals_cover(test_set):
    team = Evaluators(count=2, slips=0.05, skips=0.1)
    rates = [judged_sample(test_set, 100, team, seed).rate("system") for seed in range(200)]
    truth = team.expected_rate(test_set, "system")
    assert fmean(each.rate for each in rates) == pytest.approx(truth, abs=1)
    assert 0.91 < fmean(each.interval[0] <= truth <= each.interval[1] for each in rates) < 0.99


def test_fifty_rows_find_a_gain_and_seldom_a_false_one(test_set):
    def differs(verbs, seed):
        sample = judged_sample(verbs, 50, Evaluators(), seed)
        return sample.difference("system", "baseline").p_value < 0.05

    seeds = range(100)
    assert fmean(differs(test_set, seed) for seed in seeds) > 0.85
    equals = (list(equally_good(test_set, ["baseline", "system"], seed)) for seed in seeds)
    assert fmean(map(differs, equals, seeds)) < 0.1
