"""Annotators' agreement, and label against tense, from tables or stand-off corpora."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.tables import TableRow, fold, is_skipped, read_table
from factorize.labelling.annotations.readers import SENTENCE_HEADINGS, VERB_HEADINGS, label_in
from factorize.labelling.classifier.training import MAX_LABELS
from factorize.options import Warn
from factorize.training.agreement import (
    PairAgreement,
    TenseAnalysis,
    pair_agreements,
    tense_analysis,
)
from factorize.training.data import refuse_copies
from factorize.training.settings import LABEL_COLUMN, AgreementSettings
from factorize.training.standoff import is_standoff_corpus, read_standoff_corpus
from factorize.training.tense_column import TenseColumn, tense_headings


@dataclass(frozen=True)
class AgreementReport:
    annotators: list[PairAgreement]
    tense: TenseAnalysis | None
    incomplete_rows: int  # that lack a label or a tense, and so are not in `tense`


def measure_agreement(settings: AgreementSettings, warn: Warn) -> AgreementReport:
    """Compare annotators, and labels with tenses.

    Annotators are the columns that the settings name, or else the copies of one table.
    """
    paths, annotators, label_column = settings.data, settings.annotators, settings.label_column
    refuse_copies(paths, settings.force, warn)
    if len({fold(name) for name in annotators}) == 1:
        raise FactorizeError("kappa compares two columns or more. Give --annotator for each.")
    votes, rows = [], []
    for path in paths:
        if is_standoff_corpus(path):
            votes += _corpus_votes(path)
        else:
            rows += _read_rows(path, settings)
    votes += [_votes(row, annotators) for row in rows]
    column = TenseColumn.find(rows, settings)
    pairs, copies = [], []
    for row in rows:
        if label_column in row.header.positions and (tense := column.cell(row)) is not None:
            pairs.append((label_in(row[label_column]), tense))
        elif not annotators:
            copies.append(row)
    votes += _votes_of_copies(copies, label_column)
    filled = [(label, tense) for label, tense in pairs if label and not is_skipped(tense)]
    name_of = column.names({tense for _, tense in filled})
    complete = [(label, name_of[tense]) for label, tense in filled]
    _check_few_values("labels", {label for label, _ in complete}, "--label-column")
    _check_few_values("tenses", {tense for _, tense in complete}, "--tense-column")
    _check_few_values("labels", {vote for cast in votes for vote in cast.values()}, "--annotator")
    faults = [*_unshared_labels(votes), column.other_language(name_of)]
    refuse_unless_forced(faults, settings.force, warn)
    agreements = pair_agreements(votes)
    names = ", ".join(map(str, paths))
    if annotators and not agreements:
        raise FactorizeError(f"{names}: no row has labels from two annotators.")
    if not (agreements or complete):
        raise FactorizeError(
            f"{names}: no verb has labels from two annotators, or both a label and a tense. Give "
            "a copy of the table for each annotator, name their columns with --annotator, or add "
            f"a column headed '{column.headings[0]}'."
        )
    analysis = tense_analysis(complete, column.language) if complete else None
    return AgreementReport(agreements, analysis, len(pairs) - len(complete))


def _unshared_labels(votes: Sequence[Mapping[str, str]]) -> Iterator[str]:
    """Object to two annotators who write the labels in different ways, as B and BOUNDED."""
    used = defaultdict(set)
    for cast in votes:
        for annotator, label in cast.items():
            used[annotator].add(label)
    for first, second in combinations(used, 2):
        if used[first].isdisjoint(used[second]) and len(used[first] | used[second]) > 2:
            yield (
                f"{first} has the labels {', '.join(sorted(used[first]))}, and {second} has "
                f"{', '.join(sorted(used[second]))}. Write the labels in the same way."
            )


def _corpus_votes(path: Path) -> list[dict[str, str]]:
    votes = [dict(verb.votes) for verb in read_standoff_corpus(path)]
    if all(len(cast) < 2 for cast in votes):
        raise FactorizeError(
            f"{path}: kappa needs a telicity corpus with a file from each of several annotators."
        )
    return votes


def _read_rows(path: Path, settings: AgreementSettings) -> list[TableRow]:
    """Read a table. An unnamed tense column is optional, and so is a label beside annotators."""
    annotators, label = settings.annotators, settings.label_column
    columns = {label: ["boundedness"] if label == LABEL_COLUMN else ()} | tense_headings(settings)
    required: dict[str, Sequence[str]] = dict.fromkeys(annotators, ())
    if settings.tense_column:
        return read_table(path, required | columns)
    if annotators and label != LABEL_COLUMN:
        required[label] = ()
    if annotators:
        return read_table(path, required, columns)
    verb = {"sentence": SENTENCE_HEADINGS, "verb": VERB_HEADINGS}
    return read_table(path, {label: columns[label]}, columns | verb)


def _votes_of_copies(rows: Sequence[TableRow], label_column: str) -> list[dict[str, str]]:
    """Gather each verb's label in each file, however the annotators sorted their rows."""
    votes: dict[tuple[str, str, int], dict[str, str]] = defaultdict(dict)
    repeats: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        file, sentence, verb = row.header.file, row["sentence"].lstrip("'"), fold(row["verb"])
        repeats[file, sentence, verb] += 1
        if sentence and (label := label_in(row[label_column])):
            votes[sentence, verb, repeats[file, sentence, verb]][file] = label
    return list(votes.values())


def _votes(row: TableRow, annotators: Sequence[str]) -> dict[str, str]:
    return {name: label for name in annotators if (label := label_in(row[name]))}


def _check_few_values(what: str, values: set[str], option: str) -> None:
    if len(values) > MAX_LABELS:
        raise FactorizeError(
            f"found {len(values):,} different {what}, past the limit of {MAX_LABELS}. "
            f"Check that {option} names the right column."
        )
