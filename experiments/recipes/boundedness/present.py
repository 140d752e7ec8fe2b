"""Verbs in the simple present, dressed as Simple Past ones.

English uses the simple present for states and habits, so what tells it from the past is
evidence of boundedness that any text gives for nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from factorize.simple_past import FoundVerb, verbs_of
from factorize.tagging import TaggedSentence

_SHIFTED = {"is": "was", "am": "was", "are": "were", "'m": "was", "'re": "were"}
_SHIFTED |= {"has": "had", "have": "had", "'ve": "had", "does": "did", "do": "did"}


@cache
def _base_form(word: str) -> str:
    from lemminflect import getLemma

    return (*getLemma(word, "VERB"), word)[0]


def verbs_by_tense(sentence: TaggedSentence) -> Iterator[tuple[FoundVerb, str]]:
    """Each simple present or Simple Past verb, with `present` or `past`."""
    words, tags = list(sentence.words), list(sentence.tags)
    present = {index for index, tag in enumerate(tags) if tag in ("VBZ", "VBP")}
    for index in present:
        word = words[index].lower()
        words[index], tags[index] = _SHIFTED.get(word) or _base_form(word), "VBD"
    for verb in verbs_of(TaggedSentence(words, tags), range(len(words))):
        finite = verb.group.indices[0]
        if finite not in present:
            yield verb, "past"
        else:
            yield _with_base_lemma(verb, words), "present"


def _with_base_lemma(verb: FoundVerb, words: Sequence[str]) -> FoundVerb:
    """The finder would take `found` or `need` for a past form."""
    word = words[verb.group.head]
    if verb.group.pattern != "simple" or word in _SHIFTED.values():
        return verb
    return replace(verb, group=replace(verb.group, lemma=word))
