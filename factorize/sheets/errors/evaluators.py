"""How each evaluator of a sheet of errors did, and whose answers are to be doubted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from factorize.formats.printing import SIGNIFICANCE_LEVEL
from factorize.sheets.errors.answers import answer_for, is_finished
from factorize.sheets.judgements import Evaluation
from factorize.sheets.key import REFERENCE, ErrorKey
from factorize.sheets.layout import RIGHT, Question
from factorize.sheets.reading import Judgement
from factorize.statistics import cohen_kappa, proportion_interval, sign_flip_test

# Professional translators get up to one verb in twenty wrong. An evaluator is reported who surely
# rejects twice as many.
_MAX_SHARE_OF_REJECTED_REFERENCES = 0.1
# People differ in strictness, so only this share of the others' faults, or less, is reported.
_LENIENT_SHARE_OF_FAULTS = 0.5
KAPPA_NEAR_CHANCE = 0.2
# A low kappa says little unless the other evaluator gave so many answers of right, and of wrong.
_ANSWERS_FOR_KAPPA = 10

# Whether an evaluator found each translation wrong, by its item and question.
_Findings = Mapping[tuple[int, Question], bool]


@dataclass(frozen=True)
class EvaluatorCounts:
    rows: int  # in which every system's translation has an answer
    unfinished_items: list[int]  # in which only some have
    sole_items: list[int]  # that neither another evaluator nor an adjudicator has finished
    references: int  # that were judged
    references_rejected: int
    shared_translations: int  # that the evaluators with whom this one is compared have judged too
    shared_faults: int  # that this evaluator finds in those
    shared_faults_of_others: float  # that the others find in them, on average
    often_rejects_reference: bool
    finds_few_faults: bool
    agrees_with_nobody: bool

    @property
    def is_doubtful(self) -> bool:
        return self.often_rejects_reference or self.finds_few_faults or self.agrees_with_nobody


def evaluator_counts(key: ErrorKey, evaluation: Evaluation) -> dict[str, EvaluatorCounts]:
    evaluators = evaluation.judgements
    findings = {name: _findings(own) for name, own in evaluators.items()}
    references = {name: _reference_faults(key, own) for name, own in evaluators.items()}
    rejecting = {name for name in evaluators if _are_too_many(references[name])}
    sole_items = _sole_items(key, evaluation)

    counts = {}
    for name, judgements in evaluators.items():
        others = [other for other in evaluators if other != name]
        # Beside one who rejects good translations, a careful evaluator would look lenient. If all
        # the others do so, the reference itself may be poor.
        peers = [other for other in others if other not in rejecting] or others
        own = findings[name]
        peer_findings = _mean_findings(own, [findings[peer] for peer in peers])
        begun = [number for number, judgement in enumerate(judgements, 1) if judgement]
        unfinished = [n for n in begun if not is_finished(key, key.items[n - 1], judgements[n - 1])]
        counts[name] = EvaluatorCounts(
            rows=len(begun) - len(unfinished),
            unfinished_items=unfinished,
            sole_items=sole_items[name],
            references=len(references[name]),
            references_rejected=sum(references[name]),
            shared_translations=len(peer_findings),
            shared_faults=sum(own[translation] for translation in peer_findings),
            shared_faults_of_others=sum(peer_findings.values()),
            often_rejects_reference=name in rejecting,
            finds_few_faults=_finds_far_fewer(own, peer_findings),
            agrees_with_nobody=any(_can_show_agreement(own, findings[peer]) for peer in peers)
            and not any(_agree(own, findings[other]) for other in others),
        )
    return counts


def items_to_judge_again(evaluators: Mapping[str, EvaluatorCounts]) -> list[int]:
    """List the verbs that only a doubtful evaluator has judged."""
    return sorted(n for each in evaluators.values() if each.is_doubtful for n in each.sole_items)


def _findings(judgements: Sequence[Judgement]) -> _Findings:
    return {
        (number, question): answer != RIGHT
        for number, judgement in enumerate(judgements, 1)
        for question, answer in judgement.items()
    }


def _reference_faults(key: ErrorKey, judgements: Sequence[Judgement]) -> list[bool]:
    answers = (answer_for(REFERENCE, *row) for row in zip(key.items, judgements, strict=True))
    return [answer != RIGHT for answer in answers if answer]


def _are_too_many(reference_faults: Sequence[bool]) -> bool:
    least_share, _ = proportion_interval(sum(reference_faults), len(reference_faults))
    return least_share > _MAX_SHARE_OF_REJECTED_REFERENCES


def _sole_items(key: ErrorKey, evaluation: Evaluation) -> Mapping[str, list[int]]:
    items = defaultdict(list)
    for index, (item, ruling) in enumerate(zip(key.items, evaluation.rulings, strict=True)):
        finishers = [
            name
            for name, judgements in evaluation.judgements.items()
            if is_finished(key, item, judgements[index])
        ]
        if len(finishers) == 1 and not is_finished(key, item, ruling):
            items[finishers[0]].append(index + 1)
    return items


def _mean_findings(own: _Findings, peers: Sequence[_Findings]) -> dict[tuple[int, Question], float]:
    """For each shared translation, give the share of the peers who found it wrong."""
    return {
        translation: fmean(found)
        for translation in own
        if (found := [peer[translation] for peer in peers if translation in peer])
    }


def _finds_far_fewer(own: _Findings, peer_findings: Mapping[tuple[int, Question], float]) -> bool:
    faults = sum(own[translation] for translation in peer_findings)
    if faults > _LENIENT_SHARE_OF_FAULTS * sum(peer_findings.values()):
        return False
    # The translations of one row are judged together, so the test is over rows.
    missed_in_row: dict[int, float] = defaultdict(float)
    for (item, question), share in peer_findings.items():
        missed_in_row[item] += share - own[item, question]
    return sign_flip_test(missed_in_row.values()) < SIGNIFICANCE_LEVEL


def _can_show_agreement(own: _Findings, other: _Findings) -> bool:
    theirs = [other[translation] for translation in own if translation in other]
    return min(theirs.count(True), theirs.count(False)) >= _ANSWERS_FOR_KAPPA


def _agree(own: _Findings, other: _Findings) -> bool:
    shared = [translation for translation in own if translation in other]
    kappa = cohen_kappa([own[each] for each in shared], [other[each] for each in shared])
    return kappa is not None and kappa >= KAPPA_NEAR_CHANCE
