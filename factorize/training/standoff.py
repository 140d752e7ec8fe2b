"""Verbs with voted labels from two stand-off formats: the telicity corpus, and SitEnt."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from pathlib import Path, PurePath
from xml.etree.ElementTree import Element

from sacremoses import MosesTokenizer

from factorize.errors import FactorizeError
from factorize.formats.archives import Member, list_members
from factorize.formats.xml_stream import read_tree
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.text.escaping import unescape
from factorize.text.tokenizer import tokenizer_for

TELIC, ATELIC, STATIVE = "telic", "atelic", "stative"
DYNAMIC, EPISODIC, HABITUAL = "dynamic", "episodic", "habitual"
MAX_FILE_BYTES = 20_000_000
MAX_CORPUS_BYTES = 500_000_000
_ARCHIVE_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".zip")


@dataclass(frozen=True, slots=True)
class MarkedVerb:
    """A verb of any tense. A label is None where annotators disagreed, or were not asked."""

    document: str
    offset: int  # of the verb in its document, in characters
    sentence: str
    start: int  # in the sentence
    end: int
    aspectual_class: str | None = None  # dynamic or stative
    telicity: str | None = None  # telic or atelic
    habituality: str | None = None  # episodic, habitual or static
    votes: Mapping[str, str] = field(default_factory=dict)  # by annotator: telic, atelic, stative

    @property
    def word(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def boundedness(self) -> str | None:
        """Give the nearest label: telicity is an inherent end, and boundedness a reached one."""
        if self.telicity:
            return BOUNDED if self.telicity == TELIC else UNBOUNDED
        if self.aspectual_class == STATIVE or self.habituality == HABITUAL:
            return UNBOUNDED
        return BOUNDED if (self.aspectual_class, self.habituality) == (DYNAMIC, EPISODIC) else None

    def tokens_and_position(self) -> tuple[list[str], int]:
        """Give the sentence in Moses tokens, and the one in which the verb begins."""
        tokenize = tokenizer_for("en").tokenize
        tokens = tokenize(self.sentence)
        before = sum(len(unescape(token)) for token in tokenize(self.sentence[: self.start]))
        ends = accumulate(len(unescape(token)) for token in tokens)
        return tokens, min(sum(end <= before for end in ends), len(tokens) - 1)


# A line this short, without a full stop, is a heading; a longer one may have been wrapped.
_LONGEST_HEADING = 60
# Text without any boundary is cut, so that each verb's context stays small.
CONTEXT_CHARACTERS = 1500
_GAP = re.compile(r"\s+")
_CLOSERS, _OPENERS = "\"'”’)]", "\"'“‘(["


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(MosesTokenizer("en").NONBREAKING_PREFIXES) - {"I"}


def _ends_sentence(line: str, gap: str, following: str) -> bool:
    if gap.count("\n") > 1:
        return True
    if not following.lstrip(_OPENERS)[:1].isupper():
        return False
    word = line.rpartition(" ")[2].rstrip(_CLOSERS).lstrip(_OPENERS)
    if word.endswith("."):
        return word[:-1] not in _abbreviations() and not re.fullmatch(r"(\w\.)+\w\.", word)
    return word.endswith(("!", "?")) or ("\n" in gap and len(line.strip()) < _LONGEST_HEADING)


class RunningText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0]
        for gap in _GAP.finditer(text):
            line = text[max(0, gap.start() - 2 * _LONGEST_HEADING) : gap.start()]
            if _ends_sentence(line.rpartition("\n")[2], gap[0], text[gap.end() : gap.end() + 3]):
                self._starts.append(gap.end())
        self._starts.append(len(text))

    def sentence_around(self, start: int, end: int) -> tuple[str, int, int]:
        """Give the sentence on one line, and the span's offsets in it."""
        first = self._starts[bisect_right(self._starts, start) - 1]
        last = self._starts[bisect_right(self._starts, end - 1)]
        before = _GAP.sub(" ", self.text[max(first, start - CONTEXT_CHARACTERS) : start]).lstrip()
        span = _GAP.sub(" ", self.text[start:end])
        after = _GAP.sub(" ", self.text[end : min(last, end + CONTEXT_CHARACTERS)]).rstrip()
        return before + span + after, len(before), len(before) + len(span)


_LONGEST_VERB = 200
_WITHIN_WORD = re.compile(r"(?<=[^\W\d_])(?!n['’]t|not\b)[^\W\d_]", re.IGNORECASE)
# A few published annotations have several labels ticked; this order gives the paper's counts.
_VOTES = (TELIC, ATELIC, STATIVE)
Span = tuple[int, int]


@dataclass(frozen=True)
class _AnnotationFile:
    name: PurePath
    root: Element

    def span(self, start: str | None, end: str | None, text: RunningText) -> Span:
        try:
            first, last = int(start or ""), int(end or "")
        except ValueError:
            first = last = 0
        if not 0 <= first < last <= min(len(text.text), first + _LONGEST_VERB):
            raise self.misfit(f"characters {start} to {end} are no word of the text")
        return first, last

    def word_span(self, mark: Element, text: RunningText) -> Span:
        """Read a span and check its edges, which alone betray a changed text in this format."""
        start, end = self.span(mark.findtext("start"), mark.findtext("end"), text)
        word = text.text[start:end]
        if word != word.strip() or any(_WITHIN_WORD.match(text.text, at) for at in (start, end)):
            raise self.misfit(f"characters {start} to {end} are {word!r}, which is no whole word")
        return start, end

    def vote(self, mark: Element) -> str | None:
        labels = {(label.text or "").strip().lower() for label in mark.iter("label")}
        if unknown := labels - {*_VOTES, DYNAMIC, ""}:
            raise FactorizeError(
                f"{self.name}: unknown label {min(unknown)[:40]!r}. This format has telic, atelic, "
                "stative and dynamic; put other labels in a table."
            )
        return next((label for label in _VOTES if label in labels), None)

    def misfit(self, cause: str) -> FactorizeError:
        return FactorizeError(f"{self.name}: {cause}. Use the text exactly as it was annotated.")


def read_standoff_corpus(path: Path) -> list[MarkedVerb]:
    """Read every annotated verb under a folder or in an archive, by document and offset."""
    files = _corpus_files(path)
    by_text: dict[PurePath, list[PurePath]] = defaultdict(list)
    texts: dict[str, list[PurePath]] = defaultdict(list)
    for name in files:
        if name.suffix.lower() == ".txt":
            texts[_document_key(name)].append(name)
    for name in files:
        if name.suffix.lower() == ".xml":
            by_text[_text_of(name, texts[_document_key(name)])].append(name)
    verbs: list[MarkedVerb] = []
    for text_name, names in sorted(by_text.items()):
        text = RunningText(_decode_text(text_name, files[text_name]))
        annotations = [_AnnotationFile(name, _parse_xml(name, files[name])) for name in names]
        is_sitent = annotations[0].root.find("segment") is not None
        read = _sitent_verbs if is_sitent else _telicity_verbs
        verbs += sorted(read(text_name.stem, text, annotations), key=lambda verb: verb.offset)
    if not verbs:
        raise FactorizeError(
            f"{path}: no annotated verbs here. A stand-off corpus has NAME.txt with "
            "NAME_manual1.xml, NAME_manual2.xml ... (telicity), or with NAME.xml (SitEnt)."
        )
    return verbs


def _document_key(name: PurePath) -> str:
    """Name the text that a file belongs to.

    One published file lacks an underscore that its text has, but `1_11` and `11_1` must differ.
    """
    stem = re.sub(r"_manual\d+$", "", name.stem.lower())
    return re.sub(r"(?<=[a-z])_(?=[a-z])", "", stem)


def _text_of(annotation: PurePath, candidates: list[PurePath]) -> PurePath:
    near = [text for text in candidates if text.is_relative_to(annotation.parent.parent)]
    if len(near or candidates) != 1:
        found = " and ".join(map(str, near or candidates)) or "none"
        raise FactorizeError(
            f"{annotation}: needs exactly one .txt file of the same name, but found {found}. "
            "Name a folder that holds both the annotations and their texts."
        )
    return (near or candidates)[0]


def _majority(votes: Iterable[str], annotators: int) -> str | None:
    return next((vote for vote, n in Counter(votes).items() if 2 * n > annotators), None)


def _telicity_verbs(
    document: str, text: RunningText, files: list[_AnnotationFile]
) -> Iterator[MarkedVerb]:
    """Give each verb the label of more than half of the annotators: 3 of 4, or 2 of 3."""
    votes: dict[Span, dict[str, str]] = defaultdict(dict)
    for annotator, file in _by_annotator(files).items():
        for mark in file.root.iter("annotation"):
            if vote := file.vote(mark):
                votes[file.word_span(mark, text)][annotator] = vote
    for span, cast in votes.items():
        label = _majority(cast.values(), len(files))
        classes = [STATIVE if vote == STATIVE else DYNAMIC for vote in cast.values()]
        yield MarkedVerb(
            document,
            span[0],
            *text.sentence_around(*span),
            aspectual_class=_majority(classes, len(files)),
            telicity=None if label == STATIVE else label,
            votes=cast,
        )


def _by_annotator(files: list[_AnnotationFile]) -> dict[str, _AnnotationFile]:
    """Number the files by annotator. One that repeats a number gets the first free one."""
    numbered: dict[str, _AnnotationFile] = {}
    repeated = []
    for file in files:
        number = file.name.stem.rpartition("_manual")[2]
        if numbered.setdefault(number, file) is not file:
            repeated.append(file)
    free = (str(n) for n in range(1, len(files) + 1) if str(n) not in numbered)
    return numbered | dict(zip(free, repeated, strict=False))


def _sitent_verbs(
    document: str, text: RunningText, files: list[_AnnotationFile]
) -> Iterator[MarkedVerb]:
    for file in files:
        for segment in file.root.iter("segment"):
            verb, gold = segment.find("mainverb"), segment.find("annotation[@annotator='gold']")
            if verb is None or gold is None:
                continue
            start, end = file.span(verb.get("begin"), verb.get("end"), text)
            if text.text[start:end] != verb.text:
                raise file.misfit(f"the text does not have {verb.text!r} at character {start}")
            yield MarkedVerb(
                document,
                start,
                *text.sentence_around(start, end),
                aspectual_class=_decided(gold.get("mainVerbAspectualClass")),
                habituality=_decided(gold.get("habituality")),
            )


def _decided(label: str | None) -> str | None:
    return label.lower() if label and label != "CANNOT_DECIDE" else None


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVE_ENDINGS)


def is_standoff_corpus(path: Path) -> bool:
    return path.is_dir() or _is_archive(path)


def _corpus_files(path: Path) -> dict[PurePath, bytes]:
    """Read the files of a corpus. A folder without XML stands for the archives that lie in it."""
    members = list_members(path)
    if path.is_dir() and not any(member.suffix == "xml" for member in members):
        archives = filter(_is_archive, sorted(path.iterdir()))
        members = [member for archive in archives for member in list_members(archive)]
    files: dict[PurePath, bytes] = {}
    corpus_bytes = 0
    for member in members:
        name = member.archive / member.name.lstrip("/")
        if name.suffix.lower() in (".xml", ".txt"):
            files[name] = _read_whole(member)
            corpus_bytes += len(files[name])
            _check_size(str(path), corpus_bytes, MAX_CORPUS_BYTES)
    return files


def _read_whole(member: Member) -> bytes:
    content = bytearray()
    for block in member.read():
        content += block
        _check_size(str(member), len(content), MAX_FILE_BYTES)
    return bytes(content)


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise FactorizeError(f"{name}: larger than the limit of {limit:,} bytes. Split it up.")


def _decode_text(name: PurePath, data: bytes) -> str:
    """Decode a text as its offsets count it: one character a line end, no byte-order mark."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FactorizeError(f"{name}:{line}: not valid UTF-8. Save the file as UTF-8.") from error


def _parse_xml(name: PurePath, data: bytes) -> Element:
    # The published telicity corpus has remains of an earlier export after some roots.
    document, closing, _ = data.partition(b"</document>")
    root = read_tree(str(name), document + closing)
    if root.tag != "document":
        raise FactorizeError(f"{name}: neither the telicity nor the SitEnt format. Move it away.")
    return root
