"""How often each system gives a Simple Past verb the tense that the reference has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from factorize.evaluation.metrics import Counts, Map, percentage
from factorize.evaluation.resampling import Difference, Measure, Resampling, measure
from factorize.evaluation.settings import Unmatched
from factorize.evaluation.texts import Translations
from factorize.evaluation.typography import plain_text
from factorize.labels import LabelledVerb
from factorize.tenses import OTHER, TargetLanguage, target_language
from factorize.tenses.translations import EnglishVerb, SentencePair, translated_by
from factorize.text.tokenizer import tokenizer_for

UNMATCHED = "unmatched"
_CONSTANT = ""  # it is scored like a system, under a name that none can have


@dataclass(frozen=True, slots=True)
class Rendering:
    """What an English verb became in one translation."""

    tense: str
    indices: Sequence[int]
    tokens: Sequence[str]  # of the whole translation
    confidence: float = 1.0  # of the match
    finite: bool = True

    @property
    def is_bare(self) -> bool:
        """Whether it is an infinitive, or a participle that shares no other verb's auxiliary."""
        return self.tense == OTHER and not self.finite


def tense_of(verb: Rendering | None) -> str:
    return verb.tense if verb else UNMATCHED


@dataclass(frozen=True, slots=True)
class TranslatedVerb:
    line: int  # from 0
    english: LabelledVerb
    references: Sequence[Rendering | None]
    outputs: Mapping[str, Sequence[Rendering | None]]  # by system and run

    @property
    def reference(self) -> Rendering | None:
        return self.references[0]

    def is_scored(self, unmatched: Unmatched) -> bool:
        is_everywhere = all(all(runs) for runs in self.outputs.values())
        return bool(self.reference) and (is_everywhere or unmatched == "wrong")

    def agrees(self, system: str, run: int) -> bool:
        return tense_of(self.outputs[system][run]) == tense_of(self.reference)


@dataclass(frozen=True)
class LabelAccuracy:
    """The accuracy on some verbs, in percent. Every system is scored on the same ones."""

    verbs: int
    scored: Sequence[TranslatedVerb] = field(repr=False)
    accuracy: Measure | None = None  # None, like the rest, if no verb can be scored
    commonest_tense: str | None = None
    commonest_share: float | None = None  # what always choosing that tense would score
    against_constant: dict[str, Difference] = field(default_factory=dict)


@dataclass(frozen=True)
class TenseAccuracy:
    language: TargetLanguage
    unmatched: Unmatched
    verbs: Sequence[TranslatedVerb] = field(repr=False)
    by_label: dict[str, LabelAccuracy]  # `all`, then each label
    median_runs: Mapping[str, int]  # counts of single verbs come from this run of each system

    @property
    def overall(self) -> LabelAccuracy:
        return self.by_label["all"]

    def shown(self, verb: TranslatedVerb, system: str) -> Rendering | None:
        return verb.outputs[system][self.median_runs[system]]

    def agrees(self, verb: TranslatedVerb, system: str) -> bool:
        return verb.agrees(system, self.median_runs[system])

    def agreeing_only_in(self, system: str, rival: str, label: str) -> int:
        """Count the verbs that have the reference's tense in a system, and another in its rival."""
        return sum(
            self.agrees(verb, system) and not self.agrees(verb, rival)
            for verb in self.by_label[label].scored
            if self.shown(verb, rival)
        )

    def matched_share(self, system: str | None = None) -> float:
        """Give the share of verbs whose translation was found in a system, or in the reference."""
        found = [verb.outputs[system] if system else [verb.reference] for verb in self.verbs]
        return float(np.mean([list(map(bool, runs)) for runs in found]))

    def confusion(self, system: str) -> dict[str, dict[str, int]]:
        """Count the verbs by the reference's tense, then by the system's."""
        pairs = Counter(
            (tense_of(v.reference), tense_of(self.shown(v, system))) for v in self.verbs
        )
        tenses = self.language.tenses
        return {
            expected: {written: pairs[expected, written] for written in (*tenses, UNMATCHED)}
            for expected in tenses
        }


def translated_verbs(
    texts: Translations, language: TargetLanguage, workers_map: Map = map
) -> list[TranslatedVerb]:
    """Find what each Simple Past verb became in every reference and output."""
    lines = [line for line, sentence in enumerate(texts.labelled) if sentence.verbs]
    # A translation that several texts share is read once.
    distinct = dict.fromkeys(
        (line, text.lines[line]) for text in (*texts.references, *texts.outputs) for line in lines
    )
    tokenize = tokenizer_for(language.code).tokenize
    pairs = [
        SentencePair(
            texts.labelled[line].tokens,
            tokenize(plain_text(translation)),
            [EnglishVerb(verb.indices, verb.head) for verb in texts.labelled[line].verbs],
        )
        for line, translation in distinct
    ]
    # The aligner learns from the first reference alone, so no system's links depend on its rivals.
    matches = translated_by(pairs, language, workers_map, learn_from=len(lines))
    found = {
        key: [
            Rendering(verb.tense, verb.indices, pair.target, verb.confidence, verb.finite)
            if verb
            else None
            for verb in verbs
        ]
        for key, pair, verbs in zip(distinct, pairs, matches, strict=True)
    }
    return [
        TranslatedVerb(
            line,
            verb,
            [found[line, text.lines[line]][number] for text in texts.references],
            {
                name: [found[line, run.lines[line]][number] for run in runs]
                for name, runs in texts.systems.items()
            },
        )
        for line in lines
        for number, verb in enumerate(texts.labelled[line].verbs)
    ]


def tense_accuracy(
    verbs: Sequence[TranslatedVerb],
    texts: Translations,
    unmatched: Unmatched,
    settings: Resampling,
    median_runs: Mapping[str, int],
) -> TenseAccuracy:
    by_label = {"all": accuracy_of(verbs, texts.baseline, unmatched, settings)}
    for label in texts.labels:
        some = [verb for verb in verbs if verb.english.label == label]
        by_label[label] = accuracy_of(some, texts.baseline, unmatched, settings)
    return TenseAccuracy(target_language(texts.language), unmatched, verbs, by_label, median_runs)


def accuracy_of(
    verbs: Sequence[TranslatedVerb],
    baseline: str | None,
    unmatched: Unmatched,
    settings: Resampling,
) -> LabelAccuracy:
    scored = [verb for verb in verbs if verb.is_scored(unmatched)]
    if not scored:
        return LabelAccuracy(len(verbs), scored)
    lines = [verb.line for verb in scored]
    rows = {
        name: by_sentence(lines, [[v.agrees(name, n) for n in range(len(runs))] for v in scored])
        for name, runs in scored[0].outputs.items()
    }
    ((tense, times),) = Counter(tense_of(verb.reference) for verb in scored).most_common(1)
    constant = by_sentence(lines, [[tense_of(verb.reference) == tense] for verb in scored])
    # The constant has no tuning runs among which randomisation could deal the sentences.
    bootstrap = replace(settings, test="bootstrap", paired_runs=False)
    beside_constant = measure(
        Counts({_CONSTANT: constant} | rows, percentage), _CONSTANT, bootstrap
    )
    return LabelAccuracy(
        len(verbs),
        scored,
        measure(Counts(rows, percentage), baseline, settings),
        commonest_tense=tense,
        commonest_share=100 * times / len(scored),
        against_constant=beside_constant.differences,
    )


def by_sentence(
    lines: Sequence[int], agrees_by_run: list[list[bool]], counted: Sequence[bool] | None = None
) -> np.ndarray:
    """Count the verbs that agree and all verbs, by run and sentence.

    Each list has an entry for each verb. The verbs of one sentence tend to share their tense, so
    whole sentences are resampled.
    """
    agrees = np.array(agrees_by_run)
    by_verb = np.stack([agrees, np.ones_like(agrees)], axis=-1)
    if counted is not None:
        by_verb[~np.array(counted)] = False
    sentences, sentence_of = np.unique(lines, return_inverse=True)
    rows = np.zeros((len(sentences), agrees.shape[1], 2))
    np.add.at(rows, sentence_of, by_verb)
    return rows.swapaxes(0, 1)
