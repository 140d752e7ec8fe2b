"""Marian's factored text and its `.fsv` vocabulary, after `doc/factors.md` in marian-dev."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from factorize.factors.writer import FactorWriter, beside
from factorize.files import encode_lines, safe_outputs
from factorize.labels import NULL
from factorize.memo import Memo

# Marian reserves # : _ \ and the names of factors, which all start like `f1.`, in words.
# Escaping < keeps a word apart from its own <unk> and </s>.
_RESERVED = re.compile(r"[#:_\\<]|f(?=\d+\.)")


def _group(number: int) -> str:
    """Marian tells a factor's group by its prefix. The dot keeps f1 from being one of f10."""
    return f"f{number}."


def _escape(word: str) -> str:
    """In the notation that Marian's own detokeniser reads."""
    return _RESERVED.sub(lambda match: f"\\x{ord(match[0]):02x}", word)


def _convert_token(token: str) -> str:
    word, *labels = token.split("|")
    factors = (_group(number) + _escape(label) for number, label in enumerate(labels, 1))
    return "|".join([_escape(word), *factors])


_TOKENS = Memo(_convert_token)


class MarianWriter(FactorWriter):
    def paths(self, output: Path) -> list[Path]:
        return [output, beside(output, ".fsv", compressed_alike=False)]

    def convert(self, factored: str) -> list[bytes]:
        lines = (map(_TOKENS.__getitem__, line.split(" ")) for line in factored.split("\n"))
        return ["\n".join(map(" ".join, lines)).encode()]

    def write(self, output: Path, batches: Iterable[Sequence[bytes]]) -> None:
        tokens: Counter[bytes] = Counter()
        with safe_outputs(*self.paths(output)) as (text, vocabulary):
            for (block,) in batches:
                text.write(block)
                tokens.update(block.split())
            vocabulary.write(encode_lines(self._vocabulary(tokens)))

    def _vocabulary(self, tokens: Counter[bytes]) -> Iterator[str]:
        """Words come last, the most frequent first, so that `head` can shorten the file."""
        groups = [_group(number) for number in range(1, len(self.label_sets) + 1)]
        factors = {
            group + _escape(label)
            for group, labels in zip(groups, self.label_sets, strict=True)
            for label in (NULL, *labels)
        }
        words: Counter[str] = Counter()
        for token, count in tokens.items():
            word, *seen = token.decode().split("|")
            words[word] += count
            factors.update(seen)
        yield from ("# factors", "_lemma")
        for group in groups:
            yield f"_{group}"
            yield from (f"{name} : _{group}" for name in sorted(factors) if name.startswith(group))
            yield f"_has_{group}"
        yield from ("# lemmas", "</s> : _lemma", "<unk> : _lemma")
        traits = " ".join(f"_has_{group}" for group in groups)
        yield from (f"{word} : _lemma {traits}" for word, _ in words.most_common())
