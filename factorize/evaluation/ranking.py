"""Which system to choose, and which systems cannot be told apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from factorize.evaluation.metrics import Scale
from factorize.evaluation.resampling import Measure

FEWER_BROKEN_VERBS = "whole verbs"  # a tie-breaker that is no measure


@dataclass(frozen=True)
class Ranking:
    measure: str  # the one that orders the systems
    groups: list[list[str]]  # the best first
    best: list[str]  # those that may be the best, after ties are broken
    tie_breakers: list[str]  # the other measures that ruled some out
    # If one is best: each system that beats it all the same, with the measures in which.
    objections: dict[str, list[str]]

    @property
    def order(self) -> list[str]:
        return [name for group in self.groups for name in group]


@dataclass(frozen=True)
class _MeasureRanking:
    """The systems in one measure."""

    measure: Measure
    lower_is_better: bool

    def ordered(self, names: Sequence[str]) -> list[str]:
        scores = self.measure.scores
        return sorted(names, key=lambda name: scores[name].score, reverse=not self.lower_is_better)

    def beats(self, winner: str, loser: str) -> bool:
        if winner == loser:
            return False
        if winner in self.measure.differences:
            outcome = self.measure.difference(loser, winner).outcome
            return outcome == ("lower" if self.lower_is_better else "higher")
        # The baseline's tests are stored from its own side.
        outcome = self.measure.difference(winner, loser).outcome
        return outcome == ("higher" if self.lower_is_better else "lower")

    def unbeaten(self, names: Sequence[str]) -> list[str]:
        """Keep those that the leader among them does not beat."""
        leader = self.ordered(names)[0]
        return [name for name in names if not self.beats(leader, name)]

    def groups(self) -> list[list[str]]:
        """Draw a line wherever each system above beats each system below, as WMT does."""
        order = self.ordered(list(self.measure.scores))
        groups = [order[:1]]
        for place, name in enumerate(order[1:], 1):
            if all(self.beats(a, b) for a in reversed(groups[-1]) for b in order[place:]):
                groups.append([])
            groups[-1].append(name)
        return groups


def rank(
    measures: Mapping[str, Measure],
    scales: Mapping[str, Scale],
    breaks_more_verbs: Callable[[str, str], bool] | None = None,
) -> Ranking:
    """Rank by the first measure. The others break its ties, in their order, and then the verbs."""
    contests = {
        name: _MeasureRanking(each.tested, scales[name].lower_is_better)
        for name, each in measures.items()
    }
    first, *others = contests
    groups = contests[first].groups()
    best, tie_breakers = contests[first].unbeaten(groups[0]), []
    for name in others:
        if (left := contests[name].unbeaten(best)) != best:
            best = left
            tie_breakers.append(name)
    if breaks_more_verbs:
        left = [name for name in best if not any(breaks_more_verbs(name, rival) for rival in best)]
        if left != best:
            best = left
            tie_breakers.append(FEWER_BROKEN_VERBS)

    objections: dict[str, list[str]] = {}
    for name, contest in contests.items() if len(best) == 1 else ():
        leader = contest.ordered(list(contest.measure.scores))[0]
        if contest.beats(leader, best[0]):
            objections.setdefault(leader, []).append(name)
    return Ranking(first, groups, best, tie_breakers, objections)
