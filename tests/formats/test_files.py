import errno
import gzip
import json
import os
import resource
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting, safe_outputs, write_text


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


@pytest.mark.parametrize("name", ["large", "large.gz"])
def test_a_failed_write_names_its_own_file(tmp_path, name):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    paths = tmp_path / "first", tmp_path / name, tmp_path / "last"
    with pytest.raises(OSError) as failure, safe_outputs(*paths) as (_, large, _):
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
        try:
            large.write(os.urandom(1_000_000))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert failure.value.filename == str(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_another_fault_is_not_laid_on_an_open_output(tmp_path):
    with pytest.raises(OSError) as failure, safe_outputs(tmp_path / "out"):
        raise OSError(errno.ENOSPC, "stdout is full")
    assert failure.value.filename is None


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


@pytest.mark.parametrize("through_link", [False, True])
def test_a_descriptor_is_appended_to_and_never_replaced(tmp_path, through_link):
    log = tmp_path / "all.txt"
    log.write_text("old\n")
    with log.open("ab") as appended:
        path = Path(f"/dev/fd/{appended.fileno()}")
        if through_link:
            (tmp_path / "link").symlink_to(path)
            path = tmp_path / "link"
        write_text(path, "new\n")
        write_text(path, "newer\n")
    assert log.read_text() == "old\nnew\nnewer\n"


def test_a_suffix_in_capitals_compresses(tmp_path):
    write_text(tmp_path / "OUT.GZ", "text")
    assert gzip.decompress((tmp_path / "OUT.GZ").read_bytes()) == b"text"


@pytest.mark.parametrize("name", ["loop", "loop/inside"])
def test_a_loop_of_links_gives_a_message(tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    refuse_overwriting([tmp_path / name], [tmp_path / name])
    with pytest.raises(FactorizeError, match="loop"):
        write_text(tmp_path / name, "text")


def test_a_file_name_in_latin_1_survives_json(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    write_text(tmp_path / "a.json", json.dumps(name, ensure_ascii=False))
    assert json.loads((tmp_path / "a.json").read_text()) == name


def test_a_file_of_an_input_folder_is_not_replaced(tmp_path):
    refuse_overwriting([tmp_path / "a.xml"], [tmp_path])
    (tmp_path / "a.xml").touch()
    with pytest.raises(FactorizeError, match="in a folder that is an input"):
        refuse_overwriting([tmp_path / "a.xml"], [tmp_path])
