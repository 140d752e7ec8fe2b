"""Labels for English verbs, read off the verbs that translate them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factorize.bitext import french
from factorize.bitext.translations import EnglishVerb, SentencePair, french_translations
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.simple_past import FoundVerb

Tokens = Sequence[str]

BOUNDEDNESS_OF_TENSE = {
    french.PASSE_COMPOSE: BOUNDED,
    french.PASSE_SIMPLE: BOUNDED,
    french.IMPARFAIT: UNBOUNDED,
    french.PLUS_QUE_PARFAIT: BOUNDED,
    # In reported speech, a présent stands for an English past that describes a state.
    french.PRESENT: UNBOUNDED,
}
# Loáiciga & Grisot's correspondence covers three tenses. `project` adds the présent on request.
_PAPER_TENSES = (french.PASSE_COMPOSE, french.PASSE_SIMPLE, french.IMPARFAIT)
LABEL_OF_TENSE = {tense: BOUNDEDNESS_OF_TENSE[tense] for tense in _PAPER_TENSES}
LABEL_OF_ANY_TENSE = LABEL_OF_TENSE | {french.PRESENT: BOUNDEDNESS_OF_TENSE[french.PRESENT]}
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
