"""From a parallel corpus to training data."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM, json_line, refuse_overwriting, write_lines
from factorize.formats.lines import in_batches, name_of
from factorize.formats.sentences import read_parallel
from factorize.jobs.workers import local_workers
from factorize.labelling.factors.moses import looks_factored
from factorize.labelling.simple_past import find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.tenses import LANGUAGES, has_tenses, target_language
from factorize.tenses.czech import read_aspect_lexicon, read_dictionary
from factorize.tenses.projection import (
    Projection,
    SourceSentence,
    project_czech,
    project_tensed,
    verbs_of_any_tense,
)
from factorize.text.escaping import escape_reserved, split_tokens
from factorize.text.normalizer import base_language, normalize
from factorize.text.tokenizer import tokenizer_for

# Pairs that are aligned together. More would align a little better, and take more memory.
PART_PAIRS = 50_000
CZECH = "cs"

Projector = Callable[[Sequence[SourceSentence]], list[list[Projection]]]


@dataclass(frozen=True)
class ProjectSettings:
    language: str
    tokenized: bool = False
    present_is_unbounded: bool = False
    tense_labels: bool = False
    lexicon: Path | None = None
    dictionary: Path | None = None
    all_tenses: bool = False
    tagger: str = "builtin"
    tagger_model: str | None = None
    jobs: int = 1


@dataclass
class Coverage:
    pairs: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    evidence: Counter[str] = field(default_factory=Counter)  # for every verb, labelled or not

    @property
    def share(self) -> float:
        return self.labels.total() / max(1, self.evidence.total())

    def add(self, other: "Coverage") -> None:
        self.pairs += other.pairs
        self.labels += other.labels
        self.evidence += other.evidence


def project_corpus(
    source: Path,
    target: Path,
    output: Path,
    settings: ProjectSettings,
    advance: Callable[[int], None] = lambda count: None,
    warn: Callable[[str], None] = lambda message: None,
) -> Coverage:
    """Write a line for each pair, in the form of `label --format jsonl`."""
    refuse_overwriting([output], [source, target, settings.lexicon, settings.dictionary])
    if output != STANDARD_STREAM and ".jsonl" not in output.suffixes:
        raise FactorizeError(
            f"{output}: end the name in .jsonl, by which `train` knows the format."
        )
    project = _projector(settings)
    read_pairs = partial(
        read_parallel, [(source, "source"), (target, "reference")], language=settings.language
    )
    if source.is_file() and target.is_file():
        # A lost line shows now, and not after an hour. The second reading gives the warnings.
        sum(1 for _ in read_pairs(warn=lambda message: None))
    coverage = Coverage()

    def parts() -> Iterator[list[tuple[str, ...]]]:
        pairs, first_line = read_pairs(warn=warn), 1
        while part := list(islice(pairs, PART_PAIRS)):
            _refuse_factors(part, (source, target), first_line)
            first_line += len(part)
            yield part

    def lines() -> Iterator[str]:
        with local_workers(settings.jobs) as workers:
            for written, counted in workers.map(partial(_project_part, project, settings), parts()):
                yield from written
                coverage.add(counted)
                advance(counted.pairs)

    write_lines(output, lines())
    return coverage


def _project_part(
    project: Projector, settings: ProjectSettings, part: Sequence[Sequence[str]]
) -> tuple[list[str], Coverage]:
    sentences = source_sentences(part, settings)
    projections = project(sentences)
    verbs = [verb for of_sentence in projections for verb in of_sentence]
    labels = Counter(verb.label for verb in verbs if verb.label)
    evidence_key = "tense" if has_tenses(settings.language) else "aspect"
    lines = [_json_line(*each, evidence_key) for each in zip(sentences, projections, strict=True)]
    return lines, Coverage(len(part), labels, Counter(verb.evidence for verb in verbs))


def _projector(settings: ProjectSettings) -> Projector:
    if has_tenses(settings.language):
        return _tense_projector(settings)
    if base_language(settings.language) == CZECH:
        return _czech_projector(settings)
    raise FactorizeError(
        f"--language {settings.language}: labels can be read off {', '.join(LANGUAGES)} or {CZECH}."
    )


def _tense_projector(settings: ProjectSettings) -> Projector:
    if settings.lexicon or settings.dictionary or settings.all_tenses:
        raise FactorizeError("--lexicon, --dictionary and --all-tenses go with --language cs.")
    if settings.present_is_unbounded and settings.tense_labels:
        raise FactorizeError("choose one of --present-unbounded and --tense-labels.")
    language = target_language(settings.language)
    language.load()
    boundedness = language.plain_boundedness(with_present=settings.present_is_unbounded)
    labels = language.abbreviations if settings.tense_labels else boundedness
    return partial(project_tensed, language=language, labels=labels)


def _czech_projector(settings: ProjectSettings) -> Projector:
    if settings.present_is_unbounded or settings.tense_labels:
        raise FactorizeError(
            f"--present-unbounded and --tense-labels go with --language {' or '.join(LANGUAGES)}."
        )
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
    target = tokens_of([pair[1] for pair in pairs], base_language(settings.language))
    return list(map(SourceSentence, english, target, verbs))


def _json_line(sentence: SourceSentence, projections: list[Projection], evidence_key: str) -> str:
    verbs = [
        {
            "indices": each.verb.positions,
            "lemma": each.verb.group.lemma,
            "label": each.label,
            evidence_key: each.evidence,
            "translation": " ".join(sentence.target[index] for index in each.translation),
        }
        for each in projections
        if each.label
    ]
    return json_line({"tokens": sentence.english, "verbs": verbs})
