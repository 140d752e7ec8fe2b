"""The feature set `friedrich-gateva-1`: what their features take from a parse, in any tense.

Their WordNet, CELEX and Gigaword features need lexicons that factorize does not ship.
"""

from collections.abc import Iterator

from factorize.classifier.features.parse_tree import ParseTree
from factorize.simple_past import FoundVerb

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
