"""The feature set `loaiciga-grisot-1`: the nine automatic features of their Experiment 2.

Their list of 66 temporal adverbs is not published, so the one here follows its description.
Stored models depend on it, so it cannot change.
"""

from collections.abc import Sequence

from factorize.classifier.features.parse_tree import ParseTree
from factorize.simple_past import FoundVerb

_EXPRESSIONS = {
    "synchrony": """
        all along, all day, all night, all the time, all the while, always, as long as,
        at that moment, at that time, at the same time, at the time, concurrently, constantly,
        continually, continuously, currently, during, every day, every year, for a long time,
        for a while, for years, frequently, in the meantime, in those days, meanwhile, now, often,
        regularly, simultaneously, sometimes, still, throughout, usually, when, whenever, while,
        whilst
    """,
    "asynchrony": """
        after, afterward, afterwards, ago, already, as soon as, at first, at last, at once, before,
        beforehand, by then, earlier, eventually, finally, formerly, immediately, in the end,
        initially, last month, last week, last year, later, next, no longer, once, originally,
        previously, prior to, recently, shortly, since, soon, subsequently, suddenly, then,
        thereafter, thereupon, till, ultimately, until, yesterday
    """,
}
TEMPORAL_ADVERBS = {
    expression.strip(): kind
    for kind, expressions in _EXPRESSIONS.items()
    for expression in expressions.split(",")
}
_MOST_WORDS = max(len(expression.split()) for expression in TEMPORAL_ADVERBS)


def temporal_adverbs(words: Sequence[str]) -> list[str]:
    """The expressions in a sentence. The longest wins: `at once` is not also `once`."""
    found, start = [], 0
    while start < len(words):
        lengths = range(_MOST_WORDS, 0, -1)
        phrases = (" ".join(words[start : start + length]).lower() for length in lengths)
        expression = next((phrase for phrase in phrases if phrase in TEMPORAL_ADVERBS), "")
        if expression:
            found.append(expression)
        start += expression.count(" ") + 1
    return found


NEAREST_CHILDREN = 3


def loaiciga_grisot_features(verb: FoundVerb) -> list[str]:
    tree, group = ParseTree(verb.sentence), verb.group
    parent = tree.heads[group.head]
    is_root = parent == group.head
    children = [child for child in tree.children(group.head) if child not in group.indices]
    nearest = sorted(children, key=lambda child: abs(child - group.head))[:NEAREST_CHILDREN]
    adverbs = temporal_adverbs(tree.words)
    features = [
        f"verb-token={' '.join(tree.words[index].lower() for index in group.indices)}",
        f"infinitive={group.lemma}",
        f"position={group.indices[0] + 1}",
        f"verb-tags={'+'.join(tree.tags[index] for index in group.indices)}",
        f"head=word {'ROOT' if is_root else tree.lemma(parent)}",
        f"head=tag {'ROOT' if is_root else tree.tags[parent]}",
        *(f"child-relations={tree.relations[child]}" for child in nearest),
        *(f"child-tags={tree.tags[child]}" for child in nearest),
        *(f"adverb={adverb}" for adverb in adverbs),
        *(f"adverb-type={TEMPORAL_ADVERBS[adverb]}" for adverb in adverbs),
    ]
    return list(dict.fromkeys(features))
