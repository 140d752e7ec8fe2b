"""Labelling a whole file, one output line for each input line."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import refuse_overwriting
from factorize.formats.lines import Batch, in_batches, name_of, read_lines
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableReading
from factorize.jobs.progress import Advance
from factorize.jobs.workers import local_workers
from factorize.labelling.classifier.features.wording import readable
from factorize.labelling.english import (
    advice_on_raw_text,
    fault_of_form,
    fault_of_language,
    fault_of_tokens,
)
from factorize.labelling.factors.formats import Writer, writer_for
from factorize.labelling.labeller import Labeller, LabelSettings, labeller_for
from factorize.labelling.settings import LabelCorpusSettings
from factorize.labelling.simple_past import FoundVerb, verbs_of
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.penn import penn_words
from factorize.labelling.tagging.treetagger_tags import penn_tags, read_tagged
from factorize.labels import LabelledSentence
from factorize.options import Warn
from factorize.text.escaping import escape_reserved, unescape


@dataclass
class LabelSummary:
    lines: int = 0
    tokens: int = 0
    verbs: Counter[str] = field(default_factory=Counter)  # by the first model's label
    seconds: float = 0.0
    columns: dict[str, list[str]] = field(default_factory=dict)  # by file, those that were read


@dataclass(frozen=True)
class _Labelled:
    blocks: list[bytes]
    counts: LabelSummary
    explanations: list[str]


@dataclass(frozen=True)
class _Job:
    """Labels one batch. It travels to the workers, so it holds settings and no model."""

    settings: LabelSettings
    writer: Writer
    name: str
    input_format: str | None
    tokenized: bool

    def __call__(self, batch: Batch) -> _Labelled:
        labeller = labeller_for(self.settings)
        if self.input_format == "treetagger":
            tokens, verbs = zip(*map(_verbs_from_tags, batch.lines), strict=True)
            sentences = labeller.label_verbs(tokens, verbs)
        else:
            sentences = labeller.label_lines(
                batch.lines, tokenized=self.tokenized, name=self.name, first_line=batch.first_line
            )
        explanations = _explanations(sentences, batch.first_line) if self.settings.explain else ()
        counts = LabelSummary(
            len(sentences),
            sum([len(sentence.tokens) for sentence in sentences]),
            Counter([verb.label for sentence in sentences for verb in sentence.verbs]),
        )
        return _Labelled(self.writer.encode(sentences), counts, list(explanations))


def _verbs_from_tags(sentence: str) -> tuple[list[str], list[FoundVerb]]:
    fields = sentence.split("\t")
    tokens, tags = list(map(escape_reserved, fields[::2])), penn_tags(fields[1::2])
    penn = penn_words(tokens)
    tagged = TaggedSentence(penn.words, [tags[position] for position in penn.positions])
    return tokens, verbs_of(tagged, penn.positions)


def _explanations(sentences: list[LabelledSentence], first_line: int) -> Iterator[str]:
    for number, sentence in enumerate(sentences, first_line):
        for verb in sentence.verbs:
            words = unescape(" ".join(sentence.tokens[index] for index in verb.indices))
            for prediction in verb.predictions:
                verdict = f"{prediction.label} {prediction.probability:.2f}"
                yield f"line {number}: {words}: {verdict} ({_in_words(prediction.reasons)})"


def _in_words(reasons: Iterable[tuple[str, float]]) -> str:
    """Describe the features. Some read alike, and their pushes are summed."""
    pushes: dict[str, float] = defaultdict(float)
    for feature, push in reasons:
        pushes[readable(feature)] += push
    return "; ".join(f"{words} {push:+.2f}" for words, push in pushes.items())


def _read_batches(
    settings: LabelCorpusSettings, size: int, tables: TableReading, warn: Warn
) -> Iterator[Batch]:
    path = settings.source
    if settings.input_format == "treetagger":
        lines = read_tagged(path)
    elif settings.input_format == "text":
        lines = read_lines(path)
    else:
        is_xml = settings.input_format == "xml"
        lines = read_sentences(path, field=settings.field, tables=tables, warn=warn, xml=is_xml)
    for batch in in_batches(lines, size):
        if batch.first_line == 1 and settings.input_format != "treetagger":
            _check_opening(batch.lines, settings, warn)
        yield batch


def _check_opening(lines: list[str], settings: LabelCorpusSettings, warn: Warn) -> None:
    name = name_of(settings.source)
    of_form = None if settings.input_format else fault_of_form(lines, name)
    of_tokens = None if settings.tokenized else fault_of_tokens(lines, name)
    fault = of_form or fault_of_language(lines, name) or of_tokens
    refuse_unless_forced([fault], settings.force, warn)
    if settings.tokenized and (advice := advice_on_raw_text(lines)):
        warn(advice)


def _check_ready(labeller: Labeller, input_format: str | None) -> None:
    """Fail before any input is read, and even if there is none."""
    if input_format != "treetagger":
        labeller.check_ready()
    elif any(model.needs_parse for model in labeller.models):
        raise FactorizeError(
            "this model needs a parse, which TreeTagger output lacks. "
            "Label the text with --tagger spacy."
        )
    else:
        for model in labeller.models:
            model.features.load()


def label_corpus(
    settings: LabelCorpusSettings, warn: Warn, explain: Callable[[str], None], advance: Advance
) -> LabelSummary:
    """Label a file. `explain` gets a line for each verb, if the settings ask for that."""
    started = time.perf_counter()
    labelling = LabelSettings.of(settings)
    labeller = labeller_for(labelling)
    writer = writer_for(settings.format, [model.labels for model in labeller.models])
    refuse_overwriting(writer.paths(settings.output), [settings.source])
    _check_ready(labeller, settings.input_format)
    job = _Job(
        labelling, writer, name_of(settings.source), settings.input_format, settings.tokenized
    )
    summary = LabelSummary(verbs=Counter(dict.fromkeys(labeller.models[0].labels, 0)))

    def counted(results: Iterable[_Labelled]) -> Iterator[list[bytes]]:
        for result in results:
            summary.lines += result.counts.lines
            summary.tokens += result.counts.tokens
            summary.verbs.update(result.counts.verbs)
            for explanation in result.explanations:
                explain(explanation)
            advance(result.counts.lines)
            yield result.blocks

    with local_workers(settings.jobs, labeller.gigabytes) as workers:
        tables = TableReading(settings, summary.columns)
        batches = _read_batches(settings, labeller.batch_lines, tables, warn)
        writer.write(settings.output, counted(workers.map(job, batches)))
    summary.seconds = time.perf_counter() - started
    return summary
