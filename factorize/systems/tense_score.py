"""One more score for a table of bare words: does a translation have the tense of the label?

A table built from labelled text splits its counts among the labels, and lacks every pair of word
and label that it has not seen. This score leaves the baseline's table whole. It is learnt from the
true tenses of the training set, and applied to the predicted tenses of the text to translate.

Only a verb's finite word is scored, since `adopté` in `was adopted` suits every tense. So only that
word may have a label in the text to translate.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.labelling.factors.moses import split_factors
from factorize.labels import NULL
from factorize.systems.engine import Step, call, sort
from factorize.systems.phrases import BARS, MAX_PHRASE_LENGTH, bare, look_up, phrases_in
from factorize.text.escaping import split_tokens

TABLE = "table"
# A translation that has the tense this often costs nothing. Rewarding a higher share would favour
# rare translations, whose few uses all happen to agree, over good ones.
_ENOUGH = 0.8
_LOWEST_SCORE = 0.02
# `said ||| dit` has the passé composé only if another phrase supplies the auxiliary.
_CREDIT_WITHOUT_AUXILIARY = 0.2

Shares = dict[str, float]  # of each tense


def learning_step(folder: Path, tenses: Path, target: Path, links: Path) -> Step:
    """Plan the table that `TenseTable` reads.

    `tenses` is the training source as word|TENSE|N, where the translating verb starts at token N.
    """
    listing = call(list_uses, tenses, target, links, "uses")
    return Step(folder, [listing, sort("uses"), call(average_uses, "uses", TABLE)], [TABLE])


class _Sentence:
    """A training pair with a labelled verb."""

    def __init__(self, source: str, target: str, links: str) -> None:
        self.words, factors = split_factors(source)
        self.tenses: dict[int, str] = {}  # by the position of the verb's first word
        self._translated_at: dict[int, int] = {}
        for position, (tense, start) in enumerate(factors):
            if start.isdigit():
                if int(start) in self._translated_at.values():
                    continue  # a later word of the same verb
                self._translated_at[position] = int(start)
            if tense != NULL:
                self.tenses[position] = tense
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

    def phrases_around(self, position: int) -> Iterator[tuple[range, range]]:
        """Yield the source and target span of each phrase pair that holds this source word."""
        for start in range(max(0, position - MAX_PHRASE_LENGTH + 1), position + 1):
            for end in range(position + 1, min(len(self.words), start + MAX_PHRASE_LENGTH) + 1):
                for target in self._translations_of(start, end):
                    yield range(start, end), target

    def pair_text(self, source: range, target: range) -> str:
        words = self.words[source.start : source.stop]
        return " ".join([*words, "|||", *self.translation[target.start : target.stop]])

    def credit(self, position: int, target: range) -> float:
        """Tell how far this part of the translation shows the verb's tense."""
        start = self._translated_at.get(position)
        return 1.0 if start is None or start in target else _CREDIT_WITHOUT_AUXILIARY

    def _translations_of(self, start: int, end: int) -> Iterator[range]:
        """Yield the target spans that Moses extracts for these source words (Och & Ney 2004)."""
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
                yield range(left, right + 1)


def _sentences(tenses: Path, target: Path, links: Path) -> Iterator[_Sentence]:
    for lines in read_aligned(tenses, target, links):
        has_verb = lines[0].count(f"|{NULL}|") < len(split_tokens(lines[0]))
        if has_verb:
            yield _Sentence(*lines)


def _as_text(shares: Shares) -> str:
    kept = sorted(tense for tense, share in shares.items() if share >= 0.005)
    return " ".join(f"{tense}={shares[tense]:.2f}" for tense in kept)


def _from_text(text: str) -> Shares:
    return {tense: float(share) for tense, share in (item.split("=") for item in text.split())}


def list_uses(tenses: Path, target: Path, links: Path, output: str) -> None:
    """List each use of a verb in a phrase pair, with its tense.

    Most pairs are used once. So each line also has the usual tenses: those of all uses of the verb
    with the same linked words, which are many more.
    """
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in _sentences(tenses, target, links):
        for position, tense in sentence.tenses.items():
            counts[sentence.linked_words(position)][tense] += 1

    def uses_of(sentence: _Sentence, position: int) -> Iterator[str]:
        similar = counts[sentence.linked_words(position)]
        # Half a use is held back, so that a verb seen once is not taken for certain.
        uses = similar.total() + 0.5
        for source, span in sentence.phrases_around(position):
            credit, place = sentence.credit(position, span), position - source.start
            own = _as_text({sentence.tenses[position]: credit})
            usual = _as_text({tense: credit * count / uses for tense, count in similar.items()})
            yield f"{sentence.pair_text(source, span)} ||| {place} ||| {own} ||| {usual}"

    sentences = _sentences(tenses, target, links)
    uses = (use for each in sentences for verb in each.tenses for use in uses_of(each, verb))
    write_lines(Path(output), uses)


def average_uses(uses: str, output: str) -> None:
    """Write `source ||| target ||| place of the verb ||| share of each tense`.

    The usual tenses count as one more use.
    """

    def lines() -> Iterator[str]:
        rows = (line.rsplit(" ||| ", 2) for line in read_lines(Path(uses)))
        for verb_in_pair, group in groupby(rows, key=lambda row: row[0]):
            _, own, usual = zip(*group, strict=True)
            shares: Shares = defaultdict(float)
            for texts, weight in (own, 1), (usual, 1 / len(usual)):
                for text, times in Counter(texts).items():
                    for tense, share in _from_text(text).items():
                        shares[tense] += share * times * weight / (len(own) + 1)
            yield f"{verb_in_pair} ||| {_as_text(shares)}"

    write_lines(Path(output), lines())


class TenseTable:
    """The part of a table from `learning_step` that concerns some source phrases."""

    def __init__(self, table: Path, phrases: Iterable[bytes]) -> None:
        self._shares: dict[tuple[bytes, bytes, int], Shares] = {}
        for line in look_up(phrases, table):
            source, target, place, shares = line.split(BARS)
            self._shares[source, target, int(place)] = _from_text(shares.decode())

    def score(self, labelled: bytes, target: bytes) -> float:
        """Score a translation of a labelled phrase, from near 0 to 1 for the right tense."""
        source, score = bare(labelled), 1.0
        for place, token in enumerate(labelled.split()):
            tense = token.partition(b"|")[2].decode()
            if tense and tense != NULL:
                share = self._shares.get((source, target, place), {}).get(tense, 0)
                score *= max(_LOWEST_SCORE, min(1, share / _ENOUGH))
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
            source, target, features, links = entry.split(BARS)[:4]
            for phrase in labellings[source]:
                score = scores.score(phrase, target)
                file.write(BARS.join([phrase, target, b"%b %g" % (features, score), links]) + b"\n")
