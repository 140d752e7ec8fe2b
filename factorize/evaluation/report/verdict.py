"""A comparison in plain sentences: the verdict on each system, and how it was reached."""

from collections.abc import Iterator, Sequence

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import MEASURE_NAMES
from factorize.evaluation.resampling import TUNING_NOISE, Difference
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.formats.printing import p_phrase, signed


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def digits_of(measure: str) -> int:
    return 1 if measure == "tense" else 2


def in_prose(name: str) -> str:
    """Write a system's name for the inside of a sentence."""
    return f"the {name}" if name in (BASELINE, SYSTEM) else name


def _as_subject(name: str) -> str:
    return f"The {name}" if name in (BASELINE, SYSTEM) else name


def judgement(measure: str, difference: Difference) -> str:
    """Call a difference `better`, `worse` or `unclear`."""
    if difference.outcome == "unclear":
        return "unclear"
    good = "lower" if measure == "ter" else "higher"
    return "better" if difference.outcome == good else "worse"


def overall_judgement(found: Measurements, system: str) -> str:
    """Judge a system by BLEU, unless another measure clearly says the opposite."""
    if not found.texts.baseline:
        return "unclear"
    said = {name: judgement(name, m.differences[system]) for name, m in found.measures.items()}
    return "unclear" if {"better", "worse"} <= set(said.values()) else said["bleu"]


def verdicts(found: Measurements) -> dict[str, str]:
    """Give one sentence on each system other than the baseline."""
    baseline = found.texts.baseline
    return {
        name: _against_baseline(found, name, baseline) if baseline else _alone(found, name)
        for name in found.texts.candidates
    }


def failures(found: Measurements, systems: Sequence[str]) -> Iterator[str]:
    """Say where these systems are significantly worse in a measure of --fail-if-worse."""
    for name in systems:
        for measure in dict.fromkeys(found.settings.fail_if_worse):
            difference = found.measures[measure].differences[name]
            if judgement(measure, difference) == "worse":
                delta = signed(difference.delta, digits_of(measure))
                yield (
                    f"{_as_subject(name)} is significantly worse in {MEASURE_NAMES[measure]} "
                    f"({delta}, {p_phrase(difference.p_value)})."
                )


def _alone(found: Measurements, name: str) -> str:
    bleu, chrf = (found.measures[metric].scores[name].score for metric in ("bleu", "chrf"))
    sentence = f"{_as_subject(name)} scores {bleu:.2f} BLEU and {chrf:.2f} chrF"
    if found.tense and (accuracy := found.measures.get("tense")):
        overall = found.tense.overall
        sentence += (
            f"; its tense accuracy is {accuracy.scores[name].score:.1f}%, where always choosing "
            f"{overall.commonest_tense} would score {overall.commonest_share:.1f}%"
        )
    return f"{sentence}."


def _against_baseline(found: Measurements, name: str, baseline: str) -> str:
    differences = {measure: each.differences[name] for measure, each in found.measures.items()}
    sentence = _by_bleu(differences["bleu"], _as_subject(name), in_prose(baseline))
    if others := list(_disagreeing_metrics(differences)):
        sentence += "; however, " if ", but " in sentence else ", but "
        sentence += " and ".join(others)

    clauses = []
    if (subset := found.subsets.get("simple_past")) and subset.sentences:
        bleu = subset.metrics["bleu"].differences[name]
        change = _change(bleu, "better", "worse")
        clauses.append(f"on Simple Past sentences it is {change} ({signed(bleu.delta)})")
    if found.tense and (tense := differences.get("tense")):
        figures = f"{tense.system.score:.1f}% against {tense.baseline.score:.1f}%"
        clause = f"its tense accuracy is {_change(tense, 'higher', 'lower')} ({figures})"
        constant, share = found.tense.overall.commonest_tense, found.tense.overall.commonest_share
        if tense.outcome == "higher" and share is not None and tense.system.score < share:
            clause += f", though always choosing {constant} would score {share:.1f}%"
        clauses.append(clause)
    return f"{sentence}; {', and '.join(clauses)}." if clauses else f"{sentence}."


def _change(difference: Difference, up: str, down: str) -> str:
    return {"higher": up, "lower": down}.get(difference.outcome, "not clearly different")


def _disagreeing_metrics(differences: dict[str, Difference]) -> Iterator[str]:
    by_bleu = judgement("bleu", differences["bleu"])
    for metric in ("chrf", "ter"):
        if difference := differences.get(metric):
            by_metric = judgement(metric, difference)
            if by_metric not in (by_bleu, "unclear"):
                delta = signed(difference.delta)
                yield f"its {MEASURE_NAMES[metric]} is significantly {by_metric} ({delta})"


def _by_bleu(bleu: Difference, system: str, baseline: str) -> str:
    if not bleu.delta and not bleu.deltas.any():
        return f"{system} and {baseline} have the same BLEU"
    delta, p_value = signed(bleu.delta), p_phrase(bleu.p_value)
    if bleu.caveat == TUNING_NOISE:
        return (
            f"{system} differs from {baseline} by {delta} BLEU ({p_value}), but the runs vary "
            "enough for that to be tuning noise"
        )
    if not bleu.significant:
        why = f"; the interval leaves out zero, but {bleu.caveat}" if bleu.caveat else ""
        return (
            f"{system} is not significantly different from {baseline} "
            f"({delta} BLEU, {p_value}{why})"
        )
    return (
        f"{system} is significantly {judgement('bleu', bleu)} than {baseline}, by "
        f"{abs(bleu.delta):.2f} BLEU ({p_value})"
    )


def tense_summary(found: Measurements) -> str:
    """Say which verbs were scored, and what a constant would get on them."""
    if not (tense := found.tense):
        return ""
    overall, baseline, candidates = tense.overall, found.texts.baseline, found.texts.candidates
    summary = (
        f"Of {overall.verbs:,} Simple Past verbs, {tense.matched_share():.0%} were matched with a "
        f"{tense.language.name} verb in the reference."
    )
    if not overall.scored:
        return f"{summary} None can be scored."
    if tense.unmatched == "wrong":
        summary += (
            f" Those {len(overall.scored):,} are scored, and one that is not matched in an output "
            "counts as wrong."
        )
    else:
        summary += (
            f" The {len(overall.scored):,} that were also matched in every output are scored."
        )
    if baseline and len(candidates) == 1:
        (name,) = candidates
        mended, spoiled = tense.right_only_in(name, baseline), tense.right_only_in(baseline, name)
        summary += f" {_as_subject(name)} mends {len(mended):,} and spoils {len(spoiled):,}."
    return (
        f"{summary} Always choosing {overall.commonest_tense} would score "
        f"{overall.commonest_share:.1f}%."
    )


def signatures(found: Measurements) -> list[str]:
    return [f"{MEASURE_NAMES[metric]}|{text}" for metric, text in found.signatures.items()]


def method(found: Measurements) -> str:
    settings = found.resampling
    drawing = f"{settings.samples:,} samples, seed {settings.seed}"
    if not found.texts.baseline:
        return f"Intervals from a bootstrap; {drawing}."
    test = "the same" if settings.test == "bootstrap" else "approximate randomisation"
    text = f"Intervals from a paired bootstrap, two-sided p from {test}; {drawing}."
    if settings.comparisons > 1:
        text += (
            f" The p and interval of each change are corrected for {settings.comparisons} "
            "comparisons (Bonferroni)."
        )
    return text
