"""The texts of a comparison, and the changes that a user may ask for before they are scored."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from factorize.evaluation.typography import comparison_form, plain_typography
from factorize.labels import BOUNDED, NULL, UNBOUNDED, LabelledSentence
from factorize.text.escaping import split_tokens, unescape
from factorize.text.preprocessed import looks_lowercased, looks_tokenized

if TYPE_CHECKING:  # `--help` imports this module, and must not wait for numpy
    import numpy as np

# The names of systems that were given none.
BASELINE, SYSTEM = "baseline", "system"
RESERVED_NAMES = ("reference", "source")  # they head columns and rows beside the systems


def in_prose(system: str) -> str:
    """Write a system's name for the inside of a sentence."""
    return f"the {system}" if system in (BASELINE, SYSTEM) else system


def as_subject(system: str) -> str:
    """Write a system's name for the start of a sentence. A user's name keeps its case."""
    return f"The {system}" if system in (BASELINE, SYSTEM) else system


@dataclass(frozen=True)
class Text:
    name: str
    lines: Sequence[str]
    path: Path | None = field(default=None, compare=False)  # of the file, if it holds this alone

    def emptied_at(self, indices: Collection[int]) -> "Text":
        lines = ["" if index in indices else line for index, line in enumerate(self.lines)]
        return replace(self, lines=lines)


@dataclass(frozen=True, eq=False)
class SegmentScores:
    """What another program, or people, gave each line of each output."""

    by_output: "np.ndarray"  # by output and line; NaN where a line was not rated
    origins: Sequence[str]  # where each output's scores were read
    counts_errors: bool  # whether their files show that lower is better
    are_matched_by_order: bool

    @property
    def rated(self) -> "np.ndarray":
        """Whether each line has a score in every output."""
        import numpy as np

        return ~np.isnan(self.by_output).any(axis=0)


@dataclass(frozen=True)
class Translations:
    """Line-aligned, and not empty."""

    references: Sequence[Text]
    systems: Mapping[str, Sequence[Text]]  # the runs of each; the baseline comes first
    baseline: str | None = None
    source: Text | None = None
    labelled: Sequence[LabelledSentence] = ()  # the source's sentences
    # Whether the systems came as candidates. Otherwise there is one beside the baseline, at most.
    are_candidates: bool = False
    systems_in_experiment: int = 0  # all that are tested against this baseline; else 0
    language: str = "fr"
    domains: Sequence[str] = ()  # the name of each line's subset
    segment_scores: Mapping[str, SegmentScores] = field(default_factory=dict)

    @property
    def candidates(self) -> list[str]:
        """The systems other than the baseline."""
        return [name for name in self.systems if name != self.baseline]

    @property
    def comparisons(self) -> int:
        return len(self.candidates) if self.baseline else 0

    @property
    def outputs(self) -> list[Text]:
        return [run for runs in self.systems.values() for run in runs]

    @cached_property
    def has_reference(self) -> "np.ndarray":
        """Whether each line has a reference that is not empty. Only these lines are scored."""
        import numpy as np

        return np.any([[bool(line.strip()) for line in text.lines] for text in self.references], 0)

    @property
    def has_several_runs(self) -> bool:
        return len(self.outputs) > len(self.systems)

    @property
    def labels(self) -> list[str]:
        found = {verb.label for sentence in self.labelled for verb in sentence.verbs} - {NULL}
        aspects = [BOUNDED, UNBOUNDED]
        return aspects if found <= set(aspects) else sorted(found)

    @cached_property
    def english(self) -> list[str]:
        """The source's lines without any factors."""
        if not self.source:
            return []
        return [
            unescape(" ".join(sentence.tokens)) if "|" in line else line
            for sentence, line in zip(self.labelled, self.source.lines, strict=True)
        ]

    @property
    def has_lowercased_output(self) -> bool:
        is_lowercased = any(looks_lowercased(text.lines) for text in self.outputs)
        return is_lowercased and not looks_lowercased(self.references[0].lines)

    def source_line(self, line: int) -> str:
        return self.source.lines[line] if self.source else ""

    def detokenized(self) -> "Translations":
        """Undo Moses' tokenising and escaping in the outputs, and in references that have it."""
        from sacremoses import MosesDetokenizer  # slow to import

        detokenize = MosesDetokenizer(self.language).detokenize
        restored = self._with_each_line(lambda line: detokenize(split_tokens(line)))
        references = [
            after if looks_tokenized(before.lines) else before
            for before, after in zip(self.references, restored.references, strict=True)
        ]
        return replace(restored, references=references)

    def without_references_at(self, lines: Collection[int]) -> "Translations":
        """Leave some lines out of every score, while the others keep their numbers."""
        return replace(self, references=[text.emptied_at(lines) for text in self.references])

    def normalized(self) -> "Translations":
        return self._with_each_line(plain_typography)

    def with_equal_typography(self) -> "Translations":
        """Make typography equal, and case too if an output has lost it."""
        words = self._with_each_line(comparison_form)
        return words._with_each_line(str.lower) if self.has_lowercased_output else words

    def _with_each_line(self, change: Callable[[str], str]) -> "Translations":
        def changed(texts: Sequence[Text]) -> list[Text]:
            return [replace(text, lines=list(map(change, text.lines))) for text in texts]

        systems = {name: changed(runs) for name, runs in self.systems.items()}
        return replace(self, references=changed(self.references), systems=systems)
