"""The wheel states the licences of all that it holds, and packs their texts and the credits."""

import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import PurePosixPath

import pytest

from experiments.data import ROOT

WORDNET_LICENCE = "factorize/labelling/classifier/features/WORDNET-LICENSE"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    pytest.importorskip("hatchling", reason="needs the build backend, from the `test` extra")
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def packed(wheel, name):
    (path,) = [each for each in wheel.namelist() if each.endswith(f".dist-info/{name}")]
    return wheel.read(path)


def test_the_metadata_states_every_licence_and_packs_its_text(wheel):
    metadata = message_from_bytes(packed(wheel, "METADATA"))
    expression = metadata["License-Expression"]
    assert expression == "MIT AND CC-BY-SA-4.0 AND LicenseRef-WordNet"
    files = metadata.get_all("License-File")
    assert set(files) == {"LICENSE", "CREDITS.md", WORDNET_LICENCE}
    for name in files:
        assert packed(wheel, f"licenses/{name}") == (ROOT / name).read_bytes()
    assert f"`{expression}`" in packed(wheel, "licenses/CREDITS.md").decode()


def test_all_learnt_data_is_credited(wheel):
    """A model is credited by the card in its folder, and any other data file by name."""
    credits = packed(wheel, "licenses/CREDITS.md").decode()
    paths = set(map(PurePosixPath, wheel.namelist()))
    learnt = [path for path in paths if path.suffix in (".gz", ".json", ".npy", ".npz")]
    assert learnt

    def is_credited(path):
        if path.is_relative_to("factorize/models"):
            return path.with_name("README.md") in paths
        return f"`{path.name}`" in credits

    assert [str(path) for path in learnt if not is_credited(path)] == []
