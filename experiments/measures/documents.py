"""Measure what `translate` keeps of UN text, and its BLEU, time and memory, for one system."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from sacrebleu import corpus_bleu

from experiments.data import UN_HELD_OUT, lines_of
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines


def symbols_in(line: str) -> list[str]:
    """Find them by another rule than the product's: a URL, or a slash beside a digit."""
    words = (word.strip("()[]\"'.,;:*") for word in line.split())
    return [word for word in words if re.search(r"www\.|://|@|/.*[0-9]|[0-9].*/", word)]


def translate(command: list[str], lines: list[str]) -> list[str]:
    """Also print the CPU seconds, and the peak memory of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "source"), Path(folder, "output")
        write_lines(source, lines)
        process = subprocess.Popen([*command, source, "-o", output])
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit("the translation failed.")
        seconds, size = usage.ru_utime + usage.ru_stime, source.stat().st_size
        print(f"{len(lines)} lines, {size} bytes: {seconds:.0f} s, {usage.ru_maxrss // 1024} MB")
        return list(read_lines(output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", help="an English-French folder from `factorize export`")
    parser.add_argument("--program", default=f"{shlex.quote(sys.executable)} -m factorize")
    parser.add_argument("--only", action="append", choices=["symbols", "tenth", "bleu"])
    arguments = parser.parse_args()
    command = [*shlex.split(arguments.program), "translate", arguments.system]
    parts = arguments.only or ["symbols", "tenth", "bleu"]
    if "symbols" in parts:
        lines = list(filter(symbols_in, lines_of("parallel/un/un-train.en.xz")))
        pairs = zip(lines, translate(command, lines), strict=True)
        lost = [s for a, b in pairs for s in symbols_in(a) if b.count(s) < a.count(s)]
        total = sum(len(symbols_in(line)) for line in lines)
        print(f"symbols and URLs kept: {total - len(lost)} of {total}; lost: {lost[:20]}")
    if "tenth" in parts:
        translate(command, lines_of(UN_HELD_OUT)[::10])
    if "bleu" in parts:
        output = translate(command, lines_of(UN_HELD_OUT))
        print(corpus_bleu(output, [lines_of("parallel/un/un-dev.fr")]))


if __name__ == "__main__":
    main()
