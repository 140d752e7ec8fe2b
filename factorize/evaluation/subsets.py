"""The parts of a test set that are scored apart: by the source's labels, and by domain."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from factorize.evaluation.metrics import Counts
from factorize.evaluation.resampling import Measure, Resampling, measure
from factorize.evaluation.texts import Translations
from factorize.labels import BOUNDED, UNBOUNDED

DOMAIN = "by:"  # begins the name of a subset that the user or a WMT file gave


@dataclass(frozen=True)
class Subset:
    title: str
    lines: np.ndarray = field(repr=False)  # whether each is a member
    metrics: dict[str, Measure]  # those that can be measured on it

    @property
    def sentences(self) -> int:
        return int(self.lines.sum())


def score_subsets(
    texts: Translations,
    counts: Mapping[str, Counts],
    without_typography: Mapping[str, Counts],
    resamplings: Mapping[str, Resampling],
) -> dict[str, Subset]:
    """Score each subset by each measure of lines, on the lines that the measure covers."""

    def scored(members: np.ndarray) -> Iterator[tuple[str, Measure]]:
        for name, as_written in counts.items():
            scores, equalised = texts.segment_scores.get(name), without_typography.get(name)
            lines = members & scores.rated if scores else members
            if lines.any():
                equalised = equalised and equalised.of_sentences(lines)
                yield (
                    name,
                    measure(
                        as_written.of_sentences(lines), texts.baseline, resamplings[name], equalised
                    ),
                )

    subsets = {}
    for name, (title, members) in _members(texts).items():
        lines = members & texts.has_reference
        subsets[name] = Subset(title, lines, dict(scored(lines)))
    return subsets


def _members(texts: Translations) -> dict[str, tuple[str, np.ndarray]]:
    """Give each subset's title, and whether each sentence is a member."""
    subsets = {"all": ("All sentences", np.ones(len(texts.references[0].lines), bool))}
    if texts.source:
        labels = [{verb.label for verb in sentence.verbs} for sentence in texts.labelled]
        has_verb = np.array(list(map(bool, labels)))
        subsets["simple_past"] = "Simple Past", has_verb
        subsets["no_simple_past"] = "No Simple Past", ~has_verb
        for label in texts.labels:
            name = label.lower() if label in (BOUNDED, UNBOUNDED) else f"label:{label}"
            subsets[name] = f"{label} verb", np.array([label in found for found in labels])
    for domain in filter(None, dict.fromkeys(texts.domains)):
        subsets[DOMAIN + domain] = domain, np.array(texts.domains) == domain
    return subsets
