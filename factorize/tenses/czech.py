"""The aspect of Czech verbs, from the lexicon and the dictionary that the user supplies."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError, import_extra
from factorize.formats.lines import read_blocks, read_lines

PERFECTIVE = "pf"
IMPERFECTIVE = "impf"
_ASPECTS = {"pf": PERFECTIVE, "impf": IMPERFECTIVE, "iter": IMPERFECTIVE, "biasp": None}
# These make the past tense and the conditional of other verbs, whose aspect is what counts.
_AUXILIARIES = frozenset(["jsem", "jsi", "jsme", "jste", "bych", "bys", "by", "bychom", "byste"])

Dictionary = Mapping[str, set[str]]

_MAX_ENTRY_BYTES = 10_000
_DICTD_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,12})\t([A-Za-z0-9+/]{1,12})(?:\t|$)")
_HEADWORD = re.compile(r"(?:to )?([^\W\d_]+(?:-[^\W\d_]+)?)")
_REMARKS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")


@dataclass(frozen=True, slots=True)
class CzechVerb:
    indices: tuple[int, ...]  # among the sentence's tokens
    lemma: str
    aspect: str | None  # None for a verb that has both


def read_aspect_lexicon(path: Path) -> dict[str, str | None]:
    """Lines such as `pf napsat` or `impf dít2 se`. Entries that disagree give no aspect."""
    aspects: dict[str, set[str | None]] = defaultdict(set)
    for number, line in enumerate(read_lines(path), 1):
        fields = line.lower().split()
        if not fields:
            continue
        if len(fields) < 2 or fields[0] not in _ASPECTS:
            raise FactorizeError(
                f"{path}:{number}: expected an aspect ({', '.join(_ASPECTS)}), a space and a "
                f"Czech lemma, as in 'pf napsat', but found {line[:40]!r}."
            )
        aspects[fields[1].rstrip("0123456789")].add(_ASPECTS[fields[0]])
    if not aspects:
        raise FactorizeError(f"{path}: the lexicon is empty. Give lines such as 'pf napsat'.")
    return {lemma: found.pop() if len(found) == 1 else None for lemma, found in aspects.items()}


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


def czech_verbs(
    sentences: Sequence[Sequence[str]], lexicon: dict[str, str | None]
) -> list[list[CzechVerb]]:
    """The tokens of each sentence that are forms of the lexicon's verbs."""
    simplemma = import_extra("simplemma", extra="czech", needed_for="reading Czech aspect")

    def lemma_of(word: str) -> str | None:
        if word in _AUXILIARIES:
            return None
        # Negation is a prefix: `nenapsal`.
        lemmas = (simplemma.lemmatize(w, lang="cs") for w in (word, word.removeprefix("ne")) if w)
        return next((lemma for lemma in lemmas if lemma in lexicon), None)

    return [
        [
            CzechVerb((index,), lemma, lexicon[lemma])
            for index, token in enumerate(tokens)
            if (lemma := lemma_of(token.lower()))
        ]
        for tokens in sentences
    ]
