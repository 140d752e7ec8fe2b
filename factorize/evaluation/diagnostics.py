"""What a comparison refuses, warns of, or notes that it does not cover."""

from collections.abc import Iterator, Mapping

import numpy as np

from factorize.errors import FactorizeError
from factorize.evaluation.aspect import AspectScore
from factorize.evaluation.metrics import Counts, Scale
from factorize.evaluation.resampling import Measure
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.tense_accuracy import TenseAccuracy
from factorize.evaluation.texts import Translations
from factorize.formats.language_identification import other_language
from factorize.options import Warn, option_name
from factorize.tenses import target_language
from factorize.text.preprocessed import looks_tokenized

MAX_LABELS = 20
MAX_TER_WORDS = 1000  # TER's search for shifts takes minutes on longer lines
_WIDEST_TUNING_RANGE = 2.0  # BLEU; the tuning runs of one system mostly lie within a point
_USUAL_LOSS_TO_TYPOGRAPHY = 3.0  # BLEU; French systems that write « » for " " lose one or two
# Scores whose correlation with chrF is this many standard errors below zero are back to front.
_STANDARD_ERRORS_IF_REVERSED = 4
_ROUNDING = 1e-9
_RATIO_OF_DIFFERENT_SCALES = 30  # as between shares and percentages


def refuse_impossible(texts: Translations, settings: CompareSettings) -> None:
    if not texts.source and (settings.preset or settings.needs_tense):
        requested = option_name("--preset") if settings.preset else "reading the tenses"
        raise FactorizeError(
            f"{requested} needs the Simple Past verbs of the English. "
            f"Add {option_name('--source')}."
        )
    for option, is_given in [
        ("--fail-if-worse", settings.fail_if_worse),
        ("--preset", settings.preset),
        ("--sample-size", settings.sample_size),
        ("--paired-runs", settings.paired_runs),
    ]:
        if is_given and not texts.baseline:
            raise FactorizeError(f"{option_name(option)} needs both a baseline and a system.")
    if settings.paired_runs and len(set(map(len, texts.systems.values()))) > 1:
        raise FactorizeError(
            f"{option_name('--paired-runs')} needs as many runs of each system as of the baseline."
        )
    if settings.needs_tense:
        target_language(texts.language).load()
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
                    f"words. Give one sentence a line, or leave out {option_name('--ter')}."
                )


def refuse_nothing_to_score(texts: Translations) -> None:
    if not texts.has_reference.any():
        raise FactorizeError(f"{texts.references[0].name}: every line is empty.")
    for name, scores in texts.segment_scores.items():
        if not (scores.rated & texts.has_reference).any():
            raise FactorizeError(f"no line has a reference, and a score of {name} in every output.")


def refuse_missing_fail_measures(
    measures: Mapping[str, Measure], settings: CompareSettings
) -> None:
    lacks = {"tense": "no verb could be scored", "aspect": "the references lack one aspect"}
    for name, lack in lacks.items():
        if name in settings.fail_if_worse and name not in measures:
            raise FactorizeError(
                f"{option_name('--fail-if-worse')} names {name}, but {lack}. Give a larger test "
                "set, with the English of these translations as its source."
            )


def warn_of_distant_runs(texts: Translations, bleu: Measure, warn: Warn) -> None:
    """They are not refused: a tuning that went wrong is a true run, and its mean a true score."""
    for name, score in bleu.tested.scores.items():
        # On a small test set, true runs lie further apart.
        if np.ptp(score.runs) > max(_WIDEST_TUNING_RANGE, 2 * score.test_set_sd):
            files = ", ".join(run.name for run in texts.systems[name])
            figures = ", ".join(f"{run:.1f}" for run in score.runs)
            warn(
                f"{files}: these were averaged as tuning runs of one system, but their BLEU "
                f"({figures}) lies far apart. If they are different systems, give "
                f"each its own name with {option_name('--candidate')}."
            )


def segment_score_faults(
    texts: Translations, chrf: Counts, scales: Mapping[str, Scale]
) -> Iterator[str]:
    """Find scores on two scales, errors taken for merits, and files given in the wrong order."""
    chrf_by_output = chrf.formula(np.concatenate(list(chrf.rows.values())))
    for name, segments in texts.segment_scores.items():
        lines = segments.rated & texts.has_reference
        scores, line_chrf = segments.by_output[:, lines], chrf_by_output[:, lines]
        smallest, largest = abs(scores).max(axis=1).min(), np.median(abs(scores), axis=1).max()
        higher_is_better = -scores if scales[name].lower_is_better else scores
        if 0 < _RATIO_OF_DIFFERENT_SCALES * smallest < largest:
            yield (
                f"{name} is never above {smallest:.3g} for one output, and about {largest:.3g} for "
                "another. Give all its scores on one scale."
            )
        elif not scales[name].lower_is_better and _are_opposed(scores[0], line_chrf[0]):
            yield (
                f"{name} is lower where translations are nearer to the reference. If it counts "
                f"errors, as MetricX does, name it in {option_name('--lower-is-better')}."
            )
        elif segments.are_matched_by_order and any(
            map(
                _are_opposed,
                higher_is_better[1:] - higher_is_better[0],
                line_chrf[1:] - line_chrf[0],
            )
        ):
            yield (
                f"line by line, {name} prefers the output that is further from the reference. "
                f"Give its files in this order: {', '.join(text.name for text in texts.outputs)}. "
                f"Only a score that counts errors belongs in {option_name('--lower-is-better')}."
            )


def _are_opposed(first: np.ndarray, second: np.ndarray) -> bool:
    if min(np.ptp(first), np.ptp(second)) < _ROUNDING:
        return False
    return bool(
        np.corrcoef(first, second)[0, 1] * len(first) ** 0.5 < -_STANDARD_ERRORS_IF_REVERSED
    )


def notes_on_unrated_lines(texts: Translations) -> Iterator[str]:
    for name, segments in texts.segment_scores.items():
        if unrated := int((texts.has_reference & ~segments.rated).sum()):
            rated = int(texts.has_reference.sum()) - unrated
            yield (
                f"{name} is measured on the {rated:,} lines that are rated for every system, and "
                f"leaves out {unrated:,} unrated."
            )


def warn_of_texts(texts: Translations, warn: Warn) -> None:
    """Point out what may be a slip, though the scores are true of the files."""
    _warn_of_empty_references(texts, warn)
    reference = texts.references[0]
    if found := other_language(reference.lines, texts.language):
        warn(
            f"{reference.name} looks like the language '{found}', not '{texts.language}'. "
            f"Check the file, or set {option_name('--language')} to {found}."
        )
        return
    for text in (*texts.references[1:], *texts.outputs):
        if found := other_language(text.lines, texts.language):
            warn(
                f"{text.name} looks like the language '{found}', not '{texts.language}'. "
                "Is it the right file?"
            )


def _warn_of_empty_references(texts: Translations, warn: Warn) -> None:
    for text in texts.references:
        if empty := [index for index, line in enumerate(text.lines) if not line.strip()]:
            left_out = int((~texts.has_reference[empty]).sum())
            warn(
                f"{text.name}:{empty[0] + 1}: this reference has lines that are empty or hold a "
                f"missing value such as nan, {len(empty):,} in all. Lines without any reference "
                f"are left out of every score ({left_out:,})."
            )


def warn_of_typography(texts: Translations, bleu: Measure, warn: Warn) -> None:
    lowered = [
        name
        for name, words in bleu.tested.scores.items()
        if words.score - bleu.scores[name].score > _USUAL_LOSS_TO_TYPOGRAPHY
    ]
    if not lowered:
        return
    options = ["--lowercase"] if texts.has_lowercased_output else []
    if len({looks_tokenized(text.lines) for text in (*texts.references, *texts.outputs)}) > 1:
        options.append("--detokenize")
    warn(
        f"the typography of {', '.join(lowered)} is not the reference's, which lowers the printed "
        "scores. The tests follow the words. For scores that do too, add "
        f"{' and '.join(map(option_name, options or ['--normalize']))}."
    )


def notes_on_tuning_noise(texts: Translations) -> Iterator[str]:
    runs = [len({tuple(run.lines) for run in runs}) for runs in texts.systems.values()]
    if len(runs) > 1 and min(runs) == 1:
        yield (
            "A system has only one distinct run, so tuning noise is not covered. It can be as "
            "large as a factor's effect."
        )


def notes_on_verbs(tense: TenseAccuracy, aspect: AspectScore) -> Iterator[str]:
    if tense.matched_share() < 0.5:
        yield "Under half of the verbs were matched in the reference, so the tenses say little."
    if not aspect.score:  # if the verbs are only few, the verdict says so beside the score
        yield f"There is no aspect score, since the reference has no {aspect.scarce_aspect} verb."
