import gzip
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats import lines as module
from factorize.formats.files import write_lines
from factorize.formats.lines import in_batches, read_aligned, read_lines, split_lines

sentences = st.lists(
    st.text(st.characters(codec="utf-8", exclude_characters="\n\ufeff")).map(
        lambda text: text.rstrip("\r")
    )
)


@given(sentences, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.integers(1, 9))
def test_lines_survive_any_line_end_mark_and_block_size(lines, end, bom, size):
    data = ("\ufeff" * bom + "".join(line + end for line in lines)).encode()
    blocks = [data[start : start + size] for start in range(0, len(data), size)]
    assert list(split_lines(blocks, "x")) == lines


@given(st.binary())
def test_any_bytes_give_the_right_count_or_a_message(data):
    try:
        lines = list(split_lines([data], "x"))
    except FactorizeError as error:
        assert str(error).startswith("x:")
    else:
        assert len(lines) - data.count(b"\n") in (0, 1)


@pytest.mark.parametrize("suffix", ["", ".gz", ".xz", ".bz2", ".zst"])
def test_compressed_files_round_trip_and_truncated_ones_are_refused(tmp_path, suffix):
    path = tmp_path / f"text{suffix}"
    lines = [f"sentence {n * n}\u2028\f\r." for n in range(5000)]
    write_lines(path, lines)
    assert list(read_lines(path)) == lines
    if suffix:
        path.write_bytes(path.read_bytes()[:-30])
        with pytest.raises(FactorizeError, match=rf"text{suffix}:\d+: .*truncated"):
            list(read_lines(path))


def test_invalid_utf8_names_its_line():
    with pytest.raises(FactorizeError, match="x:3: not valid UTF-8"):
        list(split_lines([b"a\n", b"b\ncaf\xe9\n"], "x"))


@pytest.mark.parametrize("text", [b"One.\rTwo.\r", b"One.\rTwo.", b"One.\rTwo.\rThree.\rFour.\n"])
def test_cr_line_ends_are_not_taken_for_one_sentence(text):
    with pytest.raises(FactorizeError, match="CR alone"):
        list(split_lines([text], "x"))


def test_an_endless_line_is_refused_at_the_limit():
    endless = iter(lambda: b"a" * 100_000, None)
    with pytest.raises(FactorizeError, match=r"x:1: .*limit of 1,000,000 bytes"):
        list(split_lines(endless, "x"))


def test_a_bomb_is_refused_before_its_first_line(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "FREE_EXPANSION_BYTES", 5_000_000)
    path = tmp_path / "bomb.gz"
    path.write_bytes(gzip.compress(b"\n" * 20_000_000))
    with pytest.raises(FactorizeError, match="limit of 200 times"):
        next(read_lines(path))


def test_a_bomb_on_a_pipe_is_refused_before_its_first_line(monkeypatch):
    monkeypatch.setattr(module, "FREE_EXPANSION_BYTES", 5_000_000)
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(gzip.compress(b"\n" * 20_000_000))
    with os.fdopen(reading) as stdin, pytest.raises(FactorizeError, match=r"stdin: .*200 times"):
        monkeypatch.setattr("sys.stdin", stdin)
        next(read_lines(Path("-")))


@pytest.mark.parametrize(("first", "second"), [(2, 5), (5, 2), (0, 1)])
def test_unequal_files_are_refused_with_both_counts(tmp_path, first, second):
    write_lines(tmp_path / "a", ["x"] * first)
    write_lines(tmp_path / "b", ["y"] * second)
    with pytest.raises(FactorizeError, match=f"a has {first}, .*b has {second}"):
        list(read_aligned(tmp_path / "a", tmp_path / "b"))


def test_a_missing_file_is_named():
    with pytest.raises(FactorizeError, match="nowhere: cannot read"):
        list(read_lines(Path("nowhere")))


@given(st.lists(st.text(max_size=3)), st.integers(1, 5))
def test_batches_keep_every_line_and_know_where_they_start(lines, size):
    numbered = [p for b in in_batches(lines, size) for p in enumerate(b.lines, b.first_line)]
    assert numbered == list(enumerate(lines, 1))
