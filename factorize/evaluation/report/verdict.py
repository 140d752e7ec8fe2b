"""A comparison in plain sentences: which system to choose, and a verdict on each."""

from collections.abc import Iterator, Sequence

from factorize.evaluation.aspect import NOT_FOUND, OTHER_ASPECT, SAME_ASPECT
from factorize.evaluation.failures import KINDS, total
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import Scale
from factorize.evaluation.ranking import WHOLE_VERBS
from factorize.evaluation.resampling import TUNING_NOISE, TYPOGRAPHY, Difference
from factorize.evaluation.texts import as_subject, in_prose
from factorize.evaluation.verb_outcomes import NOT_WHOLE
from factorize.formats.printing import p_phrase, signed

_MOST_NAMES = 5
# A name with one of these in it needs no word "score" after it.
_METRICS = ("bleu", "chrf", "comet", "metricx", "mqm", "score")


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) > _MOST_NAMES:
        items = [*items[: _MOST_NAMES - 1], f"{len(items) - _MOST_NAMES + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _titles(found: Measurements, measures: Sequence[str]) -> str:
    return _listed([_noun(found.scales[name]) for name in measures])


def _is_unit(scale: Scale) -> bool:
    """One says "2 BLEU" and "0.1 COMET", but not "2 human" for a score that the user named so."""
    return any(name in scale.title.casefold() for name in _METRICS) or scale.title == "TER"


def _noun(scale: Scale) -> str:
    return scale.title if _is_unit(scale) else f"{scale.title} score"


def _amount(figure: str, scale: Scale) -> str:
    return f"{figure} {scale.title}" if _is_unit(scale) else f"{figure} in the {_noun(scale)}"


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
    reason, objections = _reason(found, best), list(_objections(found, best))
    if not is_decided(found):
        return f"No clear choice: {in_prose(best)} {reason}, but {', and '.join(objections)}."
    though = f", though {_listed(objections)}" if objections else ""
    return f"Choose {in_prose(best)}: it {reason}{though}."


def is_decided(found: Measurements) -> bool:
    """Whether one system has the best scores, and does not pay for them with its verbs."""
    best, *tied = found.ranking.best
    # A rival that fails whole lines has few verbs left to break.
    return not tied and not any(
        _worse_kinds(found, best, rival) and not found.worse_failures(rival, best)
        for rival in _closest_rivals(found, best)
    )


def _closest_rivals(found: Measurements, best: str) -> list[str]:
    """Name the runner-up and the baseline."""
    others = [name for name in found.ranking.order if name != best]
    return [name for name in others if name in (others[0], found.texts.baseline)]


def _reason(found: Measurements, best: str) -> str:
    ranking = found.ranking
    first = _noun(found.scales[ranking.measure])
    if ranking.tie_breakers:
        measures = [name for name in ranking.tie_breakers if name != WHOLE_VERBS]
        grounds = [f"in {_titles(found, measures)}"] if measures else []
        if WHOLE_VERBS in ranking.tie_breakers:
            grounds.append("by breaking fewer verbs")
        return f"ties for the lead in {first}, and wins that tie {' and '.join(grounds)}"
    others = [name for name in ranking.order if name != best]
    return f"beats {in_prose(others[0]) if len(others) == 1 else 'every other system'} in {first}"


def _objections(found: Measurements, best: str) -> Iterator[str]:
    for rival in _closest_rivals(found, best):
        if broken := _more_broken_verbs(found, best, rival):
            yield f"compared with {in_prose(rival)} it has {broken}"
        (_, own), (_, theirs) = found.failed_lines[best], found.failed_lines[rival]
        if total(own) > total(theirs) and (failed := _more_failures(found, best, rival)):
            yield f"compared with {in_prose(rival)} it has {failed}"
        if found.texts.baseline in (best, rival) and _has_lower_aspect_score(found, best, rival):
            yield f"{in_prose(rival)} has a higher aspect score{_few_verbs_caveat(found)}"
    for rival, measures in found.ranking.objections.items():
        yield f"{in_prose(rival)} beats it in {_titles(found, measures)}"
    if _is_below_constant(found, best):
        yield f"its aspect score is {_below_constant(found)}{_few_verbs_caveat(found)}"


def _has_lower_aspect_score(found: Measurements, system: str, rival: str) -> bool:
    """One of the two is the baseline."""
    if "aspect" not in found.measures:
        return False
    differences = found.measures["aspect"].differences
    if system in differences:
        return differences[system].outcome == "lower"
    return differences[rival].outcome == "higher"


def _is_below_constant(found: Measurements, system: str) -> bool:
    aspect = found.aspect
    if not (aspect and aspect.score):
        return False
    return round(aspect.score.scores[system].score, 1) < round(aspect.constant, 1)


def _below_constant(found: Measurements) -> str:
    assert found.aspect
    return f"below the {found.aspect.constant:.3g} that always choosing one aspect would score"


def _few_verbs_caveat(found: Measurements) -> str:
    """Give what must follow any claim about the aspect score, if one aspect has too few verbs."""
    if not (found.aspect and (scarce := found.aspect.scarce_aspect)):
        return ""
    count = found.aspect.verb_counts[scarce]
    return f", though that rests on only {count} {scarce} {'verb' if count == 1 else 'verbs'}"


def verdicts(found: Measurements) -> dict[str, str]:
    """Give a few sentences on each system other than the baseline."""
    describe = _against_baseline if found.texts.baseline else _alone
    return {name: " ".join(describe(found, name)) for name in found.texts.candidates}


def _alone(found: Measurements, system: str) -> Iterator[str]:
    def score(measure: str) -> str:
        return f"{found.measures[measure].scores[system].score:.{found.scales[measure].digits}f}"

    of_lines = [*found.texts.segment_scores, *found.signatures]
    scores = _listed([_amount(score(name), found.scales[name]) for name in of_lines])
    yield f"{as_subject(system)} scores {scores}."
    if found.aspect and found.aspect.score:
        yield f"Its aspect score is {score('aspect')}{_few_verbs_caveat(found)}."
        if _is_below_constant(found, system):
            yield f"That is {_below_constant(found)}."
        else:
            yield f"Always choosing one aspect would score {found.aspect.constant:.3g}."
    if found.tense and found.tense.overall.accuracy:
        yield f"Its tense accuracy is {score('tense')}%, where {tense_constant(found)}."


def _against_baseline(found: Measurements, system: str) -> Iterator[str]:
    baseline, first = found.texts.baseline or "", found.ranking.measure
    yield _main_sentence(*_judged(found, first, system), as_subject(system), in_prose(baseline))

    by_first_measure = judgement(*_judged(found, first, system))
    faults = [_more_broken_verbs(found, system, baseline), _more_failures(found, system, baseline)]
    if any(faults):
        is_worse = by_first_measure == "worse"
        yield f"{'It' if is_worse else 'But it'} has {', and '.join(filter(None, faults))}."
    if disagreements := _listed(list(_disagreements(found, system))):
        yield f"{'Also,' if any(faults) else 'But'} {disagreements}."
    if fewer := _counted_verbs(found, system, baseline, _worse_kinds(found, baseline, system)):
        # Unless the first sentence is praise too, a gain in verbs stands against it.
        is_contrast = not (any(faults) or disagreements) and by_first_measure != "better"
        yield f"{'But it' if is_contrast else 'It'} has fewer verbs that are {fewer}."
    if "aspect" in found.measures:
        yield from _aspect_sentences(found, system)
    if "tense" in found.measures and _judged(found, "tense", system)[1].outcome != "unclear":
        yield _tense_sentence(found, system)
    yield from _typography_sentence(found, system)


def _disagreements(found: Measurements, system: str) -> Iterator[str]:
    by_first = judgement(*_judged(found, found.ranking.measure, system))
    for measure in (*found.texts.segment_scores, *found.signatures):
        scale, difference = _judged(found, measure, system)
        if (said := judgement(scale, difference)) not in (by_first, "unclear"):
            yield f"its {_noun(scale)} is significantly {said} ({_delta(scale, difference)})"


def _main_sentence(scale: Scale, difference: Difference, system: str, baseline: str) -> str:
    if not difference.delta and not difference.deltas.any():
        return f"{system} has the same {_noun(scale)} as {baseline}."
    change, p_value = _amount(_delta(scale, difference), scale), p_phrase(difference.p_value)
    if (said := judgement(scale, difference)) != "unclear":
        amount = change.lstrip("+-")
        return f"{system} is significantly {said} than {baseline}, by {amount} ({p_value})."
    if difference.caveat == TUNING_NOISE:
        return (
            f"{system} differs from {baseline} by {change} ({p_value}), but the runs vary enough "
            "for that to be tuning noise."
        )
    figures = f"{_delta(scale, difference)}, {p_value}"
    if difference.caveat not in (None, TYPOGRAPHY):
        figures += f"; the interval leaves out zero, but {difference.caveat}"
    measure = scale.title if _is_unit(scale) else f"the {_noun(scale)}"
    return f"{system} is not significantly different from {baseline} in {measure} ({figures})."


def _aspect_sentences(found: Measurements, system: str) -> Iterator[str]:
    _, aspect = _judged(found, "aspect", system)
    figures = f"{aspect.system.score:.1f} against {aspect.baseline.score:.1f}"
    if aspect.outcome != "unclear":
        caveat, cause = _few_verbs_caveat(found), _verbs_not_found(found, system)
        yield f"Its aspect score is {aspect.outcome} ({figures}){cause}{caveat}."
    elif found.aspect and (scarce := found.aspect.scarce_aspect):
        yield f"There are too few {scarce} verbs to tell the aspect scores apart ({figures})."
        return  # they are too few to tell a score from that of a constant choice as well
    else:
        yield f"Its aspect score is not clearly different ({figures})."
    baseline = found.texts.baseline or ""
    if _is_below_constant(found, system):
        subject = "Both are" if _is_below_constant(found, baseline) else "Its score is"
        yield f"{subject} {_below_constant(found)}."
    elif _is_below_constant(found, baseline):
        yield f"The score of {in_prose(baseline)} is {_below_constant(found)}."


def _verbs_not_found(found: Measurements, system: str) -> str:
    """Say so if a difference comes from verbs that are missing, rather than from their aspect."""
    assert found.aspect
    sides = system, found.texts.baseline or ""
    own, theirs = (found.aspect.agreement_counts(name, found.shown_runs[name]) for name in sides)
    more_agree = own[SAME_ASPECT] - theirs[SAME_ASPECT]
    more_found = theirs[NOT_FOUND] - own[NOT_FOUND]
    changed_aspect = abs(own[OTHER_ASPECT] - theirs[OTHER_ASPECT])
    explains_most = abs(more_found) > max(abs(more_agree) / 2, changed_aspect)
    if more_agree * more_found > 0 and explains_most:
        return f", largely because {'more' if more_found > 0 else 'fewer'} of its verbs were found"
    return ""


def _tense_sentence(found: Measurements, system: str) -> str:
    _, tense = _judged(found, "tense", system)
    figures = f"{tense.system.score:.1f}% against {tense.baseline.score:.1f}%"
    sentence = f"Its tense accuracy is {tense.outcome} ({figures})"
    constant = found.tense and found.tense.overall.commonest_share
    if tense.outcome == "higher" and constant and tense.system.score < constant:
        return f"{sentence}, though {tense_constant(found)}."
    if tense.outcome == "lower" and not _has_lower_aspect_score(
        found, system, found.texts.baseline or ""
    ):
        return f"{sentence}, which may be a matter of style."
    return f"{sentence}."


def tense_constant(found: Measurements) -> str:
    assert found.tense
    overall = found.tense.overall
    return f"always choosing {overall.commonest_tense} would score {overall.commonest_share:.1f}%"


def _worse_kinds(found: Measurements, system: str, rival: str) -> list[str]:
    outcomes = found.verb_outcomes
    return outcomes.worse_kinds(system, rival, found.resampling) if outcomes else []


def _counted_verbs(found: Measurements, system: str, rival: str, kinds: Sequence[str]) -> str:
    if not (kinds and found.verb_outcomes):
        return ""
    own, theirs = found.verb_outcomes.counts(system), found.verb_outcomes.counts(rival)
    counted = [f"{NOT_WHOLE[kind]} ({own[kind]:,} against {theirs[kind]:,})" for kind in kinds]
    return ", or ".join(counted)


def _more_broken_verbs(found: Measurements, system: str, rival: str) -> str:
    counted = _counted_verbs(found, system, rival, _worse_kinds(found, system, rival))
    return counted and f"more verbs that are {counted}"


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
                caveat = _few_verbs_caveat(found) if measure == "aspect" else ""
                yield (
                    f"{as_subject(system)} is significantly worse in {scale.title} "
                    f"({_delta(scale, difference)}, {p_phrase(difference.p_value)}){caveat}."
                )
        failed = _more_failures(found, system, found.texts.baseline or "")
        if failed and "failures" in gates:
            yield f"{as_subject(system)} has {failed}."
