"""Baseline against system: scores by subset, their significance, and tense accuracy."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from factorize.errors import FactorizeError, MissingDependencyError
from factorize.evaluation.metrics import Counts, choose_metrics, count_matches, sentence_bleu
from factorize.evaluation.report.verdict import verdict
from factorize.evaluation.resampling import (
    Difference,
    Resampling,
    SmallSamples,
    paired_difference,
    small_samples,
)
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.tense_accuracy import TenseAccuracy, tense_accuracy, translated_verbs
from factorize.evaluation.texts import Translations, suspicions
from factorize.labels import BOUNDED, UNBOUNDED

MAX_LABELS = 20
MAX_TER_WORDS = 1000  # TER's search for shifts takes minutes on longer lines
ONE_RUN = (
    "With one run on a side, tuning noise is not covered; it can be as large as a factor's effect."
)


@dataclass(frozen=True)
class Subset:
    title: str
    sentences: int
    metrics: dict[str, Difference]  # empty if the subset is


@dataclass(frozen=True)
class Comparison:
    texts: Translations = field(repr=False)
    resampling: Resampling
    signatures: dict[str, str]  # sacrebleu's, by metric
    subsets: dict[str, Subset]
    shown_runs: tuple[int, int]  # each side's median output, by BLEU
    gains: np.ndarray = field(repr=False)  # in sentence BLEU, between those two
    small_samples: SmallSamples | None
    tense: TenseAccuracy | None
    warnings: list[str]
    notes: list[str]  # what the figures do not cover

    @property
    def verdict(self) -> str:
        bleu = {name: subset.metrics.get("bleu") for name, subset in self.subsets.items()}
        return verdict(
            self.subsets["all"].metrics["bleu"],
            bleu.get("simple_past"),
            self.tense.by_label["all"].difference if self.tense else None,
            self.resampling.level,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "subsets": {
                name: {"sentences": subset.sentences}
                | {metric: _figures(subset.metrics.get(metric)) for metric in self.signatures}
                for name, subset in self.subsets.items()
            },
            "signature": self.signatures["bleu"],
            "signatures": self.signatures,
            "resampling": asdict(self.resampling),
            "runs": {"baseline": len(self.texts.baselines), "system": len(self.texts.systems)},
            "small_samples": self.small_samples and asdict(self.small_samples),
            "tense": self.tense and _tense_figures(self.tense),
            "warnings": self.warnings,
            "notes": self.notes,
        }


def _figures(difference: Difference | None) -> dict[str, Any] | None:
    if difference is None:
        return None
    sides = {"baseline": difference.baseline, "system": difference.system}
    return {name: side.score for name, side in sides.items()} | {
        "delta": difference.delta,
        "interval": list(difference.interval),
        "p_value": difference.p_value,
        "significant": difference.significant,
        "runs": {name: side.runs for name, side in sides.items()},
        "test_set_sd": {name: side.test_set_sd for name, side in sides.items()},
        "tuning_sd": {name: side.tuning_sd for name, side in sides.items()},
        "p_value_of_runs": difference.p_value_of_runs,
    }


def _tense_figures(tense: TenseAccuracy) -> dict[str, Any]:
    return {
        "labels": {
            label: {name: value for name, value in vars(agreement).items() if name != "difference"}
            | {"agreement": _figures(agreement.difference)}
            for label, agreement in tense.by_label.items()
        },
        "matched": tense.matched,
        "confusion": tense.confusion,
    }


def compare(texts: Translations, settings: CompareSettings) -> Comparison:
    _refuse_impossible(texts, settings)
    if settings.detokenize:
        texts = texts.detokenized(settings.language)
    resampling = settings.resampling(several_runs=len(texts.outputs) > 2)
    warnings = [*suspicions(texts, lowercase=settings.lowercase), *_too_few_samples(resampling)]
    notes = [ONE_RUN] if min(len(texts.baselines), len(texts.systems)) == 1 else []

    metrics = choose_metrics(
        lowercase=settings.lowercase, tokenize=settings.tokenize, ter=settings.ter
    )
    sides = [[t.lines for t in side] for side in (texts.references, texts.baselines, texts.systems)]
    counts = {name: count_matches(metric, *sides) for name, metric in metrics.items()}
    members = _subsets(texts)
    shown = counts["bleu"].median_runs()
    gains = sentence_bleu(counts["bleu"], shown[1]) - sentence_bleu(counts["bleu"], shown[0])
    _, sampled = members.get("simple_past", members["all"])
    return Comparison(
        texts,
        resampling,
        {name: str(metric.get_signature()) for name, metric in metrics.items()},
        {name: _score(*subset, counts, resampling) for name, subset in members.items()},
        shown,
        gains,
        _small_samples(counts["bleu"].of(sampled), gains[sampled], settings, warnings),
        _tense(texts, shown, settings, resampling, notes),
        warnings,
        notes,
    )


def _refuse_impossible(texts: Translations, settings: CompareSettings) -> None:
    if not texts.source and (settings.preset or settings.tense):
        option = "--preset paper" if settings.preset else "--tense"
        raise FactorizeError(f"{option} needs the Simple Past verbs of the English. Add --source.")
    if settings.tense and settings.language != "fr":
        raise FactorizeError("--tense reads French alone. Leave it out for another --language.")
    if texts.source and len(texts.labels) > MAX_LABELS:
        raise FactorizeError(
            f"{texts.source.name}: {len(texts.labels):,} different labels, above the limit of "
            f"{MAX_LABELS}. The first factor of each word must be its aspect label, or NULL."
        )
    for text in (*texts.references, *texts.outputs) if settings.ter else ():
        for number, line in enumerate(text.lines, 1):
            if len(line.split()) > MAX_TER_WORDS:
                raise FactorizeError(
                    f"{text.name}:{number}: the line is above TER's limit of {MAX_TER_WORDS:,} "
                    "words. Give one sentence a line, or leave out --ter."
                )


def _too_few_samples(resampling: Resampling) -> Iterator[str]:
    tails = 2 if resampling.test == "bootstrap" else 1
    if tails / (resampling.samples + 1) >= round(1 - resampling.level, 9):
        yield "with so few samples, no difference can be significant. Raise --samples."


def _subsets(texts: Translations) -> dict[str, tuple[str, np.ndarray]]:
    """By name: a title, and whether each sentence is a member."""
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
    title: str, members: np.ndarray, counts: dict[str, Counts], resampling: Resampling
) -> Subset:
    if not members.any():
        return Subset(title, 0, {})
    metrics = {name: paired_difference(c.of(members), resampling) for name, c in counts.items()}
    return Subset(title, int(members.sum()), metrics)


def _small_samples(
    bleu: Counts, gains: np.ndarray, settings: CompareSettings, warnings: list[str]
) -> SmallSamples | None:
    if not (sampling := settings.small_sampling()):
        return None
    if not len(gains):
        warnings.append("no sentence has a Simple Past verb, so no small samples were drawn.")
        return None
    if len(gains) < sampling[0]:
        warnings.append(
            f"samples of {sampling[0]:,} are drawn from only {len(gains):,} sentences, so their "
            "interval is too narrow. The verdict does not use it."
        )
    return small_samples(bleu, gains, *sampling)


def _tense(
    texts: Translations,
    shown: tuple[int, int],
    settings: CompareSettings,
    resampling: Resampling,
    notes: list[str],
) -> TenseAccuracy | None:
    if settings.tense is False or settings.language != "fr":
        return None
    if not any(sentence.verbs for sentence in texts.labelled):
        return None
    try:
        verbs = translated_verbs(texts)
    except MissingDependencyError as error:
        if settings.tense:
            raise
        notes.append(f"Tense accuracy was left out: {error}")
        return None
    tense = tense_accuracy(verbs, texts.labels, len(texts.baselines), shown, resampling)
    if tense.matched["reference"] < 0.5:
        notes.append(
            "Under half of the verbs were matched in the reference. Is it French, and in the "
            "order of the source?"
        )
    return tense
