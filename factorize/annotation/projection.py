"""Labels for English verbs, read off the verbs that translate them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factorize.bitext import TargetLanguage
from factorize.bitext.french import FRENCH
from factorize.bitext.translations import EnglishVerb, SentencePair, translated_by
from factorize.simple_past import FoundVerb

Tokens = Sequence[str]

BOUNDEDNESS_OF_TENSE = FRENCH.boundedness
LABEL_OF_TENSE = FRENCH.past_boundedness
LABEL_OF_ANY_TENSE = LABEL_OF_TENSE | {FRENCH.present: FRENCH.boundedness[FRENCH.present]}
UNALIGNED = "no aligned verb"


@dataclass(frozen=True, slots=True)
class SourceSentence:
    english: Tokens
    target: Tokens
    verbs: Sequence[FoundVerb]

    @property
    def pair(self) -> SentencePair:
        verbs = [EnglishVerb(verb.positions, verb.head_position) for verb in self.verbs]
        return SentencePair(self.english, self.target, verbs)


@dataclass(frozen=True, slots=True)
class Projection:
    verb: FoundVerb
    evidence: str  # the translation's tense or aspect, or why it gives no label
    label: str | None = None
    translation: tuple[int, ...] = ()  # among the target's tokens


def project_tensed(
    sentences: Sequence[SourceSentence], language: TargetLanguage, labels: Mapping[str, str]
) -> list[list[Projection]]:
    """Label each verb by the tense that translates it, if `labels` has that tense."""
    translations = translated_by([sentence.pair for sentence in sentences], language)
    return [
        [
            Projection(verb, found.tense, labels.get(found.tense), tuple(found.indices))
            if found
            else Projection(verb, UNALIGNED)
            for verb, found in zip(sentence.verbs, of_sentence, strict=True)
        ]
        for sentence, of_sentence in zip(sentences, translations, strict=True)
    ]


def project_french(
    sentences: Sequence[SourceSentence], labels: Mapping[str, str] = LABEL_OF_TENSE
) -> list[list[Projection]]:
    return project_tensed(sentences, FRENCH, labels)
