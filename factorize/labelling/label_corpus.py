"""Labelling a whole file, one output line for each input line."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting
from factorize.formats.lines import Batch, in_batches, name_of, read_lines
from factorize.formats.sentences import Warn, read_sentences
from factorize.jobs.workers import local_workers
from factorize.labelling.factors.formats import Writer, writer_for
from factorize.labelling.labeller import Labeller, LabelSettings, labeller_for
from factorize.labelling.simple_past import FoundVerb, verbs_of
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.penn import penn_words
from factorize.labelling.tagging.treetagger_tags import penn_tags, read_tagged
from factorize.labels import LabelledSentence
from factorize.text import doubts
from factorize.text.escaping import escape_reserved, unescape


@dataclass
class LabelSummary:
    lines: int = 0
    tokens: int = 0
    verbs: Counter[str] = field(default_factory=Counter)  # by the first model's label
    seconds: float = 0.0


@dataclass(frozen=True)
class _Labelled:
    blocks: list[bytes]
    counts: LabelSummary
    notes: list[str]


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
        notes: list[str] = []
        if self.input_format == "treetagger":
            tokens, verbs = zip(*map(_verbs_from_tags, batch.lines), strict=True)
            sentences = labeller.label_verbs(tokens, verbs)
        else:
            sentences = labeller.label_lines(
                batch.lines, tokenized=self.tokenized, name=self.name, first_line=batch.first_line
            )
            if batch.first_line == 1:
                found = doubts.about_english(batch.lines, tokenized=self.tokenized)
                notes += [f"warning: {doubt}" for doubt in found]
        if self.settings.explain:
            notes += _explanations(sentences, batch.first_line)
        counts = LabelSummary(
            len(sentences),
            sum([len(sentence.tokens) for sentence in sentences]),
            Counter([verb.label for sentence in sentences for verb in sentence.verbs]),
        )
        return _Labelled(self.writer.encode(sentences), counts, notes)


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
                why = ", ".join(f"{name} {push:+.2f}" for name, push in prediction.reasons)
                verdict = f"{prediction.label} {prediction.probability:.2f}"
                yield f"line {number}: {words}: {verdict} ({why})"


def _read_input(path: Path, input_format: str | None, warn: Warn) -> Iterable[str]:
    if input_format == "treetagger":
        return read_tagged(path)
    if input_format == "text":
        return read_lines(path)
    return read_sentences(path, warn=warn, xml=input_format == "xml")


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
    source: Path,
    output: Path,
    settings: LabelSettings,
    *,
    input_format: str | None = None,
    tokenized: bool = False,
    output_format: str = "moses",
    jobs: int = 1,
    advance: Callable[[int], None] = lambda lines: None,
    note: Callable[[str], None] = lambda message: None,
) -> LabelSummary:
    """Label `source` into `output`. Without an `input_format`, the file itself tells it."""
    started = time.perf_counter()
    labeller = labeller_for(settings)
    writer = writer_for(output_format, [model.labels for model in labeller.models])
    refuse_overwriting(writer.paths(output), [source])
    _check_ready(labeller, input_format)
    job = _Job(settings, writer, name_of(source), input_format, tokenized)
    summary = LabelSummary(verbs=Counter(dict.fromkeys(labeller.models[0].labels, 0)))

    def counted(results: Iterable[_Labelled]) -> Iterator[list[bytes]]:
        for result in results:
            summary.lines += result.counts.lines
            summary.tokens += result.counts.tokens
            summary.verbs.update(result.counts.verbs)
            for message in result.notes:
                note(message)
            advance(result.counts.lines)
            yield result.blocks

    with local_workers(jobs) as workers:
        lines = _read_input(source, input_format, lambda message: note(f"warning: {message}"))
        batches = in_batches(lines, labeller.batch_lines)
        writer.write(output, counted(workers.map(job, batches)))
    summary.seconds = time.perf_counter() - started
    return summary
