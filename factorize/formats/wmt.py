"""WMT's test sets: SGML until 2020, with one side a file, and XML since, with all sides in one."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple

from factorize.errors import FactorizeError
from factorize.formats.languages import is_language, matching
from factorize.formats.lines import split_lines
from factorize.formats.xml_stream import XmlReader, on_one_line
from factorize.options import Warn

Role = Literal["source", "reference", "translation"]

# A test set is held in memory. WMT's have a few thousand segments.
MAX_SEGMENTS = 2_000_000

_ELEMENTS: dict[Role, str] = {"source": "src", "reference": "ref", "translation": "hyp"}
_SGML_SETS: dict[Role, str] = {"source": "srcset", "reference": "refset", "translation": "tstset"}
_SGML_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)(\s[^<>]*?)?(/?)>", re.IGNORECASE)
_SGML_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_CDATA = re.compile(r"\s*<!\[CDATA\[(.*)\]\]>\s*")


class Place(NamedTuple):
    document: str
    segment: str
    repeat: int  # how many segments before it had the same two ids


@dataclass(frozen=True)
class WmtSide:
    """One side of a test set. A segment that the file has only in another language is None."""

    test_set: "_TestSet"
    role: Role
    author: str
    segments: dict[Place, str | None]

    @property
    def name(self) -> str:
        return self.test_set.name


class _Version(NamedTuple):
    """The source, or one translator's or system's translation."""

    element: str
    language: str
    author: str


class _TestSet:
    """The segments of each version in a file, and the attributes of each document."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.texts: dict[_Version, dict[Place, str]] = {}
        self.documents: dict[str, dict[str, str]] = {}
        self._seen: Counter[tuple[_Version, str, str]] = Counter()
        self._count = 0

    def add(self, version: _Version, document: str, segment: str, text: str) -> None:
        place = Place(document, segment, self._seen[version, document, segment])
        self._seen[version, document, segment] += 1
        self.texts.setdefault(version, {})[place] = text
        self._count += 1
        if self._count > MAX_SEGMENTS:
            raise FactorizeError(
                f"{self.name}: the test set has more than the limit of {MAX_SEGMENTS:,} "
                "segments. Give plain text, one sentence a line."
            )

    def joined(self, versions: Iterable[_Version]) -> dict[Place, str]:
        """Join the text of these versions. Where several have a document, the first is read."""
        first_to_have: dict[str, _Version] = {}
        return {
            place: segment
            for version in versions
            for place, segment in self.texts[version].items()
            if first_to_have.setdefault(place.document, version) == version
        }

    def sides(self, versions: list[_Version], role: Role, places: Iterable[Place]) -> list[WmtSide]:
        """Give a side for each author, with at least these places and in their order."""
        whole = self.joined(versions)
        if len(whole) == sum(len(self.texts[version]) for version in versions):
            # The authors shared the documents between them.
            texts = {versions[0].author if len(versions) == 1 else "": whole}
        elif role == "translation":
            texts = {version.author: self.texts[version] for version in versions}
        else:
            # A second translator often did only some documents. The first fills the gaps.
            texts = {version.author: whole | self.texts[version] for version in versions}
        blank: dict[Place, str | None] = dict.fromkeys(places)
        return [WmtSide(self, role, author, blank | text) for author, text in texts.items()]


def only_side(sides: list[WmtSide], warn: Warn) -> WmtSide:
    """Choose among a file's sides for a command that takes one."""
    first, authors = sides[0], ", ".join(side.author for side in sides[:8])
    if len(sides) > 1 and first.role == "translation":
        raise FactorizeError(
            f"{first.name}: it holds several translations ({authors}). Give one a file."
        )
    if len(sides) > 1:
        warn(f"{first.name}: it holds several {first.role}s ({authors}). Only the first is read.")
    return first


def read_sgml(blocks: Iterable[bytes], name: str, role: Role) -> list[WmtSide]:
    """Read each `<seg>`. No parser can: real files have a bare `&` or `<` in their sentences."""
    test_set = _TestSet(name)
    opened: dict[str, dict[str, str]] = {"set": {}, "doc": {}}  # each open element's attributes
    pieces: list[str] | None = None  # the text so far of the open <seg>
    kind, is_set_open, number = "", False, 0
    for number, line in enumerate(split_lines(blocks, name), 1):
        position = 0
        for tag in _SGML_TAG.finditer(line):
            closes, element, attributes, is_empty = tag[1], tag[2].lower(), tag[3] or "", tag[4]
            if (pieces is not None) != (bool(closes) and element == "seg"):
                raise FactorizeError(f"{name}:{number}: <seg> and </seg> do not pair up. Mend it.")
            if element.endswith("set"):
                kind, element, is_set_open = element, "set", not closes
            if not closes:
                opened[element] = _sgml_attributes(attributes)
            if element == "seg" and not (closes or is_empty):
                pieces = []
            elif element == "seg":
                text = " ".join([*(pieces or ()), line[position : tag.start()]]) if closes else ""
                document = opened["doc"].get("docid", "")
                test_set.documents.setdefault(document, opened["doc"])
                version = _Version(kind, "", _sgml_author(opened["set"] | opened["doc"]))
                test_set.add(version, document, opened["seg"].get("id", ""), _unescaped(text))
                pieces = None
            position = tag.end()
        if pieces is not None:
            pieces.append(line[position:])
    if pieces is not None or is_set_open:
        raise FactorizeError(f"{name}:{number}: the test set is cut short. Download it again.")
    if not test_set.texts:
        raise FactorizeError(f"{name}: this test set has no sentences in <seg> elements.")
    # A file of one kind serves in any role, since a test set is used in both directions.
    of_role = [version for version in test_set.texts if version.element == _SGML_SETS[role]]
    versions = of_role or list(test_set.texts)
    order = {document: number for number, document in enumerate(test_set.documents)}
    places = sorted(test_set.joined(versions), key=lambda place: order[place.document])
    return test_set.sides(versions, role, places)


def _sgml_attributes(text: str) -> dict[str, str]:
    return {key.lower(): "".join(value) for key, *value in _SGML_ATTRIBUTE.findall(text)}


def _sgml_author(attributes: dict[str, str]) -> str:
    return attributes.get("refid") or attributes.get("sysid", "")


def _unescaped(text: str) -> str:
    if literal := _CDATA.fullmatch(text):
        return on_one_line(literal[1])
    return on_one_line(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


class _Segments(XmlReader[None]):
    def __init__(self, test_set: _TestSet) -> None:
        super().__init__(test_set.name)
        self._test_set = test_set
        self._document = self._segment = ""
        self._version: _Version | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "doc":
            self._document = attributes.get("id", "")
            self._test_set.documents[self._document] = attributes
        elif tag in _ELEMENTS.values():
            author = attributes.get("translator") or attributes.get("system", "")
            self._version = _Version(tag, attributes.get("lang", ""), author)
        elif tag == "seg" and self._version:
            self._segment, self.collecting = attributes.get("id", ""), True

    def end(self, tag: str) -> None:
        if tag in _ELEMENTS.values():
            self._version = None
        elif tag == "seg" and self._version:
            self._test_set.add(self._version, self._document, self._segment, self.take_text())


def read_xml(
    blocks: Iterable[bytes], name: str, role: Role, language: str | None, warn: Warn
) -> list[WmtSide]:
    """Read the `<src>`, `<ref>` or `<hyp>` segments, as `role` says, preferably in `language`."""
    test_set = _TestSet(name)
    list(_Segments(test_set).read(blocks))
    element = _ELEMENTS[role]
    of_role = [version for version in test_set.texts if version.element == element]
    if not of_role:
        raise FactorizeError(
            f"{name}: this test set has no {role}, which would be in <{element}> elements. "
            "Give the file that has it."
        )
    codes = matching({version.language for version in test_set.texts}, language) if language else []
    in_language = [version for version in test_set.texts if version.language in codes]
    chosen = [version for version in in_language if version.element == element]
    if not chosen and role != "translation":
        chosen = [version for version in in_language if version.element != "hyp"]
        if chosen:
            warn(
                f"{name}: the test set was made for the other direction, so its "
                f"<{chosen[0].element}> in {language} is read as the {role}."
            )
    sources = test_set.joined(version for version in test_set.texts if version.element == "src")
    return test_set.sides(chosen or of_role, role, sources)


class Matched:
    """The sides of a test set, lined up by their ids in the order of the source.

    Segments with no reference are left out. So is a document with the attribute `testsuite`, as
    `wmt-unwrap --no-testsuites` does, unless the test set has nothing else.
    """

    def __init__(self, sides: Sequence[WmtSide], warn: Warn) -> None:
        self.kept: list[bool] = []  # for each segment of the source
        self._places: list[Place] = []  # of those that are kept
        self._documents: dict[str, dict[str, str]] = {}
        if not sides:
            return
        self._first = first = next((side for side in sides if side.role == "source"), sides[0])
        for side in sides:
            for document, attributes in side.test_set.documents.items():
                self._documents.setdefault(document, {}).update(attributes)
        needed = [side for side in sides if side.role != "translation"] or sides
        rows = zip(*(_in_order_of(first, side) for side in needed), strict=True)
        complete = [None not in row for row in rows]
        general = [
            is_complete and "testsuite" not in self._documents.get(place.document, {})
            for place, is_complete in zip(first.segments, complete, strict=True)
        ]
        self.kept = general if any(general) else complete
        self._places = list(compress(first.segments, self.kept))
        if not all(self.kept):
            document = list(first.segments)[self.kept.index(False)].document
            warn(
                f"{first.name}: {self.kept.count(False):,} of {len(self.kept):,} segments are left "
                f"out, as they are in a test suite or have no reference. The first is in the "
                f"document {document}."
            )

    def lines_of(self, side: WmtSide) -> list[str]:
        lines = []
        texts = compress(_in_order_of(self._first, side), self.kept)
        for place, text in zip(self._places, texts, strict=True):
            if text is None:
                raise _missing(place, side, self._first)
            lines.append(text)
        return lines

    def domains(self) -> list[str] | None:
        """Give the domain of each line, if the test set names any."""
        documents = (self._documents.get(place.document, {}) for place in self._places)
        domains = [attributes.get("domain", "") for attributes in documents]
        return [domain or "other" for domain in domains] if any(domains) else None

    def english(self) -> list[str] | None:
        """Give the English source, if the file of the first side holds all of it."""
        if not self._places:
            return None
        test_set = self._first.test_set
        sources = [version for version in test_set.texts if version.element == "src"]
        text = test_set.joined(each for each in sources if is_language(each.language, "en"))
        is_whole = all(place in text for place in self._places)
        return [text[place] for place in self._places] if is_whole else None


def _in_order_of(first: WmtSide, side: WmtSide) -> list[str | None]:
    if side.segments.keys() == first.segments.keys():
        return [side.segments[place] for place in first.segments]
    # The ids differ, which is harmless if only the numbering of the segments does.
    if [place.document for place in side.segments] == [place.document for place in first.segments]:
        return list(side.segments.values())
    having, lacking = (first, side) if first.segments.keys() - side.segments else (side, first)
    raise _missing(next(p for p in having.segments if p not in lacking.segments), lacking, having)


def _missing(place: Place, lacking: WmtSide, having: WmtSide) -> FactorizeError:
    by_author = f" by {lacking.author}" if lacking.author else ""
    return FactorizeError(
        f"{lacking.name}: it has no segment {place.segment} of the document {place.document}"
        f"{by_author}, which {having.name} has. Give whole files of the same test set."
    )
