"""Translating plain English with a system that `factorize export` wrote."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import ClassVar

from factorize.errors import FactorizeError
from factorize.formats.files import (
    check_format_version,
    refuse_overwriting,
    write_lines,
    write_text,
)
from factorize.formats.lines import name_of, read_lines
from factorize.formats.sentences import read_sentences
from factorize.labelling.factors.moses import looks_factored
from factorize.preparation.new_text import Preparation
from factorize.systems import texts
from factorize.systems.engine import Engine, Model, Search, TenseScore
from factorize.systems.experiment.runner import run_actions
from factorize.systems.experiment.systems import with_finite_labels
from factorize.systems.moses import Moses
from factorize.systems.moses.installation import find_decoder
from factorize.systems.thot import Thot

FORMAT_VERSION = 1
DESCRIPTION = "system.json"
# The decoder is started once for so much text, and holds the phrases of that text in memory.
BATCH_CHARACTERS = 500_000
# Decoding slows down sharply with length, so a longer sentence is translated in pieces.
MAX_SENTENCE_TOKENS = 200
MAX_LINE_CHARACTERS = 100_000


@dataclass(frozen=True)
class ExportedSystem:
    """The content of system.json, and the places of a system's files in its folder."""

    SOURCE: ClassVar = "source"  # the truecaser and the labeller
    WEIGHTS: ClassVar = "weights"

    name: str
    engine: str
    language: str
    pop_limit: int
    factors: int  # of each token, counting the word
    backoff: bool
    tense_weight: float | None
    lm: str  # the name of its file or folder
    files: dict[str, int] = field(default_factory=dict)  # sizes, which show a copy cut short

    def model(self, folder: Path) -> Model:
        backoff = folder / "backoff" if self.backoff else None
        model = Model(folder / "model", folder / self.lm, self.factors, backoff)
        if self.tense_weight is None:
            return model
        return replace(model, tense=TenseScore(folder / "tense-scores", self.tense_weight))

    def save(self, folder: Path) -> None:
        """Describe the folder, once all else is in it. Users may edit the weights."""
        files = {
            path.relative_to(folder).as_posix(): path.stat().st_size
            for path in sorted(folder.rglob("*"))
            if path.is_file() and path != folder / self.WEIGHTS
        }
        description = {"format_version": FORMAT_VERSION, **asdict(replace(self, files=files))}
        write_text(folder / DESCRIPTION, json.dumps(description, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "ExportedSystem":
        path = folder / DESCRIPTION
        if not path.is_file():
            raise FactorizeError(
                f"{folder}: no {DESCRIPTION} here. Name a folder that `factorize export` wrote."
            )
        try:
            stored = json.loads(path.read_bytes())
            check_format_version(stored.pop("format_version"), FORMAT_VERSION, path)
            system = cls(**stored)
            system._check_values()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise FactorizeError(
                f"{path}: damaged, or not written by factorize ({error}). Export the system again."
            ) from error
        for name, size in system.files.items():
            if not (folder / name).is_file() or (folder / name).stat().st_size != size:
                raise FactorizeError(
                    f"{folder / name}: missing, or not of the {size:,} bytes that were exported. "
                    "Copy the folder again, or export the system again."
                )
        return system

    def _check_values(self) -> None:
        valid = {
            "engine": self.engine in ("moses", "thot"),
            "language": isinstance(self.language, str),
            "pop_limit": isinstance(self.pop_limit, int) and self.pop_limit > 0,
            "factors": isinstance(self.factors, int) and self.factors > 0,
            "tense_weight": self.tense_weight is None or 0 <= self.tense_weight <= 100,
            "lm": isinstance(self.lm, str),
            "files": all(isinstance(size, int) for size in self.files.values()),
        }
        if wrong := [name for name, is_valid in valid.items() if not is_valid]:
            raise ValueError(f"a wrong value for {', '.join(wrong)}")


class Translator:
    """An exported system, opened and checked."""

    def __init__(
        self,
        folder: Path,
        moses_home: Path | None = None,
        jobs: int = 1,
        warn: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.system = ExportedSystem.load(folder)
        self._folder, self._jobs = folder.resolve(), jobs
        search = Search(pop_limit=self.system.pop_limit)
        self._engine: Engine
        if self.system.engine == "moses":
            self._engine = Moses(find_decoder(moses_home), search)
        else:
            self._engine = Thot(search)
            self._engine.require_installed()
        self._engine.check_weights(folder / self.system.WEIGHTS)
        self._preparation = Preparation.open(folder / self.system.SOURCE, warn=warn)
        if not self._preparation.manifest.settings["tokenize"]:
            warn("this system's corpus came tokenised, so the text must be tokenised as it was.")

    def translate_paragraphs(self, paragraphs: Sequence[str]) -> list[str]:
        """Translate each sentence of each paragraph, and join them again."""
        from sentencex import segment

        split = [
            [sentence.strip() for sentence in segment("en", paragraph) if sentence.strip()]
            for paragraph in paragraphs
        ]
        return _translated_in_parts(split, self.translate_sentences)

    def translate_sentences(self, sentences: Sequence[str]) -> list[str]:
        """Prepare, decode and detokenise. There is one line out for each line in."""
        preparation = self._preparation
        prepare = preparation.factored if preparation.labelling else preparation.plain
        lines = prepare(sentences)
        if self.system.tense_weight is not None:
            lines = with_finite_labels(lines)
        pieces = [texts.pieces(line, MAX_SENTENCE_TOKENS) for line in lines]
        decoded = _translated_in_parts(pieces, self._decode)
        truecased = preparation.manifest.settings["truecase"]
        return list(texts.restored(decoded, self.system.language, truecased))

    def _decode(self, lines: Sequence[str]) -> list[str]:
        model, weights = self.system.model(self._folder), self._folder / self.system.WEIGHTS
        with tempfile.TemporaryDirectory(prefix="factorize-") as temporary:
            work = Path(temporary).resolve()
            write_lines(work / "source", lines)
            step = self._engine.translate(work, model, weights, work / "source")
            run_actions(step.actions, work, self._jobs)
            decoded = list(read_lines(work / "tokens"))
        if len(decoded) != len(lines):
            raise FactorizeError(f"the decoder gave {len(decoded):,} lines for {len(lines):,}.")
        return decoded


def _translated_in_parts(
    wholes: Sequence[Sequence[str]], translate: Callable[[Sequence[str]], list[str]]
) -> list[str]:
    """Translate all parts in one call, and join those of each whole with a space."""
    parts = [part for whole in wholes for part in whole]
    translations = iter(translate(parts) if parts else [])
    return [" ".join(filter(None, islice(translations, len(whole)))) for whole in wholes]


def _batches(lines: Iterable[str], name: str) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise FactorizeError(
                f"{name}:{number}: the line is above the limit of {MAX_LINE_CHARACTERS:,} "
                "characters. Give one paragraph or one sentence a line."
            )
        if "|" in line and looks_factored(line):
            raise FactorizeError(f"{name}:{number}: this line has factors. Give the plain text.")
        batch.append(line)
        characters += len(line) + 1
        if characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def translate_file(
    folder: Path,
    source: Path,
    output: Path,
    *,
    split: bool = True,
    moses_home: Path | None = None,
    jobs: int = 1,
    advance: Callable[[int], None] = lambda lines: None,
    warn: Callable[[str], None] = lambda message: None,
) -> None:
    """Write a line of translation for each line of English. `split` looks for sentences in it."""
    translator = Translator(folder, moses_home, jobs, warn)
    own_files = [DESCRIPTION, ExportedSystem.WEIGHTS, *translator.system.files]
    refuse_overwriting([output], [source, *(folder / name for name in own_files)])
    translate = translator.translate_paragraphs if split else translator.translate_sentences

    def translations() -> Iterator[str]:
        for batch in _batches(read_sentences(source, warn=warn), name_of(source)):
            yield from translate(batch)
            advance(len(batch))

    write_lines(output, translations())
