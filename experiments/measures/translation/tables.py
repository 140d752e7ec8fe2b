"""The tables of docs/results/translation.md."""

from pathlib import Path

from experiments.results import publish
from factorize.formats.printing import Table, bracketed, p_text, signed
from factorize.preparation.manifest import read_manifest
from factorize.preparation.report import corpus_table
from factorize.systems.experiment.results import TENSE_ACCURACY, Figures, measures

PAGE = "translation"


def publish_corpus(prepared: Path) -> None:
    publish(PAGE, "corpus", corpus_table(read_manifest(prepared)))


def _score(difference: Figures, side: str) -> str:
    spread = difference["tuning_sd"][side]
    return f"{difference[side]:.2f}" + ("" if spread is None else f" ± {spread:.2f}")


def _cells(difference: Figures) -> list[str]:
    return [
        *(_score(difference, side) for side in ("baseline", "system")),
        signed(difference["delta"]),
        bracketed(difference["interval"]),
        p_text(difference["p_value"]),
    ]


def publish_gains(systems: dict[str, Figures]) -> None:
    """Publish BLEU, and tense accuracy against the baseline and the constant."""
    bleu, tense = [], []
    for name, figures in systems.items():
        differences = dict(measures(figures))
        verbs = figures["tense"]["labels"]["all"]
        counted = f"`{name}`", f"{verbs['matched']:,}"
        tense.append([*counted, "the baseline", *_cells(differences.pop(TENSE_ACCURACY))])
        tense.append(["", "", "the constant", *_cells(verbs["against_constant"])])
        on_all, on_simple_past = differences.values()
        bleu.append([f"`{name}`", "all", *_cells(on_all)])
        bleu.append(["", "Simple Past", *_cells(on_simple_past)])
    figures_header = ["System's score", "Change", "95% interval", "p"]
    tense_header = ["System", "Verbs", "Against", "Its score", *figures_header]
    publish(PAGE, "tense", Table("", tense_header, tense))
    publish(PAGE, "bleu", Table("", ["System", "Sentences", "Baseline", *figures_header], bleu))


def publish_tense_weights(by_weight: dict[float, Figures]) -> None:
    rows = []
    for weight, figures in by_weight.items():
        bleu, tense = figures["subsets"]["all"]["bleu"], figures["tense"]["labels"]["all"]
        rows.append(
            [
                f"{weight:g}",
                f"{signed(bleu['delta'])} {bracketed(bleu['interval'])}",
                f"{tense['agreement']['system']:.1f}",
                f"{tense['agreement']['baseline']:.1f}",
                f"{tense['commonest_share']:.1f}",
            ]
        )
    header = ["`--tense-weight`", "Change in BLEU", TENSE_ACCURACY, "Baseline", "Constant"]
    publish(PAGE, "weights", Table("", header, rows))
