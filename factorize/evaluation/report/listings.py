"""The sentences that a report shows: verbs that changed, gains and losses, and failed lines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from factorize.evaluation.aspect import aspects_of_tenses
from factorize.evaluation.failures import KINDS
from factorize.evaluation.marking import Mark, Piece, mark_verbs
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report.frame import Listing, ShownSentence
from factorize.evaluation.report.tables import heading
from factorize.evaluation.tense_accuracy import Rendering, TenseAccuracy, tense_of
from factorize.evaluation.texts import in_prose
from factorize.evaluation.typography import plain_text
from factorize.evaluation.verb_outcomes import (
    ENGLISH,
    NO_TENSE,
    NOT_WHOLE,
    OTHER_ASPECT,
    OTHER_TENSE,
    TITLES,
    WHOLE,
    VerbOutcomes,
)
from factorize.formats.printing import signed
from factorize.tenses import OTHER
from factorize.text.tokenizer import tokenizer_for

# The page has the same size for any test set. The systems share these, down to the least.
_VERBS_PER_LIST, _MIN_VERBS_PER_LIST = 100, 10
_SENTENCES_PER_LIST = 10
_FAILURES_PER_LIST, _LINE_NUMBERS_PER_LIST = 100, 500
_MARK_OF_OUTCOME = {OTHER_ASPECT: "other", OTHER_TENSE: "other", NO_TENSE: "differs"}


def verb_listings(results: Measurements) -> Iterator[Listing]:
    """List the verbs that are whole or broken on one side only, apart from those that differ."""
    tense, outcomes, baseline = results.tense, results.verb_outcomes, results.texts.baseline
    if not (tense and outcomes):
        return
    for name in results.texts.candidates:
        if baseline:
            groups = _changed_verbs(tense, outcomes, baseline, name)
        else:
            groups = _verbs_beside_reference(outcomes, name)
        systems = [baseline, name] if baseline else [name]
        for title, colour, verb_indices in groups:
            yield _verb_listing(results, title, colour, verb_indices, systems)


def _changed_verbs(
    tense: TenseAccuracy, outcomes: VerbOutcomes, baseline: str, system: str
) -> Iterator[tuple[str, str, list[int]]]:
    name = in_prose(system)
    yield f"Verbs that became whole in {name}", "better", outcomes.whole_only_in(system, baseline)
    broken = outcomes.whole_only_in(baseline, system)
    yield f"Verbs that became broken, missing or reworded in {name}", "worse", broken

    aspects, other_aspect, same_aspect = aspects_of_tenses(tense.language), [], []
    for index, verb in enumerate(tense.verbs):
        if all(outcomes.by_system[side][index] in WHOLE for side in (baseline, system)):
            before, after = (tense_of(tense.shown(verb, side)) for side in (baseline, system))
            if aspects.get(before, before) != aspects.get(after, after):
                other_aspect.append(index)
            elif before != after:
                same_aspect.append(index)
    yield f"Verbs with a different aspect or tense in {name}", "unclear", other_aspect
    if same_aspect:
        yield f"Verbs with a different tense of the same aspect in {name}", "unclear", same_aspect


def _verbs_beside_reference(
    outcomes: VerbOutcomes, system: str
) -> Iterator[tuple[str, str, list[int]]]:
    name, own = in_prose(system), list(enumerate(outcomes.by_system[system]))
    broken = [index for index, outcome in own if outcome in NOT_WHOLE]
    yield f"Verbs that are broken, missing or reworded in {name}", "worse", broken
    different = [index for index, outcome in own if outcome in (OTHER_ASPECT, OTHER_TENSE)]
    yield f"Verbs with a different aspect or tense in {name}", "unclear", different


def _verb_listing(
    results: Measurements, title: str, colour: str, verb_indices: list[int], systems: Sequence[str]
) -> Listing:
    tense, outcomes = results.tense, results.verb_outcomes
    assert tense
    assert outcomes

    def sort_key(index: int) -> tuple[int, bool, float]:
        """The surest kinds of broken verb come first, then main tenses, then sure matches."""
        verb, own = tense.verbs[index], [outcomes.by_system[name][index] for name in systems]
        kind = min((rank for rank, each in enumerate(NOT_WHOLE) if each in own), default=0)
        matches = list(filter(None, [verb.reference, *(tense.shown(verb, s) for s in systems)]))
        weakest = min((each.confidence for each in matches), default=0)
        return kind, any(each.tense == OTHER for each in matches), -weakest

    def description(index: int, system: str) -> str:
        outcome, rendering = (
            outcomes.by_system[system][index],
            tense.shown(tense.verbs[index], system),
        )
        return _lowered(TITLES[outcome]) if outcome in NOT_WHOLE else tense_of(rendering)

    limit = max(_MIN_VERBS_PER_LIST, _VERBS_PER_LIST // len(results.texts.candidates))
    examples = []
    for index in sorted(verb_indices, key=sort_key)[:limit]:
        verb, remark = tense.verbs[index], " → ".join(description(index, name) for name in systems)
        examples.append(_example(results, verb.line, remark, systems, [index]))
    return Listing(title, colour, examples, len(verb_indices))


def _lowered(title: str) -> str:
    return title[0].lower() + title[1:]


def sentence_listings(results: Measurements) -> Iterator[Listing]:
    """List the greatest gains and losses, by the measure that ranks."""
    texts, scale = results.texts, results.scales[results.ranking.measure]
    if not texts.baseline:
        return
    verb_indices: dict[int, list[int]] = defaultdict(list)
    for index, line in enumerate(results.verb_outcomes.lines if results.verb_outcomes else ()):
        verb_indices[line].append(index)

    before = results.sentence_scores(texts.baseline)
    for name in texts.candidates:
        deltas = results.sentence_scores(name) - before
        gains = -deltas if scale.lower_is_better else deltas
        for word, colour, change in [("gained", "better", gains), ("lost", "worse", -gains)]:
            greatest = np.argsort(-change, kind="stable")[:_SENTENCES_PER_LIST].tolist()
            examples = [
                _example(
                    results,
                    line,
                    f"{signed(deltas[line], scale.digits)} {scale.title}",
                    [texts.baseline, name],
                    verb_indices[line],
                )
                for line in greatest
                if change[line] > 0
            ]
            title = f"Sentences in which {in_prose(name)} {word}"
            yield Listing(title, colour, examples, int((change > 0).sum()))


def failure_listings(results: Measurements, system: str) -> Iterator[Listing]:
    output, failed = results.failed_lines[system]
    limit = max(_SENTENCES_PER_LIST, _FAILURES_PER_LIST // len(results.texts.systems))
    for kind, lines in failed.items():
        examples = [_example(results, line, "", [], []) for line in lines[:limit]]
        for example in examples:
            example.rows[heading(system)] = mark_verbs(output.lines[example.line - 1], (), ())
        if lines:
            others = [line + 1 for line in lines[limit:_LINE_NUMBERS_PER_LIST]]
            yield Listing(KINDS[kind].capitalize(), "worse", examples, len(lines), others)


def _example(
    results: Measurements,
    line: int,
    remark: str,
    systems: Sequence[str],
    verb_indices: Sequence[int],
) -> ShownSentence:
    """Show a line with some verbs marked. `verb_indices` count through the whole source."""
    texts, outcomes, rows = results.texts, results.verb_outcomes, {}
    english = {}
    if texts.source:
        sentence = texts.labelled[line]
        first_index = bisect_left(outcomes.lines, line) if outcomes else 0
        english = {index: sentence.verbs[index - first_index] for index in verb_indices}
        marks = [Mark(verb.indices, "english", verb.label) for verb in english.values()]
        rows["Source"] = mark_verbs(texts.source_line(line), sentence.tokens, marks)

    translated = (
        {index: results.tense.verbs[index] for index in verb_indices} if results.tense else {}
    )
    marks = [_mark(verb.reference, "same") for verb in translated.values() if verb.reference]
    rows["Reference"] = _marked(texts.references[0].lines[line], texts.language, marks)
    for name in systems:
        output, marks = results.median_run_text(name).lines[line], []
        for index, verb in english.items():
            outcome = outcomes.by_system[name][index] if outcomes else ""
            if outcome == ENGLISH:
                head = texts.labelled[line].tokens[verb.head].lower()
                words = enumerate(_tokens(output, texts.language))
                marks.append(Mark([n for n, word in words if word.lower() == head], "differs", ""))
            elif results.tense and (rendering := results.tense.shown(translated[index], name)):
                marks.append(_mark(rendering, _MARK_OF_OUTCOME.get(outcome, "same")))
        rows[heading(name)] = _marked(output, texts.language, marks)
    return ShownSentence(line + 1, remark, rows)


def _mark(rendering: Rendering, kind: str) -> Mark:
    return Mark(rendering.indices, kind, "no tense" if rendering.is_bare else rendering.tense)


def _tokens(line: str, language: str) -> Sequence[str]:
    return tokenizer_for(language).tokenize(plain_text(line))


def _marked(line: str, language: str, marks: Sequence[Mark]) -> list[Piece]:
    if not marks:
        return mark_verbs(line, (), ())
    return mark_verbs(plain_text(line), _tokens(line, language), marks)
