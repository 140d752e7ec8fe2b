"""The feature set `loaiciga-grisot-1`: the nine automatic features of their Experiment 2."""

from factorize.aspect.parse_tree import ParseTree
from factorize.aspect.temporal_adverbs import TEMPORAL_ADVERBS, temporal_adverbs
from factorize.simple_past import FoundVerb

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
