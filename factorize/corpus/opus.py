"""Documents in the XML of OPUS and of MultiUN: sentences in `<s>`, as text or `<w>` tokens."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from factorize.corpus.lines import name_of, read_blocks
from factorize.corpus.xml_stream import XmlReader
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
