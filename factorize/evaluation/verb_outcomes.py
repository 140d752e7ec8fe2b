"""What became of each Simple Past verb in each system, and which system breaks more of them.

Another tense than the reference's is often acceptable, so it is only called different. A verb
is broken if it is left in English or has no tense. One that is not found may be missing, but good
translators also reword many verbs.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from factorize.evaluation.aspect import aspects_of_tenses
from factorize.evaluation.resampling import Resampling, sign_test
from factorize.evaluation.tense_accuracy import Rendering, TenseAccuracy, TranslatedVerb
from factorize.evaluation.texts import Translations
from factorize.tenses import OTHER

SAME, OTHER_ASPECT, OTHER_TENSE = "same", "other_aspect", "other_tense"
ENGLISH, NO_TENSE, MISSING = "english", "no_tense", "missing"
NOT_COMPARED = "not_compared"  # the references do not show that the verb needs a tense

WHOLE = SAME, OTHER_ASPECT, OTHER_TENSE
BROKEN = ENGLISH, NO_TENSE
# The surest kind of fault comes first. Each is worded to follow "verbs that are".
NOT_WHOLE = {
    ENGLISH: "left in English",
    NO_TENSE: "bare participles or infinitives",
    MISSING: "missing or reworded",
}
TITLES = {
    SAME: "Same aspect",
    OTHER_ASPECT: "Other aspect",
    OTHER_TENSE: "Other tense",
    ENGLISH: "Left in English",
    NO_TENSE: "No tense",
    MISSING: "Not found",
    NOT_COMPARED: "Not compared",
}
_LATIN_LETTER = "[a-zß-öø-ɏ]"


@dataclass(frozen=True)
class VerbOutcomes:
    """Each list has an entry for each Simple Past verb, in the order of the source."""

    lines: Sequence[int] = field(repr=False)  # from 0
    by_system: Mapping[str, Sequence[str]] = field(repr=False)  # in the median run
    kinds: Sequence[str]  # those that could be told: without the tenses, only English verbs can

    def counts(self, system: str) -> dict[str, int]:
        counts = Counter(self.by_system[system])
        return {kind: counts[kind] for kind in self.kinds}

    def count(self, system: str, kinds: Collection[str]) -> int:
        return sum(outcome in kinds for outcome in self.by_system[system])

    def whole_only_in(self, system: str, rival: str) -> list[int]:
        """Give the indices of the verbs that are whole in a system, and not in its rival."""
        pairs = enumerate(zip(self.by_system[system], self.by_system[rival], strict=True))
        return [index for index, (own, theirs) in pairs if own in WHOLE and theirs in NOT_WHOLE]

    def worse_kinds(self, system: str, rival: str, settings: Resampling) -> list[str]:
        """Name the kinds of fault of which a system has significantly more than its rival."""
        return [
            kind
            for kind in NOT_WHOLE
            if settings.is_significant(
                settings.corrected(self._p_value(kind, system, rival) * len(NOT_WHOLE))
            )
            and self.counts(system)[kind] > self.counts(rival)[kind]
        ]

    def breaks_more(self, system: str, rival: str, settings: Resampling) -> bool:
        """Whether a system has significantly more broken verbs of a kind, and fewer whole ones."""
        is_worse = any(kind in BROKEN for kind in self.worse_kinds(system, rival, settings))
        return is_worse and self.count(system, NOT_WHOLE) > self.count(rival, NOT_WHOLE)

    def _p_value(self, kind: str, system: str, rival: str) -> float:
        """Test by sentence, since a sentence that is cut short loses all of its verbs at once."""
        own, theirs = (
            np.bincount(self.lines, [outcome == kind for outcome in self.by_system[name]])
            for name in (system, rival)
        )
        return sign_test(more=int((own > theirs).sum()), fewer=int((own < theirs).sum()))


def verb_outcomes(
    texts: Translations, tense: TenseAccuracy | None, median_runs: Mapping[str, int]
) -> VerbOutcomes | None:
    heads = [
        (line, sentence.tokens[verb.head].lower())
        for line, sentence in enumerate(texts.labelled)
        for verb in sentence.verbs
    ]
    if not heads:
        return None
    by_system = {}
    for name, run in median_runs.items():
        output = texts.systems[name][run].lines
        in_english = [
            texts.has_reference[line]
            and _has_word(output[line], head)
            and not any(_has_word(text.lines[line], head) for text in texts.references)
            for line, head in heads
        ]
        if tense:
            aspects = aspects_of_tenses(tense.language)
            by_system[name] = [
                _outcome(verb, tense.shown(verb, name), aspects, head if is_english else "")
                for verb, (_, head), is_english in zip(tense.verbs, heads, in_english, strict=True)
            ]
        else:
            by_system[name] = [ENGLISH if each else NOT_COMPARED for each in in_english]
    kinds = list(TITLES) if tense else [ENGLISH]
    return VerbOutcomes([line for line, _ in heads], by_system, kinds)


def _has_word(line: str, word: str) -> bool:
    whole_word = f"(?<!{_LATIN_LETTER}){re.escape(word)}(?!{_LATIN_LETTER})"
    lowered = line.lower()
    return word in lowered and bool(re.search(whole_word, lowered))


def _outcome(
    verb: TranslatedVerb, rendering: Rendering | None, aspects: Mapping[str, str], english_word: str
) -> str:
    """`english_word` is the English verb, if it stands in the output and in no reference."""
    own_words = (
        [rendering.tokens[index].lower() for index in rendering.indices] if rendering else []
    )
    if english_word and english_word not in own_words:  # `met` and `fit` are French verbs too
        return ENGLISH
    reference_tenses = [each.tense for each in verb.references if each and each.tense != OTHER]
    if rendering is None or rendering.is_bare:
        if len(reference_tenses) < len(verb.references):  # a translator did without a tense too
            return NOT_COMPARED
        return MISSING if rendering is None else NO_TENSE
    if not reference_tenses:
        return NOT_COMPARED
    reference_aspects = {aspects[name] for name in reference_tenses if name in aspects}
    if rendering.tense in reference_tenses or aspects.get(rendering.tense) in reference_aspects:
        return SAME
    return OTHER_ASPECT if reference_aspects and rendering.tense in aspects else OTHER_TENSE
