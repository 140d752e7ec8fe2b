"""What Moses would pass in silence is refused, or put right."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.lines import read_lines
from factorize.systems import texts
from factorize.systems.moses.ini import save_best_weights
from factorize.systems.tuning import Candidates, is_untuned, save_best, weight_lines


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_line_ends_and_spaces_are_made_regular(file):
    text = file("en", "\ufeffa  b\r\n c\td")
    texts.copy_plain([text] * 3, [file("fr", "x\ny\n")] * 3)
    assert Path("train").read_bytes() == b"a b\nc d\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\n[x]\n", r"en:2: an unescaped \["),
        ("a\nb|NULL\n", r"en:2: an unescaped \|"),
        ("a\n \n", "en:2: an empty training sentence"),
        ("a\n", "en has 1, .*fr has 2"),
    ],
)
def test_plain_text_that_would_derail_moses_is_refused(file, text, message):
    with pytest.raises(FactorizeError, match=message):
        texts.copy_plain([file("en", text)] * 3, [file("fr", "x\ny\n")] * 3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("he ran", "needs 1 label"),
        ("heNULL ranBOUNDED", "needs 1 label"),
        ("he|NULL ran|", "needs 1 label"),
        ("he|NULL ran|BOUNDED|X", "needs 1 label"),
        ("He|NULL ran|BOUNDED", "not the baseline's sentence"),
    ],
)
def test_labelled_text_must_be_the_plain_text_with_labels(file, line, message):
    with pytest.raises(FactorizeError, match=f"labelled:1: .*{message}"):
        texts.copy_factored([file("labelled", line)] * 3, [file("plain", "he ran")] * 3, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [("0-0\n", "links has 1"), ("0-0\n0-1\n", "links:2: 0-1"), ("0-0\n0p0\n", "links:2: 0p0")],
)
def test_links_must_fit_the_corpus(file, text, message):
    with pytest.raises(FactorizeError, match=message):
        texts.copy_links(file("links", text), file("en", "a\nb c\n"), file("fr", "x\ny\n"), "out")


@given(st.text("012- \t\r٣²x", max_size=12))
def test_any_line_of_links_is_refused_or_copied_in_range(tmp_path_factory, line):
    folder = tmp_path_factory.mktemp("links")
    (folder / "links").write_bytes(f"{line}\n".encode())
    (folder / "text").write_text("a b\n")
    try:
        texts.copy_links(folder / "links", folder / "text", folder / "text", str(folder / "out"))
    except FactorizeError:
        assert not (folder / "out").exists()
    else:
        copied = (folder / "out").read_text().split()
        assert {int(n) for link in copied for n in link.split("-")} <= {0, 1}


def test_a_corpus_aligned_in_parts_keeps_its_lines(file, monkeypatch):
    pytest.importorskip("thot", reason="needs the thot extra")
    monkeypatch.setattr(texts, "MAX_PAIRS_AT_ONCE", 130)
    lines = "".join(f"word{n % 7} item{n % 5} part{n % 3}\n" for n in range(300))
    pair = file("en", lines), file("fr", lines)
    texts.align_corpus(*pair, "links")
    texts.copy_links(Path("links"), *pair, "checked")
    assert sum("1-1" in line.split() for line in read_lines(Path("checked"))) > 200


POOR, FAIR, GOOD = ["a b c x y"], ["a b c d x"], ["a b c d e"]


@pytest.mark.parametrize(
    ("iterations", "best"), [([POOR, GOOD, FAIR], 1), ([FAIR, POOR], 0), ([POOR, POOR], 0)]
)
def test_the_best_weights_are_kept_and_marked_if_untuned(tmp_path, iterations, best):
    save_best([["0"], ["1"], ["2"]], iterations, GOOD, tmp_path / "weights")
    assert weight_lines(tmp_path / "weights") == [str(best)]
    assert is_untuned(tmp_path / "weights") == (best == 0)


def test_a_tuner_that_did_not_run_is_an_error(file):
    file("run1.out", "a b\n")
    with pytest.raises(FactorizeError, match="MERT did not run"):
        save_best_weights(file("reference", "a b\n").name, "weights")


def test_the_tuner_finds_weights_that_prefer_the_reference():
    candidates = Candidates(["a b c d e", "never decoded"])
    candidates.add(0, "a b x y z", [-1, -9])
    candidates.add(0, "a b c d e", [-9, -1])
    first, second = candidates.best_weights([1, 0.1], [(0, 1), (0, 1)], seed=1)
    assert second > first
