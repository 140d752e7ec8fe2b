"""Quotes in TSV and CSV: the rows come back as they were written, or the file is refused."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.rows import split_rows
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableOptions, TableReading
from factorize.formats.tables import read_table

CASES = Path(__file__).with_name("cases") / "tsv-quotes"
PLAIN = [(f"The clerk filed form {n}.", f"Le commis a classé la fiche {n}.") for n in range(1500)]
SAID = ('He said "no" to it.', "Il a dit non.")


def joined(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def saved(rows, delimiter="\t", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue()


def pairs_of(path, columns=None, **options):
    pairs = read_pairs(path, "fr", columns=columns, tables=TableReading(TableOptions(**options)))
    return [(pair.source, pair.target) for pair in pairs]


@pytest.fixture
def read(tmp_path):
    def written_and_read(text, name="a.tsv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return pairs_of(tmp_path / name, **options)

    return written_and_read


def test_a_quotation_over_two_lines_joins_no_rows():
    pairs = pairs_of(CASES / "dialogue.tsv")
    assert pairs[:2] == [
        ('"We are a poor country.', "« Nous sommes un pays pauvre."),
        ('But we have dignity."', "Mais nous avons notre dignité. »"),
    ]
    assert list(read_sentences(CASES / "dialogue.tsv")) == [source for source, _ in pairs]
    assert len(pairs) == 3


def test_a_table_as_r_writes_it(read):
    assert pairs_of(CASES / "from-r.tsv") == [
        ("The mayor opened the school.", "Le maire a ouvert l’école."),
        SAID,
    ]
    assert read('"en","fr"\n"He said \\"no\\" to it.","Il a dit non."\n', "a.csv") == [SAID]
    with pytest.raises(FactorizeError, match=r"a\.tsv:1: .*row\.names=FALSE"):
        read('"en"\t"fr"\n"1"\t"It rained."\t"Il a plu."\n')


def test_a_lone_quote_is_text():
    assert pairs_of(CASES / "lone-quote.tsv")[1:] == [("He left.", "Il est parti."), ('"', "»")]


@pytest.mark.parametrize("write", [joined, saved])
def test_the_first_quote_may_come_late(read, write):
    assert read(write([*PLAIN, SAID])) == [*PLAIN, SAID]


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("header", [[], [("en", "fr")]])
def test_a_cell_of_many_lines_is_one_text(read, name, separator, header):
    verses = [f"Verse {n}, and more." for n in range(60)]
    text = saved([*header, *PLAIN[:2], ("\n".join(verses), "Un chant."), SAID], separator)
    assert read(text, name) == [*PLAIN[:2], (" ".join(verses), "Un chant."), SAID]


def test_what_paste_leaves_of_windows_files_is_removed(read):
    assert read("\ufeffIt rained.\r\t\ufeffIl a plu.\r\n") == [("It rained.", "Il a plu.")]


def test_excel_encloses_each_cell_with_a_comma(read):
    rows = [(f"Yes, form {n} came.", f"La fiche {n} est là.") for n in range(5)]
    assert read(joined((f'"{en}"', fr) for en, fr in rows)) == rows


def test_direct_speech_keeps_its_quotes(read):
    rows = [(f'"Form {n} came."', f"« La fiche {n} est là. »") for n in range(5)]
    assert read(joined(rows)) == rows


def test_two_readings_are_refused_and_the_option_decides(read, tmp_path):
    text = joined([PLAIN[0], ('"Yes, it came."', "Elle est là.")])
    with pytest.raises(FactorizeError, match=r"a\.tsv:2: .*--quoting none.*--quoting csv"):
        read(text)
    assert read(text, quoting="none")[1][0] == '"Yes, it came."'
    assert read(text, quoting="csv")[1][0] == "Yes, it came."
    with pytest.raises(FactorizeError, match="Save the table as CSV"):
        list(read_sentences(tmp_path / "a.tsv"))  # for a command without the option


@pytest.mark.parametrize("characters_ahead", [100, 10**6])
def test_a_mixture_of_both_kinds_is_refused(read, monkeypatch, characters_ahead):
    monkeypatch.setattr("factorize.formats.rows._CHARACTERS_AHEAD", characters_ahead)
    with pytest.raises(FactorizeError, match=r"a\.tsv:12: .* line 1 enclose.*--quoting"):
        read(saved([SAID, *PLAIN[:10]]) + joined([SAID]))


def test_endless_open_quotes_are_refused(read):
    with pytest.raises(FactorizeError, match="too many quotes are left open"):
        read("en,fr\n" + 'a","b\n' * 5000, "a.csv")


WORDS = st.lists(
    st.sampled_from(["it", "rained", "yes,", '"so"', '"we', 'left"', '5"']), max_size=3
)
SENTENCES = st.builds(
    lambda opening, words, ending: f"{opening}{' '.join(['Then', *words, 'ended'])}{ending}",
    st.sampled_from(["", "", '"']),
    WORDS,
    st.sampled_from([".", ".", '."', '".']),
)
ROWS = st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6)
WRITERS = {
    "joined": (joined, "none"),
    "minimal": (saved, "csv"),
    "all": (lambda rows: saved(rows, quoting=csv.QUOTE_ALL), "csv"),
}


@pytest.mark.parametrize("writer", WRITERS)
@seed(30)
@settings(max_examples=200)
@given(rows=ROWS, header=st.sampled_from([[], [("en", "fr")]]))
def test_random_sentences_with_quotes_come_back_or_are_refused(read, writer, rows, header):
    write, quoting = WRITERS[writer]
    text = write([*header, *rows])
    try:
        found = read(text, columns=(1, 2))
    except FactorizeError as error:
        assert "--quoting" in str(error)
        assert writer != "minimal"  # a doubled quote always shows itself
        found = read(text, columns=(1, 2), quoting=quoting)
    assert found == rows


@pytest.mark.parametrize("write", [joined, saved])
@seed(30)
@given(rows=ROWS)
def test_sheets_and_corpora_read_quotes_alike(tmp_path, write, rows):
    path = tmp_path / "a.tsv"
    path.write_text(write([("en", "fr"), *rows]))
    try:
        pairs = pairs_of(path)
    except FactorizeError:
        with pytest.raises(FactorizeError, match="quotes"):
            read_table(path, {"en": [], "fr": []})
    else:
        assert [(row["en"], row["fr"]) for row in read_table(path, {"en": [], "fr": []})] == pairs


def test_ntrex_joined_with_paste_gives_the_pairs_of_its_two_files(data, tmp_path):
    files = [data / "parallel/ntrex" / name for name in ("ntrex.en", "ntrex.fr")]
    sides = [path.read_bytes().split(b"\n")[:-1] for path in files]
    path = tmp_path / "a.tsv"
    path.write_bytes(b"".join(b"%s\t%s\n" % pair for pair in zip(*sides, strict=True)))
    assert pairs_of(path) == list(zip(*map(read_sentences, files), strict=True))


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_a_cell_in_quotes_may_be_as_long_as_a_line(read, name, separator):
    rows = [*PLAIN[:2], ('He said "no", ' * 11_000, "Non.")]
    limit = csv.field_size_limit()
    assert read(saved([("en", "fr"), *rows], separator), name) == rows
    assert csv.field_size_limit() == limit


def test_a_stray_quote_does_not_enclose_the_rows_down_to_a_distant_inch_mark():
    between = ["It was cold outside.,Il faisait froid dehors."] * 4000
    lines = ['He left.,"Il est parti.', *between, 'A big screen.,Un écran de 27"']
    rows = list(split_rows(lines, ",", "a.csv"))
    assert len(rows) == len(lines)
    assert rows[0] == (1, [])
