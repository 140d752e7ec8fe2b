"""One HTML page that holds everything: it runs no script and fetches nothing."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass

import jinja2

from factorize import __version__
from factorize.evaluation.comparison import Comparison
from factorize.evaluation.report import tables
from factorize.evaluation.report.examples import changed_most
from factorize.evaluation.report.plots import draw_plots
from factorize.evaluation.report.verdict import outcome, percent
from factorize.evaluation.resampling import Difference
from factorize.tables.numbers import bracketed, p_text, signed


@dataclass(frozen=True)
class Headline:
    title: str
    difference: Difference
    digits: int = 2


def _headlines(comparison: Comparison) -> Iterator[Headline]:
    overall, simple_past = comparison.subsets["all"], comparison.subsets.get("simple_past")
    yield Headline("BLEU, all sentences", overall.metrics["bleu"])
    if simple_past and simple_past.sentences:
        yield Headline("BLEU, Simple Past", simple_past.metrics["bleu"])
    yield Headline("chrF, all sentences", overall.metrics["chrf"])
    if comparison.tense and (agreement := comparison.tense.by_label["all"].difference):
        yield Headline("Tense accuracy (%)", agreement, digits=1)


def render_report(comparison: Comparison, title: str | None = None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("factorize.evaluation", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        signed=signed,
        bracketed=bracketed,
        p_text=p_text,
        percent=percent,
        outcome=lambda difference: outcome(difference, comparison.resampling.level),
        base64=lambda image: base64.b64encode(image).decode(),
    )
    gained, lost = changed_most(comparison)
    return environment.get_template("report.html").render(
        title=title or "Baseline against system",
        comparison=comparison,
        texts=comparison.texts,
        show=tables,
        headlines=list(_headlines(comparison)),
        plots=draw_plots(comparison, "svg"),
        gained=gained,
        lost=lost,
        version=__version__,
    )
