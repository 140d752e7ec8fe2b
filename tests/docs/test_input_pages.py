"""The worked commands of several pages print what those pages show."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from experiments.data import ROOT
from factorize.demo import SAMPLE

PAGES = ["prepare.md", "inputs.md", "labelling.md", "neural.md", "formats.md"]


def sessions_of(name):
    page = (ROOT / "docs" / name).read_text("utf-8")
    for number, session in enumerate(re.findall(r"```console\n(.*?)```", page, re.DOTALL), 1):
        yield pytest.param(session, id=f"{name}-{number}")


@pytest.mark.parametrize("session", [session for name in PAGES for session in sessions_of(name)])
def test_a_worked_command_prints_what_is_shown(tmp_path, session):
    """Each session starts among the demo's files. `cat` of a missing file shows what to write."""
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat" and not (tmp_path / arguments[0]).exists():
            (tmp_path / arguments[0]).write_text(shown, "utf-8")
            continue
        start = [sys.executable, "-m", program] if program == "factorize" else [program]
        done = subprocess.run(
            [*start, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8"
        )
        printed = done.stdout + done.stderr
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
