"""Labels for English verbs, read off the verbs that translate them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factorize.errors import import_extra
from factorize.labelling.simple_past import FoundVerb, VerbGroup, verbs_of
from factorize.labelling.tagging import TaggedSentence, Tagger
from factorize.labelling.tagging.penn import penn_words
from factorize.labelling.tagging.verb_forms import past_lemma
from factorize.tenses import TargetLanguage
from factorize.tenses.czech import IMPERFECTIVE, PERFECTIVE, CzechVerb, Dictionary
from factorize.tenses.translations import (
    EnglishVerb,
    SentencePair,
    czech_translations,
    translated_by,
)

Tokens = Sequence[str]

UNALIGNED = "no aligned verb"
LABEL_OF_ASPECT = {PERFECTIVE: "TELIC", IMPERFECTIVE: "ATELIC"}
ASPECT_NAMES = {PERFECTIVE: "perfective", IMPERFECTIVE: "imperfective", None: "both aspects"}
PROGRESSIVE = "progressive"
NOT_IN_DICTIONARY = "not in the dictionary"
STATIVE = "be or have"

_BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "'m", "'s", "'re"])
_AUXILIARIES = _BE | frozenset(
    ["being", "have", "has", "had", "having", "'ve", "'d", "do", "does", "did"]
)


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


def verbs_of_any_tense(tagger: Tagger, sentences: Sequence[Sequence[str]]) -> list[list[FoundVerb]]:
    """Simple Past groups, and every other main verb as a group of one word."""
    penn = [penn_words(tokens) for tokens in sentences]
    found = []
    for words, tagged in zip(penn, tagger.tag([each.words for each in penn]), strict=True):
        verbs = verbs_of(tagged, words.positions)
        taken = {index for verb in verbs for index in verb.group.indices}
        for index, tag in enumerate(tagged.tags):
            word, position = tagged.words[index].lower(), words.positions[index]
            if tag.startswith("VB") and index not in taken and word not in _AUXILIARIES:
                group = VerbGroup((index,), "simple", index, _english_lemma(word, tag))
                verbs.append(FoundVerb(tagged, group, (position,), position))
        found.append(sorted(verbs, key=lambda verb: verb.positions))
    return found


def _english_lemma(word: str, tag: str) -> str:
    if tag in ("VBD", "VBN"):
        return past_lemma(word)
    simplemma = import_extra("simplemma", extra="czech", needed_for="reading Czech aspect")
    return word if tag in ("VB", "VBP") else simplemma.lemmatize(word, lang="en")


def _is_progressive(sentence: TaggedSentence, head: int) -> bool:
    """`was reading`, `is he reading`, `was being read`."""
    before = [word.lower() for word in sentence.words[max(0, head - 3) : head]]
    if sentence.tags[head] == "VBN":
        return "being" in before
    is_governed = head > 0 and sentence.tags[head - 1] in ("IN", "TO")
    return sentence.tags[head] == "VBG" and not is_governed and not _BE.isdisjoint(before)


def project_czech(
    sentences: Sequence[SourceSentence],
    lexicon: dict[str, str | None],
    dictionary: Dictionary | None = None,
) -> list[list[Projection]]:
    """Label each verb by the aspect that translates it (Friedrich & Gateva 2017, section 3.2)."""
    translations = czech_translations([sentence.pair for sentence in sentences], lexicon)
    return [
        [
            _project_aspect(verb, found, dictionary)
            for verb, found in zip(s.verbs, czech, strict=True)
        ]
        for s, czech in zip(sentences, translations, strict=True)
    ]


def _project_aspect(
    verb: FoundVerb, czech: CzechVerb | None, dictionary: Dictionary | None
) -> Projection:
    if verb.group.lemma in ("be", "have"):
        return Projection(verb, STATIVE)  # telicity is a property of dynamic verbs
    # Czech makes `was reading a book` imperfective, though reading a book is telic.
    if _is_progressive(verb.sentence, verb.group.head):
        return Projection(verb, PROGRESSIVE)
    if not czech:
        return Projection(verb, UNALIGNED)
    if dictionary and czech.lemma not in dictionary.get(verb.group.lemma, ()):
        return Projection(verb, NOT_IN_DICTIONARY)
    label = LABEL_OF_ASPECT.get(czech.aspect or "")
    return Projection(verb, ASPECT_NAMES[czech.aspect], label, czech.indices)
