"""The kinds of markup that toolkits and language models leave in a translation."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from factorize.labels import BOUNDED, NULL, UNBOUNDED
from factorize.tenses import LANGUAGES
from factorize.text.dirt import mojibake_in, tag_in


class Markup(NamedTuple):
    name: str
    find: Callable[[str], str | None]  # quotes what it sees in a line
    remedy: str = "Remove them."
    # Whether it is part of the text where the reference's line has it too.
    may_be_text: bool = False

    def stray_in(self, line: str, reference: str) -> str | None:
        """Quote this markup, unless the line lacks it or the reference shows that it is text."""
        seen = self.find(line)
        return None if seen and self.may_be_text and self.find(reference) else seen


def _finder(pattern: str) -> Callable[[str], str | None]:
    search = re.compile(pattern).search
    return lambda line: match[0] if (match := search(line)) else None


_TRANSLATION_WORDS = "|".join(["tradu", "translat", "перевод", *LANGUAGES.values()])
# [b], [/url], {1}, {{name}}, ⟦2⟧, Phrase's {b>…<b}, memoQ's [1}…{1], <1>, and escaped HTML.
# [UNK], like <unk>, is a system's own error.
_BRACKET_TAG = (
    r"(?!\[(?i:unk)\])[\[{⟦][/\\]?\w{1,30}(?:[=:][^\[\]{}]{1,200})?/?[\]}⟧]"
    r"|\{\w{1,3}>|<\w{1,3}\}|</?\d{1,3}/?>|&lt;/\w{1,30}&gt;"
)

KINDS = [
    Markup(
        "JSON",
        _finder(r"""^\s*(?:\[\s*)?\{\s*["'][^"']+["']\s*:|^\s*\[".*"\],?$|\\u[0-9a-f]{4}"""),
        "Give the text alone, or name the file .jsonl.",
    ),
    Markup(
        "n-best or alignment fields",
        _finder(r"^\s*\d+\s*\|\|\||\|\|\|\s*-?\d"),
        "Give the text of the best translation alone.",
    ),
    Markup(
        "the decoder's phrase spans",
        _finder(r"\|(?<!\S\|)\d+-\d+[|,]"),
        "Decode without -report-segmentation (-t).",
    ),
    Markup(
        "fairseq's prefixes",
        _finder(r"^[STHDPAW]-\d+\t"),
        "Keep the text alone, in order: grep ^D- | sort -V | cut -f3",
    ),
    Markup(
        "SGML tags",
        _finder(r"^\s*<(?:seg|doc|DOC|refset|tstset|srcset)\b[^>]*>"),
        "Give the whole .sgm file, or plain text.",
    ),
    Markup(
        "a toolkit's special tokens",
        _finder(
            r"</?s>|<(?:pad|eos|bos|end_of_turn)>|<[|｜][^<>\s]{1,30}[|｜]>|\[(?:/?INST|SEP|CLS|PAD)\]"
        ),
    ),
    Markup(
        "language tokens",
        _finder(
            r"^(?:[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}|__[a-z]{2,3}__|>>\w+<<|<2[a-z]{2,3}>)"
        ),
    ),
    Markup("subword marks", _finder(r"@@(?: |$)|▁|￭| ##\w|Ġ(?<!\SĠ)\w"), "Join the pieces."),
    Markup(
        "a language model's wrapping",
        _finder(rf"\*\*\S|\\n|```|^[^:]{{0,40}}(?i:{_TRANSLATION_WORDS})[^:]{{0,30}}:"),
        "Give the translation alone.",
        may_be_text=True,
    ),
    Markup("tags that the reference lacks", tag_in, may_be_text=True),
    Markup("tags that the reference lacks", _finder(_BRACKET_TAG), may_be_text=True),
    Markup("mojibake", mojibake_in, "Write the file again, reading and writing UTF-8."),
]
# A prompt's examples are often separated so. A model that writes it has mostly run past its answer.
SEPARATORS = Markup("a prompt's separator", _finder(r"([#=*~^_+])\1\1|----"), may_be_text=True)
COLUMNS = Markup(
    "tab-separated columns",
    _finder(r"\t(?<!^\t) *\S"),
    "Put each column in its own file with `cut -f`.",
)


def factors(labels: Collection[str]) -> Markup:
    known = "|".join(map(re.escape, [NULL, BOUNDED, UNBOUNDED, "UNK", *labels]))
    find = _finder(rf"\|(?<=\S\|)(?i:{known})\b|^(?:[^ |]+(?:\|[^ |]+)+(?: +|$)){{3,}}$")
    return Markup(
        "factors",
        lambda line: find(line) if "|" in line else None,
        "Remove them, or have the decoder print the words alone.",
    )
