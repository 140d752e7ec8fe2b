"""Translating plain English with a system that `factorize export` wrote."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import refuse_overwriting, write_lines
from factorize.formats.lines import name_of, read_lines
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableReading
from factorize.labelling.factors.moses import looks_factored
from factorize.options import Say, Warn
from factorize.preparation.new_text import Preparation
from factorize.systems.delivery import Delivery
from factorize.systems.engine import SearchSettings
from factorize.systems.engine_choice import choose_engine
from factorize.systems.experiment.runner import run_actions
from factorize.systems.exported import DESCRIPTION, SOURCE, WEIGHTS, ExportedSystem
from factorize.systems.settings import TranslateSettings
from factorize.systems.verb_roles import with_finite_labels, with_roles
from factorize.text.splitting import split_sentences
from factorize.text.verbatim import without_tags

# The decoder is started once for so much text, and holds the phrases of that text in memory.
BATCH_CHARACTERS = 500_000
MAX_LINE_CHARACTERS = 100_000
_MARK_ON_A_WORD = re.compile(r"\w\w[,;?!](?!\S)|[a-z]{2}\.\s*$")


class Translator:
    """An exported system, opened and checked."""

    def __init__(self, settings: TranslateSettings, warn: Warn) -> None:
        self.system = ExportedSystem.load(settings.system)
        self._settings, self._folder = settings, settings.system.resolve()
        search = SearchSettings(pop_limit=self.system.pop_limit)
        self._engine = choose_engine(self.system.engine, search, settings.moses_home)
        self._engine.require_decoder()
        self._engine.check_weights(settings.system / WEIGHTS)
        self.preparation = Preparation.open(
            settings.system / SOURCE, force=settings.force, warn=warn
        )
        self._delivery = Delivery.of(self.preparation.manifest)

    def translate(self, lines: Sequence[str], say: Say) -> list[str]:
        """Give one line for each line. If that takes long, `say` how far the decoder has come."""
        split = [split_sentences(line) if self._settings.split else [line] for line in lines]
        sentences = [part for parts in split for part in parts]
        translations = self._translate_sentences(sentences, say)
        return ["".join(islice(translations, len(parts))) for parts in split]

    def _translate_sentences(self, raw: Sequence[str], say: Say) -> Iterator[str]:
        preparation = self.preparation
        prepare = preparation.factored if preparation.labelling else preparation.plain
        prepared = prepare(list(map(without_tags, raw)))
        if self.system.tense_weight is not None:
            prepared = with_roles(prepared) if self.system.n_best else with_finite_labels(prepared)
        sentences = list(map(self._delivery.for_decoder, raw, prepared))
        return iter(self._delivery.translated(sentences, partial(self._decode, say=say)))

    def _decode(self, lines: Sequence[str], say: Say) -> list[str]:
        model, weights = self.system.model(self._folder), self._folder / WEIGHTS
        with tempfile.TemporaryDirectory(prefix="factorize-") as temporary:
            work = Path(temporary).resolve()
            write_lines(work / "source", lines)
            step = self._engine.translate(work, model, weights, work / "source")
            run_actions(step.actions, work, self._settings.jobs, say)
            return list(read_lines(work / "tokens"))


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


def _refuse_untokenized(lines: Sequence[str], settings: TranslateSettings, warn: Warn) -> None:
    """Only the user can tokenise as the corpus was, if it came tokenised."""
    filled = [line for line in lines if line.strip()]
    if sum(bool(_MARK_ON_A_WORD.search(line)) for line in filled) > len(filled) / 2:
        fault = (
            f"{name_of(settings.source)}: its punctuation is joined to the words, but this "
            "system's corpus was prepared with --no-tokenize. Tokenise the text as that was."
        )
        refuse_unless_forced([fault], settings.force, warn)


def _about_lines(first: int, last: int, say: Say) -> Say:
    return lambda progress: say(f"lines {first:,} to {last:,}: {progress}")


def translate_file(settings: TranslateSettings, say: Say, warn: Warn) -> dict[str, list[str]]:
    """Write a line of translation for each line of English. Return the columns read, by file."""
    translator = Translator(settings, warn)
    own_files = [
        settings.system / name for name in (DESCRIPTION, WEIGHTS, *translator.system.files)
    ]
    refuse_overwriting([settings.output], [settings.source, *own_files])
    on_flaws = warn if settings.force else None  # a dropped unit would shift all later lines
    tables = TableReading(settings)
    lines = read_sentences(
        settings.source, field=settings.field, tables=tables, warn=on_flaws, keep_markup=True
    )

    def translations() -> Iterator[str]:
        done = 0
        for batch in _batches(lines, name_of(settings.source)):
            if done:
                say(f"{done:,} lines are translated.")
            if not translator.preparation.text.tokenize:
                _refuse_untokenized(batch, settings, warn)
            yield from translator.translate(batch, _about_lines(done + 1, done + len(batch), say))
            done += len(batch)

    write_lines(settings.output, translations())
    return tables.columns
