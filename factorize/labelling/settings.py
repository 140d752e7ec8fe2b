"""The options that choose a tagger and models, which every job that labels shares."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from attrs import field, frozen

from factorize.options import Option, PathName, Settings, as_paths

MinConfidence = Annotated[float, Option("A less probable label becomes NULL.", min=0, max=1)]


def as_models(given: Iterable[PathName]) -> tuple[Path, ...]:
    if isinstance(given, str | Path):
        raise TypeError("`models` is a list: write models=[name].")
    return as_paths(given)


@frozen(kw_only=True, slots=False)
class TaggerOptions(Settings):
    tagger: Annotated[
        Literal["builtin", "spacy", "treetagger"], Option("Who tags the parts of speech.")
    ] = "builtin"
    tagger_model: Annotated[
        str | None,
        Option("The spaCy pipeline (default: en_core_web_sm), or TreeTagger's folder.", "NAME|DIR"),
    ] = None


@frozen(kw_only=True, slots=False)
class ModelOptions(TaggerOptions):
    models: Annotated[
        tuple[Path, ...],
        Option(
            "boundedness (the default), boundedness-large, telicity, or a folder from "
            "`factorize train`. Give several for several factors a token.",
            "NAME|DIR",
            flag="--model",
        ),
    ] = field(default=(), converter=as_models)
