"""A table of labelled words knows every word that it has under any label."""

import contextlib
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import phrases
from factorize.systems.phrases import bare

# One label begins another, and one word begins another.
TOKENS = st.builds("{}|{}".format, st.sampled_from(["a", "ab", "é"]), st.sampled_from(["X", "XY"]))
PHRASES = st.lists(TOKENS, min_size=1, max_size=3).map(" ".join)


def selected(folder, rows, sentence):
    """Filter the rows as training does, and then as decoding does."""
    with contextlib.chdir(folder):
        write_lines(Path("text"), [sentence])
        write_lines(Path("extract"), sorted([*rows, "z|X ||| z ||| 1"], key=str.encode))
        write_lines(Path("tune"), ["z|X"])
        write_lines(Path("orientations"), ["ran ||| courut ||| 1"])
        phrases.keep_usable_labelled("extract", [Path("text"), Path("tune")], "table")
        phrases.select_for_labelled("text", [(Path("table"), Path("orientations"))])
        return list(read_lines(Path("phrases0")))


def test_only_a_word_that_its_label_hides_gets_the_entries_of_another(tmp_path):
    rows = ["ran|A ||| courut ||| 1", "sang|A ||| chanta ||| 1", "sang|B ||| chantait ||| 1"]
    assert selected(tmp_path, rows, "sang|B ran|B") == [rows[2], "ran|B ||| courut ||| 1"]
    assert list(read_lines(tmp_path / "reordering")) == ["ran ||| courut ||| 1"]


@given(st.lists(PHRASES, max_size=8), PHRASES)
def test_labels_hide_no_word_that_a_table_of_bare_words_covers(tmp_path_factory, sources, sentence):
    rows = selected(tmp_path_factory.getbasetemp(), [f"{s} ||| t ||| 1" for s in sources], sentence)

    def covered(tokens, known):
        spans = [range(i, j + 1) for j in range(len(tokens)) for i in range(j + 1)]
        return {i for span in spans if b" ".join(tokens[i] for i in span) in known for i in span}

    tokens = sentence.encode().split()
    with_labels = covered(tokens, {row.encode().split(phrases.BARS)[0] for row in rows})
    assert with_labels == covered(list(map(bare, tokens)), {bare(s.encode()) for s in sources})
