"""Labels for English verbs, read off the verbs that translate them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factorize.aspect.labels import BOUNDED, UNBOUNDED
from factorize.bitext import french
from factorize.bitext.translations import EnglishVerb, SentencePair, french_translations
from factorize.simple_past import FoundVerb

Tokens = Sequence[str]

# Loáiciga & Grisot's correspondence.
LABEL_OF_TENSE = {
    french.PASSE_COMPOSE: BOUNDED,
    french.PASSE_SIMPLE: BOUNDED,
    french.IMPARFAIT: UNBOUNDED,
}
# In reported speech, a présent stands for an English past that describes a state.
LABEL_OF_ANY_TENSE = LABEL_OF_TENSE | {french.PRESENT: UNBOUNDED}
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


def project_french(
    sentences: Sequence[SourceSentence], labels: Mapping[str, str] = LABEL_OF_TENSE
) -> list[list[Projection]]:
    translations = french_translations([sentence.pair for sentence in sentences])
    return [
        [
            Projection(verb, found.tense, labels.get(found.tense), tuple(found.indices))
            if found
            else Projection(verb, UNALIGNED)
            for verb, found in zip(sentence.verbs, of_sentence, strict=True)
        ]
        for sentence, of_sentence in zip(sentences, translations, strict=True)
    ]
