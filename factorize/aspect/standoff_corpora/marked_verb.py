"""One annotated verb in its sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from factorize.aspect.labels import BOUNDED, UNBOUNDED
from factorize.corpus.escaping import unescape
from factorize.corpus.tokenizer import tokenizer_for

TELIC, ATELIC, STATIVE = "telic", "atelic", "stative"
DYNAMIC, EPISODIC, HABITUAL = "dynamic", "episodic", "habitual"


@dataclass(frozen=True, slots=True)
class MarkedVerb:
    """A verb of any tense. A label is None where annotators disagreed, or were not asked."""

    document: str
    offset: int  # of the verb in its document, in characters
    sentence: str
    start: int  # in the sentence
    end: int
    aspectual_class: str | None = None  # dynamic or stative
    telicity: str | None = None  # telic or atelic
    habituality: str | None = None  # episodic, habitual or static
    votes: Mapping[str, str] = field(default_factory=dict)  # by annotator: telic, atelic, stative

    @property
    def word(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def boundedness(self) -> str | None:
        """A proxy: telicity is about an inherent endpoint, boundedness about a reached one."""
        if self.telicity:
            return BOUNDED if self.telicity == TELIC else UNBOUNDED
        if self.aspectual_class == STATIVE or self.habituality == HABITUAL:
            return UNBOUNDED
        return BOUNDED if (self.aspectual_class, self.habituality) == (DYNAMIC, EPISODIC) else None

    def tokens_and_position(self) -> tuple[list[str], int]:
        """The sentence in Moses tokens, and the one in which the verb begins."""
        tokenize = tokenizer_for("en").tokenize
        tokens = tokenize(self.sentence)
        before = sum(len(unescape(token)) for token in tokenize(self.sentence[: self.start]))
        ends = accumulate(len(unescape(token)) for token in tokens)
        return tokens, min(sum(end <= before for end in ends), len(tokens) - 1)
