"""Choosing, with a first small tagger, the Europarl sentences that teach the most.

Sentences where it is uncertain go to the slow teacher. Those where it is sure are moved from the
present into the past. The present form shows which verbs are finite, so these need no teacher.
"""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy.special import softmax

from factorize.labelling.simple_past import find_groups
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.builtin import BuiltinTagger, lengths_of

BATCH_SENTENCES = 5000
_PARTICLE_AND_OBJECT = re.compile(
    r"VB[DZPG]? (RP) ((?:DT |PRP\$ )(?:JJ |VBG )?(?:NNS? ){1,2})(?=IN|CC|TO|[.,])"
)
_PAST_OF_BE = {"is": "was", "am": "was", "are": "were"}


def tag_with_uncertainty(
    tagger: BuiltinTagger, sentences: Sequence[Sequence[str]]
) -> Iterator[tuple[TaggedSentence, float]]:
    """Yield each sentence's tags, and the greatest probability of a mistake about a past tense."""
    for start in range(0, len(sentences), BATCH_SENTENCES):
        batch = sentences[start : start + BATCH_SENTENCES]
        ends = np.cumsum(lengths_of(batch))
        best, past = np.empty(ends[-1], np.intp), np.empty(ends[-1])
        for places, scores in tagger.scores(batch):
            best[places] = scores.argmax(axis=1)
            past[places] = softmax(scores, axis=1)[:, list(tagger.tags).index("VBD")]
        uncertainty = np.minimum(past, 1 - past)
        for words, end in zip(batch, ends, strict=True):
            span = slice(end - len(words), end)
            yield (
                TaggedSentence(words, tagger.tags[best[span]].tolist()),
                float(uncertainty[span].max()),
            )


@cache
def _past_of(word: str) -> str | None:
    from lemminflect import getAllInflections, getAllLemmas  # only the `recipes` extra has it

    if word in _PAST_OF_BE:
        return _PAST_OF_BE[word]
    lemmas = getAllLemmas(word, upos="VERB").get("VERB", ())
    forms = getAllInflections(lemmas[0], upos="VERB").get("VBD") if lemmas else None
    return forms[0] if forms and word.islower() and word.isalpha() else None


def in_the_past(sentence: TaggedSentence) -> TaggedSentence | None:
    """`includes` becomes `included`, and so does `has included`, if no participle shares `has`."""
    words, tags = list(sentence.words), list(sentence.tags)
    for index in reversed(range(len(words))):
        if tags[index] not in ("VBZ", "VBP"):
            continue
        verb = index
        if words[index] in ("has", "have") and tags[index + 1 : index + 2] == ["VBN"]:
            later = zip(tags[index + 2 :], words[index + 2 :], strict=True)
            if words[index + 1] != "been" and not any(tag == "CC" for tag, _ in later):
                verb += 1
        if not (past := _past_of(words[verb])):
            return None
        words[index : verb + 1], tags[index : verb + 1] = [past], ["VBD"]
    return TaggedSentence(words, tags)


def with_late_particle(sentence: TaggedSentence) -> TaggedSentence | None:
    """`set up a fund` becomes `set a fund up`, which formal text seldom shows."""
    words, tags = list(sentence.words), list(sentence.tags)
    if not (match := _PARTICLE_AND_OBJECT.search(" ".join(tags))):
        return None
    particle = match.string.count(" ", 0, match.start(1))
    end = particle + match[2].count(" ") + 1
    if words[end] == "of":
        return None
    for items in (words, tags):
        items.insert(end - 1, items.pop(particle))
    return TaggedSentence(words, tags)


def has_ambiguous_past(sentence: TaggedSentence) -> bool:
    return any(
        group.pattern == "simple" and sentence.words[group.head].endswith(("ed", "d", "t"))
        for group in find_groups(sentence)
        if group.lemma not in ("be", "have", "do")
    )


def hardest(
    tagger: BuiltinTagger, sentences: list[TaggedSentence], count: int
) -> list[TaggedSentence]:
    """Choose the sentences whose past verbs the tagger finds hardest, and as many easy ones."""
    guesses = tag_with_uncertainty(tagger, [sentence.words for sentence in sentences])
    difficulty = [
        uncertainty
        + any((a == "VBD") != (b == "VBD") for a, b in zip(guess.tags, s.tags, strict=True))
        for s, (guess, uncertainty) in zip(sentences, guesses, strict=True)
    ]
    ranked = [sentences[i] for i in np.argsort(difficulty)[::-1]]
    return ranked[: count // 2] + random.Random(1).sample(ranked[count // 2 :], count // 2)
