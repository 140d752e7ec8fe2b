"""Choosing an engine by its name, for `experiment`, `export` and `translate` alike."""

from pathlib import Path

from factorize.systems.engine import EngineName, PhraseBasedEngine, SearchSettings
from factorize.systems.moses import Moses
from factorize.systems.moses.installation import find_moses
from factorize.systems.thot import Thot


def choose_engine(
    name: EngineName, search: SearchSettings, moses_home: Path | None
) -> PhraseBasedEngine:
    return Moses(find_moses(moses_home), search) if name == "moses" else Thot(search)
