"""The XML documents of MultiUN, the UN Parallel Corpus and OPUS, with a sentence in each <s>."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from factorize.errors import FactorizeError
from factorize.formats.archives import Member, read_file
from factorize.formats.units import Flaws
from factorize.formats.xml_stream import XmlReader
from factorize.options import Warn

# Tokenised documents have spaces that the text did not have. These would change Moses' tokens
# or a reference: `did n't`, `Europe ' s`, `l ' Union`, `pensons -nous`, `( see above ) .`
_SPACED = re.compile(
    r" n['’]t\b| ['’] ?(?:s|t|d|m|re|ve|ll|clock)\b(?! ?['’])"
    r"|\b(?:[cdjlmnst]|[a-z]{0,5}qu|aujourd) ?['’] "
    r"| -(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|ci|là)\b"
    r"|[(\[] | [,.)\]](?!\w)",
    re.IGNORECASE,
)


def read_document(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """Give a line of untokenised text for each `<s>`."""
    return _require_sentences((text for _, text in _Sentences(name).read(blocks)), name)


def read_documents(members: list[Member], name: str, warn: Warn | None) -> Iterator[str]:
    """Read the documents in turn. A flawed one is dropped whole, if there is a `warn`."""

    def sound_documents() -> Iterator[list[str]]:
        flaws = Flaws(name, "documents", warn)
        for member in members:
            try:
                sentences = [text for _, text in _Sentences(str(member)).read(read_file(member))]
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
