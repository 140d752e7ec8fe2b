"""One HTML page that holds everything: it runs no script and fetches nothing."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import jinja2
import numpy as np

from factorize import __version__
from factorize.evaluation.marking import Mark, Piece, mark_verbs
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report import tables, verdict
from factorize.evaluation.report.tables import heading
from factorize.evaluation.resampling import Difference
from factorize.evaluation.tense_accuracy import Rendering, TenseAccuracy, TranslatedVerb, tense_of
from factorize.formats.printing import Table, bracketed, p_phrase, signed
from factorize.labelling.annotations.guideline import explain_labels
from factorize.labels import LabelledVerb

# The page has the same size for any test set. The systems share these, down to the least.
_VERBS_A_LIST, _LEAST_VERBS_A_LIST = 200, 10
_SENTENCES_A_LIST = 10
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


@dataclass(frozen=True)
class ShownSentence:
    line: int  # from 1
    remark: str
    rows: dict[str, list[Piece]]


@dataclass(frozen=True)
class Listing:
    title: str
    direction: str  # `higher` or `lower`, for its colour
    examples: list[ShownSentence]
    total: int


def render_report(found: Measurements, title: str | None = None) -> str:
    from factorize.evaluation.report.plots import draw_plots  # matplotlib is slow to import

    tense, labelled = found.tense, found.texts.labelled
    has_verbs = any(sentence.verbs for sentence in labelled)
    return (
        _environment()
        .get_template("report.html")
        .render(
            found=found,
            texts=found.texts,
            title=title or _title(found),
            headlines=_headlines(found),
            plots=draw_plots(found, "svg"),
            label_counts=Counter(verb.label for sentence in labelled for verb in sentence.verbs),
            meanings={
                label: " ".join(explain_labels([label], found.settings.language).values())
                for label in (found.texts.labels if has_verbs else ())
            },
            verb_listings=list(_verb_listings(found, tense)) if tense else [],
            sentence_listings=list(_sentence_listings(found)),
            kind_of_sentences="Simple Past sentences" if has_verbs else "Sentences",
            version=__version__,
        )
    )


def render_summary(table: Table, remarks: Sequence[str]) -> str:
    """Write one table and the lines under it, for a notebook."""
    return _environment().from_string(_SUMMARY).render(table=table, remarks=remarks)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("factorize.evaluation", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        signed=signed,
        bracketed=bracketed,
        p_phrase=p_phrase,
        heading=heading,
        base64=lambda image: base64.b64encode(image).decode(),
    )
    environment.globals.update(show=tables, say=verdict)
    return environment


def _title(found: Measurements) -> str:
    names = list(found.texts.systems)
    if found.texts.comparisons == 1:
        return f"{heading(names[0])} against {names[1]}"
    if found.texts.baseline:
        return f"{found.texts.comparisons} systems against {verdict.in_prose(names[0])}"
    return f"Scores of {verdict.in_prose(names[0]) if len(names) == 1 else f'{len(names)} systems'}"


def _headlines(found: Measurements) -> list[tuple[str, Difference, int]]:
    """Give the title, difference and digits of each large figure, if there are just two systems."""
    if found.texts.comparisons != 1:
        return []
    simple_past = found.subsets.get("simple_past")
    (system,) = found.texts.candidates
    return [
        (title, measure.differences[system], digits)
        for title, measure, digits in [
            ("BLEU, all sentences", found.measures["bleu"], 2),
            ("BLEU, Simple Past", simple_past.metrics.get("bleu") if simple_past else None, 2),
            ("chrF, all sentences", found.measures["chrf"], 2),
            (tables.title_of("tense"), found.measures.get("tense"), 1),
        ]
        if measure
    ]


def _verb_listings(found: Measurements, tense: TenseAccuracy) -> Iterator[Listing]:
    baseline, candidates = found.texts.baseline, found.texts.candidates
    most = max(_LEAST_VERBS_A_LIST, _VERBS_A_LIST // len(candidates))

    def listing(
        title: str, direction: str, verbs: list[TranslatedVerb], systems: list[str]
    ) -> Listing:
        # Verbs with a tense on every side come first, as an unmatched one may be the matcher's.
        verbs.sort(key=lambda verb: not all(tense.shown(verb, name) for name in systems))
        examples = []
        for verb in verbs[:most]:
            remark = " → ".join(tense_of(tense.shown(verb, name)) for name in systems)
            examples.append(_example(found, verb.line, remark, systems, [verb.english], [verb]))
        return Listing(title, direction, examples, len(verbs))

    for name in candidates:
        subject = verdict.in_prose(name)
        if baseline:
            mended, spoiled = (
                tense.right_only_in(name, baseline),
                tense.right_only_in(baseline, name),
            )
            yield listing(f"Verbs that {subject} mends", "higher", mended, [baseline, name])
            yield listing(f"Verbs that {subject} spoils", "lower", spoiled, [baseline, name])
        else:
            wrong = [verb for verb in tense.overall.scored if not tense.is_right(verb, name)]
            yield listing(f"Verbs that {subject} gets wrong", "lower", wrong, [name])


def _sentence_listings(found: Measurements) -> Iterator[Listing]:
    """List the greatest gains and losses, among Simple Past sentences if there are any."""
    texts = found.texts
    has_verbs = [bool(sentence.verbs) for sentence in texts.labelled]
    translated: dict[int, list[TranslatedVerb]] = defaultdict(list)
    for verb in found.tense.verbs if found.tense else ():
        translated[verb.line].append(verb)

    for name, all_gains in found.gains.items():
        gains = all_gains * has_verbs if any(has_verbs) else all_gains
        for word, direction, change in [("gained", "higher", gains), ("lost", "lower", -gains)]:
            greatest = np.argsort(-change, kind="stable")[:_SENTENCES_A_LIST].tolist()
            examples = [
                _example(
                    found,
                    line,
                    f"{signed(gains[line], 1)} sentence BLEU",
                    [texts.baseline or "", name],
                    texts.labelled[line].verbs if texts.source else (),
                    translated[line],
                )
                for line in greatest
                if change[line] > 0
            ]
            title = f"Where {verdict.in_prose(name)} {word}"
            yield Listing(title, direction, examples, int((change > 0).sum()))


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
    return mark_verbs(line, tokens, marks)
