"""WMT's test sets: SGML until 2020, with one side a file, and XML since, with all sides in one."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple

from factorize.errors import FactorizeError
from factorize.formats.lines import split_lines
from factorize.formats.xml_stream import XmlReader, is_language, on_one_line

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

    name: str
    role: Role
    segments: dict[Place, str | None]


class _Version(NamedTuple):
    """The source, or one translator's or system's translation."""

    element: str
    language: str
    author: str


class _Versions:
    """The segments of each version in a file."""

    def __init__(self, name: str) -> None:
        self.texts: dict[_Version, dict[Place, str]] = {}
        self._name = name
        self._seen: Counter[tuple[_Version, str, str]] = Counter()
        self._count = 0

    def add(self, version: _Version, document: str, segment: str, text: str) -> None:
        place = Place(document, segment, self._seen[version, document, segment])
        self._seen[version, document, segment] += 1
        self.texts.setdefault(version, {})[place] = text
        self._count += 1
        if self._count > MAX_SEGMENTS:
            raise FactorizeError(
                f"{self._name}: the test set has more than the limit of {MAX_SEGMENTS:,} "
                "segments. Give plain text, one sentence a line."
            )

    def join(
        self, versions: Sequence[_Version], role: Role, warn: Callable[[str], None]
    ) -> dict[Place, str]:
        """Join the text of these versions. Where several have a document, the first is read."""
        text: dict[Place, str] = {}
        first_to_have: dict[str, _Version] = {}
        repeated = False
        for version in versions:
            for place, segment in self.texts[version].items():
                if first_to_have.setdefault(place.document, version) == version:
                    text[place] = segment
                else:
                    repeated = True
        if repeated:
            authors = ", ".join(version.author or version.language for version in versions[:8])
            if role == "translation":
                raise FactorizeError(
                    f"{self._name}: it holds several translations ({authors}). Give one a file."
                )
            warn(f"{self._name}: it holds several {role}s ({authors}). Only the first is read.")
        return text


def read_sgml(
    blocks: Iterable[bytes], name: str, role: Role, warn: Callable[[str], None]
) -> WmtSide:
    """Read each `<seg>`. No parser can: real files have a bare `&` or `<` in their sentences."""
    versions = _Versions(name)
    order: dict[str, int] = {}  # of the documents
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
                order.setdefault(document, len(order))
                version = _Version(kind, "", _sgml_author(opened["set"] | opened["doc"]))
                versions.add(version, document, opened["seg"].get("id", ""), _unescaped(text))
                pieces = None
            position = tag.end()
        if pieces is not None:
            pieces.append(line[position:])
    if pieces is not None or is_set_open:
        raise FactorizeError(f"{name}:{number}: the test set is cut short. Download it again.")
    if not versions.texts:
        raise FactorizeError(f"{name}: this test set has no sentences in <seg> elements.")
    # A file of one kind serves in any role, since a test set is used in both directions.
    of_role = [version for version in versions.texts if version.element == _SGML_SETS[role]]
    segments = versions.join(of_role or list(versions.texts), role, warn)
    places = sorted(segments, key=lambda place: order[place.document])
    return WmtSide(name, role, {place: segments[place] for place in places})


def _sgml_attributes(text: str) -> dict[str, str]:
    return {key.lower(): "".join(value) for key, *value in _SGML_ATTRIBUTE.findall(text)}


def _sgml_author(attributes: dict[str, str]) -> str:
    return attributes.get("refid") or attributes.get("sysid", "")


def _unescaped(text: str) -> str:
    if literal := _CDATA.fullmatch(text):
        return on_one_line(literal[1])
    return on_one_line(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


class _Segments(XmlReader[tuple[_Version, str, str, str]]):
    _document = _segment = ""
    _version: _Version | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "doc":
            self._document = attributes.get("id", "")
        elif tag in _ELEMENTS.values():
            author = attributes.get("translator") or attributes.get("system", "")
            self._version = _Version(tag, attributes.get("lang", ""), author)
        elif tag == "seg" and self._version:
            self._segment, self.collecting = attributes.get("id", ""), True

    def end(self, tag: str) -> None:
        if tag in _ELEMENTS.values():
            self._version = None
        elif tag == "seg" and self._version:
            self.records.append((self._version, self._document, self._segment, self.take_text()))


def read_xml(
    blocks: Iterable[bytes],
    name: str,
    role: Role,
    language: str | None,
    warn: Callable[[str], None],
) -> WmtSide:
    """Read the `<src>`, `<ref>` or `<hyp>` segments, as `role` says, preferably in `language`."""
    versions = _Versions(name)
    source_places: dict[Place, str | None] = {}
    for record in _Segments(name).read(blocks):
        versions.add(*record)
    for version, segments in versions.texts.items():
        if version.element == "src":
            source_places |= dict.fromkeys(segments)

    element = _ELEMENTS[role]
    of_role = [version for version in versions.texts if version.element == element]
    if not of_role:
        raise FactorizeError(
            f"{name}: this test set has no {role}, which would be in <{element}> elements. "
            "Give the file that has it."
        )
    in_language = [v for v in versions.texts if language and is_language(v.language, language)]
    chosen = [version for version in in_language if version.element == element]
    if not chosen and role != "translation":
        chosen = [version for version in in_language if version.element != "hyp"]
        if chosen:
            warn(
                f"{name}: the test set was made for the other direction, so its "
                f"<{chosen[0].element}> in {language} is read as the {role}."
            )
    return WmtSide(name, role, source_places | versions.join(chosen or of_role, role, warn))


def match_segments(
    sides: Sequence[WmtSide], warn: Callable[[str], None]
) -> tuple[list[list[str]], list[bool]]:
    """Line up the sides of a test set by their ids, in the order of the source.

    Segments with no reference, such as WMT's test suites, are left out. Returns the lines of each
    side, and for each segment of the source whether it was kept.
    """
    first = next((side for side in sides if side.role == "source"), sides[0])
    columns = [_in_order_of(first, side) for side in sides]
    needed = [c for c, side in zip(columns, sides, strict=True) if side.role != "translation"]
    kept = [None not in row for row in zip(*(needed or columns), strict=True)]
    if not all(kept):
        document = list(first.segments)[kept.index(False)].document
        warn(
            f"{first.name}: {kept.count(False):,} of {len(kept):,} segments have no translation "
            f"and are left out, the first in the document {document}."
        )
    lines: list[list[str]] = []
    for side, column in zip(sides, columns, strict=True):
        lines.append([])
        for place, text in compress(zip(first.segments, column, strict=True), kept):
            if text is None:
                raise _missing(place, side, first)
            lines[-1].append(text)
    return lines, kept


def _in_order_of(first: WmtSide, side: WmtSide) -> list[str | None]:
    if side.segments.keys() == first.segments.keys():
        return [side.segments[place] for place in first.segments]
    # The ids differ, which is harmless if only the numbering of the segments does.
    if [place.document for place in side.segments] == [place.document for place in first.segments]:
        return list(side.segments.values())
    having, lacking = (first, side) if first.segments.keys() - side.segments else (side, first)
    raise _missing(next(p for p in having.segments if p not in lacking.segments), lacking, having)


def _missing(place: Place, lacking: WmtSide, having: WmtSide) -> FactorizeError:
    return FactorizeError(
        f"{lacking.name}: it has no segment {place.segment} of the document {place.document}, "
        f"which {having.name} has. Give files of the same test set."
    )
