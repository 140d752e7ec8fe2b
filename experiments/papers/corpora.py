"""The corpora that people annotated for aspect, and the fixed list of MASC's Simple Past verbs."""

import csv
from dataclasses import dataclass
from functools import cache

from experiments.data import DATA, ROOT
from factorize.training.standoff import MarkedVerb, read_standoff_corpus

MASC = DATA / "aspect/telicity/MASC"
INTERCORP_STUDY = DATA / "aspect/telicity/InterCorp_agreement_study"
INTERCORP_PROJECTED = DATA / "aspect/telicity/Intercorp_annotations_standoff"
SITENT = DATA / "aspect/sitent"
MASC_SIMPLE_PAST = ROOT / "experiments/papers/masc-simple-past.tsv"


@dataclass(frozen=True)
class ListedVerb:
    verb: MarkedVerb  # its `boundedness` is never None
    tokens: list[str]
    positions: tuple[int, ...]  # the whole group, among the tokens
    head_position: int
    pattern: str
    lemma: str


@cache
def masc() -> list[MarkedVerb]:
    return read_standoff_corpus(MASC)


@cache
def intercorp_study() -> list[MarkedVerb]:
    return read_standoff_corpus(INTERCORP_STUDY)


@cache
def sitent() -> list[MarkedVerb]:
    return read_standoff_corpus(SITENT)


def sitent_without_masc() -> list[MarkedVerb]:
    """SitEnt holds the MASC texts too, with the genre before their names."""
    texts = {text.stem for text in (MASC / "texts").iterdir()}
    return [verb for verb in sitent() if verb.document.partition("_")[2] not in texts]


def masc_simple_past() -> list[ListedVerb]:
    verbs = {(verb.document, verb.offset): verb for verb in masc()}
    listed = []
    with MASC_SIMPLE_PAST.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            verb = verbs[row["document"], int(row["offset"])]
            tokens, marked = verb.tokens_and_position()
            # Counted from the annotated word, so that sentence boundaries cannot move them.
            positions = tuple(marked + int(step) for step in row["group"].split(","))
            head = marked + int(row["head"])
            listed.append(ListedVerb(verb, tokens, positions, head, row["pattern"], row["lemma"]))
    return listed
