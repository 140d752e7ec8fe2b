"""Part-of-speech taggers behind one protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from factorize.errors import FactorizeError


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    words: Sequence[str]
    tags: Sequence[str]  # Penn Treebank
    # Only from a tagger that parses. The root is its own head.
    heads: Sequence[int] | None = None
    relations: Sequence[str] | None = None
    lemmas: Sequence[str] | None = None


class Tagger(Protocol):
    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        """Tag sentences of Penn words, keeping every word."""

    def worth_tagging(self, sentences: Sequence[Sequence[str]]) -> Sequence[int]:
        """List the sentences, given in users' tokens, that may hold a past verb."""
        return [number for number, tokens in enumerate(sentences) if tokens]


@cache
def load_tagger(name: str = "builtin", model: str | None = None, *, parse: bool = False) -> Tagger:
    """Load a tagger once. `model` is a spaCy pipeline's name or folder, or TreeTagger's folder."""
    if name == "spacy":
        from factorize.tagging.spacy_tagger import DEFAULT_PIPELINE, SpacyTagger

        return SpacyTagger(model or DEFAULT_PIPELINE, parse=parse)
    if name not in ("builtin", "treetagger"):
        raise FactorizeError(f"no tagger is called {name!r}. Choose builtin, spacy or treetagger.")
    if parse:
        raise FactorizeError(
            f"this model needs a parse, which the {name} tagger does not give. Use --tagger spacy."
        )
    if name == "treetagger":
        from factorize.tagging.treetagger import TreeTagger

        return TreeTagger(model)
    if model:
        raise FactorizeError("--tagger-model goes with --tagger spacy or --tagger treetagger.")
    from factorize.tagging.builtin import BuiltinTagger

    return BuiltinTagger()
