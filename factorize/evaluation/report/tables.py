"""A comparison's tables, for the terminal, the report and LaTeX alike."""

from collections.abc import Iterator
from statistics import fmean

from factorize.bitext.french import ABBREVIATIONS
from factorize.evaluation.comparison import Comparison
from factorize.evaluation.metrics import METRIC_NAMES
from factorize.evaluation.report.verdict import percent
from factorize.evaluation.resampling import Difference
from factorize.evaluation.tense_accuracy import UNMATCHED, TenseAccuracy
from factorize.tables.numbers import bracketed, p_phrase, p_text, signed
from factorize.tables.printing import Table, print_table

_LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
)


def _difference_header(comparison: Comparison) -> list[str]:
    return ["Baseline", "System", "Change", f"{percent(comparison.resampling.level)} interval", "p"]


def _difference_cells(difference: Difference | None, digits: int = 2) -> list[str]:
    if difference is None:
        return ["–"] * 5
    return [
        *(f"{side.score:.{digits}f}" for side in (difference.baseline, difference.system)),
        signed(difference.delta, digits),
        bracketed(difference.interval, digits),
        p_text(difference.p_value),
    ]


def metric_tables(comparison: Comparison) -> list[Table]:
    return [
        Table(
            METRIC_NAMES[metric] + (" (lower is better)" if metric == "ter" else ""),
            ["Subset", "Sentences", *_difference_header(comparison)],
            [
                [
                    subset.title + ("" if subset.sentences else " (empty)"),
                    f"{subset.sentences:,}",
                    *_difference_cells(subset.metrics.get(metric)),
                ]
                for subset in comparison.subsets.values()
            ],
        )
        for metric in comparison.signatures
    ]


def paper_table(comparison: Comparison) -> Table:
    """Laid out as Table 5 of Loáiciga & Grisot."""
    names = {"all": "BLEU, test set", "simple_past": "BLEU, Simple Past subset"}
    columns = {
        title: _difference_cells(comparison.subsets[name].metrics.get("bleu"))
        for name, title in names.items()
        if name in comparison.subsets
    }
    rows = zip(["Baseline", "System"], *columns.values(), strict=False)
    return Table("BLEU of the two systems", ["", *columns], list(rows))


def runs_table(comparison: Comparison) -> Table | None:
    if len(comparison.texts.outputs) == 2:
        return None
    bleu = comparison.subsets["all"].metrics["bleu"]
    of_runs = bleu.p_value_of_runs
    return Table(
        "BLEU by tuning run" + ("" if of_runs is None else f" (Welch's {p_phrase(of_runs)})"),
        ["Side", "Mean", "SD, test sets", "SD, runs", "Runs"],
        [
            [
                name,
                f"{side.score:.2f}",
                f"{side.test_set_sd:.2f}",
                "–" if side.tuning_sd is None else f"{side.tuning_sd:.2f}",
                ", ".join(f"{score:.2f}" for score in side.runs),
            ]
            for name, side in (("Baseline", bleu.baseline), ("System", bleu.system))
        ],
    )


def small_samples_table(comparison: Comparison) -> Table | None:
    if not (samples := comparison.small_samples):
        return None
    kind = "Simple Past sentences" if comparison.texts.source else "sentences"
    shares = (f"{fmean(share):.1%}" for share in (samples.wins, samples.ties, samples.losses))
    return Table(
        f"{len(samples.deltas):,} samples of {samples.size:,} {kind}",
        ["Mean BLEU change", f"{percent(samples.level)} interval", "Won", "Tied", "Lost"],
        [[signed(fmean(samples.deltas)), bracketed(samples.interval), *shares]],
    )


def tense_tables(comparison: Comparison) -> list[Table]:
    if not (tense := comparison.tense):
        return []
    agreement = Table(
        "Tense accuracy: verbs in the reference's tense (%)",
        ["Label", "Matched", *_difference_header(comparison)],
        [
            [
                "All verbs" if label == "all" else label,
                f"{group.matched:,}/{group.verbs:,}",
                *_difference_cells(group.difference, digits=1),
            ]
            for label, group in tense.by_label.items()
        ],
    )
    return [agreement, *(_confusion_table(tense, side) for side in tense.confusion)]


def _confusion_table(tense: TenseAccuracy, side: str) -> Table:
    rows = tense.confusion[side]
    return Table(
        f"Tenses of the {side}",
        ["Reference", *(ABBREVIATIONS.get(name, name) for name in (*rows, UNMATCHED))],
        [[wanted, *(f"{count:,}" for count in row.values())] for wanted, row in rows.items()],
    )


def tense_summary(tense: TenseAccuracy) -> str:
    overall, matched = tense.by_label["all"], tense.matched
    summary = (
        f"A French verb was matched for {matched['reference']:.0%} of the verbs in the reference, "
        f"{matched['baseline']:.0%} in the baseline and {matched['system']:.0%} in the system."
    )
    if overall.difference:
        summary += (
            f" Of those matched in all, the system mends {overall.gained:,} and spoils "
            f"{overall.lost:,}. Always choosing {overall.commonest_tense} would score "
            f"{overall.commonest_share:.1f}%."
        )
    return summary


def method(comparison: Comparison) -> Iterator[str]:
    for metric, signature in comparison.signatures.items():
        yield f"{METRIC_NAMES[metric]}|{signature}"
    settings = comparison.resampling
    test = "the same" if settings.test == "bootstrap" else "approximate randomisation"
    yield (
        f"Intervals from a paired bootstrap, two-sided p from {test}; "
        f"{settings.samples:,} samples, seed {settings.seed}."
    )


def all_tables(comparison: Comparison) -> list[Table]:
    optional = [runs_table(comparison), small_samples_table(comparison)]
    return [*metric_tables(comparison), *filter(None, optional), *tense_tables(comparison)]


def print_comparison(comparison: Comparison) -> None:
    """The tables, on stdout. The last line is the verdict."""
    for table in all_tables(comparison):
        print_table(table)
    if comparison.tense:
        print(tense_summary(comparison.tense), end="\n\n")
    print(*method(comparison), *comparison.notes, "", comparison.verdict, sep="\n")


def latex(comparison: Comparison) -> str:
    comments = ["Needs \\usepackage{booktabs}.", *method(comparison)]
    tables = [paper_table(comparison), *all_tables(comparison)]
    return "\n".join(["".join(f"% {line}\n" for line in comments), *map(_latex_table, tables)])


def _latex_table(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return "    " + " & ".join(cells) + r" \\"

    def cell(text: str) -> str:
        # In maths, a hyphen becomes a minus sign, and `[` is no option of the `\\` before it.
        is_signed = text[:1] in "+-[" and text[-1:] in set("0123456789]") and len(text) > 1
        escaped = text.translate(_LATEX_ESCAPES)
        return f"${escaped}$" if is_signed else escaped

    columns = "".join("r" if table.is_numeric(n) else "l" for n in range(len(table.header)))
    lines = [
        r"\begin{table}",
        r"  \centering",
        rf"  \begin{{tabular}}{{{columns}}}",
        r"    \toprule",
        line(list(map(cell, table.header))),
        r"    \midrule",
        *(line(list(map(cell, row))) for row in table.rows),
        r"    \bottomrule",
        r"  \end{tabular}",
        rf"  \caption{{{table.title.translate(_LATEX_ESCAPES)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
