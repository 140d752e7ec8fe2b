"""From lines of English to labelled sentences."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from factorize.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.corpus.escaping import escape_reserved, split_tokens
from factorize.corpus.lines import in_batches
from factorize.errors import FactorizeError
from factorize.factors.moses import OPENNMT_SEPARATOR, looks_factored
from factorize.labels import NULL, LabelledSentence, LabelledVerb, Prediction
from factorize.simple_past import FoundVerb, find_verbs
from factorize.tagging import Tagger, load_tagger


@dataclass(frozen=True)
class LabelSettings:
    """All that decides the labels. Small and hashable, so that it can travel to workers."""

    tagger: str = "builtin"
    tagger_model: str | None = None
    models: tuple[Path, ...] = ()  # none means the shipped one
    min_confidence: float = 0.0
    explain: bool = False


class Labeller:
    def __init__(self, settings: LabelSettings) -> None:
        if not 0 <= settings.min_confidence <= 1:
            raise FactorizeError("--min-confidence is a probability: give a number from 0 to 1.")
        self.settings = settings
        self.models = [AspectModel.load(path) for path in settings.models or [SHIPPED_MODEL]]

    @cached_property
    def tagger(self) -> Tagger:
        parse = any(model.needs_parse for model in self.models)
        return load_tagger(self.settings.tagger, self.settings.tagger_model, parse=parse)

    def label_lines(
        self, lines: Sequence[str], *, tokenized: bool, name: str = "input", first_line: int = 1
    ) -> list[LabelledSentence]:
        """`name` and `first_line` place the lines, for messages."""
        known = {label for model in self.models for label in model.labels}
        for number, line in enumerate(lines, first_line):
            if ("|" in line or OPENNMT_SEPARATOR in line) and looks_factored(line, known):
                raise FactorizeError(
                    f"{name}:{number}: this line already has factors. Give the plain text, "
                    "or write &#124; for a bar that belongs to a word."
                )
        if tokenized:
            return self.label_tokens([split_tokens(escape_reserved(line)) for line in lines])
        from factorize.corpus.tokenizer import tokenizer_for  # slow to import

        return self.label_tokens(list(map(tokenizer_for("en").tokenize, lines)))

    def label_tokens(self, sentences: Sequence[Sequence[str]]) -> list[LabelledSentence]:
        """Label one batch of sentences whose tokens are escaped for Moses."""
        return self.label_verbs(sentences, find_verbs(self.tagger, sentences))

    def label_verbs(
        self, sentences: Sequence[Sequence[str]], found: Sequence[Sequence[FoundVerb]]
    ) -> list[LabelledSentence]:
        verbs = [verb for of_sentence in found for verb in of_sentence]
        by_model = (model.predict(verbs, explain=self.settings.explain) for model in self.models)
        labelled = map(self._labelled, verbs, zip(*by_model, strict=True))
        return [
            LabelledSentence(tokens, tuple(next(labelled) for _ in of_sentence), len(self.models))
            for tokens, of_sentence in zip(sentences, found, strict=True)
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


@cache
def labeller_for(settings: LabelSettings) -> Labeller:
    """One labeller a process, however many shards a worker is given."""
    return Labeller(settings)


def _text_of(line: object) -> str:
    if not isinstance(line, str):
        raise TypeError(f"each line must be a str, not {type(line).__name__}.")
    return line.removeprefix("\ufeff")  # `open` leaves a byte-order mark in the first line


def label(
    lines: Iterable[str],
    *,
    tokenized: bool = False,
    tagger: str = "builtin",
    tagger_model: str | None = None,
    models: Iterable[str | os.PathLike[str]] = (),
    min_confidence: float = 0.0,
) -> Iterator[LabelledSentence]:
    """Label English sentences, lazily: one result for each, in order."""
    if isinstance(lines, str | os.PathLike) or isinstance(models, str | os.PathLike):
        raise TypeError("`lines` and `models` are lists: write label([sentence]).")
    labeller = Labeller(
        LabelSettings(tagger, tagger_model, tuple(map(Path, models)), min_confidence)
    )
    return (
        sentence
        for batch in in_batches(map(_text_of, lines))
        for sentence in labeller.label_lines(
            batch.lines, tokenized=tokenized, first_line=batch.first_line
        )
    )
