import errno
import os
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.files import refuse_overwriting, safe_outputs, write_text


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "disk full")])
def test_a_fault_leaves_old_files_and_no_new_ones(tmp_path, fault):
    old, new = tmp_path / "old", tmp_path / "new.gz"
    old.write_text("before")
    with pytest.raises(type(fault)), safe_outputs(old, new) as streams:
        for stream in streams:
            stream.write(b"after")
        raise fault
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "before"


def test_a_link_is_written_through_and_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_device_is_not_replaced():
    write_text(Path(os.devnull), "gone")
    assert Path(os.devnull).is_char_device()


def test_an_input_is_recognised_under_another_name(tmp_path):
    (tmp_path / "in").touch()
    (tmp_path / "same").hardlink_to(tmp_path / "in")
    with pytest.raises(FactorizeError, match="also an input"):
        refuse_overwriting([tmp_path / "same"], [tmp_path / "in"])
