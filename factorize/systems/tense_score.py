"""One more score for a table of bare words: does a translation have the tense of the label?

A table built from labelled text splits its counts among the labels, and lacks every pair of word
and label that it has not seen. This score leaves the baseline's table whole. It is learnt from the
true tenses of the training set, and applied to the predicted tenses of the text to translate.

A phrase with a whole English verb must hold the whole translating verb. Where two phrases share
`was later adopted`, the first must hold the auxiliary and the second the main verb. The labels of
the text to translate tell these roles apart, as verb_roles.py describes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned, read_lines
from factorize.jobs.store import step_version
from factorize.labelling.factors.moses import split_factors
from factorize.labels import NULL, LabelledVerb
from factorize.systems.engine import Step, call, sort
from factorize.systems.notation import parse_links, parse_span
from factorize.systems.phrases import BARS, MAX_PHRASE_LENGTH, bare, look_up, phrases_in, read_rows
from factorize.systems.verb_roles import BE, DO, MAIN, roles_in, split_label
from factorize.text.escaping import split_tokens

TABLE = "table"
# A translation that has the tense this often costs nothing. Rewarding a higher share would favour
# rare translations, whose few uses all happen to agree, over good ones.
_ENOUGH = 0.8
_LOWEST_SCORE = 0.02
# `said ||| dit` and `said ||| a` are a passé composé only if another phrase supplies the rest.
_CREDIT_FOR_A_PART = 0.2
_ANY_TENSE = "ANY"  # of `adopted ||| adopté` in a passive, whose auxiliary has the tense
_SENTENCES_AT_ONCE = 2000

Shares = dict[str, float]  # of each tense


def learning_step(folder: Path, tenses: Path, target: Path, links: Path) -> Step:
    """Plan the table that `TenseTable` reads.

    `tenses` is the training source, as `project_tenses` gives it.
    """
    listing = call(list_uses, tenses, target, links, "uses")
    return Step(folder, [listing, sort("uses"), call(average_uses, "uses", TABLE)], [TABLE])


@dataclass(frozen=True)
class _VerbWord:
    """The finite word or the main verb of an English verb, with what its translation tells."""

    position: int
    role: str
    tense: str
    partner: int  # the position of the other of the two words, or its own
    translation: range | None  # from the first word of the translating verb to its last

    def credit(self, source: range, target: range) -> float:
        """Tell how far a phrase pair holds the part of the translating verb that it should."""
        if self.translation is None:
            return 1.0
        first, last = self.translation[0], self.translation[-1]
        if self.partner in source:
            fits = first in target and last in target
        elif self.role == MAIN:  # the phrase before it supplies the auxiliary
            fits = last in target and (first == last or first not in target)
        else:
            fits = first in target and last not in target
        if fits:
            return 1.0
        # An auxiliary may have no word of its own in the translation: `did not ||| ne`.
        is_a_part = first in target or last in target or self.role in (BE, DO)
        return _CREDIT_FOR_A_PART if is_a_part else 0.0

    def shown_tense(self, source: range) -> str:
        """Give the tense that a phrase shows. A participle without its auxiliary suits any."""
        is_participle = self.translation is not None and len(self.translation) > 1
        is_alone = self.role == MAIN and self.partner not in source
        return _ANY_TENSE if is_participle and is_alone else self.tense


def _verb_words(verbs: Iterable[LabelledVerb], projected: str) -> Iterator[_VerbWord]:
    factors = split_factors(projected)[1]
    for verb in verbs:
        span = factors[verb.head][1]
        translation = None if span == "-" else parse_span(span)
        for position, role in roles_in(verb).items():
            partner = verb.indices[0] if role == MAIN else verb.head
            yield _VerbWord(position, role, verb.label, partner, translation)


class _Sentence:
    """A training pair with a labelled verb."""

    def __init__(self, source: str, target: str, links: str, verbs: Iterable[LabelledVerb]) -> None:
        self.words = split_factors(source)[0]
        self.verb_words = list(_verb_words(verbs, source))
        self.translation = split_tokens(target)
        self.targets_of: list[list[int]] = [[] for _ in self.words]
        self.sources_of: list[list[int]] = [[] for _ in self.translation]
        for i, j in parse_links(links):
            self.targets_of[i].append(j)
            self.sources_of[j].append(i)

    def linked_words(self, word: _VerbWord) -> tuple[str, ...]:
        """Give a source word and its role, followed by the target words that are linked to it."""
        linked = (self.translation[j] for j in self.targets_of[word.position])
        return self.words[word.position], word.role, *linked

    def phrases_around(self, position: int) -> Iterator[tuple[range, range]]:
        """Yield the source and target span of each phrase pair that holds this source word."""
        for start in range(max(0, position - MAX_PHRASE_LENGTH + 1), position + 1):
            for end in range(position + 1, min(len(self.words), start + MAX_PHRASE_LENGTH) + 1):
                for target in self._translations_of(start, end):
                    yield range(start, end), target

    def pair_text(self, source: range, target: range) -> str:
        words = self.words[source.start : source.stop]
        return " ".join([*words, "|||", *self.translation[target.start : target.stop]])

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
    from factorize.labelling.source_verbs import factored_sentences  # slow to import

    def has_verb(lines: tuple[str, ...]) -> bool:
        return lines[0].count(f"|{NULL}|") < len(split_tokens(lines[0]))

    remaining = filter(has_verb, read_aligned(tenses, target, links))
    while batch := list(islice(remaining, _SENTENCES_AT_ONCE)):
        labelled = factored_sentences([source for source, _, _ in batch], str(tenses))
        for (source, translation, linked), sentence in zip(batch, labelled, strict=True):
            yield _Sentence(source, translation, linked, sentence.verbs)


def _as_text(shares: Shares) -> str:
    kept = sorted(tense for tense, share in shares.items() if share >= 0.005)
    return " ".join(f"{tense}={shares[tense]:.2f}" for tense in kept)


def _from_text(text: str) -> Shares:
    return {tense: float(share) for tense, share in (item.split("=") for item in text.split())}


@step_version(2)
def list_uses(tenses: Path, target: Path, links: Path, output: str) -> None:
    """List each use of a verb in a phrase pair, with its tense.

    Most pairs are used once. So each line also has the usual tenses: those of all uses of the verb
    with the same linked words, which are many more.
    """
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in _sentences(tenses, target, links):
        for word in sentence.verb_words:
            counts[sentence.linked_words(word)][word.tense] += 1

    def uses_of(sentence: _Sentence, word: _VerbWord) -> Iterator[str]:
        similar = counts[sentence.linked_words(word)]
        for source, span in sentence.phrases_around(word.position):
            credit, shown = word.credit(source, span), word.shown_tense(source)
            # The links of a participle say nothing of the tense of a longer phrase.
            tenses = similar if word.role != MAIN else Counter({shown: similar.total()})
            # Half a use is held back, so that a verb seen once is not taken for certain.
            uses = similar.total() + 0.5
            own = _as_text({shown: credit})
            usual = _as_text({tense: credit * count / uses for tense, count in tenses.items()})
            place = f"{word.position - source.start}{word.role}"
            yield f"{sentence.pair_text(source, span)} ||| {place} ||| {own} ||| {usual}"

    sentences = _sentences(tenses, target, links)
    uses = (use for each in sentences for word in each.verb_words for use in uses_of(each, word))
    write_lines(Path(output), uses)


def average_uses(uses: str, output: str) -> None:
    """Write `source ||| target ||| place and role of the word ||| share of each tense`.

    The usual tenses count as one more use.
    """

    def lines() -> Iterator[str]:
        rows = (line.rsplit(" ||| ", 2) for line in read_lines(Path(uses)))
        for verb_in_pair, group in groupby(rows, key=lambda row: row[0]):
            # A common pair has very many uses, but few different texts.
            own: Counter[str] = Counter()
            usual: Counter[str] = Counter()
            for _, own_text, usual_text in group:
                own[own_text] += 1
                usual[usual_text] += 1
            count = own.total()
            shares: Shares = defaultdict(float)
            for texts, weight in (own, 1), (usual, 1 / count):
                for text, times in texts.items():
                    for tense, share in _from_text(text).items():
                        shares[tense] += share * times * weight / (count + 1)
            yield f"{verb_in_pair} ||| {_as_text(shares)}"

    write_lines(Path(output), lines())


class TenseTable:
    """The part of a table from `learning_step` that concerns some source phrases."""

    def __init__(self, table: Path, phrases: Iterable[bytes]) -> None:
        self._shares: dict[tuple[bytes, bytes, str], Shares] = {}
        for line in look_up(phrases, table):
            source, target, place, shares = line.split(BARS)
            self._shares[source, target, place.decode()] = _from_text(shares.decode())

    def score(self, labelled: bytes, target: bytes) -> float:
        """Score a translation of a labelled phrase, from near 0 to 1 for the right tense."""
        source, score = bare(labelled), 1.0
        labels = [split_label(token.partition(b"|")[2].decode()) for token in labelled.split()]
        has_auxiliary = False
        for place, (tense, role) in enumerate(labels):
            # A phrase with both words of a verb is scored once, at the auxiliary.
            if tense in ("", NULL) or (role == MAIN and has_auxiliary):
                continue
            has_auxiliary = role in (BE, DO)
            shares = self._shares.get((source, target, f"{place}{role}"), {})
            share = shares.get(tense, 0) + shares.get(_ANY_TENSE, 0)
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
    rows = read_rows(table)
    with Path(table).open("wb") as file:
        for source, target, features, links, *_ in rows:
            for phrase in labellings[source]:
                score = scores.score(phrase, target)
                file.write(BARS.join([phrase, target, b"%b %g" % (features, score), links]) + b"\n")
