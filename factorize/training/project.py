"""From a parallel corpus to training data."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import json_line, refuse_overwriting, write_lines
from factorize.formats.language_identification import other_language
from factorize.formats.languages import base_language
from factorize.formats.lines import in_batches, name_of
from factorize.formats.sentences import read_parallel
from factorize.formats.wmt import Role
from factorize.jobs.progress import Advance
from factorize.jobs.workers import local_workers
from factorize.labelling.factors.moses import refuse_factors
from factorize.labelling.simple_past import find_verbs
from factorize.labelling.tagging import Tagger, load_tagger
from factorize.options import Warn
from factorize.tenses import LANGUAGES, has_tenses, language_codes, target_language
from factorize.tenses.czech import read_aspect_lexicon, read_dictionary
from factorize.tenses.projection import (
    UNALIGNED,
    Projection,
    SourceSentence,
    project_czech,
    project_tensed,
    verbs_of_any_tense,
)
from factorize.text.escaping import escape_reserved, split_tokens
from factorize.text.normalizer import normalize
from factorize.text.pairing import find_mispairing
from factorize.text.tokenizer import tokenizer_for
from factorize.training.settings import ProjectSettings

# Pairs that are aligned together. More would align a little better, and take more memory.
PART_PAIRS = 50_000
CZECH = "cs"
MISALIGNED = "lines out of step"
# With a smaller share of aligned verbs, the two files do not translate each other.
_LEAST_ALIGNED_SHARE = 0.5

Projector = Callable[[Sequence[SourceSentence]], list[list[Projection]]]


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


def project_corpus(settings: ProjectSettings, warn: Warn, advance: Advance) -> Coverage:
    """Write a line for each pair, in the form of `label --format jsonl`."""
    inputs = [settings.source, settings.target, settings.lexicon, settings.dictionary]
    refuse_overwriting([settings.output], inputs)
    project_part = partial(_project_part, _projector(settings), settings)
    coverage = Coverage()

    def lines() -> Iterator[str]:
        with local_workers(settings.jobs) as workers:
            for written, counted in workers.map(project_part, _read_parts(settings, warn)):
                if not coverage.pairs:  # the first part tells, long before a large corpus ends
                    refuse_unless_forced([_fault_in(counted)], settings.force, warn)
                yield from written
                coverage.add(counted)
                advance(counted.pairs)

    write_lines(settings.output, lines())
    return coverage


def _read_parts(settings: ProjectSettings, warn: Warn) -> Iterator[list[tuple[str, ...]]]:
    source, target = settings.source, settings.target
    files: list[tuple[Path, Role]] = [(source, "source"), (target, "reference")]
    read_pairs = partial(read_parallel, files, language=settings.language, field=settings.field)
    if source.is_file() and target.is_file():
        # A lost line shows now, and not after an hour. The second reading gives the warnings.
        sum(1 for _ in read_pairs(warn=lambda message: None))
    pairs, first_line = read_pairs(warn=warn), 1
    while part := list(islice(pairs, PART_PAIRS)):
        for side, (path, language) in enumerate([(source, "en"), (target, settings.language)]):
            lines = [pair[side] for pair in part]
            refuse_factors(enumerate(lines, first_line), name_of(path))
            if first_line == 1 and (found := other_language(lines, language)):
                fault = (
                    f"{name_of(path)}: this looks like the language '{found}', not '{language}'."
                )
                refuse_unless_forced([fault], settings.force, warn)
        first_line += len(part)
        yield part


def _fault_in(coverage: Coverage) -> str | None:
    verbs = coverage.evidence.total()
    aligned = verbs - coverage.evidence[UNALIGNED] - coverage.evidence[MISALIGNED]
    if not verbs:
        return "found no verb to label. Check that --source is the English side."
    if aligned < _LEAST_ALIGNED_SHARE * verbs:
        return "most verbs have no aligned verb. Check --language, and that the lines match."
    return None


def _project_part(
    project: Projector, settings: ProjectSettings, part: Sequence[Sequence[str]]
) -> tuple[list[str], Coverage]:
    tagger = load_tagger(settings.tagger, settings.tagger_model)
    sentences = source_sentences(
        part,
        settings.language,
        tagger,
        tokenized=settings.tokenized,
        all_tenses=settings.all_tenses,
    )
    projections = project(sentences)
    english, target = zip(*part, strict=True)
    for stretch in find_mispairing(english, target, first_line=0):
        for index in range(stretch.first_line, stretch.last_line + 1):
            projections[index] = [Projection(each.verb, MISALIGNED) for each in projections[index]]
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
    language = target_language(settings.language)
    language.load()
    boundedness = language.boundedness_without_pluperfect(with_present=settings.present_unbounded)
    labels = language.abbreviations if settings.tense_labels else boundedness
    return partial(project_tensed, language=language, labels=labels)


def _czech_projector(settings: ProjectSettings) -> Projector:
    if settings.present_unbounded or settings.tense_labels:
        raise FactorizeError(
            f"--present-unbounded and --tense-labels go with --language {language_codes()}."
        )
    if not settings.lexicon:
        raise FactorizeError(
            "Czech needs --lexicon: a file that gives each verb's aspect in lines such as "
            "'pf napsat'. VALLEX is one source."
        )
    dictionary = read_dictionary(settings.dictionary) if settings.dictionary else None
    lexicon = read_aspect_lexicon(settings.lexicon)
    return partial(project_czech, lexicon=lexicon, dictionary=dictionary)


def source_sentences(
    pairs: Sequence[Sequence[str]],
    language: str,
    tagger: Tagger | None = None,
    *,
    tokenized: bool = False,
    all_tenses: bool = False,
) -> list[SourceSentence]:
    """Tokenise pairs of lines, and find the English verbs."""

    def tokens_of(lines: list[str], language: str) -> list[list[str]]:
        if tokenized:
            return [split_tokens(escape_reserved(line)) for line in lines]
        # Normalising closes French elisions. English keeps the tokens that `label` gives it.
        tidy = lines if language == "en" else normalize(lines, language)
        return list(map(tokenizer_for(language).tokenize, tidy))

    tagger = tagger or load_tagger()
    find = verbs_of_any_tense if all_tenses else find_verbs
    english, verbs = [], []
    for batch in in_batches(pair[0] for pair in pairs):
        tokens = tokens_of(batch.lines, "en")
        english += tokens
        verbs += find(tagger, tokens)
    target = tokens_of([pair[1] for pair in pairs], base_language(language))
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
