"""Labelling a whole file, one output line for each input line."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from factorize.corpus import doubts
from factorize.corpus.escaping import escape_reserved, unescape
from factorize.corpus.lines import Batch, in_batches, name_of, read_lines
from factorize.errors import FactorizeError
from factorize.factors.formats import writer_for
from factorize.factors.writer import Writer
from factorize.files import COMPRESSED_SUFFIXES, refuse_overwriting
from factorize.labels import LabelledSentence
from factorize.simple_past import FoundVerb, verbs_of
from factorize.tagging import TaggedSentence
from factorize.tagging.penn import penn_words
from factorize.tagging.treetagger_tags import penn_tags, read_tagged
from factorize.workflows.labelling.labeller import Labeller, LabelSettings, labeller_for
from factorize.workflows.shards import local_workers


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
    settings: LabelSettings
    writer: Writer
    name: str
    input_format: str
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
            if batch.first_line == 1 and self.input_format == "text":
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


def guess_input_format(path: Path) -> str:
    plain = path.with_suffix("") if path.suffix in COMPRESSED_SUFFIXES else path
    return "xml" if plain.suffix.lower() == ".xml" else "text"


def _read_sentences(path: Path, input_format: str) -> Iterable[str]:
    if input_format == "xml":
        from factorize.corpus.opus import read_xml_sentences

        return read_xml_sentences(path)
    return read_tagged(path) if input_format == "treetagger" else read_lines(path)


def _check_ready(labeller: Labeller, input_format: str) -> None:
    """Fail before any input is read, and even if there is none."""
    if input_format != "treetagger":
        labeller.tagger.tag([])
    elif any(model.needs_parse for model in labeller.models):
        raise FactorizeError(
            "this model needs a parse, which TreeTagger output lacks. "
            "Label the text with --tagger spacy."
        )


def label_corpus(
    source: Path,
    output: Path,
    settings: LabelSettings,
    *,
    input_format: str = "text",
    tokenized: bool = False,
    output_format: str = "moses",
    jobs: int = 1,
    advance: Callable[[int], None] = lambda lines: None,
    note: Callable[[str], None] = lambda message: None,
) -> LabelSummary:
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
        batches = in_batches(_read_sentences(source, input_format))
        writer.write(output, counted(workers.map(job, batches)))
    summary.seconds = time.perf_counter() - started
    return summary
