"""Annotated verbs: as readers give them, and tagged, as training takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from factorize.labelling.simple_past import FoundVerb, VerbGroup, find_verbs
from factorize.labelling.tagging import TaggedSentence, Tagger
from factorize.labelling.tagging.penn import penn_words
from factorize.labelling.tagging.verb_forms import past_lemma

BATCH_SENTENCES = 2000
_AUXILIARIES = frozenset({"was", "were", "got", "did", "had", "been", "be", "being"})


@dataclass(frozen=True, slots=True)
class Annotation:
    tokens: tuple[str, ...]  # one sentence, in Moses or Penn tokens
    positions: tuple[int, ...]  # the verb group, or its main verb alone; from 0
    label: str
    document: str = ""  # cross-validation keeps a document in one fold
    # The other cells of a table's row, under case-folded headers.
    columns: Mapping[str, str] = field(default_factory=dict)
    place: str = field(default="", compare=False)  # the label's line or cell, for messages


@dataclass(frozen=True, slots=True)
class Example:
    verb: FoundVerb
    label: str
    document: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    weight: float = 1.0
    is_simple_past: bool = True  # as the finder sees it
    place: str = field(default="", compare=False)


def examples_of(annotations: Sequence[Annotation], tagger: Tagger) -> list[Example]:
    """Make an example of each annotation, in order, even where the finder sees no Simple Past."""
    sentences = list(dict.fromkeys(annotation.tokens for annotation in annotations))
    found: dict[tuple[str, ...], list[FoundVerb]] = {}
    for start in range(0, len(sentences), BATCH_SENTENCES):
        batch = sentences[start : start + BATCH_SENTENCES]
        found.update(zip(batch, find_verbs(tagger, batch), strict=True))
    matches = [_match(each.positions, found[each.tokens]) for each in annotations]
    unmatched = (each for each, verb in zip(annotations, matches, strict=True) if not verb)
    missed = list(dict.fromkeys(each.tokens for each in unmatched))
    tagged = dict(zip(missed, tagger.tag([penn_words(s).words for s in missed]), strict=True))
    return [
        Example(
            verb or _marked_verb(each, tagged[each.tokens]),
            each.label,
            each.document,
            each.columns,
            is_simple_past=verb is not None,
            place=each.place,
        )
        for each, verb in zip(annotations, matches, strict=True)
    ]


def _match(positions: tuple[int, ...], verbs: list[FoundVerb]) -> FoundVerb | None:
    by_head = (verb for verb in verbs if verb.head_position in positions)
    by_any_word = (verb for verb in verbs if set(verb.positions) >= set(positions))
    return next(by_head, None) or next(by_any_word, None)


def _marked_verb(annotation: Annotation, sentence: TaggedSentence) -> FoundVerb:
    """Make a verb of the group as the annotator marked it."""
    places = penn_words(annotation.tokens).positions
    first_word: dict[int, int] = {}  # of each token
    for index, place in enumerate(places):
        first_word.setdefault(place, index)
    indices = tuple(sorted({first_word.get(place, 0) for place in annotation.positions}))
    words = [sentence.words[index].lower() for index in indices]
    verbs = [index for index in indices if sentence.tags[index].startswith("VB")] or [indices[0]]
    head = next((i for i in verbs if sentence.words[i].lower() not in _AUXILIARIES), verbs[-1])
    word = sentence.words[head].lower()
    lemma = sentence.lemmas[head].lower() if sentence.lemmas else past_lemma(word)
    if head == indices[0] or words[0] not in ("did", "was", "were", "got"):
        group = VerbGroup(indices, "simple", head, lemma)
    elif words[0] == "did":
        group = VerbGroup(indices, "do-support", head, word)
    else:
        group = VerbGroup(indices, "passive", head, lemma)
    return FoundVerb(sentence, group, annotation.positions, places[head])
