"""Drawing, judging and scoring many sheets, with the product's own functions and without files."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from factorize.sheets.errors.rates import JudgedVerb, Sample, sample_of
from factorize.sheets.errors.strata import SAME_SENTENCE, draw_by_strata
from factorize.sheets.layout import FAULTS, RIGHT
from factorize.sheets.team import share_items

TestSet = Sequence[JudgedVerb]  # each verb with its true answer for each system


@dataclass(frozen=True)
class Evaluators:
    count: int = 1
    overlap: float = 0.2
    slips: float = 0.0  # the chance of calling a right verb wrong, or a wrong one right
    skips: float = 0.0  # the chance of leaving a row empty

    def expected_rate(self, test_set: TestSet, system: str) -> float:
        """The per cent of verbs that they would find wrong, if they judged all again and again."""
        wrong = fmean(verb.wrong(system) for verb in test_set)
        return 100 * (wrong * (1 - self.slips) + (1 - wrong) * self.slips)


def by_stratum(test_set: TestSet) -> dict[str, list[JudgedVerb]]:
    strata = defaultdict(list)
    for verb in test_set:
        strata[verb.stratum].append(verb)
    return strata


def judged_sample(test_set: TestSet, size: int, evaluators: Evaluators, seed: int) -> Sample | None:
    """Draw a sheet and have it judged. Give None if too few rows are answered for a rate."""
    strata = by_stratum(test_set)
    drawn = draw_by_strata(strata, size, seed)
    team = share_items([verb.stratum for verb in drawn], evaluators.count, evaluators.overlap, seed)
    rng = random.Random(f"evaluators {seed}")
    readings = [0] * len(drawn)
    for items in team:
        for item in items:
            readings[item - 1] += rng.random() >= evaluators.skips
    judged = [
        _judged(verb, times, evaluators.slips, rng)
        for verb, times in zip(drawn, readings, strict=True)
        if times
    ]
    return sample_of(judged, {name: len(verbs) for name, verbs in strata.items()})


def _judged(verb: JudgedVerb, times: int, slips: float, rng: random.Random) -> JudgedVerb:
    def answers_to(true: str) -> list[str]:
        slip = rng.choice(FAULTS) if true == RIGHT else RIGHT
        return [slip if rng.random() < slips else true for _ in range(times)]

    answers = {system: answers_to(true) for system, (true,) in verb.answers.items()}
    if verb.stratum == SAME_SENTENCE:  # it is shown once, so one answer serves all
        answers = dict.fromkeys(answers, next(iter(answers.values())))
    return replace(verb, answers=answers)


def equally_good(test_set: TestSet, systems: Sequence[str], seed: int) -> Iterator[JudgedVerb]:
    """Make systems that each take each sentence from one of the real ones, by a coin."""
    rng = random.Random(f"coins {seed}")
    real = list(test_set[0].answers)
    lines = sorted({verb.line for verb in test_set})
    authors = {line: rng.choices(real, k=len(systems)) for line in lines}
    for verb in test_set:
        chosen = authors[verb.line]
        if len(systems) == 2:  # one takes what the other leaves, so they differ as the real ones do
            chosen = [chosen[0], *(name for name in real if name != chosen[0])]
        answers = {name: verb.answers[author] for name, author in zip(systems, chosen, strict=True)}
        yield JudgedVerb(
            verb.line, verb.stratum if len(set(chosen)) > 1 else SAME_SENTENCE, answers
        )


def repeated(test_set: TestSet, times: int) -> list[JudgedVerb]:
    """Make a larger test set with the same rates."""
    lines = max(verb.line for verb in test_set)
    return [replace(verb, line=verb.line + n * lines) for n in range(times) for verb in test_set]
