import os
import resource
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from experiments.data import DATA
from factorize.errors import is_installed

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    if not DATA.is_dir():
        pytest.skip("needs the public corpora: set FACTORIZE_DATA")
    return DATA


@pytest.fixture(scope="session")
def spacy_model():
    """Call it with a pipeline's name, to skip the test where that is not installed."""

    def require(name):
        if not is_installed("spacy", name):
            pytest.skip(f"needs spaCy and its pipeline {name}")
        return name

    return require


@pytest.fixture(scope="session")
def cli():
    """Run the real command. It must exit with `status`, and never show a traceback."""

    def run(*arguments, stdin="", status=0, largest_file=None, **options):
        if largest_file:  # as on a full disk, where Python would also leave its bytecode cut short
            limits = resource.RLIMIT_FSIZE, (largest_file, largest_file)
            options["preexec_fn"] = lambda: resource.setrlimit(*limits)
            options["env"] = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(
            [sys.executable, "-m", "factorize", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
