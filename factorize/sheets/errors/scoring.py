"""From the answers on sheets of errors to each system's rate, and all the other figures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from factorize.sheets.errors.answers import is_finished
from factorize.sheets.errors.evaluators import EvaluatorCounts, evaluator_counts
from factorize.sheets.errors.rates import JudgedVerb, Sample, sample_of
from factorize.sheets.judgements import Evaluation, EvaluatorAgreement, agreement_of
from factorize.sheets.key import ErrorKey
from factorize.sheets.layout import RIGHT, VERB_IN
from factorize.sheets.reading import Judgement


@dataclass(frozen=True)
class SystemErrors:
    """A system's wrong verbs, in per cent of all the test set's verbs."""

    rate: float
    interval: tuple[float, float]
    kinds: dict[str, float]
    # The change from the baseline, corrected for the number of systems that are tested against it.
    delta: float | None = None
    delta_interval: tuple[float, float] | None = None
    p_value: float | None = None


@dataclass(frozen=True)
class Pair:
    """The test of two systems. `delta` is the system's rate minus the rival's."""

    system: str
    rival: str
    delta: float
    delta_interval: tuple[float, float]
    p_value: float


@dataclass(frozen=True)
class StratumCounts:
    verbs: int  # in the test set
    drawn: int
    judged: int


@dataclass(frozen=True)
class Dispute:
    item: int  # of the sheet, from 1
    line: int  # of the test set
    sentence: str  # with the verb in [[double brackets]]
    translation: str
    authors: list[str]
    answers: dict[str, str]  # by evaluator
    counted_as: str  # the adjudicator's answer, or MEAN


@dataclass(frozen=True)
class Comment:
    item: int
    line: int
    sentence: str
    letters: dict[str, str]  # of each system's translation, since comments speak of A and B
    evaluator: str
    comment: str


@dataclass(frozen=True)
class ErrorScores:
    verbs: int
    unanswered: int
    baseline: str | None
    errors: dict[str, SystemErrors]  # empty if a large stratum has no judged verb
    pairs: list[Pair]  # of which neither is the baseline
    strata: dict[str, StratumCounts]
    evaluators: dict[str, EvaluatorCounts]
    agreement: list[EvaluatorAgreement]
    disputed: list[Dispute]
    comments: list[Comment]
    forced: list[str]


def score_errors(key: ErrorKey, evaluation: Evaluation) -> ErrorScores:
    judged = list(judged_verbs(key, evaluation).values())
    drawn_in = Counter(item.stratum for item in key.items)
    judged_in = Counter(verb.stratum for verb in judged)
    sample = sample_of(judged, key.population)
    return ErrorScores(
        verbs=len(key.items),
        unanswered=len(key.items) - len(judged),
        baseline=key.baseline,
        errors={name: _errors_of(name, key, sample) for name in key.systems} if sample else {},
        pairs=list(_pairs(key, sample)) if sample else [],
        strata={
            name: StratumCounts(size, drawn_in[name], judged_in[name])
            for name, size in key.population.items()
        },
        evaluators=evaluator_counts(key, evaluation),
        agreement=list(_agreement(evaluation.judgements)),
        disputed=list(_disputes(key, evaluation)),
        comments=[
            Comment(number, item.line, item.marked.bracketed, item.letters, name, text)
            for number, item in enumerate(key.items, 1)
            for name, text in evaluation.comments_on(number).items()
        ],
        forced=evaluation.forced,
    )


def judged_verbs(key: ErrorKey, evaluation: Evaluation) -> dict[int, JudgedVerb]:
    """Give the verbs that some evaluator has finished, by their items' numbers."""
    verbs = {}
    for number, (item, judgements) in enumerate(zip(key.items, evaluation.settled, strict=True), 1):
        if finished := [each for each in judgements if is_finished(key, item, each)]:
            answers = {
                system: [each[VERB_IN[item.letters[system]]] for each in finished]
                for system in key.systems
            }
            verbs[number] = JudgedVerb(item.line, item.stratum, answers)
    return verbs


def _errors_of(system: str, key: ErrorKey, sample: Sample) -> SystemErrors:
    rate, kinds = sample.rate(system), sample.kinds(system)
    if key.baseline is None or system == key.baseline:
        return SystemErrors(rate.rate, rate.interval, kinds)
    change = sample.difference(system, key.baseline, comparisons=len(key.systems) - 1)
    return SystemErrors(
        rate.rate, rate.interval, kinds, change.delta, change.interval, change.p_value
    )


def _pairs(key: ErrorKey, sample: Sample) -> Iterator[Pair]:
    pairs = list(combinations(key.systems, 2))
    for rival, system in pairs:
        if key.baseline not in (rival, system):
            change = sample.difference(system, rival, comparisons=len(pairs))
            yield Pair(system, rival, change.delta, change.interval, change.p_value)


def _agreement(evaluators: Mapping[str, Sequence[Judgement]]) -> Iterator[EvaluatorAgreement]:
    """Compare each two evaluators on the translations that both have judged."""
    for first, second in combinations(evaluators, 2):
        pairs = [
            (ours[question], theirs[question])
            for ours, theirs in zip(evaluators[first], evaluators[second], strict=True)
            for question in ours
            if question in theirs
        ]
        if pairs:
            rightness = [(ours == RIGHT, theirs == RIGHT) for ours, theirs in pairs]
            yield agreement_of((first, second), "right or wrong", rightness)
            yield agreement_of((first, second), "exact answer", pairs)


def _disputes(key: ErrorKey, evaluation: Evaluation) -> Iterator[Dispute]:
    letter_of = {question: letter for letter, question in VERB_IN.items()}
    for each in evaluation.disagreements():
        item, letter = key.items[each.item - 1], letter_of[each.question]
        yield Dispute(
            item=each.item,
            line=item.line,
            sentence=item.marked.bracketed,
            translation=item.translation(letter).bracketed,
            authors=[author for author, own in item.letters.items() if own == letter],
            answers=each.answers,
            counted_as=each.counted_as,
        )
