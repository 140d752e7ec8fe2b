"""The user's own TreeTagger, called through treetaggerwrapper."""

import configparser
import os
import re
import threading
import time
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from types import ModuleType
from unittest import mock

from factorize.errors import FactorizeError, MissingDependencyError, import_extra
from factorize.labelling.tagging.protocol import TaggedSentence, Tagger
from factorize.labelling.tagging.treetagger_tags import penn_tags

PATIENCE_SECONDS = 120.0
# TreeTagger reads `<...>` as markup and a tab as the start of a given tag.
_UNSAFE = re.compile(r"[<>\s]")


class _LegacyConfigParser(configparser.ConfigParser):
    def readfp(self, fp: Iterable[str], filename: str | None = None) -> None:
        self.read_file(fp, filename)


def _import_wrapper() -> ModuleType:
    # On import, the wrapper uses two names that Python 3.12 removed.
    with (
        mock.patch.object(configparser, "SafeConfigParser", _LegacyConfigParser, create=True),
        warnings.catch_warnings(action="ignore"),
    ):
        return import_extra("treetaggerwrapper", extra="treetagger", needed_for="TreeTagger")


class TreeTagger(Tagger):
    def __init__(self, folder: str | None = None) -> None:
        wrapper = _import_wrapper()
        # Left to itself, the wrapper would search the disk and write under ~/.config.
        folder = folder or os.environ.get("TAGDIR") or os.environ.get("TREETAGGER_HOME")
        remedy = (
            "Install it with english.par from https://www.cis.lmu.de/~schmid/tools/TreeTagger/ "
            "(sh install-tagger.sh), then set TAGDIR or --tagger-model to its folder."
        )
        if not folder:
            raise MissingDependencyError(f"TreeTagger's folder is not set. {remedy}")
        try:
            self._wrapped = wrapper.TreeTagger(TAGLANG="en", TAGDIR=folder)
        except wrapper.TreeTaggerError as error:
            raise MissingDependencyError(f"{error}. {remedy}") from error

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        if not sentences:
            return []
        # The added full stop keeps one line's words out of the next line's context.
        sent = [_UNSAFE.sub("_", word) for words in sentences for word in (*words, ".")]
        rows = [line.split("\t") for line in self._call(sent)]
        if [row[0] for row in rows if len(row) > 1] != sent:
            raise FactorizeError(
                f"TreeTagger was sent {len(sent)} tokens, and its {len(rows)} answers do not "
                "match them. Check that english.par is a UTF-8 parameter file."
            )
        tags = (row[1] for row in rows)
        return [
            TaggedSentence(words, penn_tags(list(islice(tags, len(words) + 1)))[:-1])
            for words in sentences
        ]

    def _call(self, tokens: list[str]) -> list[str]:
        """The wrapper waits for ever on a hung tagger, so it runs in a watched thread."""
        outcome: list[list[str] | Exception] = []

        def call() -> None:
            try:
                outcome.append(self._wrapped.tag_text(tokens, tagonly=True))
            except Exception as error:
                outcome.append(error)

        thread = threading.Thread(target=call, daemon=True)
        thread.start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not outcome:
            thread.join(0.2)
            process = self._wrapped.tagpopen
            if process and (process.poll() is not None or time.monotonic() > deadline):
                process.kill()
                raise FactorizeError(
                    f"{self._wrapped.tagbin} stopped, or gave no answer in "
                    f"{PATIENCE_SECONDS:g} seconds. Try it by hand on a few words."
                )
        if isinstance(outcome[0], Exception):
            raise FactorizeError(f"{self._wrapped.tagbin}: cannot run it ({outcome[0]}).")
        return outcome[0]
