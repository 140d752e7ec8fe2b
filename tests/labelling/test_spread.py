import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.labelling.factors.subwords import SpreadError, spread
from factorize.labelling.settings import SpreadSettings
from factorize.labelling.spread import spread_corpus


@pytest.mark.parametrize(
    ("factored", "pieces", "expected"),
    [
        ("We|N adopted|B", "We adop@@ ted", "We|N adop@@|B ted|B"),
        ("We|N adopted|B", "▁We ▁ adop ted", "▁We|N ▁|B adop|B ted|B"),
        ("", "", ""),
        ("didn|B &apos;t|N", "didn &@@ apos;t", "didn|B &@@|N apos;t|N"),
        ("didn|B &apos;t|N &#124;|N", "▁didn ▁' t ▁|", "▁didn|B ▁'|N t|N ▁&#124;|N"),
        ("@-@|N", "@@@ -@@ @", "@@@|N -@@|N @|N"),
        ("ﬁled|B \u200b|N 1\xa0000|N", "▁filed ▁1 ▁000", "▁filed|B ▁1|N ▁000|N"),
        ("née|B", "▁n <0xC3> <0xA9> e", "▁n|B <0xC3>|B <0xA9>|B e|B"),
    ],
)
def test_pieces_take_their_words_factor(factored, pieces, expected):
    assert spread(factored, pieces, 1) == expected


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ("we adopted", "word 1 is 'We', but the pieces spell 'we'"),
        ("We adop ted", "word 2 is 'adopted', but the pieces spell 'adop'"),
        ("We@@ adopted", "spell 'Weadopted'"),
        ("We adopted@@", "spell 'adopted@@'"),
        ("▁We ▁ <unk>", "spell '<unk>'"),
        ("We", "the pieces have ended"),
        ("We adopted it", "go on after the last word, with 'it'"),
    ],
)
def test_a_mismatch_is_refused(pieces, message):
    with pytest.raises(SpreadError, match=message):
        spread("We|N adopted|B", pieces, 1)


WORDS = st.lists(st.lists(st.text("abé&;", min_size=1), min_size=1), min_size=1)
STYLES = st.sampled_from(["@@ ".join, lambda pieces: "▁" + " ".join(pieces)])


@given(WORDS, STYLES, st.data())
def test_any_segmentation_is_followed_and_any_lost_piece_noticed(words, segment, data):
    factored = " ".join(f"{''.join(pieces)}|{n}|X" for n, pieces in enumerate(words))
    pieces = " ".join(map(segment, words)).split()
    numbers = [n for n, of_word in enumerate(words) for _ in of_word]
    assert spread(factored, " ".join(pieces), 2).split() == [
        f"{piece}|{n}|X" for piece, n in zip(pieces, numbers, strict=True)
    ]
    assume(len(pieces) > 1)
    del pieces[data.draw(st.integers(0, len(pieces) - 1))]
    with pytest.raises(SpreadError):
        spread(factored, " ".join(pieces), 2)


def test_the_command_reads_pieces_from_stdin_and_writes_any_format(tmp_path, cli):
    factored = tmp_path / "factored"
    factored.write_bytes(b"\xef\xbb\xbf\r\nWe|NULL|A adopted|BOUNDED|B\r\n")
    pieces = "\nWe adop@@ ted\n"
    assert cli("spread", factored, stdin=pieces).stdout == (
        "\nWe|NULL|A adop@@|BOUNDED|B ted|BOUNDED|B\n"
    )
    cli("spread", factored, "--format", "sockeye", "-o", tmp_path / "out", stdin=pieces)
    assert [path.read_text() for path in sorted(tmp_path.glob("out*"))] == [
        pieces,
        "\nNULL BOUNDED BOUNDED\n",
        "\nA B B\n",
    ]


@pytest.mark.parametrize(
    ("factored", "pieces", "output", "message"),
    [
        ("a|N\nb|N\n", "a\nc\n", "out", r"f:2 and \S+p:2: word 1 is 'b'"),
        ("a|N\nb|N\n", "a\n", "out", r"f has 2, \S+p has 1"),
        ("a|N\nb\n", "a\nb\n", "out", "'b' is not a word with 1 factor"),
        ("a\n", "a|N\n", "out", "Give the word.FACTOR file first"),
        ("a|N\n", "a\n", "p", "also an input"),
    ],
)
def test_a_refusal_leaves_no_output(tmp_path, factored, pieces, output, message):
    (tmp_path / "f").write_text(factored)
    (tmp_path / "p").write_text(pieces)
    with pytest.raises(FactorizeError, match=message):
        files = {"factored": tmp_path / "f", "pieces": tmp_path / "p", "output": tmp_path / output}
        spread_corpus(SpreadSettings(**files, format="marian"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["f", "p"]
