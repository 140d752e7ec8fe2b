"""The parts of a test set that are scored apart: by the source's labels, and by domain."""

from collections.abc import Mapping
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
    of_words: Mapping[str, Counts],
    resamplings: Mapping[str, Resampling],
) -> dict[str, Subset]:
    """Score each subset by each measure of lines. `of_words` have their typography made equal."""

    def scored(name: str, lines: np.ndarray) -> Measure:
        words = of_words[name].of(lines) if name in of_words else None
        return measure(counts[name].of(lines), texts.baseline, resamplings[name], words)

    return {
        subset: Subset(title, lines, {name: scored(name, lines) for name in counts if lines.any()})
        for subset, (title, lines) in _members(texts).items()
    }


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
