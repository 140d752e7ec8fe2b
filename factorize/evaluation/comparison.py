"""The result of a comparison, as Python, scripts and notebooks get it."""

from dataclasses import asdict
from functools import cached_property
from typing import Any, TypeVar

from factorize.errors import FactorizeError
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import exports, tables, verdict
from factorize.evaluation.resampling import Difference, Measure, Score
from factorize.evaluation.tense_accuracy import TenseAccuracy
from factorize.formats.printing import markdown

Figures = dict[str, Any]
Choice = TypeVar("Choice")


class Comparison:
    """What `factorize.compare` found. In a notebook it shows as a table."""

    def __init__(self, measurements: Measurements, warnings: list[str]) -> None:
        self.measurements = measurements  # for the rest of the package; it may change
        self.warnings: list[str] = warnings
        self.choice: str = verdict.choice(measurements)
        self.ranking: list[list[str]] = measurements.ranking.groups
        self._verdicts = verdict.verdicts(measurements)
        opening = [self.choice] if self.choice and measurements.texts.are_candidates else []
        self.verdict: str = "\n".join([*opening, *self._verdicts.values()])

    @property
    def failures(self) -> list[str]:
        """A sentence for each measure of `fail_if_worse` in which a system is worse."""
        return list(verdict.regressions(self.measurements, self.measurements.texts.candidates))

    @cached_property
    def verbs(self) -> list[dict[str, str | int]]:
        """A row for each Simple Past verb, with the columns that `compare --verbs` writes."""
        results = self.measurements
        if not results.tense and (results.verb_outcomes or not results.texts.source):
            raise FactorizeError("the verbs were not read. Give `source`, and `tense=True`.")
        header, *rows = exports.verb_rows(results)
        return [dict(zip(map(str, header), row, strict=True)) for row in rows]

    def score(self, measure: str = "bleu", system: str | None = None, subset: str = "all") -> Score:
        """Give a system's score: `measure` is bleu, chrf, ter, aspect, tense or a name of `scores`.

        `system` can be left out if there is only one beside the baseline. For tense, `subset`
        may be a label.
        """
        return _chosen(self._measure(measure, subset).scores, self._name(system), "system")

    def difference(
        self, measure: str = "bleu", system: str | None = None, subset: str = "all"
    ) -> Difference:
        """Give a system's difference from the baseline. The arguments are those of `score`."""
        if not self.measurements.texts.baseline:
            raise FactorizeError("there is no difference, since no system is the baseline.")
        return _chosen(self._measure(measure, subset).differences, self._name(system), "system")

    def _name(self, system: str | None) -> str:
        candidates = self.measurements.texts.candidates
        if system is None and len(candidates) > 1:
            raise FactorizeError(f"name the system: one of {', '.join(candidates)}.")
        return system or candidates[0]

    def _measure(self, measure: str, subset: str) -> Measure:
        results = self.measurements
        _chosen(results.measures, measure, "measure")
        parts = {name: part.metrics.get(measure) for name, part in results.subsets.items()}
        if measure == "tense" and results.tense:
            parts |= {label: score.accuracy for label, score in results.tense.by_label.items()}
        return _chosen({name: part for name, part in parts.items() if part}, subset, "subset")

    def to_json(self) -> Figures:
        """Give what `factorize compare --json` prints, as dictionaries and lists."""
        results = self.measurements
        entries = {
            name: {
                "verdict": self._verdicts[name],
                **_entry(results, name),
                "warnings": self.warnings[:],
            }
            for name in results.texts.candidates
        }
        ranking = {
            "measure": results.ranking.measure,
            "groups": [list(group) for group in self.ranking],
            "best": list(results.ranking.best),
            "choice": self.choice,
        }
        if not results.texts.are_candidates:
            (entry,) = entries.values()
            return entry | {"ranking": ranking}
        return {
            "candidates": entries,
            "verdict": self.verdict,
            "ranking": ranking,
            "failures": self.failures,
            "warnings": self.warnings[:],
        }

    def __repr__(self) -> str:
        table = markdown(tables.overview(self.measurements))
        return "\n".join([table, *self._remarks()])

    def _repr_html_(self) -> str:
        from factorize.evaluation.report.page import render_summary

        return render_summary(tables.overview(self.measurements), self._remarks())

    def _remarks(self) -> list[str]:
        """Give the lines under the table: its footnotes, what it leaves out, and the verdict."""
        results = self.measurements
        footnotes = tables.footnotes(results, tables.overview(results))
        return [*footnotes, *results.notes, *self.verdict.splitlines()]


def _chosen(choices: dict[str, Choice], name: str, kind: str) -> Choice:
    if name not in choices:
        raise FactorizeError(f"no figures for the {kind} {name!r}, only for {', '.join(choices)}.")
    return choices[name]


def _entry(results: Measurements, system: str) -> Figures:
    """Give the figures of one system beside the baseline, whose values are null if it is absent."""
    texts, resampling = results.texts, results.resampling
    samples = results.small_samples.get(system)
    sides = {"baseline": texts.baseline, "system": system}
    return {
        "subsets": {
            name: {"sentences": subset.sentences}
            | {m: _measure(subset.metrics.get(m), system) for m in results.scales}
            for name, subset in results.subsets.items()
        },
        "signature": results.signatures["bleu"],
        "signatures": dict(results.signatures),
        "resampling": {key: vars(resampling)[key] for key in ("samples", "level", "seed", "test")},
        "runs": {
            "baseline": len(texts.systems[texts.baseline]) if texts.baseline else 0,
            "system": len(texts.systems[system]),
        },
        "small_samples": samples and asdict(samples) | {"interval": list(samples.interval)},
        "tense": results.tense and _tense(results.tense, texts.baseline, system),
        "aspect": _aspect(results, system),
        "verb_outcomes": _verb_outcomes(results, system),
        "notes": list(results.notes),
        "names": sides,
        "unrated": {
            name: int((texts.has_reference & ~scores.rated).sum())
            for name, scores in texts.segment_scores.items()
        },
        "lines": {side: name and _lines(results, name) for side, name in sides.items()},
        "comparisons": texts.comparisons,
        "paired_runs": resampling.paired_runs,
        "failures": list(verdict.regressions(results, [system])),
    }


def _lines(results: Measurements, system: str) -> Figures:
    (_, failed), (ratio, penalty) = results.failed_lines[system], results.lengths(system)
    return {
        "failed": {kind: [line + 1 for line in lines] for kind, lines in failed.items()},
        "length_ratio": ratio,
        "brevity_penalty": penalty,
    }


def _measure(measure: Measure | None, system: str) -> Figures | None:
    return _figures(measure.scores[system], measure.differences.get(system)) if measure else None


def _figures(system: Score, difference: Difference | None) -> Figures:
    sides = {"baseline": difference.baseline if difference else None, "system": system}
    return {name: side and side.score for name, side in sides.items()} | {
        "delta": difference and difference.delta,
        "delta_of_words": difference and difference.delta_of_words,
        "interval": difference and list(difference.interval),
        "p_value": difference and difference.p_value,
        "significant": difference and difference.significant,
        "runs": {name: side and list(side.runs) for name, side in sides.items()},
        "test_set_sd": {name: side and side.test_set_sd for name, side in sides.items()},
        "tuning_sd": {name: side and side.tuning_sd for name, side in sides.items()},
        "p_value_of_runs": difference and difference.p_value_of_runs,
        "intervals": {name: side and list(side.interval) for name, side in sides.items()},
        "outcome": difference and difference.outcome,
        "caveat": difference and difference.caveat,
    }


def _aspect(results: Measurements, system: str) -> Figures | None:
    if not (aspect := results.aspect):
        return None
    sides = {"baseline": results.texts.baseline, "system": system}
    return {
        "score": _measure(aspect.score, system),
        "verbs": aspect.verb_counts,
        "fates": {
            side: name and aspect.agreement_counts(name, results.median_runs[name])
            for side, name in sides.items()
        },
        "constant": aspect.constant,
        "too_few": aspect.scarce_aspect,
    }


def _verb_outcomes(results: Measurements, system: str) -> Figures | None:
    if not (outcomes := results.verb_outcomes):
        return None
    baseline = results.texts.baseline
    return {
        "baseline": baseline and outcomes.counts(baseline),
        "system": outcomes.counts(system),
        "worse": baseline and outcomes.worse_kinds(system, baseline, results.resampling),
    }


def _tense(tense: TenseAccuracy, baseline: str | None, system: str) -> Figures:
    labels = {}
    for label, score in tense.by_label.items():
        against_constant = score.against_constant.get(system)
        labels[label] = {
            "verbs": score.verbs,
            "matched": len(score.scored),
            "commonest_tense": score.commonest_tense,
            "commonest_share": score.commonest_share,
            "gained": baseline and tense.agreeing_only_in(system, baseline, label),
            "lost": baseline and tense.agreeing_only_in(baseline, system, label),
            "agreement": _measure(score.accuracy, system),
            "against_constant": against_constant
            and _figures(against_constant.system, against_constant),
        }
    sides = {"baseline": baseline, "system": system}
    return {
        "labels": labels,
        "matched": {"reference": tense.matched_share()}
        | {side: name and tense.matched_share(name) for side, name in sides.items()},
        "confusion": {side: name and tense.confusion(name) for side, name in sides.items()},
        "unmatched": tense.unmatched,
    }
