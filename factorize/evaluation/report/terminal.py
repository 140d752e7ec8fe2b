"""What `factorize compare` prints: one table and the verdict. The report has the rest."""

from collections.abc import Iterator

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import methods, tables, verdict
from factorize.formats.printing import print_table


def print_comparison(results: Measurements) -> None:
    """Print on stdout. Only an option that asks for other figures adds a table."""
    shown = [tables.summary(results), *tables.small_sample_tables(results)]
    if results.settings.subsets:
        shown.append(tables.by_subset(results, results.ranking.measure, tables.domains_of(results)))
    for table in shown:
        print_table(table)
    is_pair = results.texts.comparisons == 1
    paragraphs = [
        [*tables.footnotes(results, *shown), *_reading_aids(results), *results.notes],
        [*describe_inputs(results), *methods.signatures(results)],
        list(verdict.verdicts(results).values()),
        [] if is_pair else [verdict.choice(results)],
    ]
    print("\n\n".join("\n".join(lines) for lines in paragraphs if any(lines)))


def _reading_aids(results: Measurements) -> Iterator[str]:
    if results.tense and results.aspect:
        yield (
            "A broken verb is left in English or has no tense. A verb that is not found is "
            "missing or reworded."
        )
        yield (
            f"The aspect score is {results.aspect.constant:.3g} for a system that always chooses "
            "one aspect. It does not rank good systems."
        )
    if not results.settings.report:
        yield "--report FILE.html adds plots, more tables, and examples."


def describe_inputs(results: Measurements) -> Iterator[str]:
    """Name the columns, parts of files and scores that were read."""
    texts = results.texts
    whole_files = {
        text.name
        for text in (texts.source, *texts.references, *texts.outputs)
        if text and text.path
    }
    for purpose, names in methods.inputs(results).items():
        if not whole_files.issuperset(names):
            yield f"Read as {purpose}: {', '.join(names)}"
