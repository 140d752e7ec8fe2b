"""The tense factor: project the tenses of a training split, and learn to predict them."""

import math
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from statistics import mean

import numpy as np

from factorize import __version__
from factorize.errors import FactorizeError
from factorize.jobs.batches import BatchStore
from factorize.jobs.store import step_version
from factorize.jobs.workers import Workers
from factorize.labelling.annotations.records import BATCH_SENTENCES, Example
from factorize.labelling.classifier.cross_validation import majority_label
from factorize.labelling.classifier.features import BIAS, ENCODER_FEATURES, Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labelling.classifier.training import FitSettings, fit_rows
from factorize.labelling.factors.moses import split_factors
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.pinning import tagger_sha256
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import load_tagger
from factorize.labels import BOUNDED, NULL, UNBOUNDED
from factorize.tenses import DEFAULT_BALANCE, target_language
from factorize.tenses.projection import SourceSentence, project_tensed
from factorize.text.escaping import split_tokens

Pair = tuple[str, str]  # an English line and its translation, both in Moses tokens

NO_TENSE = "OTHER"  # the label of a verb that is translated in none of the tenses, or by no verb
# The pairs of a shard are aligned together, so this number decides the result and --jobs doesn't.
SHARD_PAIRS = 50_000
SAMPLE_PAIRS = 500_000
SAMPLE_SENTENCES = 100_000  # those with a tense; more hardly improve the predictor
ENCODER_SENTENCES = 20_000  # the sample for the encoder, which reads about 20 verbs a second
FEWEST_VERBS = 20
_FEWEST_TO_TEST = 200
_VERBS_AT_ONCE = 5000
_INVERSE_PENALTY = 0.03
# Where an aspect is rarer still, each verb of it that is gained would cost too many of the other.
_GREATEST_ODDS = 4
_NO_POSITION = "-"


@dataclass(frozen=True)
class TenseSettings:
    language: str
    tagger: str = "builtin"
    tagger_model: str | None = None
    features: tuple[str, ...] = ("clause-1", "context-1")
    balance: float = DEFAULT_BALANCE


@dataclass(frozen=True)
class TenseScores:
    """How well some verbs' tenses are predicted, in percent."""

    accuracy: float
    constant: float  # the accuracy of always choosing the commonest tense
    aspect_score: float | None  # None if the verbs lack an aspect


@dataclass(frozen=True)
class TenseModel:
    model: AspectModel
    summary: str


def require_tense_support(language: str) -> None:
    """Raise at once if this language's tenses cannot be read here."""
    target_language(language).load()


def learn_tenses(
    pairs: Iterable[Pair],
    pair_count: int,
    folder: Path,
    settings: TenseSettings,
    cache: Path,
    workers: Workers | None = None,
    advance: Callable[[int], None] = lambda pairs: None,
) -> TenseModel:
    """Project an evenly spread sample of the training pairs, and train a model on it.

    `advance` is told of `min(pair_count, SAMPLE_PAIRS)` pairs in all.
    """
    sample = (pair for number, pair in enumerate(pairs) if _is_sampled(number, pair_count))
    projected = project_tenses(sample, settings, cache, workers, advance)
    return train_tense_model(projected, folder, settings, drawn_from=pair_count)


def _is_sampled(number: int, count: int) -> bool:
    """True for SAMPLE_PAIRS of the numbers below `count`, at even distances, or else for all."""
    return count <= SAMPLE_PAIRS or number * SAMPLE_PAIRS % count < SAMPLE_PAIRS


def project_tenses(
    pairs: Iterable[Pair],
    settings: TenseSettings,
    cache: Path,
    workers: Workers | None = None,
    advance: Callable[[int], None] = lambda pairs: None,
) -> Iterator[str]:
    """Give each pair's English as `word|TENSE|M-N`, where a verb has the tense of its translation.

    The translating verb runs from token M of the target to token N. Without one, there is a `-`.
    Each finished shard is stored in `cache`, so a second run resumes.
    """
    require_tense_support(settings.language)
    remaining = iter(pairs)
    shards = iter(lambda: list(islice(remaining, SHARD_PAIRS)), [])
    store = BatchStore(cache, workers or Workers(), lambda *_: nullcontext(advance))
    job = settings, _tools(settings)
    for saved in store.run("", _project_shard, job, ((len(shard), shard) for shard in shards)):
        yield from saved.load()


def _tools(settings: TenseSettings) -> tuple[str, ...]:
    """Identify all that decides a shard's tenses, besides its text."""
    language = target_language(settings.language)
    tagging = LabelSettings(tagger=settings.tagger, tagger_model=settings.tagger_model)
    return language.code, tagger_sha256(tagging), version("sil-thot"), *language.versions()


@step_version(3)
def _project_shard(job: tuple[TenseSettings, tuple[str, ...]], shard: list[Pair]) -> list[str]:
    settings, _ = job
    language = target_language(settings.language)
    english = [split_tokens(line) for line, _ in shard]
    with_verbs = {
        number: SourceSentence(english[number], split_tokens(shard[number][1]), verbs)
        for number, verbs in enumerate(_verbs_of(english, settings))
        if verbs
    }
    projections = project_tensed(list(with_verbs.values()), language, language.abbreviations)
    factors = [[f"{NULL}|{_NO_POSITION}"] * len(tokens) for tokens in english]
    for number, of_sentence in zip(with_verbs, projections, strict=True):
        for projection in of_sentence:
            words = projection.translation
            span = f"{words[0]}-{words[-1]}" if words else _NO_POSITION
            for position in projection.verb.positions:
                factors[number][position] = f"{projection.label or NO_TENSE}|{span}"
    return [
        " ".join(map("|".join, zip(tokens, labels, strict=True)))
        for tokens, labels in zip(english, factors, strict=True)
    ]


def _verbs_of(sentences: Sequence[list[str]], settings: TenseSettings) -> Iterator[list[FoundVerb]]:
    tagger = load_tagger(settings.tagger, settings.tagger_model)
    for start in range(0, len(sentences), BATCH_SENTENCES):
        yield from find_verbs(tagger, sentences[start : start + BATCH_SENTENCES])


def train_tense_model(
    projected: Iterable[str], folder: Path, settings: TenseSettings, drawn_from: int = 0
) -> TenseModel:
    """Learn the tenses of lines from `project_tenses`, and save the model in `folder`.

    `drawn_from` is the size of the corpus, if the lines are a sample of it.
    """
    language = target_language(settings.language)
    lines, pairs, with_tense = _sample_with_tense(projected, settings)
    examples = tense_examples(lines, settings)
    verbs = dict(Counter(example.label for example in examples).most_common())
    if len(examples) < FEWEST_VERBS or len(verbs) < 2:
        raise FactorizeError(
            f"the training pairs are too few to learn tenses from. Verbs with a {language.name} "
            f"tense: {len(examples)}; different tenses: {len(verbs)}. That takes at least "
            f"{FEWEST_VERBS} verbs and 2 tenses. Give more text, and check the target language."
        )
    rows, labels = _rows(examples, settings), [example.label for example in examples]
    scores = _held_out_scores(rows, labels, settings)
    sample = f"{pairs:,} training pairs"
    if drawn_from > pairs:
        sample = f"an evenly spread sample of {pairs:,} of the {drawn_from:,} training pairs"
    if with_tense > len(lines):
        sample = f"{len(lines):,} sentences drawn at random from {sample}"
    summary = f"The {language.name} tense was learnt from {len(examples):,} verbs in {sample}."
    if scores:
        summary += (
            f" It is predicted rightly for {scores.accuracy:.1f}% of held-out verbs, "
            f"where the commonest tense scores {scores.constant:.1f}%."
        )
    if scores and scores.aspect_score is not None:
        summary += f" Its aspect score is {scores.aspect_score:.1f}, where any one tense scores 50."
        if scores.aspect_score <= 50:
            summary += " The corpus has too few verbs in the past tenses to teach the aspect."
    training = {
        "factorize_version": __version__,
        "language": language.code,
        "sample": sample,
        "verbs": verbs,
        "tagger": settings.tagger,
        "balance": settings.balance,
        **(asdict(scores) if scores else {"accuracy": None, "constant": None}),
    }
    model = replace(_fit(rows, labels, settings), task="tense", training=training)
    model.save(folder)
    return TenseModel(model, summary)


def _tenses(settings: TenseSettings) -> set[str]:
    return set(target_language(settings.language).abbreviations.values())


def _sample_with_tense(
    projected: Iterable[str], settings: TenseSettings
) -> tuple[list[str], int, int]:
    """Draw among the lines that have a tense. Also count all lines, and all such lines."""
    marks = [f"|{tense}" for tense in _tenses(settings)]
    size = ENCODER_SENTENCES if ENCODER_FEATURES in settings.features else SAMPLE_SENTENCES
    generator = random.Random(1)
    sample: list[str] = []
    count = with_tense = 0
    for line in projected:
        count += 1
        if any(mark in line for mark in marks):
            with_tense += 1
            if len(sample) < size:
                sample.append(line)
            elif (place := generator.randrange(with_tense)) < size:
                sample[place] = line  # reservoir sampling
    return sample, count, with_tense


def tense_examples(projected: Iterable[str], settings: TenseSettings) -> list[Example]:
    """List the verbs that have a tense in lines from `project_tenses`."""
    # A formula that a corpus repeats counts once, and cannot be both learnt and held out.
    distinct = {tuple(words): factors for words, factors in map(split_factors, projected)}
    found = _verbs_of(list(map(list, distinct)), settings)
    tenses = _tenses(settings)
    return [
        Example(verb, tense)
        for factors, verbs in zip(distinct.values(), found, strict=True)
        for verb in verbs
        if (tense := factors[verb.head_position][0]) in tenses
    ]


def _aspects(settings: TenseSettings) -> list[set[str]]:
    """Give the labels of the perfective tenses, and those of the imperfective ones."""
    language = target_language(settings.language)
    past = {tense: b for tense, b in language.boundedness.items() if tense != language.present}
    return [
        {language.abbreviations[tense] for tense in past if past[tense] == boundedness}
        for boundedness in (BOUNDED, UNBOUNDED)
    ]


def score_tenses(
    predicted: Sequence[str], right: Sequence[str], commonest: str, settings: TenseSettings
) -> TenseScores:
    pairs = list(zip(predicted, right, strict=True))
    by_aspect = [
        [guess in aspect for guess, tense in pairs if tense in aspect]
        for aspect in _aspects(settings)
    ]
    return TenseScores(
        round(100 * mean(guess == tense for guess, tense in pairs), 1),
        round(100 * right.count(commonest) / len(right), 1),
        round(100 * mean(map(mean, by_aspect)), 1) if all(by_aspect) else None,
    )


def _held_out_scores(
    rows: Sequence[list[str]], labels: Sequence[str], settings: TenseSettings
) -> TenseScores | None:
    """Score a model of nine tenths of the verbs on the last tenth, if there are enough."""
    learnt = len(rows) * 9 // 10
    if len(rows) < _FEWEST_TO_TEST or len(set(labels[:learnt])) < 2:
        return None
    trial = _fit(rows[:learnt], labels[:learnt], settings)
    predicted = [trial.decide(row).label for row in rows[learnt:]]
    return score_tenses(predicted, labels[learnt:], majority_label(labels[:learnt]), settings)


def _fit(rows: Sequence[list[str]], labels: Sequence[str], settings: TenseSettings) -> AspectModel:
    model = fit_rows(rows, labels, FitSettings(settings.features, _INVERSE_PENALTY))
    return balanced(model, Counter(labels), settings)


def balanced(model: AspectModel, verbs: Counter[str], settings: TenseSettings) -> AspectModel:
    """Move the threshold of the imperfective, by the odds against it among the training verbs.

    The likeliest tense is seldom of the rarer aspect.
    """
    perfective, imperfective = _aspects(settings)
    against, in_favour = (sum(verbs[t] for t in aspect) for aspect in (perfective, imperfective))
    if not (against and in_favour):
        return model
    odds = np.clip(against / in_favour, 1 / _GREATEST_ODDS, _GREATEST_ODDS)
    shifts = settings.balance * math.log(odds) * np.isin(model.labels, list(imperfective))
    weights = model.weights.copy()
    weights[model.vocabulary.index(BIAS)] += shifts[1:] - shifts[0]  # the first label's score is 0
    return replace(model, weights=weights)


def _rows(examples: Sequence[Example], settings: TenseSettings) -> list[list[str]]:
    """Extract the features. One that a single verb has would only enlarge the model."""
    features, rows = Features(settings.features), []
    for start in range(0, len(examples), _VERBS_AT_ONCE):
        for row in features.rows([each.verb for each in examples[start : start + _VERBS_AT_ONCE]]):
            row[:] = map(sys.intern, row)  # millions of copies of a name would fill the memory
            rows.append(row)
    counts = Counter(chain.from_iterable(rows))
    for row in rows:
        row[:] = [name for name in row if counts[name] > 1]
    return rows
