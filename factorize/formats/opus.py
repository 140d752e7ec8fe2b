"""OPUS' XCES alignments, which pair the sentences of XML documents by their ids."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from factorize.errors import FactorizeError
from factorize.formats.archives import File, list_members, name_of_file, read_file
from factorize.formats.documents import sentences_by_id
from factorize.formats.languages import is_language
from factorize.formats.lines import name_of
from factorize.formats.units import Pair, flawed
from factorize.formats.xml_stream import MAX_SENTENCE_CHARACTERS, XmlReader
from factorize.options import option_name

# OPUS' zips hold CORPUS/raw/en/..., or CORPUS/xml/en/... if tokenised. The first is the best.
_FORMS = ("raw", "xml", "parsed")
_IN_CORPUS = re.compile(rf"(?:[^/]+/)??(?:([^/]+)/)?({'|'.join(_FORMS)})/")
_LANGUAGE_FOLDER = re.compile(r"([a-z]{2}(?:_[a-zA-Z]+)?)/")


class _Link(NamedTuple):
    line: int
    documents: tuple[str, str]  # the English one first
    ids: list[list[str]]  # of each document's sentences; two lists, unless the link is flawed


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
            if self._documents is None:
                self.fail("this link is outside any <linkGrp>, so it has no documents. Mend it.")
            ids = [side.split() for side in (reversed(sides) if self._reversed else sides)]
            self.records.append(_Link(self.line, self._documents, ids))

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
                self.fail(f"{document} is not in {language}. Check {option_name('--language')}.")

    def end(self, tag: str) -> None:
        if tag == "linkgrp":
            self._documents = None


class _Copy(NamedTuple):
    """A file that has a document's name."""

    file: File
    corpus: str  # empty if its path names none
    rank: tuple[int, bool]  # the best is lowest: raw before tokens, then unpacked before zipped


class _AmbiguousError(FactorizeError):
    """A document could be either of two files. Unlike a flaw, this ends the run."""


class _Documents:
    """Finds an alignment's documents beside it: loose, in OPUS' zips, or unpacked from them."""

    def __init__(self, alignment: Path) -> None:
        self._folder = alignment.parent
        self._alignment_name = alignment.name
        self._corpus = ""  # that of the documents found so far
        self._unreadable: list[str] = []

    @cached_property
    def _index(self) -> dict[str, list[_Copy]]:
        """Index the zips and the folders that they unpack to, by the documents' names."""
        patterns = ["*/" * depth + f"{form}/" for depth in range(3) for form in _FORMS]
        index: dict[str, list[_Copy]] = {}
        for pattern in [*patterns, "*.[zZ][iI][pP]"]:
            for path in sorted(self._folder.glob(pattern)):
                try:
                    for name, copy in _named_copies(path, self._folder):
                        index.setdefault(name, []).append(copy)
                except FactorizeError as error:
                    self._unreadable.append(str(error))
        return index

    def _copies(self, document: str, place: str) -> list[_Copy]:
        """List the files that may be this document, the best first."""
        if document.startswith("/") or ".." in PurePosixPath(document).parts:
            raise FactorizeError(
                f"{place}: {document} lies outside the alignment's folder. Use a path inside it."
            )
        plain = document.removesuffix(".gz")
        for name in plain, f"{plain}.gz":
            if (self._folder / name).is_file():
                return [_Copy(self._folder / name, "", (0, False))]
        copies = self._index.get(plain, [])
        if self._corpus:
            copies = [copy for copy in copies if copy.corpus in (self._corpus, "")]
        if not copies:
            remedy = "Put each language's folder or zip beside the alignment."
            raise FactorizeError(
                f"{place}: cannot find {document} in {self._folder} or in a zip there. "
                + " ".join(self._unreadable or [remedy])
            )
        return sorted(copies, key=lambda copy: copy.rank)

    def find(self, documents: tuple[str, str], place: str) -> list[File]:
        """Find the files of two aligned documents, both from the same corpus."""
        sides = [self._copies(document, place) for document in documents]
        corpora = [{copy.corpus for copy in copies} for copies in sides]
        shared = corpora[0] & corpora[1]
        # OPUS' tools save an alignment under a name such as MultiUN_latest_xml_en-fr.xml.gz.
        shared = {name for name in shared if self._alignment_name.startswith(f"{name}_")} or shared
        if len(shared) == 1:
            (self._corpus,) = shared
            sides = [[copy for copy in copies if copy.corpus == self._corpus] for copies in sides]
        for best, *others in sides:
            for other in others:
                if other.corpus != best.corpus or _are_rivals(best, other):
                    raise self._ambiguity(best, other, place, "could both be the document meant")
        source, target = (copies[0] for copies in sides)
        if source.corpus and target.corpus and source.corpus != target.corpus:
            raise self._ambiguity(source, target, place, "belong to different corpora")
        return [source.file, target.file]

    @staticmethod
    def _ambiguity(first: _Copy, second: _Copy, place: str, cause: str) -> _AmbiguousError:
        return _AmbiguousError(
            f"{place}: {name_of_file(first.file)} and {name_of_file(second.file)} {cause}. "
            "Keep the alignment in a folder with its own corpus alone."
        )


def _named_copies(path: Path, folder: Path) -> Iterator[tuple[str, _Copy]]:
    """List a zip or an unpacked folder. `MultiUN/raw/en/a.xml` is also named `en/a.xml`."""
    is_zip = not path.is_dir()
    above = "" if is_zip else f"{path.relative_to(folder).as_posix()}/"
    for member in list_members(path):
        found = _IN_CORPUS.match(above + member.plain_name)
        corpus, form = (found[1] or "", _FORMS.index(found[2])) if found else ("", len(_FORMS))
        parts = member.plain_name.split("/")
        for skipped in range(3 if is_zip else 1):
            yield "/".join(parts[skipped:]), _Copy(member, corpus, (form, is_zip))


def _are_rivals(first: _Copy, second: _Copy) -> bool:
    """Whether two copies are equally good and may differ, as two releases of a corpus do."""
    texts = (b"".join(read_file(copy.file)) for copy in (first, second))
    return first.rank == second.rank and len(set(texts)) > 1


def xces_pairs(blocks: Iterator[bytes], path: Path, languages: tuple[str, str]) -> Iterator[Pair]:
    """Read a pair for each link. Only one pair of documents is in memory at a time."""
    name, finder = name_of(path), _Documents(path)
    links = _Links(name, languages).read(blocks)
    for documents, group in groupby(links, key=lambda link: link.documents):
        document = " ".join(documents[0].split())
        sentences: list[dict[str, str]] = []
        flaw = ""  # of a document, and so of all its links
        for link in group:
            place = f"{name}:{link.line}"
            if not (sentences or flaw):
                try:
                    files = finder.find(documents, place)
                    sentences = [sentences_by_id(read_file(f), name_of_file(f)) for f in files]
                except _AmbiguousError:
                    raise
                except FactorizeError as error:
                    flaw = str(error)
            if flaw:
                yield flawed(link.line, flaw, document)
            else:
                yield _pair_of(link, sentences, document, place)


def _pair_of(link: _Link, sentences: list[dict[str, str]], document: str, place: str) -> Pair:
    if len(link.ids) != 2:
        return flawed(link.line, f'{place}: a link needs xtargets="IDS;IDS".', document)
    try:
        source, target = (
            _joined(*side, place) for side in zip(link.ids, sentences, link.documents, strict=True)
        )
    except FactorizeError as error:
        return flawed(link.line, str(error), document)
    return Pair(link.line, source, target, document)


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
