"""The aspect score: how often a system is perfective or imperfective where the reference is.

It is the mean of two shares, one for each aspect, so always writing one tense scores 50. It reads
no label of the classifier, and so cannot favour the classifier's errors. It rewards a literal
translation, so it tells a factor from its baseline, but does not rank good systems.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from factorize.evaluation.metrics import Counts
from factorize.evaluation.resampling import Measure, Resampling, measure
from factorize.evaluation.tense_accuracy import Rendering, TranslatedVerb, by_sentence
from factorize.labels import BOUNDED
from factorize.tenses import TargetLanguage

ASPECTS = PERFECTIVE, IMPERFECTIVE = "perfective", "imperfective"
# How an output's verb compares with the reference's aspect. The values are keys of the JSON.
AGREEMENTS = SAME_ASPECT, OTHER_ASPECT, OTHER_FORM, NOT_FOUND = (
    "right",
    "wrong",
    "other_form",
    "not_found",
)
# With fewer verbs of an aspect, a score's 95% interval is wider than most differences.
ENOUGH_VERBS = 30


@dataclass(frozen=True, slots=True)
class ScoredVerb:
    verb: TranslatedVerb
    aspect: str  # in the first reference that gives it one
    agreements: dict[str, list[str]]  # by system and run


@dataclass(frozen=True)
class AspectScore:
    verbs: Sequence[ScoredVerb] = field(repr=False)
    score: Measure | None  # in points from 0 to 100; None if the references lack an aspect
    constant: float  # what the better constant scores: 50, or more with several references

    @property
    def verb_counts(self) -> dict[str, int]:
        return _counted([each.aspect for each in self.verbs], ASPECTS)

    @property
    def scarce_aspect(self) -> str | None:
        """The aspect that has too few verbs to tell systems apart, if one has."""
        counts = self.verb_counts
        rarer = min(reversed(ASPECTS), key=counts.__getitem__)
        return rarer if counts[rarer] < ENOUGH_VERBS else None

    def agreement_counts(
        self, system: str, run: int = 0, aspect: str | None = None
    ) -> dict[str, int]:
        """Count each kind of agreement in one run, among all verbs or those of one aspect."""
        some = [each for each in self.verbs if aspect in (None, each.aspect)]
        return _counted([each.agreements[system][run] for each in some], AGREEMENTS)


def _counted(values: Sequence[str], kinds: Sequence[str]) -> dict[str, int]:
    counts = Counter(values)
    return {kind: counts[kind] for kind in kinds}


def aspects_of_tenses(language: TargetLanguage) -> dict[str, str]:
    """Give the aspect of each past tense."""
    return {
        tense: PERFECTIVE if label == BOUNDED else IMPERFECTIVE
        for tense, label in language.boundedness.items()
        if tense != language.present
    }


def aspect_score(
    verbs: Sequence[TranslatedVerb],
    language: TargetLanguage,
    baseline: str | None = None,
    settings: Resampling | None = None,
) -> AspectScore:
    """Score each system on the verbs of `translated_verbs`, and test it against the baseline."""
    aspect_of = aspects_of_tenses(language)
    scored, accepted = [], []
    for verb in verbs:
        reference_aspects = [
            aspect_of[r.tense] for r in verb.references if r and r.tense in aspect_of
        ]
        if reference_aspects:
            agreements = {
                name: [_agreement(rendering, reference_aspects, aspect_of) for rendering in runs]
                for name, runs in verb.outputs.items()
            }
            scored.append(ScoredVerb(verb, reference_aspects[0], agreements))
            accepted.append([aspect in reference_aspects for aspect in ASPECTS])
    without_score = AspectScore(scored, None, 50.0)
    if not all(without_score.verb_counts.values()):
        return without_score

    settings = settings or Resampling()
    if without_score.scarce_aspect:  # the bootstrap is too sure of a few verbs that weigh so much
        settings = replace(settings, test="randomization")
    rows = {
        name: _rows(
            scored, [[kind == SAME_ASPECT for kind in each.agreements[name]] for each in scored]
        )
        for name in scored[0].agreements
    }
    constants = _mean_of_shares(_rows(scored, accepted).sum(axis=1))
    score = measure(Counts(rows, _mean_of_shares), baseline, settings)
    return AspectScore(scored, score, float(constants.max()))


def _agreement(
    rendering: Rendering | None, reference_aspects: Sequence[str], aspect_of: dict[str, str]
) -> str:
    if rendering is None:
        return NOT_FOUND
    if rendering.tense not in aspect_of:
        return OTHER_FORM
    return SAME_ASPECT if aspect_of[rendering.tense] in reference_aspects else OTHER_ASPECT


def _rows(verbs: Sequence[ScoredVerb], right_by_run: list[list[bool]]) -> np.ndarray:
    """Count, by run and sentence: right verbs and all verbs, perfective and then imperfective."""
    lines = [each.verb.line for each in verbs]
    by_aspect = [
        by_sentence(lines, right_by_run, counted=[each.aspect == aspect for each in verbs])
        for aspect in ASPECTS
    ]
    return np.concatenate(by_aspect, axis=-1)


def _mean_of_shares(totals: np.ndarray) -> np.ndarray:
    """A resample that lacks an aspect cannot tell systems apart, so all score 50 in it."""
    right, verbs = totals[..., 0::2], totals[..., 1::2]
    shares = right / np.maximum(verbs, 1)
    return np.where(verbs.all(axis=-1), 100 * shares.mean(axis=-1), 50.0)
