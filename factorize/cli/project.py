"""`factorize project`."""

from pathlib import Path

from factorize.cli.common import JsonOption, print_json, progress, say, warn
from factorize.training.settings import ProjectSettings


def project(settings: ProjectSettings, as_json: JsonOption = False) -> None:
    """Label English verbs by the tense or aspect of their translations, as data for `train`."""
    from factorize.formats.printing import Table, print_table
    from factorize.training.project import project_corpus

    with progress("Projecting") as advance:
        coverage = project_corpus(settings, warn, advance)
    verbs = coverage.evidence.total()
    if as_json:
        figures = vars(coverage) | {"verbs": verbs, "coverage": coverage.share}
        print_json(figures, stderr=settings.output == Path("-"))
        return
    rows = [(name, f"{n:,}", f"{n / verbs:.1%}") for name, n in coverage.evidence.most_common()]
    print_table(Table("", ("Translation", "Verbs", "Share"), rows), stderr=True)
    by_label = "".join(f", {count:,} {name}" for name, count in sorted(coverage.labels.items()))
    say(f"Pairs: {coverage.pairs:,}. Verbs: {verbs:,}. Labelled: {coverage.share:.1%}{by_label}.")
