"""The tables of docs/results/translation.md."""

from experiments.measures.translation.judging import REFERENCE, paired_test_cells, read_judgements
from experiments.results import publish
from factorize.formats.printing import Table, bracketed, p_text, signed
from factorize.sheets.layout import FAULTS, RIGHT
from factorize.statistics import proportion_interval
from factorize.systems.experiment.results import ASPECT_SCORE, TENSE_ACCURACY, Figures, measures
from factorize.systems.experiment.systems import TENSE

PAGE = "translation"


def _score(difference: Figures, side: str) -> str:
    spread = difference["tuning_sd"][side]
    return f"{difference[side]:.2f}" + ("" if spread is None else f" ± {spread:.2f}")


def _change(difference: Figures) -> str:
    return f"{signed(difference['delta'])} {bracketed(difference['interval'])}"


def publish_gains(systems: dict[str, Figures]) -> None:
    """Publish each measure for each system."""
    differences = {name: dict(measures(figures)) for name, figures in systems.items()}
    first = next(iter(systems.values()))
    constants = {
        ASPECT_SCORE: first["aspect"]["constant"],
        TENSE_ACCURACY: first["tense"]["labels"]["all"]["commonest_share"],
    }
    rows = []
    for measure in ASPECT_SCORE, "BLEU", TENSE_ACCURACY:
        of_systems = {name: each[measure] for name, each in differences.items()}
        baseline = _score(next(iter(of_systems.values())), "baseline")
        rows.append([f"**{measure}**", "baseline", baseline, "", "", ""])
        if measure in constants:
            rows.append(["", "constant", f"{constants[measure]:.2f}", "", "", ""])
        rows += [
            ["", f"`{name}`", _score(d, "system"), _change(d), p_text(d["p_value"]), d["outcome"]]
            for name, d in of_systems.items()
        ]
    header = ["Measure", "System", "Score", "Change", "p", "Verdict"]
    publish(PAGE, "scores", Table("", header, rows))


def publish_wrong_verbs(name: str) -> None:
    """Publish each system's share of wrong verbs, from the stored judgements of random verbs."""
    judged, rows = read_judgements(name), []
    for system in list(judged[0])[2:]:
        answers = [row[system] for row in judged]
        wrong = len(answers) - answers.count(RIGHT)
        low, high = proportion_interval(wrong, len(answers))
        shares = [f"{100 * n / len(answers):.1f}" for n in (wrong, *map(answers.count, FAULTS))]
        test = ["", "", ""]
        if system not in (TENSE, REFERENCE):
            test = paired_test_cells(judged, TENSE, system)
        rows.append([system, shares[0], f"{100 * low:.1f} to {100 * high:.1f}", *shares[1:], *test])
    header = [f"{len(judged)} verbs, %", "Wrong", "95% interval", *FAULTS]
    publish(PAGE, name, Table("", [*header, "Only `tense` right", "Only it right", "p"], rows))
