"""A comparison for other programs: LaTeX for a paper, and the verbs for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from factorize.evaluation.marking import mark_verb
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import methods
from factorize.evaluation.report.frame import split_mark
from factorize.evaluation.report.tables import failure_tables, footnotes, metric_tables, overview
from factorize.evaluation.report.verb_tables import confusion_tables, verb_tables
from factorize.evaluation.tense_accuracy import Rendering, TranslatedVerb, tense_of
from factorize.evaluation.texts import Translations
from factorize.evaluation.typography import plain_text
from factorize.formats.printing import Table
from factorize.formats.tables import FORMULA_STARTS

_WIDEST_HEADER = 60  # characters
_LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--", "±": r"$\pm$"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "§": r"\S{}", "¶": r"\P{}"}
    # Braces keep these from being read as options of the `\\` before them.
    | {"[": "{[}", "*": "{*}"}
)
_SIGNED_FIGURES = re.compile(r"[-+]\d[\d.]*|\[[-+\d., ]+\]")


def latex(results: Measurements) -> str:
    """Write the tables for `booktabs`. The first, the overview, explains itself in its caption."""
    comments = ["Needs \\usepackage{booktabs}.", *methods.signatures(results)]
    explanation = [methods.method(results)]
    if results.texts.has_several_runs:
        explanation.append("Scores are means over tuning runs.")
    if results.tense and (scored := results.tense.overall.scored):
        explanation.append(
            "The aspect score is the mean accuracy on perfective and on imperfective verbs. "
            f"Tense accuracy is the share of {len(scored):,} English Simple Past verbs that get "
            "the reference's tense."
        )
    first = overview(results)
    tables = [_latex_table(first, [*footnotes(results, first), *explanation], "tab:mt-scores")]
    confusions = confusion_tables(results) if len(results.texts.systems) <= 2 else []
    others = [*metric_tables(results), *verb_tables(results), *confusions, *failure_tables(results)]
    tables += [_latex_table(table, footnotes(results, table)) for table in others]
    return "\n".join(["".join(f"% {line}\n" for line in comments), *tables])


def _latex_figure(cell: str) -> str:
    figure, mark = split_mark(cell)
    # In maths, a hyphen becomes a minus sign.
    text = f"${figure}$" if _SIGNED_FIGURES.fullmatch(figure) else figure.translate(_LATEX_ESCAPES)
    # The mark takes no room, so that the digits stay in line.
    return text + (rf"\rlap{{{mark.translate(_LATEX_ESCAPES)}}}" if mark else "")


def _latex_header(table: Table) -> list[str]:
    """Write the column heads, on two lines if they would make the table wider than a page."""
    heads = [cell.translate(_LATEX_ESCAPES) for cell in table.header]
    if sum(map(len, table.header)) <= _WIDEST_HEADER:
        return heads
    return [r"\shortstack[r]{" + r"\\".join(head.rsplit(" ", 1)) + "}" for head in heads]


def _latex_table(table: Table, notes: list[str], label: str | None = None) -> str:
    def line(cells: list[str]) -> str:
        return "    " + " & ".join(cells) + r" \\"

    columns = "".join("r" if table.is_numeric(n) else "l" for n in range(len(table.header)))
    caption = " ".join([f"{table.title}.", *notes]).translate(_LATEX_ESCAPES)
    lines = [
        r"\begin{table*}",  # as wide as the page, in a paper of one column or of two
        r"  \centering\small",
        rf"  \begin{{tabular}}{{{columns}}}",
        r"    \toprule",
        line(_latex_header(table)),
        r"    \midrule",
        *(
            line([name.translate(_LATEX_ESCAPES), *map(_latex_figure, figures)])
            for name, *figures in table.rows
        ),
        r"    \bottomrule",
        r"  \end{tabular}",
        rf"  \caption{{{caption}}}" + (rf"\label{{{label}}}" if label else ""),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def verbs_tsv(results: Measurements) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in verb_rows(results):
        # The apostrophe keeps a spreadsheet from running a cell as a formula.
        writer.writerow(f"'{c}" if str(c).startswith(FORMULA_STARTS) else c for c in row)
    return text.getvalue()


def verb_rows(results: Measurements) -> Iterator[Sequence[str | int]]:
    """Give a header, then each English verb with its words and tense in every translation."""
    texts, columns = results.texts, ["reference"]
    for name, runs in texts.systems.items():
        columns += [name] if len(runs) == 1 else [f"{name}_run{n + 1}" for n in range(len(runs))]
    yield [
        *("line", "verb", "lemma", "label"),
        *(f"{column}_{part}" for column in columns for part in ("words", "tense")),
        *(f"{name}_outcome" for name in texts.systems),
    ]
    if results.tense and results.verb_outcomes:
        outcomes = results.verb_outcomes.by_system.values()
        for verb, *of_systems in zip(results.tense.verbs, *outcomes, strict=True):
            yield [verb.line + 1, *_verb_cells(texts, verb), *of_systems]


def _verb_cells(texts: Translations, verb: TranslatedVerb) -> Iterator[str]:
    english, tokens = verb.english, texts.labelled[verb.line].tokens
    words = mark_verb(texts.source_line(verb.line), tokens, english.indices).verb
    yield from (words, english.lemma, english.label)
    renderings = [verb.reference, *(run for runs in verb.outputs.values() for run in runs)]
    for text, rendering in zip([texts.references[0], *texts.outputs], renderings, strict=True):
        yield _words(text.lines[verb.line], rendering)
        yield tense_of(rendering)


def _words(line: str, rendering: Rendering | None) -> str:
    return (
        mark_verb(plain_text(line), rendering.tokens, rendering.indices).verb if rendering else ""
    )
