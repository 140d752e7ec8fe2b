"""A comparison in plain sentences: which system to choose, and a verdict on each."""

from collections.abc import Iterator, Sequence

from factorize.evaluation.aspect import NOT_FOUND, OTHER_ASPECT, SAME_ASPECT
from factorize.evaluation.failures import KINDS, total
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import Scale
from factorize.evaluation.ranking import FEWER_BROKEN_VERBS
from factorize.evaluation.resampling import TUNING_NOISE, TYPOGRAPHY, Difference
from factorize.evaluation.texts import as_subject, in_prose
from factorize.evaluation.verb_outcomes import NOT_WHOLE
from factorize.formats.printing import p_phrase, signed

_MAX_NAMES = 5
# A name with one of these in it needs no word "score" after it.
_METRICS = ("bleu", "chrf", "comet", "metricx", "mqm", "score")


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def _listed(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) > _MAX_NAMES:
        items = [*items[: _MAX_NAMES - 1], f"{len(items) - _MAX_NAMES + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _titles(results: Measurements, measures: Sequence[str]) -> str:
    return _listed([_noun(results.scales[name]) for name in measures])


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


def _judged(results: Measurements, measure: str, system: str) -> tuple[Scale, Difference]:
    return results.scales[measure], results.measures[measure].differences[system]


def _delta(scale: Scale, difference: Difference) -> str:
    """Write the change, which is that of the words if typography would mislead."""
    delta = difference.delta_of_words if difference.is_misleading else difference.delta
    return signed(delta, scale.digits)


def choice(results: Measurements) -> str:
    """Say in one sentence which system to choose, or that the data cannot tell."""
    ranking = results.ranking
    if len(ranking.order) == 1:
        return ""
    if len(ranking.best) > 1:
        names = _listed(list(map(in_prose, ranking.best)), "or")
        return f"The data cannot tell which to choose: {names}."

    (best,) = ranking.best
    reason, objections = _reason(results, best), list(_objections(results, best))
    if not is_decided(results):
        return f"No clear choice: {in_prose(best)} {reason}, but {', and '.join(objections)}."
    though = f", though {_listed(objections)}" if objections else ""
    return f"Choose {in_prose(best)}: it {reason}{though}."


def is_decided(results: Measurements) -> bool:
    """Whether one system has the best scores, and does not pay for them with its verbs."""
    best, *tied = results.ranking.best
    # A rival that fails whole lines has few verbs left to break.
    return not tied and not any(
        _worse_kinds(results, best, rival) and not results.worse_failures(rival, best)
        for rival in _closest_rivals(results, best)
    )


def _closest_rivals(results: Measurements, best: str) -> list[str]:
    """Name the runner-up and the baseline."""
    others = [name for name in results.ranking.order if name != best]
    return [name for name in others if name in (others[0], results.texts.baseline)]


def _reason(results: Measurements, best: str) -> str:
    ranking = results.ranking
    first = _noun(results.scales[ranking.measure])
    if ranking.tie_breakers:
        measures = [name for name in ranking.tie_breakers if name != FEWER_BROKEN_VERBS]
        grounds = [f"in {_titles(results, measures)}"] if measures else []
        if FEWER_BROKEN_VERBS in ranking.tie_breakers:
            grounds.append("by breaking fewer verbs")
        return f"ties for the lead in {first}, and wins that tie {' and '.join(grounds)}"
    others = [name for name in ranking.order if name != best]
    return f"beats {in_prose(others[0]) if len(others) == 1 else 'every other system'} in {first}"


def _objections(results: Measurements, best: str) -> Iterator[str]:
    for rival in _closest_rivals(results, best):
        if broken := _more_broken_verbs(results, best, rival):
            yield f"compared with {in_prose(rival)} it has {broken}"
        (_, own), (_, theirs) = results.failed_lines[best], results.failed_lines[rival]
        if total(own) > total(theirs) and (failed := _more_failures(results, best, rival)):
            yield f"compared with {in_prose(rival)} it has {failed}"
        if results.texts.baseline in (best, rival) and _has_lower_aspect_score(
            results, best, rival
        ):
            yield f"{in_prose(rival)} has a higher aspect score{_few_verbs_caveat(results)}"
    for rival, measures in results.ranking.objections.items():
        yield f"{in_prose(rival)} beats it in {_titles(results, measures)}"
    if _is_below_constant(results, best):
        yield f"its aspect score is {_below_constant(results)}{_few_verbs_caveat(results)}"


def _has_lower_aspect_score(results: Measurements, system: str, rival: str) -> bool:
    """One of the two is the baseline."""
    if "aspect" not in results.measures:
        return False
    differences = results.measures["aspect"].differences
    if system in differences:
        return differences[system].outcome == "lower"
    return differences[rival].outcome == "higher"


def _is_below_constant(results: Measurements, system: str) -> bool:
    aspect = results.aspect
    if not (aspect and aspect.score):
        return False
    return round(aspect.score.scores[system].score, 1) < round(aspect.constant, 1)


def _below_constant(results: Measurements) -> str:
    assert results.aspect
    return f"below the {results.aspect.constant:.3g} that always choosing one aspect would score"


def _few_verbs_caveat(results: Measurements) -> str:
    """Give what must follow any claim about the aspect score, if one aspect has too few verbs."""
    if not (results.aspect and (scarce := results.aspect.scarce_aspect)):
        return ""
    count = results.aspect.verb_counts[scarce]
    return f", though that rests on only {count} {scarce} {'verb' if count == 1 else 'verbs'}"


def verdicts(results: Measurements) -> dict[str, str]:
    """Give a few sentences on each system other than the baseline."""
    describe = _against_baseline if results.texts.baseline else _alone
    return {name: " ".join(describe(results, name)) for name in results.texts.candidates}


def _alone(results: Measurements, system: str) -> Iterator[str]:
    def score(measure: str) -> str:
        return (
            f"{results.measures[measure].scores[system].score:.{results.scales[measure].digits}f}"
        )

    line_measures = [*results.texts.segment_scores, *results.signatures]
    scores = _listed([_amount(score(name), results.scales[name]) for name in line_measures])
    yield f"{as_subject(system)} scores {scores}."
    if results.aspect and results.aspect.score:
        yield f"Its aspect score is {score('aspect')}{_few_verbs_caveat(results)}."
        if _is_below_constant(results, system):
            yield f"That is {_below_constant(results)}."
        else:
            yield f"Always choosing one aspect would score {results.aspect.constant:.3g}."
    if results.tense and results.tense.overall.accuracy:
        yield f"Its tense accuracy is {score('tense')}%, where {tense_constant(results)}."


def _against_baseline(results: Measurements, system: str) -> Iterator[str]:
    baseline, first = results.texts.baseline or "", results.ranking.measure
    yield _main_sentence(*_judged(results, first, system), as_subject(system), in_prose(baseline))

    by_first_measure = judgement(*_judged(results, first, system))
    faults = [
        _more_broken_verbs(results, system, baseline),
        _more_failures(results, system, baseline),
    ]
    if any(faults):
        is_worse = by_first_measure == "worse"
        yield f"{'It' if is_worse else 'But it'} has {', and '.join(filter(None, faults))}."
    if disagreements := _listed(list(_disagreements(results, system))):
        yield f"{'Also,' if any(faults) else 'But'} {disagreements}."
    if fewer := _counted_verbs(results, system, baseline, _worse_kinds(results, baseline, system)):
        # Unless the first sentence is praise too, a gain in verbs stands against it.
        is_contrast = not (any(faults) or disagreements) and by_first_measure != "better"
        yield f"{'But it' if is_contrast else 'It'} has fewer verbs that are {fewer}."
    if "aspect" in results.measures:
        yield from _aspect_sentences(results, system)
    if "tense" in results.measures and _judged(results, "tense", system)[1].outcome != "unclear":
        yield _tense_sentence(results, system)
    yield from _typography_sentence(results, system)


def _disagreements(results: Measurements, system: str) -> Iterator[str]:
    by_first = judgement(*_judged(results, results.ranking.measure, system))
    for measure in (*results.texts.segment_scores, *results.signatures):
        scale, difference = _judged(results, measure, system)
        if (direction := judgement(scale, difference)) not in (by_first, "unclear"):
            yield f"its {_noun(scale)} is significantly {direction} ({_delta(scale, difference)})"


def _main_sentence(scale: Scale, difference: Difference, system: str, baseline: str) -> str:
    if not difference.delta and not difference.deltas.any():
        return f"{system} has the same {_noun(scale)} as {baseline}."
    change, p_value = _amount(_delta(scale, difference), scale), p_phrase(difference.p_value)
    if (direction := judgement(scale, difference)) != "unclear":
        amount = change.lstrip("+-")
        return f"{system} is significantly {direction} than {baseline}, by {amount} ({p_value})."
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


def _aspect_sentences(results: Measurements, system: str) -> Iterator[str]:
    _, aspect = _judged(results, "aspect", system)
    figures = f"{aspect.system.score:.1f} against {aspect.baseline.score:.1f}"
    if aspect.outcome != "unclear":
        caveat, cause = _few_verbs_caveat(results), _verbs_not_found(results, system)
        yield f"Its aspect score is {aspect.outcome} ({figures}){cause}{caveat}."
    elif results.aspect and (scarce := results.aspect.scarce_aspect):
        yield f"There are too few {scarce} verbs to tell the aspect scores apart ({figures})."
        return  # they are too few to tell a score from that of a constant choice as well
    else:
        yield f"Its aspect score is not clearly different ({figures})."
    baseline = results.texts.baseline or ""
    if _is_below_constant(results, system):
        subject = "Both are" if _is_below_constant(results, baseline) else "Its score is"
        yield f"{subject} {_below_constant(results)}."
    elif _is_below_constant(results, baseline):
        yield f"The score of {in_prose(baseline)} is {_below_constant(results)}."


def _verbs_not_found(results: Measurements, system: str) -> str:
    """Say so if a difference comes from verbs that are missing, rather than from their aspect."""
    assert results.aspect
    sides = system, results.texts.baseline or ""
    own, theirs = (
        results.aspect.agreement_counts(name, results.median_runs[name]) for name in sides
    )
    more_agree = own[SAME_ASPECT] - theirs[SAME_ASPECT]
    more_found = theirs[NOT_FOUND] - own[NOT_FOUND]
    changed_aspect = abs(own[OTHER_ASPECT] - theirs[OTHER_ASPECT])
    explains_most = abs(more_found) > max(abs(more_agree) / 2, changed_aspect)
    if more_agree * more_found > 0 and explains_most:
        return f", largely because {'more' if more_found > 0 else 'fewer'} of its verbs were found"
    return ""


def _tense_sentence(results: Measurements, system: str) -> str:
    _, tense = _judged(results, "tense", system)
    figures = f"{tense.system.score:.1f}% against {tense.baseline.score:.1f}%"
    sentence = f"Its tense accuracy is {tense.outcome} ({figures})"
    constant = results.tense and results.tense.overall.commonest_share
    if tense.outcome == "higher" and constant and tense.system.score < constant:
        return f"{sentence}, though {tense_constant(results)}."
    if tense.outcome == "lower" and not _has_lower_aspect_score(
        results, system, results.texts.baseline or ""
    ):
        return f"{sentence}, which may be a matter of style."
    return f"{sentence}."


def tense_constant(results: Measurements) -> str:
    assert results.tense
    overall = results.tense.overall
    return f"always choosing {overall.commonest_tense} would score {overall.commonest_share:.1f}%"


def _worse_kinds(results: Measurements, system: str, rival: str) -> list[str]:
    outcomes = results.verb_outcomes
    return outcomes.worse_kinds(system, rival, results.resampling) if outcomes else []


def _counted_verbs(results: Measurements, system: str, rival: str, kinds: Sequence[str]) -> str:
    if not (kinds and results.verb_outcomes):
        return ""
    own, theirs = results.verb_outcomes.counts(system), results.verb_outcomes.counts(rival)
    counted = [f"{NOT_WHOLE[kind]} ({own[kind]:,} against {theirs[kind]:,})" for kind in kinds]
    return ", or ".join(counted)


def _more_broken_verbs(results: Measurements, system: str, rival: str) -> str:
    counted = _counted_verbs(results, system, rival, _worse_kinds(results, system, rival))
    return counted and f"more verbs that are {counted}"


def _more_failures(results: Measurements, system: str, rival: str) -> str:
    (_, own), (_, theirs) = results.failed_lines[system], results.failed_lines[rival]
    kinds = [
        f"{KINDS[kind]} ({len(own[kind]):,} against {len(theirs[kind]):,})"
        for kind in results.worse_failures(system, rival)
    ]
    return f"more lines that are {_listed(kinds, 'or')}" if kinds else ""


def _typography_sentence(results: Measurements, system: str) -> Iterator[str]:
    """Speak of the first metric in which typography misleads, if there is one."""
    case = ", case" if results.texts.has_lowercased_output else ""
    for measure in results.signatures:
        scale, difference = _judged(results, measure, system)
        if difference.is_misleading:
            yield (
                f"This verdict follows the words, with quotes, dashes, spaces{case} and entities "
                f"made equal: that changes the difference in {scale.title} from "
                f"{signed(difference.delta)} to {signed(difference.delta_of_words)}."
            )
            return


def regressions(results: Measurements, systems: Sequence[str]) -> Iterator[str]:
    """Say where these systems are worse than the baseline in a measure of --fail-if-worse."""
    watched = results.settings.fail_if_worse
    for system in systems if watched else ():
        for measure in (name for name in results.measures if name.lower() in watched):
            scale, difference = _judged(results, measure, system)
            if judgement(scale, difference) == "worse":
                caveat = _few_verbs_caveat(results) if measure == "aspect" else ""
                yield (
                    f"{as_subject(system)} is significantly worse in {scale.title} "
                    f"({_delta(scale, difference)}, {p_phrase(difference.p_value)}){caveat}."
                )
        failed = _more_failures(results, system, results.texts.baseline or "")
        if failed and "failures" in watched:
            yield f"{as_subject(system)} has {failed}."
