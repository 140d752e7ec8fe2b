"""One more score for a table of bare words: does a translation have the tense of the label?

A table built from labelled text splits its counts among the labels, and lacks every pair of word
and label that it has not seen. This score leaves the baseline's table whole. It is learnt from the
true tenses of the training set, and applied to the predicted tenses of the text to translate.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from factorize.corpus.escaping import split_tokens
from factorize.corpus.lines import read_aligned, read_lines
from factorize.factors.moses import split_factors
from factorize.files import write_lines
from factorize.labels import NULL
from factorize.smt.engine import Step, call, sort
from factorize.smt.phrases import BARS, MAX_PHRASE_LENGTH, bare, look_up, phrases_in

TABLE = "table"
# A multiple of the language model's weight, chosen on the tuning set of Europarl.
DEFAULT_WEIGHT = 3.0
# A translation that has the tense this often costs nothing. Rewarding a higher share would favour
# rare translations, whose few uses all happen to agree, over good ones.
ENOUGH = 0.5
_LOWEST_SCORE = 0.02

Shares = dict[str, float]  # of each tense


def learning_step(folder: Path, tenses: Path, target: Path, links: Path) -> Step:
    """Plan the table that `TenseTable` reads. `tenses` is the training source as word|TENSE."""
    listing = call(list_uses, tenses, target, links, "uses")
    return Step(folder, [listing, sort("uses"), call(average_uses, "uses", TABLE)], [TABLE])


class _Sentence:
    """A training pair with a labelled verb."""

    def __init__(self, source: str, target: str, links: str) -> None:
        self.words, factors = split_factors(source)
        self.tenses = {i: label for i, (label,) in enumerate(factors) if label != NULL}
        self.translation = split_tokens(target)
        self.targets_of: list[list[int]] = [[] for _ in self.words]
        self.sources_of: list[list[int]] = [[] for _ in self.translation]
        for link in links.split():
            i, j = map(int, link.split("-"))
            self.targets_of[i].append(j)
            self.sources_of[j].append(i)

    def linked_words(self, position: int) -> tuple[str, ...]:
        """Give a source word, followed by the target words that are linked to it."""
        return self.words[position], *(self.translation[j] for j in self.targets_of[position])

    def phrases_around(self, position: int) -> Iterator[tuple[int, str]]:
        """Yield each phrase pair that holds this source word, and the word's place in it."""
        for start in range(max(0, position - MAX_PHRASE_LENGTH + 1), position + 1):
            for end in range(position + 1, min(len(self.words), start + MAX_PHRASE_LENGTH) + 1):
                source = " ".join(self.words[start:end])
                for target in self._translations_of(start, end):
                    yield position - start, f"{source} ||| {target}"

    def _translations_of(self, start: int, end: int) -> Iterator[str]:
        """Yield the target phrases that Moses extracts for these source words (Och & Ney 2004)."""
        linked = [j for targets in self.targets_of[start:end] for j in targets]
        if not linked:
            return
        first, last = min(linked), max(linked)
        inside = self.sources_of[first : last + 1]
        if not all(start <= i < end for sources in inside for i in sources):
            return
        # A phrase may take in the unlinked words on either side.
        leftmost, rightmost = first, last
        while leftmost > 0 and not self.sources_of[leftmost - 1]:
            leftmost -= 1
        while rightmost + 1 < len(self.translation) and not self.sources_of[rightmost + 1]:
            rightmost += 1
        for left in range(leftmost, first + 1):
            for right in range(last, min(rightmost + 1, left + MAX_PHRASE_LENGTH)):
                yield " ".join(self.translation[left : right + 1])


def _sentences(tenses: Path, target: Path, links: Path) -> Iterator[_Sentence]:
    for lines in read_aligned(tenses, target, links):
        if lines[0].count("|") > lines[0].count(f"|{NULL}"):
            yield _Sentence(*lines)


def _smoothed(counts: Counter[str], prior: Shares) -> Shares:
    """Turn counts into shares, as if there were one more use, divided as the prior says."""
    total = counts.total() + 1
    return {tense: (counts[tense] + prior.get(tense, 0)) / total for tense in {**counts, **prior}}


def _as_text(shares: Shares) -> str:
    kept = sorted(tense for tense, share in shares.items() if share >= 0.005)
    return " ".join(f"{tense}={shares[tense]:.2f}" for tense in kept)


def _from_text(text: str) -> Shares:
    return {tense: float(share) for tense, share in (item.split("=") for item in text.split())}


def list_uses(tenses: Path, target: Path, links: Path, output: str) -> None:
    """List each use of a verb in a phrase pair, with its tense.

    Most pairs are used once. So each line also has the tenses of all uses of the verb with the same
    linked words, which are many more.
    """
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in _sentences(tenses, target, links):
        for position, tense in sentence.tenses.items():
            counts[sentence.linked_words(position)][tense] += 1

    def lines() -> Iterator[str]:
        for sentence in _sentences(tenses, target, links):
            for position, tense in sentence.tenses.items():
                prior = _as_text(_smoothed(counts[sentence.linked_words(position)], {}))
                for place, pair in sentence.phrases_around(position):
                    yield f"{pair} ||| {place} ||| {tense} ||| {prior}"

    write_lines(Path(output), lines())


def average_uses(uses: str, output: str) -> None:
    """Write `source ||| target ||| place of the verb ||| uses ||| share of each tense`."""

    def lines() -> Iterator[str]:
        rows = (line.rsplit(" ||| ", 2) for line in read_lines(Path(uses)))
        for verb_in_pair, group in groupby(rows, key=lambda row: row[0]):
            _, tenses, priors = zip(*group, strict=True)
            prior: Shares = defaultdict(float)
            for text, times in Counter(priors).items():
                for tense, share in _from_text(text).items():
                    prior[tense] += share * times / len(priors)
            shares = _smoothed(Counter(tenses), prior)
            yield f"{verb_in_pair} ||| {len(tenses)} ||| {_as_text(shares)}"

    write_lines(Path(output), lines())


class TenseTable:
    """The part of a table from `learning_step` that concerns some source phrases."""

    def __init__(self, table: Path, phrases: Iterable[bytes]) -> None:
        self._entries: dict[tuple[bytes, bytes, int], tuple[int, Shares]] = {}
        for line in look_up(phrases, table):
            source, target, place, uses, shares = line.split(BARS)
            self._entries[source, target, int(place)] = int(uses), _from_text(shares.decode())

    def score(self, labelled: bytes, target: bytes, pair_count: float) -> float:
        """Score a translation of a labelled phrase, from near 0 to 1 for the right tense."""
        source, score = bare(labelled), 1.0
        for place, token in enumerate(labelled.split()):
            tense = token.partition(b"|")[2].decode()
            if tense and tense != NULL:
                _, shares = self._entries.get((source, target, place), (0, {}))
                score *= max(_LOWEST_SCORE, min(1, shares.get(tense, 0) / ENOUGH))
        return score


def labellings_in(text: str | Path) -> dict[bytes, list[bytes]]:
    """Map each phrase of a text, without labels, to the ways in which the text labels it."""
    labellings = defaultdict(list)
    for phrase in sorted(phrases_in([text])):
        labellings[bare(phrase)].append(phrase)
    return labellings


def add_to_moses_table(text: str | Path, tenses: Path, table: str) -> None:
    """Key a table of bare words by the text's labelled phrases, and add the tense score."""
    labellings = labellings_in(text)
    scores = TenseTable(tenses, labellings)
    entries = Path(table).read_bytes().split(b"\n")[:-1]
    with Path(table).open("wb") as file:
        for entry in entries:
            source, target, features, links, counts = entry.split(BARS)[:5]
            pair_count = float(counts.split()[2])
            for phrase in labellings[source]:
                score = scores.score(phrase, target, pair_count)
                file.write(BARS.join([phrase, target, b"%b %g" % (features, score), links]) + b"\n")
