"""What the writers of all output formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.files import COMPRESSED_SUFFIXES, STANDARD_STREAM, safe_outputs
from factorize.labels import LabelledSentence


@dataclass(frozen=True)
class Writer(ABC):
    """Workers `encode` batches, and one process `write`s them in order."""

    label_sets: tuple[tuple[str, ...], ...]  # of each model, without NULL

    def paths(self, output: Path) -> list[Path]:
        """Every file that `write` makes, starting with `output`."""
        return [output]

    @abstractmethod
    def encode(self, sentences: Sequence[LabelledSentence]) -> list[bytes]:
        """A block of lines, one a sentence, for each line-aligned file."""

    def write(self, output: Path, batches: Iterable[Sequence[bytes]]) -> None:
        """Write all the files or none. Blocks may be joined or cut at any line end."""
        with safe_outputs(*self.paths(output)) as streams:
            for blocks in batches:
                for stream, block in zip(streams, blocks, strict=True):
                    stream.write(block)


class FactorWriter(Writer):
    """A format that holds words and factors only, and so is a rewriting of Moses' lines."""

    @abstractmethod
    def convert(self, factored: str) -> list[bytes]:
        """`encode`, from `word|FACTOR` lines with single spaces and a final line end."""

    def encode(self, sentences: Sequence[LabelledSentence]) -> list[bytes]:
        return self.convert("".join([f"{sentence.factored}\n" for sentence in sentences]))


def beside(output: Path, suffix: str, *, compressed_alike: bool) -> Path:
    """Name a further file after the output: `train.en.gz` gives `train.en.factor1.gz`."""
    if output == STANDARD_STREAM or (output.exists() and not output.is_file()):
        raise FactorizeError(
            f"this format needs a {suffix} file beside the text. Name a file to write with -o."
        )
    compression = output.suffix if output.suffix in COMPRESSED_SUFFIXES else ""
    name = output.name.removesuffix(compression) + suffix
    return output.with_name(name + compression if compressed_alike else name)
