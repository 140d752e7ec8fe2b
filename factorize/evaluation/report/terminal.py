"""What `factorize compare` prints: one table and the verdict. The report has the rest."""

from collections.abc import Iterator

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import methods, tables, verdict
from factorize.formats.printing import print_table


def print_comparison(found: Measurements) -> None:
    """Print on stdout. Only an option that asks for other figures adds a table."""
    shown = [tables.summary(found), *tables.small_sample_tables(found)]
    if found.settings.subsets:
        shown.append(tables.by_subset(found, found.ranking.measure, tables.domains_of(found)))
    for table in shown:
        print_table(table)
    is_pair = found.texts.comparisons == 1
    paragraphs = [
        [*tables.footnotes(found, *shown), *_reading_aids(found), *found.notes],
        [*what_was_chosen(found), *methods.signatures(found)],
        list(verdict.verdicts(found).values()),
        [] if is_pair else [verdict.choice(found)],
    ]
    print("\n\n".join("\n".join(lines) for lines in paragraphs if any(lines)))


def _reading_aids(found: Measurements) -> Iterator[str]:
    if found.tense and found.aspect:
        yield "A broken verb is left in English or has no tense. One not found may be reworded."
        yield (
            f"The aspect score is {found.aspect.constant:.3g} for a system that always chooses one "
            "aspect. It does not rank good systems."
        )
    if not found.settings.report:
        yield "--report FILE.html adds plots, more tables, and examples."


def what_was_chosen(found: Measurements) -> Iterator[str]:
    """Name the columns, parts of files and scores that were read."""
    texts = found.texts
    whole_files = {
        text.name
        for text in (texts.source, *texts.references, *texts.outputs)
        if text and text.path
    }
    for purpose, names in methods.inputs(found).items():
        if not whole_files.issuperset(names):
            yield f"Read as {purpose}: {', '.join(names)}"
