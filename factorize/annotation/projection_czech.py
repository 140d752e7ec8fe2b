"""Telicity from Czech aspect, after Friedrich & Gateva (2017, section 3.2)."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from factorize.annotation.projection import UNALIGNED, Projection, SourceSentence
from factorize.bitext.czech import IMPERFECTIVE, PERFECTIVE, CzechVerb
from factorize.bitext.translations import czech_translations
from factorize.corpus.lines import read_blocks, read_lines
from factorize.errors import FactorizeError, import_extra
from factorize.simple_past import FoundVerb, VerbGroup, verbs_of
from factorize.tagging import TaggedSentence, Tagger
from factorize.tagging.penn import penn_words
from factorize.tagging.verb_forms import past_lemma

Dictionary = Mapping[str, set[str]]

_MAX_ENTRY_BYTES = 10_000
_DICTD_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,12})\t([A-Za-z0-9+/]{1,12})(?:\t|$)")
_HEADWORD = re.compile(r"(?:to )?([^\W\d_]+(?:-[^\W\d_]+)?)")
_REMARKS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")


def read_dictionary(path: Path) -> Dictionary:
    """English verbs and the Czech words that may translate them.

    Either lines of `English<TAB>Czech`, or FreeDict's dictd files, named by their `.index`.
    """
    entries = _dictd_entries(path) if path.suffix == ".index" else _tabbed_entries(path)
    translations: dict[str, set[str]] = defaultdict(set)
    for english, czech in entries:
        # `give up` counts for `give`: the verb alone is looked up.
        if headword := _HEADWORD.match(english.strip().lower()):
            translations[headword[1]].update(re.findall(r"\w+", _REMARKS.sub("", czech).lower()))
    if not translations:
        raise FactorizeError(f"{path}: the dictionary is empty. Give lines of English, tab, Czech.")
    return dict(translations)


def _tabbed_entries(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_lines(path), 1):
        english, tab, czech = line.partition("\t")
        if tab:
            yield english, czech
        elif line.strip():
            raise FactorizeError(
                f"{path}:{number}: expected an English verb, a tab and its Czech translation, but "
                f"found {line[:40]!r}. For FreeDict, name the .index file."
            )


def _dictd_entries(index: Path) -> Iterator[tuple[str, str]]:
    """An index line is a headword, then its entry's offset and length in base 64."""
    text = b"".join(read_blocks(index.with_suffix(".dict.dz")))
    for number, line in enumerate(read_lines(index), 1):
        if not (fields := _DICTD_LINE.match(line)):
            raise FactorizeError(
                f"{index}:{number}: not a line of a dictd index. Install it again."
            )
        start, length = _base64_number(fields[2]), _base64_number(fields[3])
        entry = text[start : start + min(length, _MAX_ENTRY_BYTES)].decode(errors="replace")
        yield fields[1], entry.partition("\n")[2]


def _base64_number(digits: str) -> int:
    return int.from_bytes(base64.b64decode(digits.rjust(12, "A")))


LABEL_OF_ASPECT = {PERFECTIVE: "TELIC", IMPERFECTIVE: "ATELIC"}
ASPECT_NAMES = {PERFECTIVE: "perfective", IMPERFECTIVE: "imperfective", None: "both aspects"}
PROGRESSIVE = "progressive"
NOT_IN_DICTIONARY = "not in the dictionary"
STATIVE = "be or have"

_BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "'m", "'s", "'re"])
_AUXILIARIES = _BE | frozenset(
    ["being", "have", "has", "had", "having", "'ve", "'d", "do", "does", "did"]
)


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
    translations = czech_translations([sentence.pair for sentence in sentences], lexicon)
    return [
        [_project(verb, found, dictionary) for verb, found in zip(s.verbs, czech, strict=True)]
        for s, czech in zip(sentences, translations, strict=True)
    ]


def _project(verb: FoundVerb, czech: CzechVerb | None, dictionary: Dictionary | None) -> Projection:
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
