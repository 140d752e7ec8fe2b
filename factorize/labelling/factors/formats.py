"""The writers of the output formats: Moses, Sockeye, Marian, OpenNMT and JSON lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import (
    compression_suffix,
    encode_lines,
    is_stream,
    json_line,
    safe_outputs,
)
from factorize.labelling.factors.moses import OPENNMT_SEPARATOR
from factorize.labels import NULL, LabelledSentence, LabelledVerb, Prediction
from factorize.memo import Memo


@dataclass(frozen=True)
class Writer:
    """Writes Moses' format. Workers `encode` batches, and one process `write`s them in order."""

    label_sets: tuple[tuple[str, ...], ...]  # of each model, without NULL

    def paths(self, output: Path) -> list[Path]:
        """Every file that `write` makes, starting with `output`."""
        return [output]

    def encode(self, sentences: Sequence[LabelledSentence]) -> list[bytes]:
        """A block of lines, one a sentence, for each line-aligned file."""
        return self.convert("".join([f"{sentence.factored}\n" for sentence in sentences]))

    def convert(self, factored: str) -> list[bytes]:
        """`encode`, from `word|FACTOR` lines with single spaces and a final line end."""
        return [factored.encode()]

    def write(self, output: Path, batches: Iterable[Sequence[bytes]]) -> None:
        """Write all the files or none. Blocks may be joined or cut at any line end."""
        replaces_file = not is_stream(output) and output.exists()
        self._write_files(output, batches)
        if replaces_file or len(self.paths(output)) > 1:
            _remove_stale_factor_files(output, keep=self.paths(output))

    def _write_files(self, output: Path, batches: Iterable[Sequence[bytes]]) -> None:
        with safe_outputs(*self.paths(output)) as streams:
            for blocks in batches:
                for stream, block in zip(streams, blocks, strict=True):
                    stream.write(block)


def beside(output: Path, suffix: str, *, compressed_alike: bool) -> Path:
    """Name a further file after the output: `train.en.gz` gives `train.en.factor1.gz`."""
    if is_stream(output):
        raise FactorizeError(
            f"this format needs a {suffix} file beside the text. Name a file to write with -o."
        )
    compression = compression_suffix(output.name)
    name = output.name.removesuffix(compression) + suffix
    return output.with_name(name + compression if compressed_alike else name)


def _remove_stale_factor_files(output: Path, keep: Sequence[Path]) -> None:
    """Remove the factor files that Sockeye's format left for an earlier text of this name."""
    for number in count(1):
        path = beside(output, f".factor{number}", compressed_alike=True)
        if not path.is_file():
            return
        if path not in keep:
            path.unlink()


# Sockeye splits at any Unicode space, and OpenNMT strips those at the ends of a line.
# To Moses they are part of a token, so unescaped they would shift the factors.
_INNER_SPACE = re.compile(r"[^\S \n]")
_FACTORS = re.compile(r"\|[^ \n]*")


def _escape_inner_spaces(text: str) -> str:
    return _INNER_SPACE.sub(lambda space: f"&#{ord(space[0])};", text)


class SockeyeWriter(Writer):
    """The words in one file, and each model's factors in another."""

    def paths(self, output: Path) -> list[Path]:
        numbers = range(1, len(self.label_sets) + 1)
        return [output, *(beside(output, f".factor{n}", compressed_alike=True) for n in numbers)]

    def convert(self, factored: str) -> list[bytes]:
        words = _escape_inner_spaces(_FACTORS.sub("", factored))
        lines = [line.replace("|", " ").split(" ") for line in factored.split("\n")]
        width = len(self.label_sets) + 1
        factors = (
            "\n".join([" ".join(fields[which::width]) for fields in lines])
            for which in range(1, width)
        )
        return [text.encode() for text in (words, *factors)]


class OpenNmtWriter(Writer):
    def convert(self, factored: str) -> list[bytes]:
        text = factored.replace(OPENNMT_SEPARATOR, f"&#{ord(OPENNMT_SEPARATOR)};")
        return [_escape_inner_spaces(text).replace("|", OPENNMT_SEPARATOR).encode()]


# Marian reserves # : _ \ and the names of factors, which all start like `f1.`, in words.
# Escaping < keeps a word apart from its own <unk> and </s>.
_MARIAN_RESERVED = re.compile(r"[#:_\\<]|f(?=\d+\.)")


def _marian_group(number: int) -> str:
    """The prefix by which Marian tells a factor's group. The dot keeps f1 apart from f10."""
    return f"f{number}."


def _marian_escape(word: str) -> str:
    """Escape reserved characters in the notation that Marian's own detokeniser reads."""
    return _MARIAN_RESERVED.sub(lambda match: f"\\x{ord(match[0]):02x}", word)


def _marian_token(token: str) -> str:
    word, *labels = token.split("|")
    factors = (
        _marian_group(number) + _marian_escape(label) for number, label in enumerate(labels, 1)
    )
    return "|".join([_marian_escape(word), *factors])


_MARIAN_TOKENS = Memo(_marian_token)


class MarianWriter(Writer):
    """Factored text and its `.fsv` vocabulary, after `doc/factors.md` in marian-dev."""

    def paths(self, output: Path) -> list[Path]:
        return [output, beside(output, ".fsv", compressed_alike=False)]

    def convert(self, factored: str) -> list[bytes]:
        lines = (map(_MARIAN_TOKENS.__getitem__, line.split(" ")) for line in factored.split("\n"))
        return ["\n".join(map(" ".join, lines)).encode()]

    def _write_files(self, output: Path, batches: Iterable[Sequence[bytes]]) -> None:
        tokens: Counter[bytes] = Counter()
        with safe_outputs(*self.paths(output)) as (text, vocabulary):
            for (block,) in batches:
                text.write(block)
                tokens.update(block.split())
            vocabulary.write(encode_lines(self._vocabulary(tokens)))

    def _vocabulary(self, tokens: Counter[bytes]) -> Iterator[str]:
        """List the factors, then the words by frequency, so that `head` can shorten the file."""
        groups = [_marian_group(number) for number in range(1, len(self.label_sets) + 1)]
        factors = {
            group + _marian_escape(label)
            for group, labels in zip(groups, self.label_sets, strict=True)
            for label in (NULL, *labels)
        }
        words: Counter[str] = Counter()
        for token, frequency in tokens.items():
            word, *seen = token.decode().split("|")
            words[word] += frequency
            factors.update(seen)
        yield from ("# factors", "_lemma")
        for group in groups:
            yield f"_{group}"
            yield from (f"{name} : _{group}" for name in sorted(factors) if name.startswith(group))
            yield f"_has_{group}"
        yield from ("# lemmas", "</s> : _lemma", "<unk> : _lemma")
        traits = " ".join(f"_has_{group}" for group in groups)
        yield from (f"{word} : _lemma {traits}" for word, _ in words.most_common())


class JsonlWriter(Writer):
    def encode(self, sentences: Sequence[LabelledSentence]) -> list[bytes]:
        lines = (
            json_line({"tokens": sentence.tokens, "verbs": list(map(_verb_json, sentence.verbs))})
            for sentence in sentences
        )
        return [encode_lines(lines)]


def _verb_json(verb: LabelledVerb) -> dict[str, object]:
    described = {"indices": verb.indices, "lemma": verb.lemma, "pattern": verb.pattern}
    predictions = list(map(_prediction_json, verb.predictions))
    return described | predictions[0] | ({"labels": predictions} if predictions[1:] else {})


def _prediction_json(prediction: Prediction) -> dict[str, object]:
    described = {"label": prediction.label, "probability": round(prediction.probability, 4)}
    if prediction.reasons:
        described["reasons"] = [
            {"feature": feature, "weight": round(weight, 4)}
            for feature, weight in prediction.reasons
        ]
    return described


# These formats hold words and factors only, and so can be made by `convert`.
FACTOR_WRITERS: dict[str, type[Writer]] = {
    "moses": Writer,
    "sockeye": SockeyeWriter,
    "marian": MarianWriter,
    "opennmt": OpenNmtWriter,
}
WRITERS = {**FACTOR_WRITERS, "jsonl": JsonlWriter}


def writer_for(name: str, label_sets: Iterable[Iterable[str]]) -> Writer:
    """Make a format's writer. `label_sets` has each model's labels, in the factors' order."""
    return WRITERS[name](tuple(map(tuple, label_sets)))
