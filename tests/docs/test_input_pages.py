"""The worked commands of the pages on inputs and labelling print what those pages show."""

import doctest
import re
import shlex
import subprocess
import sys

import pytest

from experiments.data import ROOT


def sessions_of(name):
    page = (ROOT / "docs" / name).read_text("utf-8")
    return re.findall(r"```console\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize(
    "session", sessions_of("inputs.md") + sessions_of("labelling.md"), ids=lambda text: text[6:15]
)
def test_a_worked_command_prints_what_is_shown(tmp_path, session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat":
            (tmp_path / arguments[0]).write_text(shown, "utf-8")
            continue
        done = subprocess.run(
            [sys.executable, "-m", program, *arguments],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        printed = done.stdout + done.stderr
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
