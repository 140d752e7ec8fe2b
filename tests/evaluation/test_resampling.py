import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU
from scipy import stats

from experiments.measures.evaluation.false_alarms import false_alarms
from factorize.evaluation.metrics import Counts, choose_metrics, count_matches, sentence_bleu
from factorize.evaluation.report.verdict import verdict
from factorize.evaluation.resampling import Resampling, paired_difference, small_samples

TESTS = ["bootstrap", "randomization"]


def means(*runs, baseline_runs=1):
    """A metric that is the mean over sentences, for which theory gives the answers."""
    rows = np.stack([np.array(runs, float), np.ones(np.shape(runs))], axis=-1)
    return Counts(rows, baseline_runs, lambda total: total[0] / total[1])


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


line = st.lists(st.sampled_from(["le", "Le", "chat", "dort", ".", "l'eau", "&amp;", " "])).map(
    " ".join
)


@settings(max_examples=40)
@given(st.lists(st.tuples(line, line, line, line), min_size=1, max_size=5), st.booleans())
def test_scores_equal_sacrebleus(rows, lowercase):
    *references, baseline, system = zip(*rows, strict=True)
    for metric in choose_metrics(lowercase=lowercase, tokenize="13a", ter=True).values():
        scores = count_matches(metric, references, [baseline], [system]).run_scores()
        wanted = [metric.corpus_score(side, references).score for side in (baseline, system)]
        assert scores.tolist() == pytest.approx(wanted, abs=1e-9)


@given(line, line)
def test_sentence_bleu_equals_sacrebleus(reference, output):
    counts = count_matches(BLEU(), [[reference]], [[output]], [[output]])
    wanted = BLEU(effective_order=True).sentence_score(output, [reference]).score
    assert sentence_bleu(counts, 0).tolist() == [pytest.approx(wanted)]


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
def test_false_alarms_are_about_five_percent(test):
    real = means(*(noise(2, 150) + np.array([[0], [1]])))
    assert 0.03 <= false_alarms(real, test, 150, pairs=1000, samples=199) / 1000 <= 0.07


def test_a_few_changed_sentences_prove_nothing():
    difference = paired_difference(means([0] * 50, [1] * 4 + [0] * 46), Resampling())
    assert difference.p_value == 0.125  # four heads, or four tails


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
    assert "significantly better" in verdict(difference, None, None, 0.95)


def test_one_lucky_run_is_called_tuning_noise():
    runs = noise(6, 300) + np.array([[0], [0], [0], [0], [0], [1.5]])
    difference = paired_difference(means(*runs, baseline_runs=3), Resampling(test="randomization"))
    assert difference.significant
    assert "tuning noise" in verdict(difference, None, None, 0.95)


def test_median_runs():
    assert means([3], [1], [2], [9], [7], [8], baseline_runs=3).median_runs() == (2, 5)


def test_small_samples_keep_ties_apart():
    gains = np.array([1.0] * 50 + [0.0] * 30 + [-1.0] * 20)
    samples = small_samples(means(np.zeros(100), gains), gains, 25, Resampling(400, 0.9))
    shares = [np.mean(each) for each in (samples.wins, samples.ties, samples.losses)]
    assert shares == pytest.approx([0.5, 0.3, 0.2], abs=0.02)
    # Both come from the same draws.
    assert samples.deltas == pytest.approx(np.subtract(samples.wins, samples.losses))
    assert np.std(samples.deltas) == pytest.approx(gains.std() / 5, rel=0.1)
