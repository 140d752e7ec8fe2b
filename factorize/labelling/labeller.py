"""From lines of English to labelled sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Self

from factorize.formats.lines import BATCH_LINES
from factorize.labelling.classifier.model import (
    MODEL_FILES,
    SHIPPED_MODEL,
    AspectModel,
    model_folder,
)
from factorize.labelling.factors.moses import refuse_factors
from factorize.labelling.settings import LabelOptions
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import Tagger, load_tagger
from factorize.labels import NULL, LabelledSentence, LabelledVerb, Prediction
from factorize.text.escaping import escape_reserved, split_tokens

# An encoder is so slow that a progress bar would stand still for minutes on a usual batch.
_ENCODER_BATCH_LINES = 128


@dataclass(frozen=True)
class LabelSettings:
    """All that decides the labels. Small and hashable, so that it can travel to workers."""

    tagger: str = "builtin"
    tagger_model: str | None = None
    models: tuple[Path, ...] = ()  # none means the shipped one
    min_confidence: float = 0.0
    explain: bool = False
    # Settings made after a model was trained again are unequal to the old, so it is read again.
    file_versions: tuple[tuple[int, int], ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        files = [model_folder(model) / name for model in self.models for name in MODEL_FILES]
        found = [file.stat() for file in files if file.is_file()]
        versions = tuple((each.st_ino, each.st_mtime_ns) for each in found)
        object.__setattr__(self, "file_versions", versions)

    @classmethod
    def of(cls, options: LabelOptions) -> Self:
        return cls(
            options.tagger,
            options.tagger_model,
            options.models,
            options.min_confidence,
            options.explain,
        )


class Labeller:
    def __init__(self, settings: LabelSettings) -> None:
        self.settings = settings
        self.models = [AspectModel.load(path) for path in settings.models or [SHIPPED_MODEL]]

    @property
    def batch_lines(self) -> int:
        """How many lines to give it at a time."""
        is_slow = any(model.needs_encoder for model in self.models)
        return _ENCODER_BATCH_LINES if is_slow else BATCH_LINES

    @property
    def gigabytes(self) -> float:
        """How much memory a process needs to run it."""
        if any(model.needs_encoder for model in self.models):
            return 3.0
        return 1.0 if self.settings.tagger == "spacy" else 0.5

    def check_ready(self) -> None:
        """Load the tagger and any encoder, so that a missing part fails before work begins."""
        self.tagger.tag([])
        for model in self.models:
            model.features.load()

    @cached_property
    def tagger(self) -> Tagger:
        parse = any(model.needs_parse for model in self.models)
        return load_tagger(self.settings.tagger, self.settings.tagger_model, parse=parse)

    def label_lines(
        self, lines: Sequence[str], *, tokenized: bool, name: str = "input", first_line: int = 1
    ) -> list[LabelledSentence]:
        """Label one batch of lines. `name` and `first_line` place them, for messages."""
        known = {label for model in self.models for label in model.labels}
        refuse_factors(enumerate(lines, first_line), name, known)
        if tokenized:
            return self.label_tokens([split_tokens(escape_reserved(line)) for line in lines])
        from factorize.text.tokenizer import tokenizer_for  # slow to import

        return self.label_tokens(list(map(tokenizer_for("en").tokenize, lines)))

    def label_tokens(self, sentences: Sequence[Sequence[str]]) -> list[LabelledSentence]:
        """Label one batch of sentences whose tokens are escaped for Moses."""
        return self.label_verbs(sentences, find_verbs(self.tagger, sentences))

    def label_verbs(
        self, sentences: Sequence[Sequence[str]], found: Sequence[Sequence[FoundVerb]]
    ) -> list[LabelledSentence]:
        verbs = [verb for sentence_verbs in found for verb in sentence_verbs]
        by_model = (model.predict(verbs, explain=self.settings.explain) for model in self.models)
        labelled = map(self._labelled, verbs, zip(*by_model, strict=True))
        return [
            LabelledSentence(tokens, tuple(islice(labelled, len(sentence_verbs))), len(self.models))
            for tokens, sentence_verbs in zip(sentences, found, strict=True)
        ]

    def _labelled(self, verb: FoundVerb, predictions: tuple[Prediction, ...]) -> LabelledVerb:
        if threshold := self.settings.min_confidence:
            predictions = tuple(
                p if p.probability >= threshold else replace(p, label=NULL) for p in predictions
            )
        group = verb.group
        return LabelledVerb(
            verb.positions, verb.head_position, group.lemma, group.pattern, predictions
        )


@lru_cache(maxsize=8)
def labeller_for(settings: LabelSettings) -> Labeller:
    """Load a labeller once in a process, however many shards a worker is given."""
    return Labeller(settings)
