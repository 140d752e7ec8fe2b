"""Looking phrases up, and scoring their tense."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import phrases, tense_score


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


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def learn(*corpus):
        files = [tmp_path / name for name in ("tenses", "target", "links")]
        for file, lines in zip(files, zip(*corpus, strict=True), strict=True):
            write_lines(file, lines)
        tense_score.list_uses(*files, "uses")
        write_lines(Path("uses"), sorted(read_lines(Path("uses"))))
        tense_score.average_uses("uses", "table")
        return tmp_path / "table"

    return learn


def test_the_pairs_are_those_consistent_with_the_links(learn):
    table = learn(("he|NULL|- saw|PC|2 it|NULL|-", "il l&apos; a vu", "0-0 1-3 2-1"))
    assert [line.split(" ||| ")[:3] for line in read_lines(table)] == [
        ["he saw it", "il l&apos; a vu", "1"],
        ["saw it", "l&apos; a vu", "0"],
        ["saw", "a vu", "0"],
        ["saw", "vu", "0"],
    ]


def test_a_translation_in_another_tense_is_penalised_and_no_phrase_is_lost(learn):
    table = learn(
        *[("he|NULL|- sang|PC|1", "il a chanté", "0-0 1-1 1-2")] * 3,
        *[("he|NULL|- sang|IMP|1", "il chantait", "0-0 1-1")] * 3,
    )
    write_lines(Path("text"), ["he|NULL sang|IMP", "sang|PS"])
    entries = ["he ||| il", "sang ||| a chanté", "sang ||| chantait"]
    write_lines(
        Path("phrases"), [f"{entry} ||| 1 1 1 1 ||| 0-0 ||| 3 3 3 ||| |||" for entry in entries]
    )
    tense_score.add_to_moses_table("text", table, "phrases")
    rows = [line.split(" ||| ") for line in read_lines(Path("phrases"))]
    scores = {(source, target): float(row.split()[4]) for source, target, row, _ in rows}
    assert scores["he|NULL", "il"] == 1
    assert scores["sang|IMP", "chantait"] > 10 * scores["sang|IMP", "a chanté"]
    assert scores["sang|PS", "chantait"] == scores["sang|PS", "a chanté"] > 0


def test_the_tense_is_in_the_phrase_that_has_the_finite_word(learn):
    table = learn(
        *[("he|NULL|- sang|PC|1", "il a chanté", "0-0 1-2")] * 9,
        *[("was|PC|0 sung|PC|0", "a été chanté", "0-0 0-1 1-2")] * 9,
    )
    scores = tense_score.TenseTable(table, [b"sang", b"was"])

    def score(source, target):
        return scores.score(source.encode(), target.encode())

    assert score("sang|PC", "a chanté") > score("sang|PC", "chanté") > score("sang|IMP", "chanté")
    assert score("was|PC", "a été") > score("was|IMP", "a été")
    assert not any(line.startswith("sung") for line in read_lines(table))


@pytest.mark.parametrize("counts", ["9 {} |||", "9 9 {} ||| |||"], ids=["half", "whole table"])
def test_the_most_frequent_translations_are_kept(tmp_path, monkeypatch, counts):
    monkeypatch.setattr(phrases, "MAX_TRANSLATIONS", 1)
    lines = [f"a ||| {n} ||| 0-0 ||| 0.5 ||| {counts.format(n)}" for n in (1, 3, 2)]
    write_lines(tmp_path / "all", lines)
    phrases.keep_frequent(str(tmp_path / "all"), str(tmp_path / "kept"))
    assert list(read_lines(tmp_path / "kept")) == [lines[1]]
