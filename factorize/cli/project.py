"""`factorize project`."""

from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.building import add_command
from factorize.cli.common import (
    JobsOption,
    JsonOption,
    TaggerModelOption,
    TaggerOption,
    print_json,
    progress,
    say,
    warn,
)

# Below this share of aligned verbs, the two files are unlikely to translate each other.
_SUSPICIOUS_SHARE = 0.5


def project(
    source: Annotated[Path, typer.Option(metavar="FILE", help="English, one sentence a line.")],
    target: Annotated[Path, typer.Option(metavar="FILE", help="Its translation, line by line.")],
    language: Annotated[
        str,
        typer.Option(
            metavar="fr|es|cs",
            help="French or Spanish tense gives boundedness; Czech aspect gives telicity.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DATA.jsonl", help="For `train`; - is stdout.")
    ],
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="Both sides are tokenised: keep their tokens.")
    ] = False,
    present: Annotated[
        bool, typer.Option("--present-unbounded", help="fr, es: the present is UNBOUNDED too.")
    ] = False,
    tense_labels: Annotated[
        bool,
        typer.Option("--tense-labels", help="fr, es: label with the tense itself, such as IMP."),
    ] = False,
    lexicon: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="cs: each verb's aspect, in lines such as 'pf napsat'."),
    ] = None,
    dictionary: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="cs: keep only verb pairs listed here: English, tab, Czech, or FreeDict's .index.",
        ),
    ] = None,
    all_tenses: Annotated[
        bool,
        typer.Option("--all-tenses", help="cs: every verb but progressives, not only Simple Past."),
    ] = False,
    tagger: TaggerOption = "builtin",
    tagger_model: TaggerModelOption = None,
    jobs: JobsOption = 1,
    as_json: JsonOption = False,
) -> None:
    """Make training labels from a parallel corpus, by word alignment."""
    from factorize.formats.printing import Table, print_table
    from factorize.tenses.projection import UNALIGNED
    from factorize.training.project import ProjectSettings, project_corpus

    settings = ProjectSettings(
        language,
        tokenized,
        present,
        tense_labels,
        lexicon,
        dictionary,
        all_tenses,
        tagger,
        tagger_model,
        jobs,
    )
    with progress("Projecting") as advance:
        coverage = project_corpus(source, target, output, settings, advance, warn)
    verbs = coverage.evidence.total()
    if not verbs:
        warn("found no verb to label. Check that --source is the English side.")
    if verbs - coverage.evidence[UNALIGNED] < _SUSPICIOUS_SHARE * verbs:
        warn("most verbs have no aligned verb. Check --language, and that the lines match.")
    if as_json:
        figures = vars(coverage) | {"verbs": verbs, "coverage": coverage.share}
        print_json(figures, stderr=output == Path("-"))
        return
    rows = [(name, f"{n:,}", f"{n / verbs:.1%}") for name, n in coverage.evidence.most_common()]
    print_table(Table("", ("Translation", "Verbs", "Share"), rows), stderr=True)
    by_label = "".join(f", {count:,} {name}" for name, count in sorted(coverage.labels.items()))
    say(f"Pairs: {coverage.pairs:,}. Verbs: {verbs:,}. Labelled: {coverage.share:.1%}{by_label}.")


def register(app: typer.Typer) -> None:
    add_command(app, project)
