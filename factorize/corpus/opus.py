"""OPUS' XML: documents with sentences in `<s>`, and the XCES alignments that pair them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from factorize.corpus.archives import Member, list_members, read_member
from factorize.corpus.lines import name_of, read_blocks
from factorize.corpus.pairs import Pair
from factorize.corpus.tmx import is_language
from factorize.corpus.xml_stream import MAX_SENTENCE_CHARACTERS, XmlReader
from factorize.errors import FactorizeError

# Tokenised documents have spaces that the text did not have. These would change Moses' tokens
# or a reference: `did n't`, `Europe ' s`, `l ' Union`, `pensons -nous`, `( see above ) .`
_SPACED = re.compile(
    r" n['’]t\b| ['’] ?(?:s|t|d|m|re|ve|ll|clock)\b(?! ?['’])"
    r"|\b(?:[cdjlmnst]|[a-z]{0,5}qu|aujourd) ?['’] "
    r"| -(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|ci|là)\b"
    r"|[(\[] | [,.)\]](?!\w)",
    re.IGNORECASE,
)


def _rejoin(tokens: str) -> str:
    return _SPACED.sub(lambda match: match[0].replace(" ", ""), tokens)


class _Sentences(XmlReader[tuple[str, str]]):
    _id = ""
    _has_tokens = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "s":
            if self.collecting:
                self.fail("a sentence <s> starts inside another. Close the first.")
            self._id, self._has_tokens = attributes.get("id", ""), False
            self.collecting = True
        elif tag == "w":
            self._has_tokens = True
            self.add_text(" ")

    def end(self, tag: str) -> None:
        if tag == "s":
            text = self.take_text()
            self.records.append((self._id, _rejoin(text) if self._has_tokens else text))


def sentences_by_id(blocks: Iterable[bytes], name: str) -> dict[str, str]:
    sentences: dict[str, str] = {}
    for identifier, text in _Sentences(name).read(blocks):
        if sentences.setdefault(identifier, text) != text and identifier:
            raise FactorizeError(
                f"{name}: two sentences have the id {identifier!r}, so a link to it could mean "
                "either. Export the document again."
            )
    return sentences


def read_xml_sentences(path: Path) -> Iterator[str]:
    """One line of untokenised text for each `<s>` of a plain or compressed file; `-` is stdin."""
    found = False
    for _, text in _Sentences(name_of(path)).read(read_blocks(path)):
        found = True
        yield text
    if not found:
        raise FactorizeError(
            f"{name_of(path)}: this XML has no sentences in <s> elements. "
            "Give a document of MultiUN or OPUS, or plain text."
        )


_LANGUAGE_FOLDER = re.compile(r"([a-z]{2}(?:_[a-zA-Z]+)?)/")


class _Link(NamedTuple):
    line: int
    documents: tuple[str, str]  # the English one first
    ids: tuple[list[str], list[str]]


class _Links(XmlReader[_Link]):
    def __init__(self, name: str, languages: tuple[str, str]) -> None:
        super().__init__(name)
        self._languages = languages
        self._of_file: dict[str, str] = {}
        self._documents: tuple[str, str] | None = None
        self._reversed = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == 1:
            if tag != "cesalign":
                self.fail(
                    f"not an XCES alignment, as it starts with <{tag}>. "
                    "Give the file of links, such as en-fr.xml.gz."
                )
            self._of_file = attributes
        elif tag == "linkgrp":
            self._open_group(self._of_file | attributes)
        elif tag == "link":
            sides = attributes.get("xtargets", "").split(";")
            if len(sides) != 2 or self._documents is None:
                self.fail('a link needs xtargets="IDS;IDS", inside a <linkGrp>. Mend it.')
            first, second = reversed(sides) if self._reversed else sides
            self.records.append(_Link(self.line, self._documents, (first.split(), second.split())))

    def _open_group(self, attributes: dict[str, str]) -> None:
        first, second = attributes.get("fromDoc"), attributes.get("toDoc")
        if not (first and second):
            self.fail("this <linkGrp> needs both fromDoc and toDoc. Name its documents.")
        # OPUS orders a pair by the alphabet, so English is second in de-en.
        self._reversed = second.startswith(f"{self._languages[0]}/")
        self._documents = (second, first) if self._reversed else (first, second)
        for document, language in zip(self._documents, self._languages, strict=True):
            if (folder := _LANGUAGE_FOLDER.match(document)) and not is_language(
                folder[1], language
            ):
                self.fail(f"{document} is not in the language {language}. Check --language.")

    def end(self, tag: str) -> None:
        if tag == "linkgrp":
            self._documents = None


class _Documents:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _zipped(self) -> dict[str, Member]:
        """`MultiUN/raw/en/a.xml` is found as `en/a.xml`. Raw text wins over tokenised."""
        members = [m for path in sorted(self._folder.glob("*.zip")) for m in list_members(path)]
        found: dict[str, Member] = {}
        for member in sorted(members, key=lambda member: "/raw/" not in member.name):
            for skipped in range(3):
                found.setdefault(member.name.split("/", skipped)[-1], member)
        return found

    def sentences(self, document: str, place: str) -> dict[str, str]:
        if document.startswith("/") or ".." in PurePosixPath(document).parts:
            raise FactorizeError(
                f"{place}: {document} lies outside the alignment's folder. Use a path inside it."
            )
        plain = document.removesuffix(".gz")
        for path in (self._folder / plain, self._folder / f"{plain}.gz"):
            if path.is_file():
                return sentences_by_id(read_blocks(path), str(path))
        if member := self._zipped.get(plain):
            return sentences_by_id(read_member(member), str(member))
        raise FactorizeError(
            f"{place}: cannot find {document} in {self._folder} or in a zip there. "
            "Put each language's folder or zip beside the alignment."
        )


def read_xces(path: Path, languages: tuple[str, str]) -> Iterator[Pair]:
    """A pair for each link. Only one pair of documents is in memory at a time."""
    name, documents = name_of(path), _Documents(path.parent)
    links = _Links(name, languages).read(read_blocks(path))
    for _, group in groupby(links, key=lambda link: link.documents):
        sentences: list[dict[str, str]] = []
        for link in group:
            place = f"{name}:{link.line}"
            sentences = sentences or [documents.sentences(d, place) for d in link.documents]
            source, target = (
                _joined(*side, place)
                for side in zip(link.ids, sentences, link.documents, strict=True)
            )
            yield Pair(link.line, source, target, " ".join(link.documents[0].split()))


def _joined(ids: list[str], sentences: dict[str, str], document: str, place: str) -> str | None:
    try:
        texts = [sentences[identifier] for identifier in ids]
    except KeyError as error:
        raise FactorizeError(
            f"{place}: {document} has no sentence with the id {error}. "
            "Take the alignment and the documents from the same release."
        ) from error
    if sum(map(len, texts)) > MAX_SENTENCE_CHARACTERS:
        raise FactorizeError(
            f"{place}: the link joins more than the limit of {MAX_SENTENCE_CHARACTERS:,} "
            "characters. Align sentences, not documents."
        )
    return " ".join(filter(None, texts)) if ids else None
