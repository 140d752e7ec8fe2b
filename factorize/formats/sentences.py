"""The one reader of the sentences that users give, in whichever format they have them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats import wmt
from factorize.formats.archives import (
    File,
    Member,
    list_members,
    name_of_file,
    read_file,
    some_names,
    starts_archive,
)
from factorize.formats.files import STANDARD_STREAM, compression_suffix, encode_lines
from factorize.formats.lines import in_batches, name_of, require_one_stdin, split_lines, zip_aligned
from factorize.formats.wmt import Role
from factorize.formats.xml_stream import XmlReader

Warn = Callable[[str], None]

FLAWS_NAMED = 5
# Reading stops early if this many units are flawed before the first sound one.
MAX_OPENING_FLAWS = 200_000
# The first element, after any declaration, document type and comments.
_ROOT = re.compile(r"\ufeff?\s*(?:(?:<!--(?s:.*?)-->|<[?!][^<>]*>)\s*)*+<(?P<tag>\w+)[\s>]")
_WMT_SGML_ROOTS = {"srcset", "refset", "tstset", "mteval"}
_OPTIONS_FOR_PAIRS = {"tmx": "--tmx", "cesalign": "--xces"}
# These members mark a zip as a file of Microsoft Office or LibreOffice.
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}


def read_sentences(
    path: Path,
    role: Role = "source",
    *,
    language: str | None = None,
    warn: Warn | None = None,
    xml: bool = False,
) -> Iterator[str]:
    """Read plain text, a WMT test set, an XML document, or an archive or folder of documents.

    `role` and the target's `language` choose among the sides that a file holds. A flawed document
    is dropped if there is a `warn` to name it, and refused if not. `xml` says that a file is XML
    whatever its name. `-` is stdin.
    """
    side = _open(path, role, language, warn or _ignore, on_flaws=warn, xml=xml)
    if isinstance(side, wmt.WmtSide):
        yield from (text for text in side.segments.values() if text is not None)
    else:
        yield from split_lines(side, name_of(path))


def read_parallel(
    files: Sequence[tuple[Path, Role]], *, language: str | None = None, warn: Warn | None = None
) -> Iterator[tuple[str, ...]]:
    """Read several files as `read_sentences` does, and give a row for each sentence.

    A flawed document is refused, since dropping it from one file would mispair the rest.
    """
    sides = parallel_blocks(files, language, warn)
    return zip_aligned(*((name, split_lines(blocks, name)) for name, blocks in sides))


def parallel_blocks(
    files: Sequence[tuple[File, Role]], language: str | None, warn: Warn | None
) -> list[tuple[str, Iterator[bytes]]]:
    """Give each file's name, and its sentences as the bytes of a file of plain text."""
    require_one_stdin([file for file, _ in files])
    warn = warn or _ignore
    names = [name_of_file(file) for file, _ in files]
    sides = [_open(file, role, language, warn) for file, role in files]
    test_sets = [side for side in sides if isinstance(side, wmt.WmtSide)]
    columns, kept = wmt.match_segments(test_sets, warn) if test_sets else ([], [])
    texts = []
    for name, side in zip(names, sides, strict=True):
        if isinstance(side, wmt.WmtSide):
            side = _as_blocks(columns.pop(0))
        elif not all(kept):
            # A system may have translated the whole source, or only what has a reference.
            lines = list(split_lines(side, name))
            side = _as_blocks(compress(lines, kept) if len(lines) == len(kept) else lines)
        texts.append((name, side))
    return texts


def _ignore(message: str) -> None:
    pass


def _as_blocks(lines: Iterable[str]) -> Iterator[bytes]:
    return (encode_lines(batch.lines) for batch in in_batches(lines))


def _open(
    file: File,
    role: Role,
    language: str | None,
    warn: Warn,
    *,
    on_flaws: Warn | None = None,
    xml: bool = False,
) -> wmt.WmtSide | Iterator[bytes]:
    """Tell a file's format from its first bytes and its name, and start to read it."""
    name = name_of_file(file)
    wanted = "en" if role == "source" else language
    is_folder = isinstance(file, Path) and file != STANDARD_STREAM and file.is_dir()
    blocks = iter(()) if is_folder else read_file(file)
    start = next(blocks, b"")
    if is_folder or starts_archive(start):
        if not isinstance(file, Path):
            raise FactorizeError(f"{name}: this is an archive in an archive. Unpack the outer one.")
        members = _members_to_read(file, wanted, warn)
        if len(members) == 1:
            return _open(members[0], role, language, warn, xml=xml)
        return _as_blocks(_read_documents(members, name, on_flaws))

    blocks = chain([start], blocks)
    # Without its zero bytes, the markup of UTF-16 reads like that of UTF-8.
    opening = _ROOT.match(start[:4096].replace(b"\0", b"").decode(errors="ignore"))
    root = opening["tag"].lower() if opening else ""
    suffix = Path(name.removesuffix(compression_suffix(name))).suffix.lower()
    if root in _OPTIONS_FOR_PAIRS:
        raise FactorizeError(
            f"{name}: this is not the text of one language. "
            f"Give it to `prepare {_OPTIONS_FOR_PAIRS[root]}`."
        )
    if root in _WMT_SGML_ROOTS or (root and suffix in (".sgm", ".sgml")):
        return wmt.read_sgml(blocks, name, role, warn)
    if root == "dataset" and b"<seg" in start:
        return wmt.read_xml(blocks, name, role, wanted, warn)
    if xml or suffix == ".xml":
        return _as_blocks(_require_sentences(_sentences_of(blocks, name), name))
    return blocks


def _members_to_read(path: Path, language: str | None, warn: Warn) -> list[Member]:
    """Choose the one text that an archive or a folder holds in a language, or its XML documents."""
    members = list_members(path)
    if any(member.name in _OFFICE_MEMBERS for member in members):
        raise FactorizeError(
            f"{name_of(path)}: this is a workbook or a document, not a text file. Save it as text."
        )
    texts = [member for member in members if language and member.has_suffix(language)]
    documents = [member for member in members if member.has_suffix("xml")]
    if len(members) == 1:
        return members
    # One XML file beside the texts is their alignment, as in OPUS' Moses download.
    if len(texts) == 1 and len(documents) <= 1:
        return texts
    if len(texts) >= len(documents):
        raise FactorizeError(
            f"{name_of(path)}: expected XML documents or one text, but it holds "
            f"{some_names(texts or members)}. Name the file to read, unpacked."
        )
    # MultiUN and OPUS keep each language in a folder named after it, and OPUS has each document
    # in raw/ and again, tokenised, in xml/.
    chosen = documents
    for folder in language, "raw":
        chosen = [member for member in chosen if f"/{folder}/" in f"/{member.name}"] or chosen
    if len(chosen) < len(documents):
        warn(
            f"{name_of(path)}: only {len(chosen):,} of its {len(documents):,} XML files are read, "
            f"starting with {chosen[0].name}. The others are in another language, or tokenised."
        )
    return chosen


class Flaws:
    """Counts and names the units that a reader drops, and refuses a corpus that is mostly flaws.

    With no `warn` to report them to, the first flaw is an error.
    """

    def __init__(self, name: str, units: str, warn: Warn | None) -> None:
        self._name, self._units, self._warn = name, units, warn
        self._total = self._flawed = 0
        self._named: list[str] = []

    def count(self, flaw: str = "") -> None:
        """Count a unit, with the message that says what is wrong with it, if anything is."""
        self._total += 1
        if not flaw:
            return
        if self._warn is None:
            raise FactorizeError(flaw)
        self._flawed += 1
        if len(self._named) < FLAWS_NAMED and flaw not in self._named:
            self._named.append(flaw)
        if self._flawed == self._total == MAX_OPENING_FLAWS:
            self.report()

    def report(self) -> None:
        share = f"{self._name}: {self._flawed:,} of {self._total:,} {self._units}"
        if 2 * self._flawed > self._total:
            raise FactorizeError(f"{share} cannot be read. The first is {self._named[0]}")
        if self._flawed and self._warn:
            self._warn("\n  ".join([f"{share} could not be read and were dropped:", *self._named]))


def _read_documents(members: list[Member], name: str, warn: Warn | None) -> Iterator[str]:
    def sound_documents() -> Iterator[list[str]]:
        flaws = Flaws(name, "documents", warn)
        for member in members:
            try:
                sentences = list(_sentences_of(read_file(member), str(member)))
            except FactorizeError as error:
                flaws.count(str(error))
            else:
                flaws.count()
                yield sentences
        flaws.report()

    return _require_sentences(chain.from_iterable(sound_documents()), name)


def _require_sentences(sentences: Iterator[str], name: str) -> Iterator[str]:
    first = next(sentences, None)
    if first is None:
        raise FactorizeError(
            f"{name}: this XML has no sentences in <s> elements. "
            "Give a document of MultiUN or OPUS, a WMT test set, or plain text."
        )
    return chain([first], sentences)


def _sentences_of(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """Give a line of untokenised text for each `<s>` of an XML document."""
    return (text for _, text in _Sentences(name).read(blocks))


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
        elif tag in ("br", "lb"):
            self.add_text(" ")

    def end(self, tag: str) -> None:
        if tag == "s":
            text = self.take_text()
            self.records.append((self._id, _rejoin(text) if self._has_tokens else text))


def sentences_by_id(blocks: Iterable[bytes], name: str) -> dict[str, str]:
    """Read the sentences of an XML document, by the ids that an alignment refers to."""
    sentences: dict[str, str] = {}
    for identifier, text in _Sentences(name).read(blocks):
        if sentences.setdefault(identifier, text) != text and identifier:
            raise FactorizeError(
                f"{name}: two sentences have the id {identifier!r}, so a link to it could mean "
                "either. Export the document again."
            )
    return sentences
