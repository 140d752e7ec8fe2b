"""How often each output gives a Simple Past verb the reference's French tense."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from factorize.bitext.french import TENSES, FrenchVerb
from factorize.bitext.translations import EnglishVerb, SentencePair, french_translations
from factorize.corpus.tokenizer import tokenizer_for
from factorize.evaluation.metrics import Counts
from factorize.evaluation.resampling import Difference, Resampling, paired_difference
from factorize.evaluation.texts import Translations

UNMATCHED = "unmatched"


@dataclass(frozen=True, slots=True)
class TranslatedVerb:
    line: int  # from 0
    label: str
    reference: FrenchVerb | None
    outputs: tuple[FrenchVerb | None, ...]

    @property
    def is_matched(self) -> bool:
        return bool(self.reference) and all(self.outputs)

    def agrees(self, output: int) -> bool:
        return tense_of(self.outputs[output]) == tense_of(self.reference)


@dataclass(frozen=True)
class TenseScore:
    """Of the verbs matched in the reference and in every output, in percent."""

    verbs: int
    matched: int
    difference: Difference | None = None  # None, like the rest, if no verb is matched
    commonest_tense: str | None = None
    commonest_share: float | None = None  # what always choosing that tense would score
    gained: int = 0  # verbs right in the system alone
    lost: int = 0


@dataclass(frozen=True)
class TenseAccuracy:
    verbs: Sequence[TranslatedVerb]
    by_label: dict[str, TenseScore]  # `all`, then each label
    matched: dict[str, float]  # shares of verbs, in the reference and on each side
    confusion: dict[str, dict[str, dict[str, int]]]  # side, reference's tense, output's tense


def tense_of(verb: FrenchVerb | None) -> str:
    return verb.tense if verb else UNMATCHED


def translated_verbs(texts: Translations) -> list[TranslatedVerb]:
    french = [texts.references[0], *texts.outputs]
    lines = [line for line, sentence in enumerate(texts.labelled) if sentence.verbs]
    # A translation is read once, and in an order that hides its side, so no side is favoured.
    distinct = sorted({(line, text.lines[line]) for line in lines for text in french})
    pairs = [
        SentencePair(
            texts.labelled[line].tokens,
            tokenizer_for("fr").tokenize(translation),
            [EnglishVerb(verb.indices, verb.head) for verb in texts.labelled[line].verbs],
        )
        for line, translation in distinct
    ]
    found = dict(zip(distinct, french_translations(pairs), strict=True))
    return [
        TranslatedVerb(line, verb.label, reference, tuple(outputs))
        for line in lines
        for verb, reference, *outputs in zip(
            texts.labelled[line].verbs,
            *(found[line, text.lines[line]] for text in french),
            strict=True,
        )
    ]


def tense_accuracy(
    verbs: Sequence[TranslatedVerb],
    labels: Sequence[str],
    baseline_runs: int,
    shown: tuple[int, int],
    settings: Resampling,
) -> TenseAccuracy:
    """Counts of single verbs come from the `shown` run of each side."""
    groups = {"all": verbs} | {name: [v for v in verbs if v.label == name] for name in labels}
    found = np.mean([[bool(t) for t in (v.reference, *v.outputs)] for v in verbs], axis=0)
    return TenseAccuracy(
        verbs,
        {name: _agreement(some, baseline_runs, shown, settings) for name, some in groups.items()},
        {
            "reference": float(found[0]),
            "baseline": float(found[1 : 1 + baseline_runs].mean()),
            "system": float(found[1 + baseline_runs :].mean()),
        },
        {"baseline": _confusion(verbs, shown[0]), "system": _confusion(verbs, shown[1])},
    )


def _agreement(
    verbs: Sequence[TranslatedVerb],
    baseline_runs: int,
    shown: tuple[int, int],
    settings: Resampling,
) -> TenseScore:
    matched = [verb for verb in verbs if verb.is_matched]
    if not matched:
        return TenseScore(len(verbs), 0)
    right = np.array([[v.agrees(output) for output in range(len(v.outputs))] for v in matched])
    # The verbs of one sentence tend to share their tense, so whole sentences are resampled.
    sentences, sentence_of = np.unique([verb.line for verb in matched], return_inverse=True)
    rows = np.zeros((len(sentences), right.shape[1], 2))
    np.add.at(rows, sentence_of, np.stack([right, np.ones_like(right)], axis=-1))
    counts = Counts(rows.swapaxes(0, 1), baseline_runs, lambda total: 100 * total[0] / total[1])
    ((tense, times),) = Counter(tense_of(verb.reference) for verb in matched).most_common(1)
    baseline, system = right[:, shown[0]], right[:, shown[1]]
    return TenseScore(
        len(verbs),
        len(matched),
        paired_difference(counts, settings),
        commonest_tense=tense,
        commonest_share=100 * times / len(matched),
        gained=int((system & ~baseline).sum()),
        lost=int((baseline & ~system).sum()),
    )


def _confusion(verbs: Sequence[TranslatedVerb], output: int) -> dict[str, dict[str, int]]:
    pairs = Counter((tense_of(verb.reference), tense_of(verb.outputs[output])) for verb in verbs)
    return {
        wanted: {given: pairs[wanted, given] for given in (*TENSES, UNMATCHED)} for wanted in TENSES
    }
