"""Run the tutorial's commands on a sample of the UN's corpus, and put their output in its page."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

from experiments.data import ROOT, WORK, lines_of
from experiments.results import publish

PAGE = ROOT / "docs" / "tutorial.md"
FOLDER = WORK / "tutorial"
_BLOCK = re.compile(r"<!-- (\w+) -->\n(.*?)<!-- /\1 -->", re.DOTALL)
# These lines depend on the machine, and on what an earlier run has finished.
_STEP_LINE = re.compile(r"^[\w./+-]+: (?:running|finished earlier|.*(?:CPU seconds|left|so far))$")


def commands_by_block() -> dict[str, list[str]]:
    blocks = _BLOCK.findall(PAGE.read_text(encoding="utf-8"))
    return {name: re.findall(r"^\$ (.+)", text, re.MULTILINE) for name, text in blocks}


def write_download(folder: Path, english: Sequence[str], french: Sequence[str]) -> None:
    """Write a corpus as OPUS packs MultiUN. The members' dates are fixed, so that a run resumes."""
    with zipfile.ZipFile(folder / "en-fr.txt.zip", "w") as download:
        for language, lines in ("en", english), ("fr", french):
            download.writestr(zipfile.ZipInfo(f"MultiUN.en-fr.{language}"), "\n".join(lines) + "\n")


def run(command: str) -> list[str]:
    """Run a shell command in the tutorial's folder, and give the lines that a terminal shows."""
    program = f'factorize() {{ {shlex.quote(sys.executable)} -m factorize "$@"; }}; {command}'
    done = subprocess.run(
        ["sh", "-c", program],
        cwd=FOLDER,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout}")
    lines = done.stdout.replace(f"{FOLDER.resolve()}/", "").splitlines()
    return [line.rstrip() for line in lines if not _STEP_LINE.match(line)]


def main() -> None:
    for written_anew in "prepared", "system", "run/sheets":
        shutil.rmtree(FOLDER / written_anew, ignore_errors=True)
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_download(FOLDER, *(lines_of(f"parallel/un/un-train.{side}.xz") for side in ("en", "fr")))
    for block, commands in commands_by_block().items():
        session = [line for command in commands for line in (f"$ {command}", *run(command))]
        shown = "\n".join(["```console", *session, "```"])
        publish("../tutorial", block, shown)
        if block in ("experiment", "translate"):  # it is that page's worked example too
            publish(f"../{block}", block, shown)


if __name__ == "__main__":
    main()
