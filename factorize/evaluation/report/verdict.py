"""A comparison in plain sentences: which system to choose, and a verdict on each."""

from collections.abc import Iterator, Sequence

from factorize.evaluation.aspect import NOT_FOUND, RIGHT, WRONG
from factorize.evaluation.failures import KINDS, total
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import Scale
from factorize.evaluation.resampling import TUNING_NOISE, TYPOGRAPHY, Difference
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.formats.printing import p_phrase, signed

_MOST_NAMES = 5


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def in_prose(name: str) -> str:
    """Write a system's name for the inside of a sentence."""
    return f"the {name}" if name in (BASELINE, SYSTEM) else name


def _as_subject(name: str) -> str:
    return f"The {name}" if name in (BASELINE, SYSTEM) else name


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) > _MOST_NAMES:
        items = [*items[: _MOST_NAMES - 1], f"{len(items) - _MOST_NAMES + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _titles(found: Measurements, measures: Sequence[str]) -> str:
    return _listed([found.scales[name].title for name in measures])


def judgement(scale: Scale, difference: Difference) -> str:
    """Call a difference `better`, `worse` or `unclear`."""
    if difference.outcome == "unclear":
        return "unclear"
    return "better" if (difference.outcome == "lower") == scale.lower_is_better else "worse"


def _judged(found: Measurements, measure: str, system: str) -> tuple[Scale, Difference]:
    return found.scales[measure], found.measures[measure].differences[system]


def _delta(scale: Scale, difference: Difference) -> str:
    """Write the change, which is that of the words if typography would mislead."""
    delta = difference.delta_of_words if difference.is_misleading else difference.delta
    return signed(delta, scale.digits)


def choice(found: Measurements) -> str:
    """Say in one sentence which system to choose, or that the data cannot tell."""
    ranking = found.ranking
    if len(ranking.order) == 1:
        return ""
    if len(ranking.best) > 1:
        names = _listed(list(map(in_prose, ranking.best)), "or")
        return f"The data cannot tell which to choose: {names}."

    (best,) = ranking.best
    rivals = [name for name in ranking.order if name != best]
    everyone = in_prose(rivals[0]) if len(rivals) == 1 else "every other system"
    first = found.scales[ranking.measure].title
    if ranking.tie_breakers:
        others = _titles(found, ranking.tie_breakers)
        reason = f"it ties for the lead in {first}, and wins that tie in {others}"
    else:
        reason = f"it beats {everyone} in {first}"
    objections = [
        f"{in_prose(rival)} beats it in {_titles(found, measures)}"
        for rival, measures in ranking.objections.items()
    ]
    (_, own), (_, of_next) = found.failed_lines[best], found.failed_lines[rivals[0]]
    if total(own) > total(of_next) and (failed := _more_failures(found, best, rivals[0])):
        objections.append(f"beside {in_prose(rivals[0])} it has {failed}")
    though = f", though {_listed(objections)}" if objections else ""
    return f"Choose {in_prose(best)}: {reason}{though}."


def verdicts(found: Measurements) -> dict[str, str]:
    """Give a few sentences on each system other than the baseline."""
    describe = _against_baseline if found.texts.baseline else _alone
    return {name: " ".join(describe(found, name)) for name in found.texts.candidates}


def _alone(found: Measurements, system: str) -> Iterator[str]:
    def score(measure: str) -> str:
        return f"{found.measures[measure].scores[system].score:.{found.scales[measure].digits}f}"

    of_lines = [*found.texts.segment_scores, *found.signatures]
    scores = _listed([f"{score(name)} {found.scales[name].title}" for name in of_lines])
    yield f"{_as_subject(system)} scores {scores}."
    if found.aspect and found.aspect.score:
        constant = f"{found.aspect.constant:.3g}"
        yield f"Its aspect score is {score('aspect')}, where a constant would score {constant}."
    if found.tense and found.tense.overall.accuracy:
        yield f"Its tense accuracy is {score('tense')}%, where {_constant(found)}."


def _against_baseline(found: Measurements, system: str) -> Iterator[str]:
    baseline, first = found.texts.baseline or "", found.ranking.measure
    yield _main_sentence(*_judged(found, first, system), _as_subject(system), in_prose(baseline))

    if disagreements := list(_disagreements(found, system)):
        yield f"But {_listed(disagreements)}."
    if "aspect" in found.measures:
        yield _aspect_sentence(found, system)
    if "tense" in found.measures:
        yield _tense_sentence(found, system)
    if failed := _more_failures(found, system, baseline):
        yield f"It has {failed}."
    yield from _typography_sentence(found, system)


def _disagreements(found: Measurements, system: str) -> Iterator[str]:
    by_first = judgement(*_judged(found, found.ranking.measure, system))
    for measure in (*found.texts.segment_scores, *found.signatures):
        scale, difference = _judged(found, measure, system)
        if (said := judgement(scale, difference)) not in (by_first, "unclear"):
            yield f"its {scale.title} is significantly {said} ({_delta(scale, difference)})"


def _main_sentence(scale: Scale, difference: Difference, system: str, baseline: str) -> str:
    if not difference.delta and not difference.deltas.any():
        return f"{system} and {baseline} have the same {scale.title}."
    change, p_value = f"{_delta(scale, difference)} {scale.title}", p_phrase(difference.p_value)
    if (said := judgement(scale, difference)) != "unclear":
        amount = change.lstrip("+-")
        return f"{system} is significantly {said} than {baseline}, by {amount} ({p_value})."
    if difference.caveat == TUNING_NOISE:
        return (
            f"{system} differs from {baseline} by {change} ({p_value}), but the runs vary enough "
            "for that to be tuning noise."
        )
    figures = f"{change}, {p_value}"
    if difference.caveat not in (None, TYPOGRAPHY):
        figures += f"; the interval leaves out zero, but {difference.caveat}"
    return f"{system} is not significantly different from {baseline} ({figures})."


def _direction(difference: Difference) -> str:
    return "not clearly different" if difference.outcome == "unclear" else difference.outcome


def _aspect_sentence(found: Measurements, system: str) -> str:
    _, aspect = _judged(found, "aspect", system)
    figures = f"{aspect.system.score:.1f} against {aspect.baseline.score:.1f}"
    if found.aspect and found.aspect.scarce_aspect and aspect.outcome == "unclear":
        scarce = found.aspect.scarce_aspect
        return f"There are too few {scarce} verbs to tell the aspect scores apart ({figures})."
    cause = "" if aspect.outcome == "unclear" else _verbs_not_found(found, system)
    return f"Its aspect score is {_direction(aspect)} ({figures}){cause}."


def _verbs_not_found(found: Measurements, system: str) -> str:
    """Say so if a difference comes from verbs that are missing, rather than from their aspect."""
    assert found.aspect
    sides = system, found.texts.baseline or ""
    own, theirs = (found.aspect.fates(name, found.shown_runs[name]) for name in sides)
    more_right, more_found = own[RIGHT] - theirs[RIGHT], theirs[NOT_FOUND] - own[NOT_FOUND]
    fewer_wrong = theirs[WRONG] - own[WRONG]
    if more_right * more_found <= 0 or abs(more_found) <= max(
        abs(more_right) / 2, abs(fewer_wrong)
    ):
        return ""
    counts = f"{own[NOT_FOUND]:,} against {theirs[NOT_FOUND]:,}"
    return f", largely because {'fewer' if more_found > 0 else 'more'} verbs are missing ({counts})"


def _tense_sentence(found: Measurements, system: str) -> str:
    _, tense = _judged(found, "tense", system)
    figures = f"{tense.system.score:.1f}% against {tense.baseline.score:.1f}%"
    sentence = f"Its tense accuracy is {_direction(tense)} ({figures})"
    constant = found.tense and found.tense.overall.commonest_share
    if tense.outcome == "higher" and constant and tense.system.score < constant:
        return f"{sentence}, though {_constant(found)}."
    return f"{sentence}."


def _constant(found: Measurements) -> str:
    assert found.tense
    overall = found.tense.overall
    return f"always choosing {overall.commonest_tense} would score {overall.commonest_share:.1f}%"


def _more_failures(found: Measurements, system: str, rival: str) -> str:
    (_, own), (_, theirs) = found.failed_lines[system], found.failed_lines[rival]
    kinds = [
        f"{KINDS[kind]} ({len(own[kind]):,} against {len(theirs[kind]):,})"
        for kind in found.worse_failures(system, rival)
    ]
    return f"more lines that are {_listed(kinds, 'or')}" if kinds else ""


def _typography_sentence(found: Measurements, system: str) -> Iterator[str]:
    """Speak of the first metric in which typography misleads, if there is one."""
    case = ", case" if found.texts.has_lowercased_output else ""
    for measure in found.signatures:
        scale, difference = _judged(found, measure, system)
        if difference.is_misleading:
            yield (
                f"This verdict follows the words, with quotes, dashes, spaces{case} and entities "
                f"made equal: that changes the difference in {scale.title} from "
                f"{signed(difference.delta)} to {signed(difference.delta_of_words)}."
            )
            return


def broken_gates(found: Measurements, systems: Sequence[str]) -> Iterator[str]:
    """Say where these systems are worse than the baseline in a measure of --fail-if-worse."""
    gates = found.settings.fail_if_worse
    for system in systems if gates else ():
        for measure in (name for name in found.measures if name.lower() in gates):
            scale, difference = _judged(found, measure, system)
            if judgement(scale, difference) == "worse":
                yield (
                    f"{_as_subject(system)} is significantly worse in {scale.title} "
                    f"({_delta(scale, difference)}, {p_phrase(difference.p_value)})."
                )
        failed = _more_failures(found, system, found.texts.baseline or "")
        if failed and "failures" in gates:
            yield f"{_as_subject(system)} has {failed}."


def tense_summary(found: Measurements) -> str:
    """Say which verbs were scored, and what a constant would get on them."""
    if not (found.tense and found.aspect):
        return ""
    tense, overall, counts = found.tense, found.tense.overall, found.aspect.verb_counts
    matched = (
        f"Of {overall.verbs:,} Simple Past verbs, {tense.matched_share():.0%} were matched with a "
        f"{tense.language.name} verb in the reference."
    )
    if not overall.scored:
        return f"{matched} None can be scored."
    rule = {
        "wrong": "one that is not found in an output is wrong there",
        "skip": "those that are not found in an output are left out",
    }
    return (
        f"{matched} The aspect score is the mean of a system's accuracies on the "
        f"{counts['perfective']:,} perfective and the {counts['imperfective']:,} imperfective "
        f"ones; a constant scores {found.aspect.constant:.3g}. Tense accuracy measures house "
        f"style, on {len(overall.scored):,} verbs; {rule[tense.unmatched]}, and {_constant(found)}."
    )


def signatures(found: Measurements) -> list[str]:
    return [f"{found.scales[metric].title}|{text}" for metric, text in found.signatures.items()]


def method(found: Measurements) -> str:
    settings = found.resampling
    drawing = f"{settings.samples:,} samples, seed {settings.seed}"
    if len(found.texts.systems) == 1:
        return f"Intervals from a bootstrap; {drawing}."
    test = "the same" if settings.test == "bootstrap" else "approximate randomisation"
    return (
        f"Intervals from a paired bootstrap, two-sided p from {test}; {drawing}. Tests ignore "
        "typography, and are corrected for the number of systems and measures (Bonferroni)."
    )
