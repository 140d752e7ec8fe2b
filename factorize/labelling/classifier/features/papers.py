"""The two papers' feature sets, which read a dependency parse with spaCy's English relations.

`friedrich-gateva-1` lacks their WordNet, CELEX and Gigaword features, which need lexicons that
factorize does not ship. `loaiciga-grisot-1` has the nine automatic features of their Experiment 2;
their list of 66 temporal adverbs is not published, so the one here follows its description.
"""

from collections.abc import Iterator, Sequence

from factorize.errors import FactorizeError
from factorize.labelling.classifier.features.clause_1 import read_word_lists
from factorize.labelling.simple_past import FoundVerb
from factorize.labelling.tagging import TaggedSentence


class ParseTree:
    def __init__(self, sentence: TaggedSentence) -> None:
        if sentence.heads is None or sentence.relations is None or sentence.lemmas is None:
            raise FactorizeError("these features need a parse. Use --tagger spacy.")
        self.words, self.tags = sentence.words, sentence.tags
        self.heads, self.relations = sentence.heads, sentence.relations
        self._lemmas = sentence.lemmas

    def lemma(self, index: int) -> str:
        return (self._lemmas[index] or self.words[index]).lower()

    def children(self, head: int, *relations: str) -> list[int]:
        """In sentence order; all of them, unless relations are named."""
        return [
            index
            for index, parent in enumerate(self.heads)
            if parent == head != index and (not relations or self.relations[index] in relations)
        ]

    def subject(self, verb: int) -> int | None:
        """A coordinated or controlled verb shares the subject of the verb above it."""
        for _ in self.heads:
            if subjects := self.children(verb, "nsubj", "nsubjpass", "expl"):
                return subjects[0]
            if self.relations[verb] not in ("conj", "xcomp"):
                break
            verb = self.heads[verb]
        return None


_PERSONS = {"i": 1, "we": 1, "you": 2}
_PLURAL_PRONOUNS = frozenset({"we", "they", "these", "those"})
_DETERMINER_TYPES = {"the": "definite", "a": "indefinite", "an": "indefinite"}
_DETERMINER_TYPES |= dict.fromkeys(("this", "that", "these", "those"), "demonstrative")
_TIME_NOUNS = frozenset(
    {"second", "minute", "hour", "day", "night", "morning", "evening", "week", "month", "year"}
    | {"decade", "century", "time", "moment", "while", "today", "yesterday", "tomorrow"}
)


def arguments(tree: ParseTree, verb: int) -> Iterator[tuple[str, int]]:
    """The head of each of the verb's noun phrases, with its role."""
    if (subject := tree.subject(verb)) is not None:
        yield "subject", subject
    for child in tree.children(verb, "dobj", "dative"):
        yield "object" if tree.relations[child] == "dobj" else "indirect-object", child
    for preposition in tree.children(verb, "prep"):
        for child in tree.children(preposition, "pobj"):
            yield "prepositional-object", child


def friedrich_gateva_features(verb: FoundVerb) -> list[str]:
    tree, head = ParseTree(verb.sentence), verb.group.head
    features = [f"verb={verb.group.lemma}", *_verb_form(tree, head), *_modifiers(tree, head)]
    for role, noun in arguments(tree, head):
        features += [f"{role}={fact}" for fact in _noun_phrase(tree, noun)]
    return list(dict.fromkeys(features))


def _verb_form(tree: ParseTree, verb: int) -> Iterator[str]:
    tag = tree.tags[verb]
    auxiliaries = tree.children(verb, "aux", "auxpass")
    lemmas = [tree.lemma(index) for index in auxiliaries]
    first = auxiliaries[0] if auxiliaries else verb
    tenses = {"VBD": "past", "VBZ": "present", "VBP": "present", "MD": "modal"}
    tense = tenses.get(tree.tags[first], "non-finite")
    if tense == "modal" and tree.lemma(first) in ("will", "shall", "'ll"):
        tense = "future"
    is_perfect = "have" in lemmas
    is_progressive = "be" in lemmas and "VBG" in (tag, *(tree.tags[i] for i in auxiliaries))
    yield f"tense=tag {tag}"
    yield f"tense={tense}"
    yield f"tense={tense}{' perfect' * is_perfect}{' progressive' * is_progressive}"
    if is_perfect:
        yield "tense=perfect"
    if is_progressive:
        yield "tense=progressive"
    yield f"voice={'passive' if tree.children(verb, 'auxpass', 'nsubjpass') else 'active'}"


def _modifiers(tree: ParseTree, verb: int) -> Iterator[str]:
    modifiers = tree.children(verb, "advmod", "npadvmod", "advcl", "prep", "prt")
    yield f"modifier=count {min(len(modifiers), 3)}"
    for child in modifiers:
        if tree.relations[child] in ("advmod", "prep", "prt"):
            yield f"modifier={tree.relations[child]} {tree.lemma(child)}"
        if tree.relations[child] == "advmod":
            yield f"modifier=degree {tree.tags[child]}"
        if any(tree.lemma(noun) in _TIME_NOUNS for noun in (child, *tree.children(child, "pobj"))):
            yield "modifier=temporal"


def _noun_phrase(tree: ParseTree, noun: int) -> Iterator[str]:
    tag, lemma = tree.tags[noun], tree.lemma(noun)
    is_plural = tag in ("NNS", "NNPS") or lemma in _PLURAL_PRONOUNS
    determiner = _determiner_type(tree, noun)
    yield f"lemma {lemma}"
    yield "plural" if is_plural else "singular"
    yield f"person {_PERSONS.get(lemma, 3)}"
    yield f"type {tag.removesuffix('S')}"
    yield f"determiner {determiner}"
    if tag == "NNS" and determiner == "none":
        yield "bare plural"
    yield f"relation {tree.relations[noun]}"
    yield f"relation {tree.relations[noun]} of {tree.relations[tree.heads[noun]]}"


def _determiner_type(tree: ParseTree, noun: int) -> str:
    for child in tree.children(noun, "det", "poss", "nummod"):
        if tree.relations[child] != "det":
            return "possessive" if tree.relations[child] == "poss" else "number"
        return _DETERMINER_TYPES.get(tree.lemma(child), "quantifier")
    return "none"


_EXPRESSIONS = read_word_lists("temporal_adverbs.toml")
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
