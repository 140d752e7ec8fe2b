"""The HTML report of a comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from factorize.evaluation.failures import KINDS
from factorize.evaluation.marking import Mark, Piece, mark_verbs
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import tables, verdict
from factorize.evaluation.report.frame import Listing, ShownSentence, render_page, templates_of
from factorize.evaluation.report.tables import heading
from factorize.evaluation.tense_accuracy import Rendering, TenseAccuracy, TranslatedVerb, tense_of
from factorize.evaluation.typography import plain_text
from factorize.formats.printing import Table, signed
from factorize.labels import LabelledVerb
from factorize.tenses.meanings import explain_labels

# The page has the same size for any test set. The systems share these, down to the least.
_VERBS_A_LIST, _LEAST_VERBS_A_LIST = 200, 10
_SENTENCES_A_LIST = 10
_FAILURES_A_LIST, _LINE_NUMBERS_A_LIST = 100, 500
_SUMMARY = """\
<table>
<caption>{{ table.title }}</caption>
<thead><tr>{% for name in table.header %}<th>{{ name }}</th>{% endfor %}</tr></thead>
{% for row in table.rows %}
<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>
{% endfor %}
</table>
{% for line in remarks %}
<p>{{ line }}</p>
{% endfor %}
"""


def render_report(found: Measurements, warnings: Sequence[str], title: str | None = None) -> str:
    from factorize.evaluation.report.plots import draw_plots  # matplotlib is slow to import

    tense, labelled = found.tense, found.texts.labelled
    has_verbs = any(sentence.verbs for sentence in labelled)
    return render_page(
        __package__,
        "report.html",
        show=tables,
        say=verdict,
        found=found,
        texts=found.texts,
        title=title or _title(found),
        warnings=warnings,
        plots=draw_plots(found, "svg"),
        label_counts=Counter(verb.label for sentence in labelled for verb in sentence.verbs),
        meanings={
            label: " ".join(explain_labels([label], found.texts.language).values())
            for label in (found.texts.labels if has_verbs else ())
        },
        verb_listings=list(_verb_listings(found, tense)) if tense else [],
        sentence_listings=list(_sentence_listings(found)),
        failure_listings={
            name: list(_failure_listings(found, name)) for name in tables.in_order(found)
        },
    )


def render_summary(table: Table, remarks: Sequence[str]) -> str:
    """Write one table and the lines under it, for a notebook."""
    return templates_of(__package__).from_string(_SUMMARY).render(table=table, remarks=remarks)


def _title(found: Measurements) -> str:
    names = list(found.texts.systems)
    if found.texts.comparisons == 1:
        return f"{heading(names[0])} against {names[1]}"
    if found.texts.baseline:
        return f"{found.texts.comparisons} systems against {verdict.in_prose(names[0])}"
    return f"Scores of {verdict.in_prose(names[0]) if len(names) == 1 else f'{len(names)} systems'}"


def _verb_listings(found: Measurements, tense: TenseAccuracy) -> Iterator[Listing]:
    baseline, candidates = found.texts.baseline, found.texts.candidates
    most = max(_LEAST_VERBS_A_LIST, _VERBS_A_LIST // len(candidates))

    def listing(title: str, colour: str, verbs: list[TranslatedVerb], *systems: str) -> Listing:
        examples = []
        for verb in verbs[:most]:
            remark = " → ".join(tense_of(tense.shown(verb, name)) for name in systems)
            examples.append(_example(found, verb.line, remark, systems, [verb.english], [verb]))
        return Listing(title, colour, examples, len(verbs))

    for name in candidates:
        verbs_that = f"Verbs that {verdict.in_prose(name)}"
        if baseline:
            mended, spoiled = tense.mended(name, baseline), tense.mended(baseline, name)
            yield listing(f"{verbs_that} mends", "better", mended, baseline, name)
            yield listing(f"{verbs_that} spoils", "worse", spoiled, baseline, name)
        else:
            matched = [verb for verb in tense.overall.scored if tense.shown(verb, name)]
            wrong = tense.surest_first([v for v in matched if not tense.is_right(v, name)], name)
            yield listing(f"{verbs_that} puts in another tense", "worse", wrong, name)


def _sentence_listings(found: Measurements) -> Iterator[Listing]:
    """List the greatest gains and losses, by the measure that ranks."""
    texts, scale = found.texts, found.scales[found.ranking.measure]
    if not texts.baseline:
        return
    translated: dict[int, list[TranslatedVerb]] = defaultdict(list)
    for verb in found.tense.verbs if found.tense else ():
        translated[verb.line].append(verb)

    before = found.sentence_scores(texts.baseline)
    for name in texts.candidates:
        deltas = found.sentence_scores(name) - before
        gains = -deltas if scale.lower_is_better else deltas
        for word, colour, change in [("gained", "better", gains), ("lost", "worse", -gains)]:
            greatest = np.argsort(-change, kind="stable")[:_SENTENCES_A_LIST].tolist()
            examples = [
                _example(
                    found,
                    line,
                    f"{signed(deltas[line], scale.digits)} {scale.title}",
                    [texts.baseline, name],
                    texts.labelled[line].verbs if texts.source else (),
                    translated[line],
                )
                for line in greatest
                if change[line] > 0
            ]
            title = f"Where {verdict.in_prose(name)} {word}"
            yield Listing(title, colour, examples, int((change > 0).sum()))


def _failure_listings(found: Measurements, system: str) -> Iterator[Listing]:
    output, failed = found.failed_lines[system]
    most = max(_SENTENCES_A_LIST, _FAILURES_A_LIST // len(found.texts.systems))
    for kind, lines in failed.items():
        examples = [_example(found, line, "", [], [], []) for line in lines[:most]]
        for example in examples:
            example.rows[heading(system)] = mark_verbs(output.lines[example.line - 1], (), ())
        if lines:
            others = [line + 1 for line in lines[most:_LINE_NUMBERS_A_LIST]]
            yield Listing(KINDS[kind].capitalize(), "worse", examples, len(lines), others)


def _example(
    found: Measurements,
    line: int,
    remark: str,
    systems: Sequence[str],
    english: Sequence[LabelledVerb],
    translated: Sequence[TranslatedVerb],
) -> ShownSentence:
    texts, rows = found.texts, {}
    if texts.source:
        marks = [Mark(verb.indices, "english", verb.label) for verb in english]
        rows["Source"] = mark_verbs(texts.source_line(line), texts.labelled[line].tokens, marks)
    renderings = [verb.reference for verb in translated]
    rows["Reference"] = _marked(texts.references[0].lines[line], renderings, translated)
    for name in systems:
        renderings = [verb.outputs[name][found.shown_runs[name]] for verb in translated]
        rows[heading(name)] = _marked(found.shown_text(name).lines[line], renderings, translated)
    return ShownSentence(line + 1, remark, rows)


def _marked(
    line: str, renderings: Sequence[Rendering | None], verbs: Sequence[TranslatedVerb]
) -> list[Piece]:
    marks: list[Mark] = []
    tokens: Sequence[str] = ()
    for rendering, verb in zip(renderings, verbs, strict=True):
        if rendering:
            differs = verb.reference and verb.reference.tense != rendering.tense
            marks.append(Mark(rendering.indices, "differs" if differs else "same", rendering.tense))
            tokens = rendering.tokens
    return mark_verbs(plain_text(line) if tokens else line, tokens, marks)
