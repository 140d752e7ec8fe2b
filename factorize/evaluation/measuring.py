"""Measuring systems: every score on every subset, their failed lines, and their ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from factorize.errors import PYTHON, FactorizeError
from factorize.evaluation import diagnostics, failures, references
from factorize.evaluation.aspect import AspectScore, aspect_score
from factorize.evaluation.checks import check_outputs
from factorize.evaluation.metrics import (
    Counts,
    Map,
    Metrics,
    Scale,
    count_matches,
    lengths_of,
    sentence_bleu,
    usual_tokenizer,
)
from factorize.evaluation.ranking import Ranking, rank
from factorize.evaluation.resampling import (
    Measure,
    Resampling,
    SmallSamples,
    small_samples,
)
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.subsets import DOMAIN, Subset, score_subsets
from factorize.evaluation.tense_accuracy import (
    LabelAccuracy,
    TenseAccuracy,
    TranslatedVerb,
    accuracy_of,
    tense_accuracy,
    translated_verbs,
)
from factorize.evaluation.texts import Text, Translations
from factorize.evaluation.verb_outcomes import VerbOutcomes, verb_outcomes
from factorize.forcing import refuse_unless_forced
from factorize.formats.language_identification import other_language
from factorize.options import Warn, option_name
from factorize.tenses import target_language

# A corrected interval reaches further into the tails, so it needs more samples.
_SAMPLES_PER_COMPARISON, _MAX_USUAL_SAMPLES = 200, 20_000
# The first of `--scores` is the measure that the user trusts, so its test gets most of the risk.
_FIRST_SCORE_SHARE_OF_RISK = 0.8
_PAPER_SAMPLES, _PAPER_SAMPLE_SIZE, _PAPER_LEVEL = 100, 300, 0.9
_TENSE_SCALES = {"aspect": Scale("aspect score", 1), "tense": Scale("tense accuracy", 1)}


@dataclass(frozen=True, repr=False, eq=False)
class Measurements:
    texts: Translations
    settings: CompareSettings
    resampling: Resampling
    scales: dict[str, Scale]  # of each measure that was tried
    signatures: dict[str, str]  # sacrebleu's, by metric
    subsets: dict[str, Subset]
    ranking: Ranking
    tense: TenseAccuracy | None
    aspect: AspectScore | None
    verb_outcomes: VerbOutcomes | None
    # Each system's worst run, and its failures.
    failed_lines: dict[str, tuple[Text, failures.FailedLines]]
    median_runs: dict[str, int]  # each system's median run, by BLEU
    small_samples: dict[str, SmallSamples]
    notes: list[str]  # what the figures do not cover

    @property
    def measures(self) -> dict[str, Measure]:
        """Each measure on all sentences."""
        return self.subsets["all"].metrics

    def median_run_text(self, system: str) -> Text:
        return self.texts.systems[system][self.median_runs[system]]

    def sentence_scores(self, system: str) -> np.ndarray:
        """Score each line of a system's shown run by the measure that ranks, or give it NaN."""
        name, lines = self.ranking.measure, self.texts.has_reference
        if name in self.texts.segment_scores:
            lines = lines & self.texts.segment_scores[name].rated
        rows = self.measures[name].tested.counts.rows[system][self.median_runs[system]]
        scores = np.full(len(lines), np.nan)
        scores[lines] = sentence_bleu(rows) if name == "bleu" else rows[:, 0]
        return scores

    def lengths(self, system: str) -> tuple[float, float]:
        return lengths_of(self.measures["bleu"].counts.rows[system])

    def worse_failures(self, system: str, rival: str) -> list[str]:
        (_, own), (_, theirs) = self.failed_lines[system], self.failed_lines[rival]
        return failures.worse_kinds(own, theirs, self.resampling)


def measure_systems(
    texts: Translations, settings: CompareSettings, warn: Warn, workers_map: Map = map
) -> Measurements:
    texts = _checked(texts, settings, warn)
    equalised = texts.with_equal_typography()
    notes = [*diagnostics.notes_on_unrated_lines(texts), *diagnostics.notes_on_tuning_noise(texts)]
    verbs = _verbs(texts, settings, notes, workers_map)

    tokenizer = settings.tokenize or _usual_tokenizer(texts.language, warn)
    metrics = Metrics(settings.lowercase, tokenizer, settings.needs_ter, settings.chrf_word_order)
    counts = _segment_score_counts(texts) | _count(metrics, texts, workers_map)
    without_typography = {} if equalised == texts else _count(metrics, equalised, workers_map)
    scales = (
        (_TENSE_SCALES if verbs else {}) | _segment_score_scales(texts, settings) | metrics.scales()
    )
    refuse_unless_forced(
        diagnostics.segment_score_faults(texts, counts["chrf"], scales), settings.force, warn
    )

    resamplings = resampling_by_measure(texts, settings, list(scales))
    resampling = resamplings["bleu"]  # like that of every measure but the first of `--scores`
    subsets = score_subsets(texts, counts, without_typography, resamplings)
    median_runs = {
        name: subsets["all"].metrics["bleu"].counts.median_run(name) for name in texts.systems
    }
    tense = aspect = None
    if verbs:
        tense = tense_accuracy(verbs, texts, settings.unmatched, resampling, median_runs)
        aspect = aspect_score(verbs, tense.language, texts.baseline, resampling)
        subsets |= _with_tenses(subsets, tense, aspect, texts.baseline, resampling)
        notes += diagnostics.notes_on_verbs(tense, aspect)

    measures = subsets["all"].metrics
    diagnostics.refuse_missing_fail_measures(measures, settings)
    diagnostics.warn_of_distant_runs(texts, measures["bleu"], warn)
    diagnostics.warn_of_typography(texts, measures["bleu"], warn)

    # The two scores of verbs reward a literal translation, so they choose no system.
    deciding = [*texts.segment_scores, *metrics.scales()]
    outcomes = verb_outcomes(texts, tense, median_runs)
    breaks_more = partial(outcomes.breaks_more, settings=resampling) if outcomes else None
    suffix = "|norm:typography" if settings.normalize else ""
    return Measurements(
        texts,
        settings,
        resampling,
        scales,
        {name: text + suffix for name, text in metrics.signatures(len(texts.references)).items()},
        subsets,
        rank({name: measures[name] for name in deciding}, scales, breaks_more),
        tense,
        aspect,
        outcomes,
        {name: _worst_run(texts, equalised, name) for name in texts.systems},
        median_runs,
        _small_samples(texts, subsets, median_runs, settings, notes),
        notes,
    )


def _checked(texts: Translations, settings: CompareSettings, warn: Warn) -> Translations:
    """Refuse what cannot be scored, and make the changes that were asked for."""
    diagnostics.refuse_impossible(texts, settings)
    texts = replace(texts, references=[*map(references.without_missing_values, texts.references)])
    source = texts.source and Text(texts.source.name, texts.english)
    shifted: set[int] = set()
    check_outputs(
        texts.references,
        texts.outputs,
        source=source,
        labels=texts.labels,
        force=settings.force,
        warn=warn,
        leave_out=None if settings.force else shifted.update,
    )
    refuse_unless_forced(references.english_references(texts, settings), settings.force, warn)
    if not texts.systems_in_experiment:  # an experiment made its outputs itself
        refuse_unless_forced(references.references_among_outputs(texts), settings.force, warn)
    diagnostics.warn_of_texts(texts, warn)
    texts = references.without_copies_of_source(texts, warn)
    refuse_unless_forced(references.partly_english_references(texts), settings.force, warn)
    texts = texts.without_references_at(shifted)
    diagnostics.refuse_nothing_to_score(texts)
    texts = texts.detokenized() if settings.detokenize else texts
    return texts.normalized() if settings.normalize else texts


def _usual_tokenizer(language: str, warn: Warn) -> str:
    if usual := usual_tokenizer(language):
        return usual
    warn(
        f"sacrebleu's tokeniser for {language} is missing, so BLEU counts characters. "
        f'For the usual scores, run: {PYTHON} -m pip install "sacrebleu[{language}]"'
    )
    return "char"


def _count(metrics: Metrics, texts: Translations, workers_map: Map) -> dict[str, Counts]:
    systems = {name: [run.lines for run in runs] for name, runs in texts.systems.items()}
    return count_matches(metrics, [text.lines for text in texts.references], systems, workers_map)


def _segment_score_counts(texts: Translations) -> dict[str, Counts]:
    counts = {}
    for name, segments in texts.segment_scores.items():
        in_order = (
            np.column_stack([scores, np.ones(len(scores))]) for scores in segments.by_output
        )
        rows = {s: np.stack([next(in_order) for _ in runs]) for s, runs in texts.systems.items()}
        counts[name] = Counts(rows, lambda totals: totals[..., 0] / totals[..., 1])
    return counts


def _segment_score_scales(texts: Translations, settings: CompareSettings) -> dict[str, Scale]:
    return {
        name: Scale(
            name,
            digits=4 if np.nanmean(np.abs(segments.by_output)) < 1 else 2,
            lower_is_better=segments.counts_errors or name.lower() in settings.lower_is_better,
        )
        for name, segments in texts.segment_scores.items()
    }


def resampling_by_measure(
    texts: Translations, settings: CompareSettings, measures: Sequence[str]
) -> dict[str, Resampling]:
    """Share the risk of a false alarm among the systems and the measures."""
    shares = dict.fromkeys(measures, 1 / len(measures))
    if texts.segment_scores:
        shares = dict.fromkeys(measures, (1 - _FIRST_SCORE_SHARE_OF_RISK) / (len(measures) - 1))
        shares[next(iter(texts.segment_scores))] = _FIRST_SCORE_SHARE_OF_RISK
    rivals = texts.systems_in_experiment or len(texts.systems) - 1
    strictest = Resampling(
        level=settings.level or Resampling.level,
        seed=settings.seed,
        test=settings.test or ("randomization" if texts.has_several_runs else "bootstrap"),
        comparisons=max(1, rivals / min(shares.values())),
        paired_runs=settings.paired_runs,
    )
    usual = min(_MAX_USUAL_SAMPLES, round(_SAMPLES_PER_COMPARISON * strictest.comparisons))
    samples = max(settings.samples or max(Resampling.samples, usual), strictest.fewest_samples)
    return {
        name: replace(strictest, samples=samples, comparisons=max(1, rivals / share))
        for name, share in shares.items()
    }


def _verbs(
    texts: Translations, settings: CompareSettings, notes: list[str], workers_map: Map
) -> list[TranslatedVerb]:
    """Read the tenses if that can be done, or else say why not."""
    if settings.tense is False or not any(sentence.verbs for sentence in texts.labelled):
        return []
    reference = texts.references[0]
    try:
        language = target_language(texts.language)
        if found := other_language(reference.lines, language.code):
            raise FactorizeError(
                f"{reference.name} is not {language.name}. Check it, or set "
                f"{option_name('--language')} to {found}."
            )
        language.load()
    except FactorizeError as error:
        if settings.needs_tense:
            raise
        notes.append(f"The aspect score and tense accuracy were left out: {error}")
        return []
    return translated_verbs(texts, language, workers_map)


def _with_tenses(
    subsets: dict[str, Subset],
    tense: TenseAccuracy,
    aspect: AspectScore,
    baseline: str | None,
    resampling: Resampling,
) -> dict[str, Subset]:
    """Put the two measures of verbs first, in the whole test set and in each domain."""

    def extended(subset: Subset, by_aspect: AspectScore, by_tense: LabelAccuracy) -> Subset:
        measures = {"aspect": by_aspect.score, "tense": by_tense.accuracy, **subset.metrics}
        return replace(subset, metrics={name: each for name, each in measures.items() if each})

    found = {"all": extended(subsets["all"], aspect, tense.overall)}
    for name, subset in subsets.items():
        if name.startswith(DOMAIN):
            verbs = [verb for verb in tense.verbs if subset.lines[verb.line]]
            found[name] = extended(
                subset,
                aspect_score(verbs, tense.language, baseline, resampling),
                accuracy_of(verbs, baseline, tense.unmatched, resampling),
            )
    return found


def _worst_run(
    texts: Translations, equalised: Translations, system: str
) -> tuple[Text, failures.FailedLines]:
    found = [
        failures.failed_lines(run, equalised.references, texts.english, texts.language)
        for run in equalised.systems[system]
    ]
    worst = max(found, key=failures.total)
    return texts.systems[system][found.index(worst)], worst


def _small_samples(
    texts: Translations,
    subsets: dict[str, Subset],
    median_runs: dict[str, int],
    settings: CompareSettings,
    notes: list[str],
) -> dict[str, SmallSamples]:
    if not (texts.baseline and (settings.preset or settings.sample_size)):
        return {}
    samples, level = (_PAPER_SAMPLES, _PAPER_LEVEL) if settings.preset else (1000, 0.95)
    drawing = Resampling(settings.samples or samples, settings.level or level, settings.seed)
    size = settings.sample_size or _PAPER_SAMPLE_SIZE
    sampled = subsets.get("simple_past", subsets["all"])
    if not sampled.sentences:
        notes.append("No sentence has a Simple Past verb, so no small samples were drawn.")
        return {}
    if sampled.sentences < size:
        notes.append(
            f"Samples of {size:,} are drawn from only {sampled.sentences:,} sentences, so their "
            "interval describes a larger test set than this one. The verdict does not use it."
        )
    bleu = sampled.metrics["bleu"].counts
    scores = {name: sentence_bleu(bleu.rows[name][run]) for name, run in median_runs.items()}
    return {
        name: small_samples(
            bleu.of_systems(texts.baseline, name),
            scores[name] - scores[texts.baseline],
            size,
            drawing,
        )
        for name in texts.candidates
    }
