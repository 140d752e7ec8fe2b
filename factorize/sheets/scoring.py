"""From judgements to the figures of Tables 6 and 7 in Loáiciga & Grisot (2016).

Each verb counts once, as the mean of its evaluators' answers, so a count may hold halves.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import multimode
from typing import NamedTuple

from factorize.errors import FactorizeError
from factorize.labelling.annotations.records import Annotation
from factorize.sheets.estimation import Estimate, Stratum, estimate
from factorize.sheets.judgements import (
    Evaluation,
    EvaluatorAgreement,
    agreement_of,
    answers_to,
    has_counted_answer,
)
from factorize.sheets.key import PaperItem, PaperKey
from factorize.sheets.layout import (
    BETTER,
    DIFFERENCE,
    IDENTIFIED,
    IMPROVED,
    LABEL_RIGHT,
    MAIN_QUESTIONS,
    NO,
    RIGHT_LABEL,
    UNCHANGED,
    WORSENED,
    YES,
    Question,
)
from factorize.sheets.reading import Judgement
from factorize.statistics import sign_flip_test

OUTCOMES = (IMPROVED, UNCHANGED, WORSENED)


@dataclass(frozen=True)
class Accuracy:
    correct: float
    incorrect: float
    unanswered: float
    disputed: float  # of the correct and incorrect, those on which evaluators differ


@dataclass(frozen=True)
class Outcomes:
    improved: float
    unchanged: float
    worsened: float
    unanswered: float
    disputed: float


@dataclass(frozen=True)
class Tally:
    """All but `identification` count correctly identified verbs only."""

    identification: Accuracy
    label: Accuracy
    label_by_prediction: dict[str, Accuracy]
    # The trivial baseline. It is None if a wrong label is not known to stand for another.
    commonest_label_correct: float | None
    commonest_label_in_running_text: float | None  # in per cent
    right_labels: dict[str, dict[str, float]]  # by the wrong label, then by the right one
    translation: Outcomes
    translation_by_label: dict[str, Outcomes]  # label correct, incorrect, or not judged
    translation_by_difference: dict[str, Outcomes]
    # identification, label, label_in_running_text, improved and worsened; None if unknown
    rates: dict[str, Estimate | None]
    p_value: float  # of the sign test, improved against worsened


@dataclass(frozen=True)
class Dispute:
    """A question about one verb on which evaluators differ."""

    item: int  # of the sheet, from 1
    line: int  # of the test set
    sentence: str  # with the verb in [[double brackets]]
    label: str
    question: str
    answers: dict[str, str]  # by evaluator
    counted_as: str  # the adjudicator's answer, or MEAN


@dataclass(frozen=True)
class Comment:
    item: int
    line: int
    sentence: str
    a: str  # who wrote translation A, since comments speak of A and B
    evaluator: str
    comment: str


@dataclass(frozen=True)
class PaperScores:
    verbs: int
    overall: Tally
    evaluators: dict[str, Tally]
    agreement: list[EvaluatorAgreement]
    disputed: list[Dispute]
    # By evaluator: the items with answers, but none on whether the verb is identified.
    uncounted_items: dict[str, list[int]]
    comments: list[Comment]
    forced: list[str]


class _Verb(NamedTuple):
    item: PaperItem
    judgements: Sequence[Judgement]


def score_paper(key: PaperKey, evaluation: Evaluation) -> PaperScores:
    evaluators = evaluation.judgements
    return PaperScores(
        len(key.items),
        _tally(key, list(map(_Verb, key.items, evaluation.settled))),
        {name: _tally(key, _verbs_of(name, key, evaluation)) for name in evaluators},
        [
            _agreement(names, evaluators, question)
            for names in combinations(evaluators, 2)
            for question in MAIN_QUESTIONS
        ],
        list(_disputes(key, evaluation)),
        {
            name: [item for item, j in enumerate(judgements, 1) if j and IDENTIFIED not in j]
            for name, judgements in evaluators.items()
        },
        [
            Comment(number, item.line, item.marked.bracketed, item.a, name, text)
            for number, item in enumerate(key.items, 1)
            for name, text in evaluation.comments_on(number).items()
        ],
        evaluation.forced,
    )


def _verbs_of(evaluator: str, key: PaperKey, evaluation: Evaluation) -> list[_Verb]:
    judgements = evaluation.judgements[evaluator]
    return [_Verb(key.items[n - 1], [judgements[n - 1]]) for n in evaluation.assigned[evaluator]]


def _agreement(
    names: tuple[str, str], evaluators: Mapping[str, Sequence[Judgement]], question: Question
) -> EvaluatorAgreement:
    pairs = [
        (first[question], second[question])
        for first, second in zip(evaluators[names[0]], evaluators[names[1]], strict=True)
        if has_counted_answer(question, first) and has_counted_answer(question, second)
    ]
    return agreement_of(names, question.name, pairs)


def _disputes(key: PaperKey, evaluation: Evaluation) -> Iterator[Dispute]:
    for each in evaluation.disagreements():
        item = key.items[each.item - 1]
        yield Dispute(
            item=each.item,
            line=item.line,
            sentence=item.marked.bracketed,
            label=item.label,
            question=each.question.name,
            answers=each.answers,
            counted_as=each.counted_as,
        )


def corrected_verbs(evaluation: Evaluation) -> Iterator[Annotation]:
    """Give the verbs whose true label follows from the answers of most evaluators."""
    key = evaluation.key
    if not isinstance(key, PaperKey):
        raise FactorizeError(
            f"{min(evaluation.judgements)}: this sheet asks about errors and not about labels, "
            "so it has no labels to learn from."
        )
    for item, judgements in zip(key.items, evaluation.settled, strict=True):
        if label := _true_label(item, _majority(judgements), key.labels):
            yield Annotation(tuple(item.tokens), tuple(item.indices), label)


def _majority(judgements: Sequence[Judgement]) -> Judgement:
    """Vote on each question about the label. A tie gives no answer."""
    votes = {
        question: multimode(answers_to(question, judgements))
        for question in (IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL)
    }
    return {question: winners[0] for question, winners in votes.items() if len(winners) == 1}


def _true_label(item: PaperItem, judgement: Judgement, labels: Sequence[str]) -> str | None:
    """Give the label that a correctly identified verb should have, if the answers tell it."""
    answer = judgement[LABEL_RIGHT] if has_counted_answer(LABEL_RIGHT, judgement) else None
    if answer != NO:
        return item.label if answer == YES else None
    others = [label for label in labels if label != item.label]
    return others[0] if len(others) == 1 else judgement.get(RIGHT_LABEL)


def _tally(key: PaperKey, verbs: Sequence[_Verb]) -> Tally:
    identified = [
        _Verb(verb.item, accepting)
        for verb in verbs
        if (accepting := [each for each in verb.judgements if each.get(IDENTIFIED) == YES])
    ]
    by_label = {label: [v for v in identified if v.item.label == label] for label in key.labels}
    true_labels = {label: _true_labels(some, key.labels) for label, some in by_label.items()}
    running_text = _running_text(key, verbs, by_label)
    improved, worsened = (_shares(identified, BETTER, each) for each in (IMPROVED, WORSENED))
    label_answers = {"correct": YES, "incorrect": NO, "not_judged": None}
    return Tally(
        identification=_accuracy(verbs, IDENTIFIED),
        label=_accuracy(identified, LABEL_RIGHT),
        label_by_prediction={label: _accuracy(v, LABEL_RIGHT) for label, v in by_label.items()},
        commonest_label_correct=_commonest(true_labels, dict.fromkeys(key.labels, 1)),
        commonest_label_in_running_text=_commonest_in(running_text, true_labels),
        right_labels=_right_labels(true_labels),
        translation=_outcomes(identified),
        translation_by_label={
            group: _outcomes(identified, _answering(LABEL_RIGHT, answer))
            for group, answer in label_answers.items()
        },
        translation_by_difference={
            answer: _outcomes(identified, _answering(DIFFERENCE, answer))
            for answer in DIFFERENCE.answers
        },
        rates={
            "identification": _rate(_shares(verbs, IDENTIFIED, YES)),
            "label": _rate(_shares(identified, LABEL_RIGHT, YES)),
            "label_in_running_text": estimate([*running_text.values()]) if running_text else None,
            IMPROVED: _rate(improved),
            WORSENED: _rate(worsened),
        },
        p_value=sign_flip_test([a - b for a, b in zip(improved, worsened, strict=True)]),
    )


def _shares(verbs: Iterable[_Verb], question: Question, answer: str) -> list[float]:
    """For each verb with answers to the question, the share of them that is this answer."""
    answered = filter(None, (answers_to(question, verb.judgements) for verb in verbs))
    return [answers.count(answer) / len(answers) for answers in answered]


def _rate(shares: Sequence[float]) -> Estimate | None:
    return estimate([Stratum(len(shares), shares)]) if shares else None


def _running_text(
    key: PaperKey, verbs: Sequence[_Verb], identified: Mapping[str, Sequence[_Verb]]
) -> dict[str, Stratum]:
    """Weigh each label by its true verbs in the test set, which undoes the even draw.

    Give nothing if the key does not count them, or if a label that occurs was not judged.
    """
    strata = {}
    for label, size in key.population.items():
        found = _shares((verb for verb in verbs if verb.item.label == label), IDENTIFIED, YES)
        if right := _shares(identified[label], LABEL_RIGHT, YES):
            strata[label] = Stratum(size * sum(found) / len(found), right)
        elif size and (any(found) or not found):
            return {}
    return strata


# By the label given, then by the true one. None stands for a true label that nobody named.
_TrueLabels = Mapping[str, Mapping[str | None, float]]


def _true_labels(verbs: Iterable[_Verb], labels: Sequence[str]) -> dict[str | None, float]:
    found: dict[str | None, float] = defaultdict(float)
    for item, judgements in verbs:
        answered = [each for each in judgements if LABEL_RIGHT in each]
        for judgement in answered:
            found[_true_label(item, judgement, labels)] += 1 / len(answered)
    return found


def _commonest(true_labels: _TrueLabels, weights: Mapping[str, float]) -> float | None:
    """Count the verbs of the commonest true label, each with the weight of its given label."""
    totals: dict[str | None, float] = defaultdict(float)
    for predicted, weight in weights.items():
        for label, count in true_labels[predicted].items():
            totals[label] += weight * count
    return None if None in totals else _whole_if_close(max(totals.values(), default=0))


def _commonest_in(running_text: Mapping[str, Stratum], true_labels: _TrueLabels) -> float | None:
    total = sum(each.size for each in running_text.values())
    weights = {
        label: 100 * each.size / total / len(each.values) for label, each in running_text.items()
    }
    return _commonest(true_labels, weights) if running_text else None


def _right_labels(true_labels: _TrueLabels) -> dict[str, dict[str, float]]:
    corrections = {
        predicted: {
            label: _whole_if_close(count)
            for label, count in sorted(found.items(), key=lambda pair: -pair[1])
            if label and label != predicted
        }
        for predicted, found in true_labels.items()
    }
    return {predicted: right for predicted, right in corrections.items() if right}


_Filter = Callable[[Judgement], bool]


def _answering(question: Question, answer: str | None) -> _Filter:
    return lambda judgement: judgement.get(question) == answer


def _count(
    verbs: Iterable[_Verb], question: Question, answers: Sequence[str], is_included: _Filter | None
) -> list[float]:
    """Count each answer, the unanswered and the disputed. A verb's evaluators share its count."""
    totals: dict[str | None, float] = dict.fromkeys((*answers, None), 0.0)
    disputed = 0.0
    for verb in verbs:
        sharing = [each for each in verb.judgements if question in each] or verb.judgements or [{}]
        is_disputed = len(set(answers_to(question, sharing))) > 1
        for judgement in sharing:
            if is_included is None or is_included(judgement):
                totals[judgement.get(question)] += 1 / len(sharing)
                disputed += is_disputed / len(sharing)
    return list(map(_whole_if_close, [*totals.values(), disputed]))


def _whole_if_close(count: float) -> float:
    """Write a whole count as a whole number, even if thirds were added up to give it."""
    return round(count) if math.isclose(count, round(count)) else count


def _accuracy(verbs: Iterable[_Verb], question: Question) -> Accuracy:
    return Accuracy(*_count(verbs, question, (YES, NO), None))


def _outcomes(verbs: Iterable[_Verb], is_included: _Filter | None = None) -> Outcomes:
    return Outcomes(*_count(verbs, BETTER, OUTCOMES, is_included))
