"""Looking around a dependency parse with spaCy's English relations."""

from factorize.errors import FactorizeError
from factorize.tagging import TaggedSentence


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
