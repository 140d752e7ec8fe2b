"""The HTML report of a comparison."""

from collections import Counter
from collections.abc import Sequence

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import methods, tables, verb_tables, verdict
from factorize.evaluation.report.frame import render_page, templates_of
from factorize.evaluation.report.listings import failure_listings, sentence_listings, verb_listings
from factorize.evaluation.report.tables import heading
from factorize.evaluation.texts import in_prose
from factorize.formats.printing import Table
from factorize.tenses.meanings import explain_labels

_SUMMARY = """\
<table>
<caption>{{ table.title }}</caption>
<thead><tr>{% for name in table.header %}<th>{{ name }}</th>{% endfor %}</tr></thead>
{% for row in table.rows %}
<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>
{% endfor %}
</table>
{% for line in remarks %}
<p>{{ line }}</p>
{% endfor %}
"""


def render_report(results: Measurements, warnings: Sequence[str], title: str | None = None) -> str:
    from factorize.evaluation.report.plots import draw_plots  # matplotlib is slow to import

    labelled = results.texts.labelled
    has_verbs = any(sentence.verbs for sentence in labelled)
    return render_page(
        __package__,
        "report.html",
        tables=tables,
        verdict=verdict,
        methods=methods,
        verb_tables=verb_tables,
        results=results,
        texts=results.texts,
        title=title or _title(results),
        warnings=warnings,
        plots={plot.name: plot for plot in draw_plots(results, "svg")},
        label_counts=Counter(verb.label for sentence in labelled for verb in sentence.verbs),
        meanings={
            label: " ".join(explain_labels([label], results.texts.language).values())
            for label in (results.texts.labels if has_verbs else ())
        },
        verb_listings=list(verb_listings(results)),
        sentence_listings=list(sentence_listings(results)),
        failure_listings={
            name: list(failure_listings(results, name)) for name in tables.in_order(results)
        },
    )


def render_summary(table: Table, remarks: Sequence[str]) -> str:
    """Write one table and the lines under it, for a notebook."""
    return templates_of(__package__).from_string(_SUMMARY).render(table=table, remarks=remarks)


def _title(results: Measurements) -> str:
    names = list(results.texts.systems)
    if results.texts.comparisons == 1:
        return f"{heading(names[0])} against {names[1]}"
    if results.texts.baseline:
        return f"{results.texts.comparisons} systems against {in_prose(names[0])}"
    return f"Scores of {in_prose(names[0]) if len(names) == 1 else f'{len(names)} systems'}"
