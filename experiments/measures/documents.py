"""Measure what `translate` keeps of UN text, with systems that are trained as in the tutorial.

Run `python -m experiments.tutorial` first. The engine `moses` needs MOSES_HOME.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sacrebleu import corpus_bleu

from experiments import tutorial
from experiments.data import DATA, ROOT, UN_HELD_OUT, lines_of
from experiments.results import publish
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.labelling.source_verbs import label_source
from factorize.text.numbers import unmatched_numbers

REFERENCE = "parallel/un/un-dev.fr"
_MOSES_WEIGHTS = ROOT / "experiments" / "measures" / "translation" / "weights" / "baseline-1.ini"


@dataclass(frozen=True)
class Sentence:
    english: str
    reference: str
    verbs: list[set[str]]  # the words of each Simple Past verb


@dataclass(frozen=True)
class Translation:
    lines: list[str]
    cpu_seconds: float
    megabytes: int  # the peak memory of the largest process


def translate(run: str, system: str, sentences: Sequence[Sentence]) -> Translation:
    """Export a system from an experiment in the tutorial's folder, and translate with it."""
    folder = tutorial.FOLDER / f"{run}-{system}"
    shutil.rmtree(folder, ignore_errors=True)
    tutorial.run(f"factorize export {run} --system {system} -o {folder.name}")
    source, output = folder.with_suffix(".en"), folder.with_suffix(".fr")
    write_lines(source, (sentence.english for sentence in sentences))
    arguments: list[str | Path] = [folder, source, "--no-split", "-o", output]
    process = subprocess.Popen([sys.executable, "-m", "factorize", "translate", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("the translation failed.")
    seconds = usage.ru_utime + usage.ru_stime
    return Translation(list(read_lines(output)), seconds, usage.ru_maxrss // 1024)


def sentences_with_simple_past() -> Iterator[Sentence]:
    held_out = shlex.quote(str(DATA / UN_HELD_OUT))
    tutorial.run(f"factorize prepare-input prepared {held_out} -o un-dev.factored")
    factored = tutorial.FOLDER / "un-dev.factored"
    labelled = label_source(list(read_lines(factored)), str(factored))
    for *pair, each in zip(lines_of(UN_HELD_OUT), lines_of(REFERENCE), labelled, strict=True):
        if verbs := [{each.tokens[index].lower() for index in verb.indices} for verb in each.verbs]:
            yield Sentence(pair[0], pair[1], verbs)


def verbs_left_in_english(sentences: Sequence[Sentence], translation: Sequence[str]) -> int:
    """Count the verbs with a word in the translation, unless the reference has that word too."""

    def words(line: str) -> set[str]:
        return set(re.findall(r"[\w-]+", line.lower()))

    return sum(
        bool(verb & (words(line) - words(sentence.reference)))
        for sentence, line in zip(sentences, translation, strict=True)
        for verb in sentence.verbs
    )


def counts_of(english: Sequence[str], translation: Sequence[str]) -> list[str]:
    """Count the lines that lack a number or have a new one, by `compare`'s rule."""
    lost, added = zip(*map(unmatched_numbers, english, translation), strict=True)
    return [str(sum(map(bool, numbers))) for numbers in (lost, added)]


def table_of(sentences: Sequence[Sentence], translations: dict[str, Translation]) -> Table:
    english = [sentence.english for sentence in sentences]
    reference = [sentence.reference for sentence in sentences]
    with_numbers = sum(bool(re.search("[0-9]", line)) for line in english)
    measures = [
        f"Verbs left in English, of {sum(len(sentence.verbs) for sentence in sentences):,}",
        f"Lines that lack a number, of {with_numbers:,} with one",
        f"Lines with a number that the English lacks, of {len(english):,}",
        "BLEU",
        "CPU seconds",
        "Memory, MB",
    ]
    columns = [
        [
            str(verbs_left_in_english(sentences, each.lines)),
            *counts_of(english, each.lines),
            f"{corpus_bleu(each.lines, [reference]).score:.1f}",
            f"{each.cpu_seconds:.0f}",
            str(each.megabytes),
        ]
        for each in translations.values()
    ]
    of_reference = ["", *counts_of(english, reference), "", "", ""]
    rows = [list(row) for row in zip(measures, *columns, of_reference, strict=True)]
    return Table("", ["Measure", *(f"`{name}`" for name in translations), "The reference"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["thot", "moses"])
    engine = parser.parse_args().engine
    run, system = "run", "tense"
    if engine == "moses":
        run, system = "moses", "shared-weights"
        options = f"--system {system} --weights {shlex.quote(str(_MOSES_WEIGHTS))} --pop-limit 50"
        tutorial.run(f"factorize experiment prepared -o {run} {options}")
    sentences = list(sentences_with_simple_past())
    translations = {name: translate(run, name, sentences) for name in ("baseline", system)}
    publish("documents", engine, table_of(sentences, translations))


if __name__ == "__main__":
    main()
