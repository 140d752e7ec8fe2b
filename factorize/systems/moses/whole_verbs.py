"""Whole verbs with Moses: more entries for its tables, and a choice from its n-best lists."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.jobs.store import step_version
from factorize.systems.delivery import WALL
from factorize.systems.engine import WholeVerbs
from factorize.systems.notation import parse_links, parse_span
from factorize.systems.phrases import BARS, bare, read_rows
from factorize.systems.verb_roles import source_verbs
from factorize.systems.whole_verbs import COMPLETION_SCORE, Candidate, Chooser
from factorize.text.escaping import split_tokens

_PATHS_FOR_EACH_CANDIDATE = 10  # many paths through the search graph give the same words


def _with_auxiliary(links: bytes) -> bytes:
    """Link a new first word of the target to the source's first."""
    moved = (f"{i}-{j + 1}" for i, j in parse_links(links.decode()))
    return " ".join(["0-0", *moved]).encode()


def add_completions(whole_verbs: WholeVerbs, phrases: str, reordering: str) -> None:
    """Add whole verbs to the tables, with the scores of the bare participles that they complete."""
    chooser, rows = Chooser.load(whole_verbs), read_rows(phrases)
    known = {(bare(source), target) for source, target, *_ in rows}
    new: dict[tuple[bytes, bytes], set[bytes]] = defaultdict(set)
    with Path(phrases).open("wb") as file:
        for source, target, scores, links in rows:
            file.write(BARS.join([source, target, scores, links]) + b"\n")
            for whole in chooser.completions(source, target):
                with_tense = b"%b %g" % (scores.rpartition(b" ")[0], COMPLETION_SCORE)
                file.write(BARS.join([source, whole, with_tense, _with_auxiliary(links)]) + b"\n")
                if (bare(source), whole) not in known:
                    new[bare(source), target].add(whole)
    rows = read_rows(reordering)
    with Path(reordering).open("ab") as file:
        for source, target, scores in rows:
            for whole in sorted(new.get((source, target), ())):
                file.write(BARS.join([source, whole, scores]) + b"\n")


def n_best_options(file: str, size: int) -> tuple[str, ...]:
    return (
        *("-n-best-list", file, str(size), "distinct"),
        *("-n-best-factor", str(_PATHS_FOR_EACH_CANDIDATE)),
        *("-include-segmentation-in-n-best", "-print-alignment-info-in-n-best"),
    )


def _candidate(line: str) -> Candidate:
    """Read `0 ||| il a dit ||| features ||| score ||| 0=0 1=1-2 ||| 0-0 1-1 1-2`."""
    _, tokens, _, _, phrases, links = line.split("|||")
    pairs = (phrase.split("=") for phrase in phrases.split())
    return Candidate(
        split_tokens(tokens),
        [(parse_span(source), parse_span(target)) for source, target in pairs],
        parse_links(links),
    )


@step_version(2)
def choose(whole_verbs: WholeVerbs, text: Path, first: str, n_best: str, output: str) -> None:
    """Choose a translation with whole verbs from each n-best list."""
    chooser = Chooser.load(whole_verbs)
    lists = groupby(read_lines(Path(n_best)), lambda line: int(line.partition(" ")[0]))

    def chosen() -> Iterator[str]:
        for number, (source, translation) in enumerate(read_aligned(text, Path(first))):
            verbs = source_verbs([token for token in split_tokens(source) if token != WALL])
            if not verbs:
                yield translation
                continue
            lines = next((lines for listed, lines in lists if listed == number), None)
            if lines is None:
                raise FactorizeError(f"Moses wrote no n-best list for line {number + 1}.")
            yield " ".join(chooser.best(verbs, map(_candidate, lines)))

    write_lines(Path(output), chosen())
