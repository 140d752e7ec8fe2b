"""Looking phrases up, and cutting tables down."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import phrases


@given(st.lists(st.lists(st.sampled_from(["a", "b|X", "é\u00a0"]), max_size=9), max_size=3))
def test_usable_phrases_are_the_short_spans_within_a_line(tmp_path_factory, sentences):
    text = tmp_path_factory.getbasetemp() / "phrases"
    text.write_text("".join(" ".join(tokens) + "\n" for tokens in sentences), encoding="utf-8")
    spans = {" ".join(s[i:j]) for s in sentences for j in range(len(s) + 1) for i in range(j)}
    assert phrases.phrases_in([text]) == {s.encode() for s in spans if s.count(" ") < 7}


# Some of these sort before the bars and some after, and one begins another.
PHRASES = st.lists(st.sampled_from(["a", "ab", "a|X", "é", "~", "!"]), min_size=1, max_size=4)


@given(st.lists(st.tuples(PHRASES, PHRASES), max_size=30), st.lists(PHRASES, max_size=4))
def test_a_binary_search_finds_what_a_scan_finds(tmp_path_factory, pairs, sentences):
    folder = tmp_path_factory.getbasetemp()
    lines = sorted(f"{' '.join(s)} ||| {' '.join(t)} ||| 1\n".encode() for s, t in pairs)
    (folder / "table").write_bytes(b"".join(lines))
    (folder / "text").write_bytes("\n".join(map(" ".join, sentences)).encode())
    wanted = phrases.phrases_in([folder / "text"])
    scanned = [line for line in lines if line.split(b" ||| ")[0] in wanted]
    assert sorted(phrases.look_up(wanted, folder / "table")) == scanned


@pytest.mark.parametrize("counts", ["9 {} |||", "9 9 {} ||| |||"], ids=["half", "whole table"])
def test_the_most_frequent_translations_are_kept(tmp_path, monkeypatch, counts):
    monkeypatch.setattr(phrases, "MAX_TRANSLATIONS", 1)
    lines = [f"a ||| {n} ||| 0-0 ||| 0.5 ||| {counts.format(n)}" for n in (1, 3, 2)]
    write_lines(tmp_path / "all", lines)
    phrases.keep_frequent(str(tmp_path / "all"), str(tmp_path / "kept"))
    assert list(read_lines(tmp_path / "kept")) == [lines[1]]
