"""From judgements to the figures of Tables 6 and 7 in Loáiciga & Grisot (2016)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import multimode

from factorize.labelling.annotations.records import Annotation
from factorize.sheets.key import Key, KeyItem
from factorize.sheets.layout import (
    BETTER,
    DIFFERENCE,
    IDENTIFIED,
    LABEL_RIGHT,
    MAIN_QUESTIONS,
    NO,
    QUESTIONS,
    RIGHT_LABEL,
    YES,
    Question,
)
from factorize.sheets.reading import IMPROVED, UNCHANGED, WORSENED, Judgement
from factorize.statistics import cohen_kappa, sign_test

DISPUTED = "disputed"
OUTCOMES = (IMPROVED, UNCHANGED, WORSENED)


@dataclass(frozen=True)
class Evaluation:
    """What the evaluators of one exported sheet wrote."""

    key: Key
    judgements: Mapping[str, Sequence[Judgement]]  # by evaluator, in the order of the items
    comments: Mapping[str, Mapping[int, str]]  # by evaluator, then by item from 1
    forced: list[str]  # the faults that --force passed over, at the export or since


@dataclass(frozen=True)
class Accuracy:
    correct: int
    incorrect: int
    unanswered: int
    disputed: int


@dataclass(frozen=True)
class Outcomes:
    improved: int
    unchanged: int
    worsened: int
    unanswered: int
    disputed: int


@dataclass(frozen=True)
class Tally:
    """All but `identification` count correctly identified verbs only."""

    identification: Accuracy
    label: Accuracy
    label_by_prediction: dict[str, Accuracy]
    # The trivial baseline. It is None if a wrong label is not known to stand for another.
    commonest_label_correct: int | None
    right_labels: dict[str, dict[str, int]]  # by the wrong label, then by the right one
    translation: Outcomes
    translation_by_label: dict[str, Outcomes]  # label correct, incorrect, or not judged
    translation_by_difference: dict[str, Outcomes]
    p_value: float  # of the sign test, improved against worsened


@dataclass(frozen=True)
class EvaluatorAgreement:
    evaluators: tuple[str, str]
    question: str
    verbs: int
    agreed: int
    kappa: float | None


@dataclass(frozen=True)
class Dispute:
    """A question about one verb on which evaluators differ."""

    item: int  # of the sheet, from 1
    line: int  # of the test set
    sentence: str  # with the verb in [[double brackets]]
    label: str
    question: str
    answers: dict[str, str]  # by evaluator
    counted_as: str  # the majority's answer, or DISPUTED for a tie


@dataclass(frozen=True)
class Comment:
    item: int
    line: int
    sentence: str
    a: str  # who wrote translation A, since comments speak of A and B
    evaluator: str
    comment: str


@dataclass(frozen=True)
class SheetScores:
    verbs: int
    overall: Tally
    evaluators: dict[str, Tally]
    agreement: list[EvaluatorAgreement]
    disputed: list[Dispute]
    # By evaluator: the items with answers, but none on whether the verb is identified.
    uncounted_items: dict[str, list[int]]
    comments: list[Comment]
    forced: list[str]


def score(evaluation: Evaluation) -> SheetScores:
    key, evaluators = evaluation.key, evaluation.judgements
    return SheetScores(
        len(key.items),
        _tally(key, majority(evaluators.values())),
        {name: _tally(key, judgements) for name, judgements in evaluators.items()},
        [
            _agreement(names, evaluators, question)
            for names in combinations(evaluators, 2)
            for question in MAIN_QUESTIONS
        ],
        list(_disputes(key, evaluators)),
        {
            name: [item for item, j in enumerate(judgements, 1) if j and IDENTIFIED not in j]
            for name, judgements in evaluators.items()
        },
        list(_comments(evaluation)),
        evaluation.forced,
    )


def _comments(evaluation: Evaluation) -> Iterator[Comment]:
    for number, item in enumerate(evaluation.key.items, 1):
        for name, by_item in evaluation.comments.items():
            if text := by_item.get(number):
                yield Comment(number, item.line, item.marked.bracketed, item.a, name, text)


def majority(evaluators: Iterable[Sequence[Judgement]]) -> list[Judgement]:
    """Vote on each verb. Counting it once for each evaluator would inflate the test."""
    return [dict(_votes(of_verb)) for of_verb in zip(*evaluators, strict=True)]


def _votes(judgements: Sequence[Judgement]) -> Iterator[tuple[Question, str]]:
    for question in QUESTIONS:
        if commonest := multimode(j[question] for j in judgements if _applies(question, j)):
            yield question, commonest[0] if len(commonest) == 1 else DISPUTED


def _applies(question: Question, judgement: Judgement) -> bool:
    return question in judgement and (question is IDENTIFIED or judgement.get(IDENTIFIED) == YES)


def _disputes(key: Key, evaluators: Mapping[str, Sequence[Judgement]]) -> Iterator[Dispute]:
    voted = majority(evaluators.values())
    for index, item in enumerate(key.items):
        for question in (IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL, BETTER):
            answers = {
                name: judgements[index][question]
                for name, judgements in evaluators.items()
                if _applies(question, judgements[index])
            }
            if len(set(answers.values())) > 1:
                yield Dispute(
                    item=index + 1,
                    line=item.line,
                    sentence=item.marked.bracketed,
                    label=item.label,
                    question=question.name,
                    answers=answers,
                    counted_as=voted[index][question],
                )


def _true_label(item: KeyItem, judgement: Judgement, labels: Sequence[str]) -> str | None:
    """Give the label that a correctly identified verb should have, if the answers tell it."""
    answer = judgement[LABEL_RIGHT] if _applies(LABEL_RIGHT, judgement) else None
    if answer != NO:
        return item.label if answer == YES else None
    others = [label for label in labels if label != item.label]
    named = others[0] if len(others) == 1 else judgement.get(RIGHT_LABEL)
    return None if named == DISPUTED else named


def corrected_verbs(evaluation: Evaluation) -> Iterator[Annotation]:
    """Give the verbs whose true label follows from the answers of most evaluators."""
    key = evaluation.key
    for item, judgement in zip(key.items, majority(evaluation.judgements.values()), strict=True):
        if label := _true_label(item, judgement, key.labels):
            yield Annotation(tuple(item.tokens), tuple(item.indices), label)


def _right_labels(key: Key, judgements: Sequence[Judgement]) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = {label: Counter() for label in key.labels}
    for item, judgement in zip(key.items, judgements, strict=True):
        if (label := _true_label(item, judgement, key.labels)) and label != item.label:
            counts[item.label][label] += 1
    return {wrong: dict(right.most_common()) for wrong, right in counts.items() if right}


def _tally(key: Key, judgements: Sequence[Judgement]) -> Tally:
    labelled = [
        (item.label, judgement)
        for item, judgement in zip(key.items, judgements, strict=True)
        if judgement.get(IDENTIFIED) == YES
    ]
    identified = [judgement for _, judgement in labelled]
    true_labels = Counter(
        label
        for item, judgement in zip(key.items, judgements, strict=True)
        if (label := _true_label(item, judgement, key.labels))
    )
    labels = _accuracy(identified, LABEL_RIGHT)
    all_are_known = true_labels.total() == labels.correct + labels.incorrect
    translation = _outcomes(identified)
    groups = {"correct": (YES,), "incorrect": (NO,), "not_judged": (None, DISPUTED)}
    return Tally(
        _accuracy(judgements, IDENTIFIED),
        labels,
        {
            label: _accuracy((j for given, j in labelled if given == label), LABEL_RIGHT)
            for label in key.labels
        },
        max(true_labels.values(), default=0) if all_are_known else None,
        _right_labels(key, judgements),
        translation,
        {
            group: _outcomes(j for j in identified if j.get(LABEL_RIGHT) in answers)
            for group, answers in groups.items()
        },
        {
            answer: _outcomes(j for j in identified if j.get(DIFFERENCE) == answer)
            for answer in DIFFERENCE.answers
        },
        sign_test(translation.improved, translation.worsened),
    )


def _count(
    judgements: Iterable[Judgement], question: Question, answers: Sequence[str]
) -> list[int]:
    counts = Counter(judgement.get(question) for judgement in judgements)
    return [counts[answer] for answer in (*answers, None, DISPUTED)]


def _accuracy(judgements: Iterable[Judgement], question: Question) -> Accuracy:
    return Accuracy(*_count(judgements, question, (YES, NO)))


def _outcomes(judgements: Iterable[Judgement]) -> Outcomes:
    return Outcomes(*_count(judgements, BETTER, OUTCOMES))


def _agreement(
    names: tuple[str, str], evaluators: Mapping[str, Sequence[Judgement]], question: Question
) -> EvaluatorAgreement:
    pairs = [
        (first[question], second[question])
        for first, second in zip(evaluators[names[0]], evaluators[names[1]], strict=True)
        if _applies(question, first) and _applies(question, second)
    ]
    kappa = cohen_kappa([first for first, _ in pairs], [second for _, second in pairs])
    return EvaluatorAgreement(
        names, question.name, len(pairs), sum(a == b for a, b in pairs), kappa
    )
