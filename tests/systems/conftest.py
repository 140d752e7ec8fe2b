import os
import shlex
import sys
from pathlib import Path

import pytest

from factorize.systems.moses.installation import PROGRAMS


@pytest.fixture(scope="session")
def stand_in_moses(tmp_path_factory):
    """A MOSES_HOME whose programs are those of moses/stand_in.py."""
    home = tmp_path_factory.mktemp("stand-in")
    script = Path(__file__).parent / "moses" / "stand_in.py"
    for program in map(home.joinpath, PROGRAMS):
        program.parent.mkdir(parents=True, exist_ok=True)
        words = [sys.executable, "-S", "-E", "-X", "utf8", str(script), program.name]
        program.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        program.chmod(0o755)
    return home


@pytest.fixture(scope="session")
def real_moses():
    if not os.environ.get("MOSES_HOME"):
        pytest.skip("needs Moses: set MOSES_HOME")
    return Path(os.environ["MOSES_HOME"])
