"""Europarl's test set, real Moses' translations, and model-labelled judgements of their verbs."""

import csv
from collections import Counter
from dataclasses import dataclass

from experiments.data import DATA
from factorize.evaluation.marking import mark_verb
from factorize.evaluation.texts import BASELINE
from factorize.sheets.errors.rows import SourceVerb, source_verbs
from factorize.sheets.key import REFERENCE
from factorize.sheets.segments import read_segments
from factorize.sheets.settings import ExportSettings

FOLDER = DATA / "judged" / "europarl"
TENSE = "tense"
# Each translation's name in the files, and in the columns of the judgements.
_STORED_NAMES = {BASELINE: "baseline", TENSE: "balance-1", REFERENCE: "reference"}
SOURCE = FOLDER / "source.en.xz"
FILES = {name: FOLDER / f"{stored}.fr.xz" for name, stored in _STORED_NAMES.items()}


@dataclass(frozen=True)
class KnownVerb:
    verb: SourceVerb
    sentence: str  # with the verb in [[double brackets]], as a CSV sheet shows it
    answers: dict[str, str]  # by translation


def known_verbs() -> list[KnownVerb]:
    """Read the test set as `sheet export` does, and keep the verbs that were judged at random."""
    with (FOLDER / "verbs.tsv").open(encoding="utf-8") as table:
        judged = {
            (int(row["line"]), row["verb"], int(row["occurrence"])): row
            for row in csv.DictReader(table, delimiter="\t")
            if row["drawn"] == "random" and row[REFERENCE] != "not-a-verb"
        }
    settings = ExportSettings(
        questions="errors",
        source=SOURCE,
        reference=FILES[REFERENCE],
        baseline=FILES[BASELINE],
        candidate={TENSE: FILES[TENSE]},
        output="unwritten.csv",
    )
    known = []
    occurrences: Counter[tuple[int, str]] = Counter()
    for verb in source_verbs(read_segments(settings, _stop), _stop):
        segment = verb.segment
        marked = mark_verb(segment.source, segment.labelled.tokens, verb.english.indices)
        place = segment.number, marked.verb
        occurrences[place] += 1
        if row := judged.get((*place, occurrences[place])):
            answers = {name: row[stored] for name, stored in _STORED_NAMES.items()}
            known.append(KnownVerb(verb, marked.bracketed, answers))
    return known


def _stop(warning: str) -> None:
    raise SystemExit(warning)
