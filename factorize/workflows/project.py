"""From a parallel corpus to training data."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

from factorize.annotation.projection import (
    LABEL_OF_ANY_TENSE,
    LABEL_OF_TENSE,
    Projection,
    SourceSentence,
    project_french,
)
from factorize.annotation.projection_czech import project_czech, read_dictionary, verbs_of_any_tense
from factorize.bitext.czech import read_aspect_lexicon
from factorize.bitext.french import ABBREVIATIONS, french_pipeline
from factorize.corpus.escaping import escape_reserved, split_tokens
from factorize.corpus.lines import in_batches, name_of, read_aligned
from factorize.corpus.normalizer import normalize
from factorize.corpus.tokenizer import tokenizer_for
from factorize.errors import FactorizeError
from factorize.factors.moses import looks_factored
from factorize.files import STANDARD_STREAM, json_line, refuse_overwriting, write_lines
from factorize.simple_past import find_verbs
from factorize.tagging import load_tagger

# Pairs that are aligned together. More would align a little better, and take more memory.
PART_PAIRS = 50_000


Projector = Callable[[Sequence[SourceSentence]], list[list[Projection]]]


@dataclass(frozen=True)
class ProjectSettings:
    language: Literal["fr", "cs"]
    tokenized: bool = False
    present_is_unbounded: bool = False
    tense_labels: bool = False
    lexicon: Path | None = None
    dictionary: Path | None = None
    all_tenses: bool = False
    tagger: str = "builtin"
    tagger_model: str | None = None


@dataclass
class Coverage:
    pairs: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    evidence: Counter[str] = field(default_factory=Counter)  # for every verb, labelled or not

    @property
    def share(self) -> float:
        return self.labels.total() / max(1, self.evidence.total())


def project_corpus(
    source: Path,
    target: Path,
    output: Path,
    settings: ProjectSettings,
    advance: Callable[[int], None] = lambda count: None,
) -> Coverage:
    """Write a line for each pair, in the form of `label --format jsonl`."""
    refuse_overwriting([output], [source, target, settings.lexicon, settings.dictionary])
    if output != STANDARD_STREAM and ".jsonl" not in output.suffixes:
        raise FactorizeError(
            f"{output}: end the name in .jsonl, by which `train` knows the format."
        )
    project = _projector(settings)
    if source.is_file() and target.is_file():
        sum(1 for _ in read_aligned(source, target))  # a lost line shows now, not after an hour
    coverage = Coverage()

    def lines() -> Iterator[str]:
        pairs = read_aligned(source, target)
        while part := list(islice(pairs, PART_PAIRS)):
            _refuse_factors(part, (source, target), coverage.pairs + 1)
            sentences = source_sentences(part, settings)
            for sentence, projections in zip(sentences, project(sentences), strict=True):
                coverage.evidence.update(each.evidence for each in projections)
                coverage.labels.update(each.label for each in projections if each.label)
                yield _json_line(sentence, projections, settings.language)
            coverage.pairs += len(part)
            advance(len(part))

    write_lines(output, lines())
    return coverage


def _projector(settings: ProjectSettings) -> Projector:
    if settings.language == "fr":
        if settings.lexicon or settings.dictionary or settings.all_tenses:
            raise FactorizeError("--lexicon, --dictionary and --all-tenses go with --language cs.")
        if settings.present_is_unbounded and settings.tense_labels:
            raise FactorizeError("choose one of --present-unbounded and --tense-labels.")
        french_pipeline()  # if it is missing, say so before the slow part
        labels = LABEL_OF_ANY_TENSE if settings.present_is_unbounded else LABEL_OF_TENSE
        return partial(project_french, labels=ABBREVIATIONS if settings.tense_labels else labels)
    if settings.present_is_unbounded or settings.tense_labels:
        raise FactorizeError("--present-unbounded and --tense-labels go with --language fr.")
    if not settings.lexicon:
        raise FactorizeError(
            "Czech needs --lexicon: a file that gives each verb's aspect in lines such as "
            "'pf napsat'. VALLEX is one source."
        )
    dictionary = read_dictionary(settings.dictionary) if settings.dictionary else None
    lexicon = read_aspect_lexicon(settings.lexicon)
    return partial(project_czech, lexicon=lexicon, dictionary=dictionary)


def _refuse_factors(part: Sequence[Sequence[str]], paths: Sequence[Path], first_line: int) -> None:
    for number, pair in enumerate(part, first_line):
        for path, line in zip(paths, pair, strict=True):
            if "|" in line and looks_factored(line):
                raise FactorizeError(
                    f"{name_of(path)}:{number}: this line has factors. Give the plain text."
                )


def source_sentences(
    pairs: Sequence[Sequence[str]], settings: ProjectSettings
) -> list[SourceSentence]:
    """Tokenise pairs of lines, and find the English verbs."""

    def tokens_of(lines: list[str], language: str) -> list[list[str]]:
        if settings.tokenized:
            return [split_tokens(escape_reserved(line)) for line in lines]
        # Normalising closes French elisions. English keeps the tokens that `label` gives it.
        tidy = lines if language == "en" else normalize(lines, language)
        return list(map(tokenizer_for(language).tokenize, tidy))

    tagger = load_tagger(settings.tagger, settings.tagger_model)
    find = verbs_of_any_tense if settings.all_tenses else find_verbs
    english, verbs = [], []
    for batch in in_batches(pair[0] for pair in pairs):
        tokens = tokens_of(batch.lines, "en")
        english += tokens
        verbs += find(tagger, tokens)
    target = tokens_of([pair[1] for pair in pairs], settings.language)
    return list(map(SourceSentence, english, target, verbs))


def _json_line(sentence: SourceSentence, projections: list[Projection], language: str) -> str:
    verbs = [
        {
            "indices": each.verb.positions,
            "lemma": each.verb.group.lemma,
            "label": each.label,
            "tense" if language == "fr" else "aspect": each.evidence,
            "translation": " ".join(sentence.target[index] for index in each.translation),
        }
        for each in projections
        if each.label
    ]
    return json_line({"tokens": sentence.english, "verbs": verbs})
