"""What the evaluators of one export answered, where they differ, and what the adjudicator ruled."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from factorize.sheets.key import Key
from factorize.sheets.layout import DIFFERENCE, IDENTIFIED, QUESTIONS, YES, Question
from factorize.sheets.reading import Judgement
from factorize.statistics import cohen_kappa

# What a disputed answer counts as, until an adjudicator rules on it.
MEAN = "mean"


@dataclass(frozen=True)
class Disagreement:
    """A question about one verb on which evaluators differ."""

    item: int  # of the sheet, from 1
    question: Question
    answers: dict[str, str]  # by evaluator
    counted_as: str  # the adjudicator's answer, or MEAN


@dataclass(frozen=True)
class Evaluation:
    """What was written on the sheets of one export."""

    key: Key
    judgements: Mapping[str, Sequence[Judgement]]  # by evaluator, one for each item
    assigned: Mapping[str, Sequence[int]]  # by evaluator, the items of their blank sheet, from 1
    rulings: Sequence[Judgement]  # the adjudicator's, one for each item
    comments: Mapping[str, Mapping[int, str]]  # by sheet, then by item from 1
    forced: list[str]  # the faults that --force passed over, at the export or since

    @cached_property
    def settled(self) -> list[list[Judgement]]:
        """For each item, its evaluators' judgements with the adjudicator's answers put in."""
        by_item = zip(*self.judgements.values(), strict=True)
        return [
            [judgement | ruling for judgement in judgements if judgement]
            for judgements, ruling in zip(by_item, self.rulings, strict=True)
        ]

    def disagreements(self) -> Iterator[Disagreement]:
        # Why one translation is better is optional, and decides nothing.
        questions = [each for each in self.key.questions if each is not DIFFERENCE]
        for index, ruling in enumerate(self.rulings):
            for question in questions:
                answers = {
                    name: judgements[index][question]
                    for name, judgements in self.judgements.items()
                    if has_counted_answer(question, judgements[index])
                }
                if len(set(answers.values())) > 1:
                    yield Disagreement(index + 1, question, answers, ruling.get(question, MEAN))

    def open_disagreements(self) -> Iterator[Disagreement]:
        """Give those that still divide the answers after the adjudicator's rulings."""
        for each in self.disagreements():
            if len(set(answers_to(each.question, self.settled[each.item - 1]))) > 1:
                yield each

    def comments_on(self, item: int) -> dict[str, str]:
        return {name: by_item[item] for name, by_item in self.comments.items() if item in by_item}


def has_counted_answer(question: Question, judgement: Judgement) -> bool:
    """Whether it is answered. The paper's later questions count only for an identified verb."""
    is_conditional = question in QUESTIONS and question is not IDENTIFIED
    return question in judgement and (not is_conditional or judgement.get(IDENTIFIED) == YES)


def answers_to(question: Question, judgements: Sequence[Judgement]) -> list[str]:
    return [
        judgement[question] for judgement in judgements if has_counted_answer(question, judgement)
    ]


@dataclass(frozen=True)
class EvaluatorAgreement:
    evaluators: tuple[str, str]
    question: str
    verbs: int
    agreed: int
    kappa: float | None


def agreement_of(
    evaluators: tuple[str, str], question: str, pairs: Sequence[tuple[Hashable, Hashable]]
) -> EvaluatorAgreement:
    kappa = cohen_kappa([first for first, _ in pairs], [second for _, second in pairs])
    agreed = sum(first == second for first, second in pairs)
    return EvaluatorAgreement(evaluators, question, len(pairs), agreed, kappa)
