"""From a test set to the rows of a sheet of errors: each verb's stratum, and its translations."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from factorize.errors import FactorizeError
from factorize.evaluation.marking import mark_verb
from factorize.evaluation.tense_accuracy import Rendering, translated_verbs
from factorize.evaluation.texts import Text, Translations
from factorize.formats.language_identification import other_language
from factorize.labels import LabelledVerb
from factorize.options import Warn, option_name
from factorize.sheets.errors.strata import OTHER_SENTENCE, OTHER_VERB, SAME_SENTENCE, SAME_VERB
from factorize.sheets.key import REFERENCE, ErrorItem, sha256_of
from factorize.sheets.layout import MAX_CELL_CHARACTERS, TRANSLATION, as_cell
from factorize.sheets.segments import Segment, SegmentSet
from factorize.tenses import TargetLanguage, target_language

# An empty cell would look like a column that the row does not use.
_EMPTY_TRANSLATION = "(empty)"


@dataclass(frozen=True)
class SourceVerb:
    segment: Segment
    english: LabelledVerb
    # What it became in each system and in REFERENCE. This is empty without a tense reader.
    renderings: Mapping[str, Rendering | None]

    @property
    def stratum(self) -> str:
        outputs = self.segment.outputs
        if len(set(outputs.values())) == 1:
            return SAME_SENTENCE
        if not self.renderings:
            return OTHER_SENTENCE
        verbs = {_words_and_tense(self.renderings[system]) for system in outputs}
        return SAME_VERB if len(verbs) == 1 and None not in verbs else OTHER_VERB


def _words_and_tense(verb: Rendering | None) -> tuple[str, ...] | None:
    return (*(verb.tokens[index].lower() for index in verb.indices), verb.tense) if verb else None


def source_verbs(test_set: SegmentSet, warn: Warn) -> list[SourceVerb]:
    """List every verb whose sentence fits into a cell, with its translations if they are found."""
    segments = [
        segment
        for segment in test_set.segments
        if segment.labelled.verbs and len(" ".join(segment.labelled.tokens)) <= MAX_CELL_CHARACTERS
    ]
    if not segments:
        return []
    try:
        language = _tense_reader(test_set)
    except FactorizeError as error:
        warn(f"no verb is marked in the translations, and rows go where sentences differ: {error}")
        return [SourceVerb(each, verb, {}) for each in segments for verb in each.labelled.verbs]
    return list(_with_renderings(segments, language))


def _tense_reader(test_set: SegmentSet) -> TargetLanguage:
    language = target_language(test_set.language)
    if found := other_language([each.reference for each in test_set.segments], language.code):
        raise FactorizeError(
            f"the reference is not {language.name}. Set {option_name('--language')} to {found}."
        )
    language.load()
    return language


def _with_renderings(segments: Sequence[Segment], language: TargetLanguage) -> Iterator[SourceVerb]:
    texts = Translations(
        references=[Text(REFERENCE, [each.reference for each in segments])],
        systems={
            name: [Text(name, [each.outputs[name] for each in segments])]
            for name in segments[0].outputs
        },
        labelled=[each.labelled for each in segments],
    )
    for verb in translated_verbs(texts, language):
        renderings = {name: runs[0] for name, runs in verb.outputs.items()}
        yield SourceVerb(
            segments[verb.line], verb.english, renderings | {REFERENCE: verb.reference}
        )


def by_stratum(verbs: Sequence[SourceVerb]) -> dict[str, list[SourceVerb]]:
    strata: dict[str, list[SourceVerb]] = {
        name: [] for name in (OTHER_VERB, SAME_VERB, OTHER_SENTENCE, SAME_SENTENCE)
    }
    for verb in verbs:
        strata[verb.stratum].append(verb)
    return {name: members for name, members in strata.items() if members}


def blind_items(drawn: Sequence[SourceVerb], seed: int) -> list[ErrorItem]:
    """Shuffle the rows, and the translations within each.

    The translations seed the shuffle, so that one sheet tells nothing about another's.
    """
    rng = random.Random(sha256_of([seed, [verb.segment.outputs for verb in drawn]]))
    return [_item(verb, rng) for verb in rng.sample(drawn, len(drawn))]


def _item(verb: SourceVerb, rng: random.Random) -> ErrorItem:
    segment = verb.segment
    texts = segment.outputs | ({REFERENCE: segment.reference} if segment.reference else {})
    distinct = list(dict.fromkeys(texts.values()))
    rng.shuffle(distinct)
    letter_of = dict(zip(distinct, TRANSLATION, strict=False))
    rendering_in = {text: verb.renderings.get(author) for author, text in texts.items()}
    return ErrorItem(
        line=segment.number,
        source=mark_verb(segment.source, segment.labelled.tokens, verb.english.indices).text,
        tokens=list(segment.labelled.tokens),
        indices=list(verb.english.indices),
        stratum=verb.stratum,
        translations={letter_of[text]: _parts(text, rendering_in[text]) for text in distinct},
        letters={author: letter_of[text] for author, text in texts.items()},
    )


def _parts(translation: str, verb: Rendering | None) -> list[str]:
    if verb and len(translation) <= MAX_CELL_CHARACTERS:
        return list(mark_verb(translation, verb.tokens, verb.indices).parts)
    return [as_cell(translation) or _EMPTY_TRANSLATION]
