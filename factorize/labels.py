"""Labelled verbs and sentences: what the classifier hands to every later stage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

BOUNDED = "BOUNDED"
UNBOUNDED = "UNBOUNDED"
NULL = "NULL"
_LABEL = re.compile(r"\w[\w+.-]{0,39}")


def is_safe_label(label: str) -> bool:
    """Whether a label can stand as a factor in every toolkit's format."""
    return bool(_LABEL.fullmatch(label)) and label != NULL


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str
    probability: float
    # On request: the features that weighed most, each with its push towards the label.
    reasons: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class LabelledVerb:
    indices: tuple[int, ...]  # into the sentence's tokens
    head: int  # the main verb's index
    lemma: str
    pattern: str
    predictions: tuple[Prediction, ...]  # one for each model
    # `factorize.label` adds the words as they were given, and the start and end of each there.
    text: str = field(default="", compare=False)
    spans: tuple[tuple[int, int], ...] = field(default=(), compare=False)

    @property
    def label(self) -> str:
        return self.predictions[0].label

    @property
    def probability(self) -> float:
        return self.predictions[0].probability

    @property
    def reasons(self) -> tuple[tuple[str, float], ...]:
        return self.predictions[0].reasons


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    tokens: Sequence[str]  # escaped for Moses
    verbs: Sequence[LabelledVerb] = ()
    factor_count: int = 1

    def factors(self, which: int = 0) -> list[str]:
        """Each token's label from one model."""
        factors = [NULL] * len(self.tokens)
        for verb in self.verbs:
            for index in verb.indices:
                factors[index] = verb.predictions[which].label
        return factors

    @property
    def factored(self) -> str:
        """The line for Moses: `Max|NULL ran|UNBOUNDED`."""
        if not self.verbs:
            nulls = f"|{NULL}" * self.factor_count
            return f"{nulls} ".join(self.tokens) + nulls if self.tokens else ""
        columns = map(self.factors, range(self.factor_count))
        return " ".join(map("|".join, zip(self.tokens, *columns, strict=True)))
