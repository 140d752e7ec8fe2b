"""Part-of-speech taggers behind one protocol."""

from functools import cache

from factorize.errors import FactorizeError
from factorize.labelling.tagging.protocol import TaggedSentence, Tagger

__all__ = ["TaggedSentence", "Tagger", "load_tagger"]


@cache
def load_tagger(name: str = "builtin", model: str | None = None, *, parse: bool = False) -> Tagger:
    """Load a tagger once. `model` is a spaCy pipeline's name or folder, or TreeTagger's folder."""
    if name == "spacy":
        from factorize.labelling.tagging.spacy_tagger import DEFAULT_PIPELINE, SpacyTagger

        return SpacyTagger(model or DEFAULT_PIPELINE, parse=parse)
    if name not in ("builtin", "treetagger"):
        raise FactorizeError(f"no tagger is called {name!r}. Choose builtin, spacy or treetagger.")
    if parse:
        raise FactorizeError(
            f"this model needs a parse, which the {name} tagger does not give. Use --tagger spacy."
        )
    if name == "treetagger":
        from factorize.labelling.tagging.treetagger import TreeTagger

        return TreeTagger(model)
    if model:
        raise FactorizeError("--tagger-model goes with --tagger spacy or --tagger treetagger.")
    from factorize.labelling.tagging.builtin import BuiltinTagger

    return BuiltinTagger()
