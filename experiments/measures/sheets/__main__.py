"""Rewrite the tables of docs/results/sheets.md: python -m experiments.measures.sheets"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, variance

from experiments.measures.sheets.commands import run_commands
from experiments.measures.sheets.judged import TENSE, KnownVerb, known_verbs
from experiments.measures.sheets.simulation import (
    Evaluators,
    TestSet,
    by_stratum,
    equally_good,
    judged_sample,
    repeated,
)
from experiments.results import publish
from factorize.evaluation.texts import BASELINE
from factorize.formats.printing import SIGNIFICANCE_LEVEL, Table, p_text
from factorize.sheets.errors.rates import Difference, JudgedVerb
from factorize.sheets.errors.strata import (
    OTHER_SENTENCE,
    SAME_SENTENCE,
    SAME_VERB,
    allocate,
    forecast_precision,
)
from factorize.sheets.estimation import Estimate
from factorize.sheets.tables import interval_text

DRAWS = 1000
SYSTEMS = (BASELINE, TENSE)


@dataclass(frozen=True)
class Case:
    name: str
    test_set: TestSet
    rows: int
    evaluators: Evaluators = Evaluators()  # noqa: RUF009  # it is frozen

    def truth(self, system: str) -> float:
        return self.evaluators.expected_rate(self.test_set, system)


@dataclass(frozen=True)
class Draws:
    case: Case
    rates: dict[str, list[Estimate]]
    differences: list[Difference]
    false_alarms: float  # in per cent


def cases(known: Sequence[KnownVerb]) -> list[Case]:
    verbs = [
        JudgedVerb(
            each.verb.segment.number, each.verb.stratum, {s: [each.answers[s]] for s in SYSTEMS}
        )
        for each in known
    ]

    def regrouped(stratum_of: Callable[[str], str]) -> TestSet:
        return [replace(verb, stratum=stratum_of(verb.stratum)) for verb in verbs]

    without_reader = regrouped(lambda name: name if name == SAME_SENTENCE else OTHER_SENTENCE)
    none_equal = regrouped(lambda name: SAME_VERB if name == SAME_SENTENCE else name)
    return [
        *(Case("As exported", verbs, rows) for rows in (50, 100, 200)),
        Case("Test set five times as large", repeated(verbs, 5), 200),
        Case("No tense reader", without_reader, 50),
        Case("No sentences equal", none_equal, 50),
        Case("Careless team", verbs, 200, Evaluators(count=3, slips=0.05, skips=0.1)),
        Case("Plain random draw", regrouped(lambda _: OTHER_SENTENCE), 50),
    ]


def simulate(case: Case) -> Draws:
    drawn = (judged_sample(case.test_set, case.rows, case.evaluators, n) for n in range(DRAWS))
    samples = list(filter(None, drawn))
    return Draws(
        case,
        {system: [sample.rate(system) for sample in samples] for system in SYSTEMS},
        [sample.difference(TENSE, BASELINE) for sample in samples],
        false_alarms(case, systems=2),
    )


def false_alarms(case: Case, systems: int) -> float:
    """Give the per cent of draws in which an equally good system differs from the baseline."""
    baseline, *others = names = [f"system {n}" for n in range(systems)]
    alarms = 0
    for seed in range(DRAWS):
        test_set = list(equally_good(case.test_set, names, seed))
        if sample := judged_sample(test_set, case.rows, case.evaluators, seed):
            tests = (sample.difference(name, baseline, len(others)) for name in others)
            alarms += any(test.p_value < SIGNIFICANCE_LEVEL for test in tests)
    return 100 * alarms / DRAWS


def _covered(found: Sequence[Estimate | Difference], truth: float) -> str:
    return f"{100 * fmean(each.interval[0] <= truth <= each.interval[1] for each in found):.1f}"


def _half_width(found: Sequence[Estimate | Difference]) -> str:
    return f"±{fmean(each.interval[1] - each.interval[0] for each in found) / 2:.1f}"


def rates_table(results: Sequence[Draws]) -> Table:
    rows = [
        [
            *(each.case.name, str(each.case.rows), system, f"{each.case.truth(system):.1f}"),
            f"{fmean(rate.rate for rate in rates):.1f}",
            _half_width(rates),
            _covered(rates, each.case.truth(system)),
        ]
        for each in results
        for system, rates in each.rates.items()
    ]
    header = (
        "Case",
        "Rows",
        "System",
        "True rate",
        "Mean estimate",
        "Margin",
        "Intervals that hold, %",
    )
    return Table("", header, rows)


def _is_gain(difference: Difference) -> bool:
    return difference.p_value < SIGNIFICANCE_LEVEL and difference.delta < 0


def tests_table(results: Sequence[Draws]) -> Table:
    rows = [
        [
            *(each.case.name, str(each.case.rows)),
            f"{100 * fmean(map(_is_gain, each.differences)):.1f}",
            f"{each.false_alarms:.1f}",
            _half_width(each.differences),
            _covered(each.differences, each.case.truth(TENSE) - each.case.truth(BASELINE)),
        ]
        for each in results
    ]
    header = (
        "Case",
        "Rows",
        "Gain found, %",
        "False alarms, %",
        "Margin",
        "Intervals that hold, %",
    )
    return Table("", header, rows)


def precision_table(results: Sequence[Draws]) -> Table:
    rows = []
    for each in (each for each in results if each.case.evaluators == Evaluators()):
        test_set, size = each.case.test_set, each.case.rows
        achieved = variance(difference.delta for difference in each.differences)
        # A plain draw of n of N verbs has the variance S² (1/n - 1/N).
        of_verbs = variance(100.0 * (verb.wrong(TENSE) - verb.wrong(BASELINE)) for verb in test_set)
        plain_rows = 1 / (achieved / of_verbs + 1 / len(test_set))
        population = {name: len(verbs) for name, verbs in by_stratum(test_set).items()}
        forecast = forecast_precision(population, allocate(population, size), comparisons=1)
        rows.append(
            [
                *(each.case.name, str(size), f"{achieved**0.5:.2f}", f"{plain_rows:.0f}"),
                f"{100 * size / plain_rows:.0f}",
                f"±{forecast.rate:.1f}, ±{forecast.difference:.1f}",
            ]
        )
    header = (
        "Case",
        "Rows",
        "Standard error",
        "Rows of a plain draw",
        "Rows needed, % of those",
        "Forecast margins",
    )
    return Table("", header, rows)


def commands_table(known: Sequence[KnownVerb]) -> Table:
    rows = []
    for seed in (1, 2, 3):
        scores = run_commands(known, seed)
        errors = scores["errors"]
        rates = (f"{errors[s]['rate']:.1f} {interval_text(errors[s]['interval'])}" for s in SYSTEMS)
        answered = scores["verbs"] - scores["unanswered"]
        rows.append([str(seed), str(answered), *rates, p_text(errors[TENSE]["p_value"])])
    return Table("", ("Seed", "Rows answered", *SYSTEMS, "p"), rows)


def main() -> None:
    known = known_verbs()
    results = [simulate(case) for case in cases(known)]
    publish("sheets", "rates", rates_table(results))
    publish("sheets", "tests", tests_table(results))
    publish("sheets", "precision", precision_table(results))
    alarms = false_alarms(results[1].case, systems=5)
    publish(
        "sheets",
        "five-systems",
        f"With five equally good systems and {results[1].case.rows} rows, one or more differ from "
        f"the baseline in {alarms:.1f}% of the draws.",
    )
    publish("sheets", "commands", commands_table(known))


if __name__ == "__main__":
    main()
