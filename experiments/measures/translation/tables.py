"""The tables of docs/results/translation.md."""

from experiments.results import publish
from factorize.formats.printing import Table, bracketed, p_text, print_table, signed
from factorize.systems.experiment.results import ASPECT_SCORE, TENSE_ACCURACY, Figures, measures

PAGE = "translation"


def _score(difference: Figures, side: str) -> str:
    spread = difference["tuning_sd"][side]
    return f"{difference[side]:.2f}" + ("" if spread is None else f" ± {spread:.2f}")


def _change(difference: Figures) -> str:
    return f"{signed(difference['delta'])} {bracketed(difference['interval'])}"


def publish_gains(systems: dict[str, Figures]) -> None:
    """Publish each measure for each system, and what became of the verbs."""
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

    fates = {"baseline": first["aspect"]["fates"]["baseline"]}
    fates |= {
        f"`{name}`": figures["aspect"]["fates"]["system"] for name, figures in systems.items()
    }
    verbs = "{perfective:,} perfective and {imperfective:,} imperfective verbs"
    header = [
        verbs.format(**first["aspect"]["verbs"]),
        "Right",
        "Wrong aspect",
        "Other form",
        "Not found",
    ]
    rows = [[name, *(f"{count:,}" for count in counts.values())] for name, counts in fates.items()]
    publish(PAGE, "fates", Table("", header, rows))


def print_trials(trials: dict[tuple[float, float], Figures]) -> None:
    """Print the tuning set's scores for each balance and weight."""
    rows = []
    for (balance, weight), figures in sorted(trials.items()):
        differences = dict(measures(figures))
        scores = (_score(differences[name], "system") for name in (ASPECT_SCORE, TENSE_ACCURACY))
        rows.append([f"{balance:g}", f"{weight:g}", *scores, _change(differences["BLEU"])])
    header = ["`--tense-balance`", "`--tense-weight`", ASPECT_SCORE, TENSE_ACCURACY]
    print_table(Table("", [*header, "Change in BLEU"], rows))
