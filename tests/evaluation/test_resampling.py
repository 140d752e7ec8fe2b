from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU
from scipy import stats

from factorize.evaluation import resampling
from factorize.evaluation.metrics import Counts, Metrics, count_matches, sentence_bleu
from factorize.evaluation.resampling import Resampling, measure, small_samples

TESTS = ["bootstrap", "randomization"]


def means(*runs, baseline_runs=1):
    """A metric that is the mean over sentences, for which theory gives the answers."""
    rows = np.stack([np.array(runs, float), np.ones(np.shape(runs))], axis=-1)
    sides = {"baseline": rows[:baseline_runs], "system": rows[baseline_runs:]}
    return Counts(sides, lambda total: total[..., 0] / total[..., 1])


def paired_difference(counts, drawing):
    return measure(counts, "baseline", drawing).differences["system"]


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


PIECES = [
    "le ",
    "Le ",
    "chat ",
    "dort",
    ".",
    ",",
    "-",
    "1",
    "l'eau",
    "&amp;",
    " ",
    "\u00a0",
    "(é𝄞)",
]
line = st.lists(st.sampled_from(PIECES)).map("".join)


@settings(max_examples=80)
@given(
    st.lists(st.tuples(line, line, line, line), min_size=1, max_size=5),
    st.booleans(),
    st.integers(0, 2),
    st.integers(1, 2),
)
def test_scores_equal_sacrebleus(rows, lowercase, word_order, reference_count):
    baseline, system, *references = zip(*rows, strict=True)
    references = references[:reference_count]
    metrics = Metrics(lowercase, ter=True, chrf_word_order=word_order)
    counts = count_matches(metrics, references, {"both": [baseline, system]})
    for name, metric in metrics.build().items():
        scores = counts[name].run_scores("both")
        wanted = [metric.corpus_score(side, references).score for side in (baseline, system)]
        assert scores == wanted
        of_resamples = counts[name].formula(counts[name].rows["both"].sum(axis=1))
        assert of_resamples.tolist() == pytest.approx(wanted, abs=1e-9)


@given(line, line)
def test_sentence_bleu_equals_sacrebleus(reference, output):
    counts = count_matches(Metrics(), [[reference]], {"system": [[output]]})["bleu"]
    wanted = BLEU(effective_order=True).sentence_score(output, [reference]).score
    assert sentence_bleu(counts.rows["system"][0]).tolist() == [pytest.approx(wanted)]


@pytest.mark.parametrize("test", TESTS)
@settings(max_examples=25)
@given(st.lists(st.integers(0, 50), min_size=1, max_size=30), st.integers(1, 3), st.integers(1, 3))
def test_identical_outputs_are_never_significant(test, scores, baselines, systems):
    counts = means(*[scores] * (baselines + systems), baseline_runs=baselines)
    difference = paired_difference(counts, Resampling(100, test=test))
    assert (difference.delta, difference.interval, difference.p_value) == (0, (0, 0), 1)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=30))
def test_swapping_the_sides_mirrors_the_result(pairs):
    runs = list(zip(*pairs, strict=True))
    one, other = (paired_difference(means(*order), Resampling(100)) for order in (runs, runs[::-1]))
    assert one.p_value == other.p_value
    assert one.interval == pytest.approx((-other.interval[1], -other.interval[0]))


@pytest.mark.parametrize("test", TESTS)
def test_it_agrees_with_the_paired_t_test(test):
    baseline, change = noise(2, 400)
    system = 20 * baseline + change - change.mean() + 0.08
    difference = paired_difference(means(20 * baseline, system), Resampling(4000, 0.9, test=test))
    theory = stats.ttest_rel(system, 20 * baseline)
    assert difference.p_value == pytest.approx(theory.pvalue, abs=0.025)
    assert difference.interval == pytest.approx(theory.confidence_interval(0.9), abs=0.006)


@pytest.mark.parametrize("test", TESTS)
def test_false_alarms_among_four_systems_are_about_five_percent(test):
    def has_alarm(trial, runs):
        drawing = Resampling(249, seed=trial, test=test, comparisons=3)
        rows = means(*runs, baseline_runs=4).rows["baseline"]
        counts = replace(means(*runs), rows=dict(zip("abcd", rows[:, None], strict=True)))
        return any(each.significant for each in measure(counts, "a", drawing).differences.values())

    alarms = [has_alarm(*trial) for trial in enumerate(noise(400, 4, 100))]
    assert 0.015 <= np.mean(alarms) <= 0.075


@pytest.mark.parametrize("test", TESTS)
@settings(max_examples=60)
@given(
    st.lists(st.lists(st.integers(0, 3), min_size=4, max_size=4), min_size=1, max_size=12),
    st.sampled_from([20, 200]),
    st.integers(1, 3),
)
def test_an_unclear_interval_off_zero_has_a_reason(test, sentences, samples, comparisons):
    counts = means(*np.transpose(sentences) + np.array([[0], [0], [1], [1]]), baseline_runs=2)
    found = paired_difference(counts, Resampling(samples, test=test, comparisons=comparisons))
    if found.outcome != "unclear":
        assert found.caveat is None
    elif not found.interval[0] <= 0 <= found.interval[1]:
        assert found.caveat


def test_a_few_changed_sentences_prove_nothing():
    difference = paired_difference(means([0] * 50, [1] * 4 + [0] * 46), Resampling())
    assert difference.p_value == 0.125  # four heads, or four tails
    assert difference.caveat == resampling.FEW_SENTENCES


def test_copies_of_a_run_are_no_new_evidence():
    baseline, change = noise(2, 300)
    system = baseline + change - change.mean() + 0.08
    counts = means(*[baseline] * 3, *[system] * 3, baseline_runs=3)
    tripled = paired_difference(counts, Resampling(test="randomization"))
    assert tripled.p_value > 0.1


def test_the_seed_decides():
    counts = means(*noise(2, 50))
    first, again, other = (paired_difference(counts, Resampling(seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_runs_are_averaged_and_their_spread_is_kept():
    runs = noise(5, 300) + np.array([[0], [0], [1], [1], [1]])
    difference = paired_difference(means(*runs, baseline_runs=2), Resampling(test="randomization"))
    scores = runs.mean(axis=1)
    assert difference.delta == pytest.approx(scores[2:].mean() - scores[:2].mean())
    assert difference.system.tuning_sd == pytest.approx(scores[2:].std(ddof=1))
    assert difference.system.test_set_sd == pytest.approx(300**-0.5, rel=0.1)
    assert difference.outcome == "higher"


def test_one_lucky_run_is_called_tuning_noise():
    runs = noise(6, 300) + np.array([[0], [0], [0], [0], [0], [1.5]])
    difference = paired_difference(means(*runs, baseline_runs=3), Resampling(test="randomization"))
    assert difference.significant
    assert (difference.outcome, difference.caveat) == ("unclear", resampling.TUNING_NOISE)


def test_runs_that_share_their_weights_are_tested_as_pairs():
    baseline = noise(3, 300) + np.array([[0], [0.3], [0.6]])
    counts = means(*baseline, *baseline + np.array([[0.17], [0.15], [0.08]]), baseline_runs=3)
    apart = paired_difference(counts, Resampling(test="randomization"))
    paired = paired_difference(counts, Resampling(test="randomization", paired_runs=True))
    assert (apart.p_value_of_runs > 0.5, apart.outcome) == (True, "unclear")
    assert (round(paired.p_value_of_runs, 3), paired.outcome) == (0.039, "higher")


def test_median_runs():
    counts = means([3], [1], [2], [7], [9], baseline_runs=3)
    assert (counts.median_run("baseline"), counts.median_run("system")) == (2, 0)


def test_small_samples_keep_ties_apart():
    gains = np.array([1.0] * 50 + [0.0] * 30 + [-1.0] * 20)
    samples = small_samples(means(np.zeros(100), gains), gains, 25, Resampling(400, 0.9))
    shares = [np.mean(each) for each in (samples.wins, samples.ties, samples.losses)]
    assert shares == pytest.approx([0.5, 0.3, 0.2], abs=0.02)
    # Both come from the same draws.
    assert samples.deltas == pytest.approx(np.subtract(samples.wins, samples.losses))
    assert np.std(samples.deltas) == pytest.approx(gains.std() / 5, rel=0.1)
