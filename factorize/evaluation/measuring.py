"""Measuring systems: their scores by subset, their tense accuracy, and the doubts about both."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from factorize.errors import PYTHON, FactorizeError, MissingDependencyError
from factorize.evaluation.aspect import AspectScore, aspect_score
from factorize.evaluation.metrics import (
    Counts,
    Map,
    Metrics,
    count_matches,
    sentence_bleu,
    usual_tokenizer,
)
from factorize.evaluation.resampling import (
    Measure,
    Resampling,
    SmallSamples,
    measure,
    small_samples,
)
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.tense_accuracy import (
    TenseAccuracy,
    scores_by_label,
    translated_verbs,
)
from factorize.evaluation.texts import Text, Translations
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.tenses import has_tenses, target_language
from factorize.text.doubts import about_translations, other_language

# A corrected interval reaches further into the tails, so it needs more samples.
_SAMPLES_A_COMPARISON = 200
_PAPER_SAMPLES, _PAPER_SAMPLE_SIZE, _PAPER_LEVEL = 100, 300, 0.9
MAX_LABELS = 20
MAX_TER_WORDS = 1000  # TER's search for shifts takes minutes on longer lines
_WIDEST_TUNING_RANGE = 2.0  # BLEU; the tuning runs of one system mostly lie within a point
_ONE_RUN = (
    "With one run on a side, tuning noise is not covered; it can be as large as a factor's effect."
)
_NO_BASELINE = "No difference was tested, since no system is the baseline."


def _resampling(
    settings: CompareSettings, *, several_runs: bool, comparisons: int = 1
) -> Resampling:
    """Give the drawing of the full-size resamples, which no preset changes."""
    return Resampling(
        settings.samples or max(Resampling.samples, _SAMPLES_A_COMPARISON * comparisons),
        settings.level or Resampling.level,
        settings.seed,
        settings.test or ("randomization" if several_runs else "bootstrap"),
        max(1, comparisons),
        settings.paired_runs,
    )


def _small_sampling(settings: CompareSettings) -> tuple[int, Resampling] | None:
    """Give the size and drawing of the small samples, if any are asked for."""
    usual = _resampling(settings, several_runs=False)
    if settings.preset:
        samples, level = settings.samples or _PAPER_SAMPLES, settings.level or _PAPER_LEVEL
        size = settings.sample_size or _PAPER_SAMPLE_SIZE
        return size, replace(usual, samples=samples, level=level)
    return (settings.sample_size, usual) if settings.sample_size else None


@dataclass(frozen=True)
class Subset:
    title: str
    sentences: int
    metrics: dict[str, Measure]  # empty if the subset is


@dataclass(frozen=True, repr=False)
class Measurements:
    texts: Translations
    settings: CompareSettings
    resampling: Resampling
    signatures: dict[str, str]  # sacrebleu's, by metric
    subsets: dict[str, Subset]
    shown_runs: dict[str, int]  # each system's median run, by BLEU
    gains: dict[str, np.ndarray] = field(compare=False)  # in sentence BLEU, between shown runs
    small_samples: dict[str, SmallSamples]
    tense: TenseAccuracy | None
    aspect: AspectScore | None
    warnings: list[str]
    notes: list[str]  # what the figures do not cover

    @property
    def measures(self) -> dict[str, Measure]:
        """Each metric on all sentences, and tense accuracy if it could be measured."""
        measures = dict(self.subsets["all"].metrics)
        if self.tense and self.tense.overall.accuracy:
            measures["tense"] = self.tense.overall.accuracy
        return measures

    def shown_text(self, system: str) -> Text:
        return self.texts.systems[system][self.shown_runs[system]]


def measure_systems(
    texts: Translations, settings: CompareSettings, workers_map: Map = map
) -> Measurements:
    _refuse_impossible(texts, settings)
    if settings.detokenize:
        texts = texts.detokenized(settings.language)
    if settings.normalize:
        texts = texts.normalized()
    resampling = _resampling(
        settings, several_runs=texts.has_several_runs, comparisons=texts.comparisons
    )
    warnings = _doubts(texts, settings, resampling)
    notes = list(_notes(texts))

    metrics = Metrics(settings.lowercase, _tokenizer(settings, warnings), settings.needs_ter)
    counts = count_matches(
        metrics,
        [text.lines for text in texts.references],
        {name: [run.lines for run in runs] for name, runs in texts.systems.items()},
        workers_map,
    )
    members = _subsets(texts)
    subsets = {
        name: _score(title, is_member, counts, texts.baseline, resampling)
        for name, (title, is_member) in members.items()
    }
    warnings += _distant_runs(texts, subsets["all"].metrics["bleu"])

    shown = {name: counts["bleu"].median_run(name) for name in texts.systems}
    gains = _gains(texts, counts["bleu"], shown)
    _, sampled = members.get("simple_past", members["all"])
    suffix = "|norm:typography" if settings.normalize else ""
    signatures = metrics.signatures(len(texts.references))
    tense = _tense(texts, shown, settings, resampling, notes, workers_map)
    found = Measurements(
        texts,
        settings,
        resampling,
        {name: signature + suffix for name, signature in signatures.items()},
        subsets,
        shown,
        gains,
        _small_samples(texts, counts["bleu"], gains, sampled, settings, warnings),
        tense,
        aspect_score(tense.verbs, tense.language, texts.baseline, resampling) if tense else None,
        warnings,
        notes,
    )
    if "tense" in settings.fail_if_worse and "tense" not in found.measures:
        raise FactorizeError(
            "--fail-if-worse names tense, but no verb could be scored. Check that --source is the "
            "English of these translations, and that no output is empty."
        )
    return found


def _refuse_impossible(texts: Translations, settings: CompareSettings) -> None:
    if not texts.source and (settings.preset or settings.needs_tense):
        wanted = "--preset paper" if settings.preset else "tense accuracy"
        raise FactorizeError(f"{wanted} needs the Simple Past verbs of the English. Add --source.")
    for option, is_given in [
        ("--fail-if-worse", settings.fail_if_worse),
        ("--preset", settings.preset),
        ("--sample-size", settings.sample_size),
        ("--paired-runs", settings.paired_runs),
    ]:
        if is_given and not texts.baseline:
            raise FactorizeError(f"{option} needs both a --baseline and a system to compare.")
    if settings.paired_runs and len(set(map(len, texts.systems.values()))) > 1:
        raise FactorizeError("--paired-runs needs as many runs of each system as of the baseline.")
    if settings.needs_tense:
        target_language(settings.language).load()  # refuses before the slow part
    if texts.source and len(texts.labels) > MAX_LABELS:
        raise FactorizeError(
            f"{texts.source.name}: {len(texts.labels):,} different labels, above the limit of "
            f"{MAX_LABELS}. The first factor of each word must be its aspect label, or NULL."
        )
    for text in (*texts.references, *texts.outputs) if settings.needs_ter else ():
        for number, line in enumerate(text.lines, 1):
            if len(line.split()) > MAX_TER_WORDS:
                raise FactorizeError(
                    f"{text.name}:{number}: the line is above TER's limit of {MAX_TER_WORDS:,} "
                    "words. Give one sentence a line, or leave out --ter."
                )


def _doubts(texts: Translations, settings: CompareSettings, resampling: Resampling) -> list[str]:
    english = [" ".join(sentence.tokens) for sentence in texts.labelled]  # without any factors
    warnings = about_translations(
        texts.references,
        texts.outputs,
        source=texts.source and Text(texts.source.name, english),
        language=settings.language,
        labels=texts.labels,
        lowercase=settings.lowercase,
    )
    for runs in texts.systems.values():
        if len({tuple(run.lines) for run in runs}) < len(runs):
            names = ", ".join(run.name for run in runs)
            warnings.append(f"{names}: some of these runs are identical, which hides tuning noise.")
    if texts.baseline and not resampling.has_enough_samples:
        warnings.append("with so few samples, no difference can be significant. Raise --samples.")
    return warnings


def _notes(texts: Translations) -> Iterator[str]:
    if texts.baseline and min(map(len, texts.systems.values())) == 1:
        yield _ONE_RUN
    if not texts.baseline and len(texts.systems) > 1:
        yield _NO_BASELINE


def _distant_runs(texts: Translations, bleu: Measure) -> Iterator[str]:
    for name, score in bleu.scores.items():
        # On a small test set, true runs lie further apart.
        if np.ptp(score.runs) > max(_WIDEST_TUNING_RANGE, 2 * score.test_set_sd):
            files = ", ".join(run.name for run in texts.systems[name])
            figures = ", ".join(f"{run:.1f}" for run in score.runs)
            yield (
                f"{files}: these were averaged as tuning runs of one system, but their BLEU "
                f"({figures}) lies too far apart for that. If they are different systems, give "
                "each its own name with --candidate."
            )


def _tokenizer(settings: CompareSettings, warnings: list[str]) -> str:
    if chosen := settings.tokenize or usual_tokenizer(settings.language):
        return chosen
    warnings.append(
        f"sacrebleu's tokeniser for {settings.language} is missing, so BLEU counts characters. "
        f'For the usual scores, run: {PYTHON} -m pip install "sacrebleu[{settings.language}]"'
    )
    return "char"


def _subsets(texts: Translations) -> dict[str, tuple[str, np.ndarray]]:
    """Give each subset's title, and whether each sentence is a member."""
    subsets = {"all": ("All sentences", np.ones(len(texts.references[0].lines), bool))}
    if texts.source:
        labels = [{verb.label for verb in sentence.verbs} for sentence in texts.labelled]
        has_verb = np.array(list(map(bool, labels)))
        subsets["simple_past"] = "Simple Past", has_verb
        subsets["no_simple_past"] = "No Simple Past", ~has_verb
        for label in texts.labels:
            name = label.lower() if label in (BOUNDED, UNBOUNDED) else f"label:{label}"
            subsets[name] = f"{label} verb", np.array([label in found for found in labels])
    return subsets


def _score(
    title: str,
    is_member: np.ndarray,
    counts: dict[str, Counts],
    baseline: str | None,
    resampling: Resampling,
) -> Subset:
    if not is_member.any():
        return Subset(title, 0, {})
    metrics = {name: measure(c.of(is_member), baseline, resampling) for name, c in counts.items()}
    return Subset(title, int(is_member.sum()), metrics)


def _gains(texts: Translations, bleu: Counts, shown: dict[str, int]) -> dict[str, np.ndarray]:
    if not texts.baseline:
        return {}
    scores = {name: sentence_bleu(bleu.rows[name][run]) for name, run in shown.items()}
    return {name: scores[name] - scores[texts.baseline] for name in texts.candidates}


def _small_samples(
    texts: Translations,
    bleu: Counts,
    gains: dict[str, np.ndarray],
    is_sampled: np.ndarray,
    settings: CompareSettings,
    warnings: list[str],
) -> dict[str, SmallSamples]:
    if not (texts.baseline and (sampling := _small_sampling(settings))):
        return {}
    size, drawing = sampling
    if not is_sampled.any():
        warnings.append("no sentence has a Simple Past verb, so no small samples were drawn.")
        return {}
    if is_sampled.sum() < size:
        warnings.append(
            f"samples of {size:,} are drawn from only {is_sampled.sum():,} sentences, so their "
            "interval is too narrow. The verdict does not use it."
        )
    rows, samples = bleu.of(is_sampled).rows, {}
    for name in texts.candidates:
        pair = Counts({side: rows[side] for side in (texts.baseline, name)}, bleu.formula)
        samples[name] = small_samples(pair, gains[name][is_sampled], size, drawing)
    return samples


def _tense(
    texts: Translations,
    shown: dict[str, int],
    settings: CompareSettings,
    resampling: Resampling,
    notes: list[str],
    workers_map: Map,
) -> TenseAccuracy | None:
    if settings.tense is False or not has_tenses(settings.language):
        return None
    if not any(sentence.verbs for sentence in texts.labelled):
        return None
    language, reference = target_language(settings.language), texts.references[0]
    if found := other_language(reference.lines, language.code):
        reason = f"{reference.name} is not {language.name}. Check it, or set --language to {found}."
        if settings.needs_tense:
            raise FactorizeError(f"tense accuracy cannot be measured: {reason}")
        notes.append(f"Tense accuracy was left out: {reason}")
        return None
    # Skipping lets the worst system decide which verbs all are scored on. It stays the default for
    # a pair, whose figures thus keep the meaning that scripts rely on.
    is_pair = texts.baseline and not texts.are_candidates
    unmatched = settings.unmatched or ("skip" if is_pair else "wrong")
    try:
        verbs = translated_verbs(texts, language, workers_map)
    except MissingDependencyError as error:
        if settings.needs_tense:
            raise
        notes.append(f"Tense accuracy was left out: {error}")
        return None
    by_label = scores_by_label(verbs, texts, unmatched, resampling)
    tense = TenseAccuracy(language, unmatched, verbs, by_label, shown)
    if tense.matched_share() < 0.5:
        notes.append(
            f"Under half of the verbs were matched in the reference. Is it {language.name}, and "
            "in the order of the source?"
        )
    return tense
