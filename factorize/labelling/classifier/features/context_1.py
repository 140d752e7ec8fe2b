"""The feature set `context-1`: the words around a verb, and the other verbs of its sentence.

A translator's choice of tense follows set phrases and the sequence of tenses. These features are
many and sparse, so they pay only with the thousands of verbs that a parallel corpus gives. Stored
models depend on every choice here, so none may change.
"""
# ruff: noqa: SIM905

from factorize.labelling.classifier.features.clause_1 import ADVERBS, FINITE, Clause
from factorize.labelling.simple_past import FoundVerb

_AUXILIARIES = frozenset("am is are was were has have had do does did".split())
_LINKS = frozenset(
    "after although and as because before but how if since that though until "
    "what when where whether which while who why".split()
)
_LINK_REACH = 11  # words before the verb


def context_features(verb: FoundVerb) -> list[str]:
    """List the features of a verb's neighbours, of the other finite verbs, and of every word."""
    clause, lemma, pattern = Clause(verb), verb.group.lemma, verb.group.pattern
    form = f"be {lemma}-ed" if pattern == "passive" else lemma
    kind = form if form in ("be", "have") else pattern
    every_word = [f"word={word}" for word in dict.fromkeys(clause.words) if word]
    return [*_neighbours(clause, form, kind), *_other_verbs(clause, form, kind), *every_word]


def _neighbours(clause: Clause, form: str, kind: str) -> list[str]:
    words, first, head = clause.words, clause.first, clause.head
    left, left_tags = ([each[first - n] for n in (3, 2, 1)] for each in (words, clause.tags))
    right, right_tags = (each[head + 1 : head + 4] for each in (words, clause.tags))
    return [
        *(f"word{n}={word}" for n, word in enumerate(left, -3)),
        *(f"word+{n}={word}" for n, word in enumerate(right, 1)),
        *(f"inside={word}" for word in words[first + 1 : head]),
        f"before={left[1]} {left[2]}",
        f"after={right[0]} {right[1]}",
        f"phrase={left[2]} [{form}]",
        f"phrase={left[1]} {left[2]} [{form}]",
        f"phrase={left[2]} [{form}] {right[0]}",
        f"phrase=[{form}] {right[0]} {right[1]}",
        f"tags={left_tags[1]} {left_tags[2]} [{kind}]",
        f"tags=[{kind}] {right_tags[0]} {right_tags[1]}",
        f"tags-before={' '.join(left_tags)}",
        f"tags-after={' '.join(right_tags)}",
        f"opening={words[0]}",
        f"opening={words[0]} {words[1]}",
        f"place={min(first, 30) // 4}",
    ]


def _other_verbs(clause: Clause, form: str, kind: str) -> list[str]:
    """Describe the finite verbs on either side, and the word that links this clause to them."""
    words, tags = clause.words, clause.tags
    earlier = [i for i in range(clause.first) if tags[i] in FINITE]
    later = [i for i in range(clause.head + 1, len(tags)) if tags[i] in FINITE]
    pasts = [words[i] for i in earlier + later if tags[i] == "VBD"]
    # Position -1 is the padding, with an empty word and tag.
    at_previous, at_next = max(earlier, default=-1), min(later, default=-1)
    previous, following = _tense_at(clause, at_previous), _tense_at(clause, at_next)
    opener = "verb" if tags[clause.start - 1] in FINITE else words[clause.start - 1]
    features = [
        f"previous-verb={words[at_previous]}",
        f"next-verb={words[at_next]}",
        f"previous-tense={previous}",
        f"next-tense={following}",
        f"tenses={previous}, {following}",
        f"kind+previous-tense={kind}, {previous}",
        f"kind+next-tense={kind}, {following}",
        f"kind+pasts={kind}, {min(len(pasts), 3)}",
        f"verb+previous-tag={form}, {tags[at_previous]}",
        f"opener+previous-tense={opener}, {previous}",
        f"opener+next-tense={opener}, {following}",
        f"opener+kind={opener}, {kind}",
        f"opener+verb={opener}, {form}",
        f"closer={words[clause.end]}",
        *(f"other-tense={_tense_at(clause, i)}" for i in earlier + later),
        *(f"other-past={word}" for word in pasts),
    ]
    nearby = range(max(0, clause.first - _LINK_REACH), clause.first)
    if links := [i for i in nearby if words[i] in _LINKS]:
        link, before = words[links[-1]], links[-1] - 1
        features += (
            f"link={link}",
            f"link={words[before]} {link}",
            f"link+kind={link}, {kind}",
            f"link+kind={tags[before]} {link}, {kind}",
            f"link+previous-tense={link}, {previous}",
            f"link+next-tense={link}, {following}",
        )
    return list(dict.fromkeys(features))


def _tense_at(clause: Clause, finite: int) -> str:
    """Name a finite verb's English tense: `VBZ`, `would`, or `had VBN`."""
    word, tag = clause.words[finite], clause.tags[finite]
    if tag != "MD" and word not in _AUXILIARIES:
        return tag
    following = next(each for each in clause.tags[finite + 1 :] if each not in ADVERBS)
    return f"{word} {following}" if following in ("VBN", "VBG") else word
