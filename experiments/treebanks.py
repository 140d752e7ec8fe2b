"""English treebanks, with the Simple Past groups that their gold trees imply."""

from collections.abc import Iterator
from dataclasses import dataclass

import conllu

from experiments.data import lines_of
from factorize.labelling.tagging.verb_forms import is_participle


@dataclass(frozen=True)
class GoldSentence:
    words: list[str]
    tags: list[str]
    groups: set[tuple[int, ...]]


class _Tree:
    def __init__(self, sentence: conllu.TokenList) -> None:
        self.tokens = {token["id"]: token for token in sentence if isinstance(token["id"], int)}

    def children(self, head: int, *relations: str) -> list[int]:
        return [i for i, t in self.tokens.items() if t["head"] == head and t["deprel"] in relations]

    def is_form(self, index: int, form: str) -> bool:
        token = self.tokens[index]
        # The treebanks call `concerned` in `was concerned` an adjective; here it is a passive.
        return token["xpos"] == form or (
            form == "VBN" and token["xpos"] == "JJ" and is_participle(token["form"].lower())
        )

    def with_particles(self, verb: int) -> list[int]:
        return [verb, *self.children(verb, "compound:prt")]

    def sharing_auxiliary(self, head: int, form: str) -> list[int]:
        words = self.with_particles(head)
        for conjunct in self.children(head, "conj"):
            own = self.children(conjunct, "aux", "aux:pass", "cop", "nsubj", "nsubj:pass", "mark")
            if self.is_form(conjunct, form) and not own:
                words += self.with_particles(conjunct)
        return words

    def group_of(self, finite: int) -> list[int]:
        token = self.tokens[finite]
        head = token["head"]
        if token["lemma"] == "get":
            for complement in self.children(finite, "xcomp"):
                if self.is_form(complement, "VBN") and not self.children(finite, "obj"):
                    return [finite, *self.sharing_auxiliary(complement, "VBN")]
        if token["deprel"] not in ("aux", "aux:pass", "cop"):
            return self.with_particles(finite)
        if any(i > finite and self.tokens[i]["xpos"] == "TO" for i in self.children(head, "mark")):
            return [finite]  # was to go
        auxiliaries = self.children(head, "aux", "aux:pass", "cop")
        if token["lemma"] == "do":
            verb = max(auxiliaries) if self.tokens[head]["xpos"] != "VB" else head
            return [finite, *(self.sharing_auxiliary(head, "VB") if verb == head else [verb])]
        later = [self.tokens[i]["xpos"] for i in auxiliaries if i > finite]
        if token["deprel"] == "cop":
            is_passive = self.is_form(head, "VBN") and head > finite and len(auxiliaries) == 1
            return [finite, *(self.sharing_auxiliary(head, "VBN") if is_passive else [])]
        if token["lemma"] == "have" or "VBG" in later or self.tokens[head]["xpos"] == "VBG":
            return []
        return [finite, *self.sharing_auxiliary(head, "VBN")]

    def groups(self) -> Iterator[tuple[int, ...]]:
        for index, token in self.tokens.items():
            if token["xpos"] == "VBD" and (group := self.group_of(index)):
                yield tuple(sorted({member - 1 for member in group}))


def gold_sentences(treebank: str) -> list[GoldSentence]:
    trees = map(_Tree, conllu.parse("\n".join(lines_of(treebank)) + "\n"))
    return [
        GoldSentence(
            [token["form"] for token in tree.tokens.values()],
            [token["xpos"] for token in tree.tokens.values()],
            set(tree.groups()),
        )
        for tree in trees
    ]
