"""One corpus in every format, and the choice of its columns."""

import csv
import gzip
import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.sentences import read_parallel, read_sentences, read_texts

CASES = Path(__file__).with_name("cases")
PAIRS = [
    ("The mayor opened the school yesterday.", "Le maire a inauguré l'école hier."),
    ("She thought that the water was cold.", "Elle pensait que l'eau était froide."),
    ("The union's leader signed the agreement.", "Le chef du syndicat a signé l'accord."),
    ("They lived near the old station.", "Ils habitaient près de l'ancienne gare."),
]
ENGLISH, FRENCH = map(list, zip(*PAIRS, strict=True))


def texts(path, language="fr", **options):
    return [(pair.source, pair.target) for pair in read_pairs(path, language, **options)]


def as_table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_parquet(records, **options):
    arrow = pytest.importorskip("pyarrow")
    stream = io.BytesIO()
    table = arrow.Table.from_pylist(records)
    pytest.importorskip("pyarrow.parquet").write_table(table, stream, **options)
    return stream.getvalue()


def as_xml(pairs, unit, whole):
    return whole.format("\n".join(unit.format(*map(escape, pair)) for pair in pairs))


def hub(pairs):
    return [{"id": str(n), "translation": {"fr": fr, "en": en}} for n, (en, fr) in enumerate(pairs)]


XLIFF_1 = '<xliff><file source-language="en-US" target-language="fr-FR">\n{}</file></xliff>'
XLIFF_2 = '<xliff version="2.0" srcLang="en" trgLang="fr"><file id="f">\n{}</file></xliff>'
SIDES = "<source>{}</source><target>{}</target>"
TMX_UNIT = '<tu><tuv lang="eng"><seg>{}</seg></tuv><tuv lang="fre"><seg>{}</seg></tuv></tu>'
WRITERS = {
    "a.tsv": lambda pairs: "".join(f"{en}\t{fr}\n" for en, fr in [("en", "fr"), *pairs]),
    "a.csv": lambda pairs: as_table([("English", "French"), *pairs]),
    "semicolons.csv": lambda pairs: as_table([("source", "target"), *pairs], delimiter=";"),
    "a.jsonl": lambda pairs: as_jsonl(hub(pairs)),
    "a.parquet": lambda pairs: as_parquet(hub(pairs), row_group_size=2),
    "a.tmx": lambda pairs: as_xml(pairs, TMX_UNIT, "<tmx><body>\n{}</body></tmx>"),
    "a.xlf": lambda pairs: as_xml(pairs, f"<trans-unit>{SIDES}</trans-unit>", XLIFF_1),
    "a.xliff": lambda pairs: as_xml(pairs, f"<unit><segment>{SIDES}</segment></unit>", XLIFF_2),
}


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.mark.parametrize(
    ("name", "lines"),
    [("hub.jsonl", 1), ("pairs.csv", 2), ("memory.xlf", 4), ("three-letters.tmx", 3)],
)
def test_the_same_pairs_and_sentences_from_each_case(name, lines):
    pairs = list(read_pairs(CASES / name, "fr"))
    expected = PAIRS[: 3 if name.endswith("tmx") else 4]  # as many as that case has
    assert [pair[:3] for pair in pairs] == [(n, *pair) for n, pair in enumerate(expected, lines)]
    assert list(read_sentences(CASES / name)) == ENGLISH[: len(expected)]


SENTENCES = st.lists(st.text("aé,;\"'<&\\", min_size=1), min_size=1, max_size=3).map(
    lambda words: f"It {' '.join(words)}."
)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=20)
@given(
    pairs=st.lists(
        st.tuples(SENTENCES, SENTENCES).filter(lambda pair: pair[0] != pair[1]),
        min_size=1,
        max_size=4,
    )
)
def test_any_corpus_comes_back_from_each_format(file, name, pairs):
    assert texts(file(name, WRITERS[name](pairs))) == pairs


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_is_told_without_its_name_and_in_an_archive(file, tmp_path, name):
    content = WRITERS[name](PAIRS)
    assert texts(file("download.gz", content)) == PAIRS
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(f"part2/{name}", WRITERS[name](PAIRS[2:]))
        archive.writestr(f"part1/{name}", WRITERS[name](PAIRS[:2]))
        archive.writestr("README.md", "About it.")
    assert texts(tmp_path / "a.zip") == PAIRS
    assert list(read_pairs(tmp_path / "a.zip", "fr"))[2].document == f"part2/{name}"
    assert list(read_sentences(file(name, content), "reference", language="fr")) == FRENCH


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=20)
@given(start=st.floats(0, 1), length=st.integers(0, 30), junk=st.binary(max_size=4))
def test_a_damaged_file_gives_lines_or_a_message(file, name, start, length, junk):
    whole = file(name, WRITERS[name](PAIRS)).read_bytes()
    cut = int(start * len(whole))
    path = file(name, whole[:cut] + junk + whole[cut + length :])
    with suppress(FactorizeError):
        assert "\n" not in "".join(f"{en}{fr}" for en, fr in texts(path, warn=print))


def test_a_dataset_with_its_test_set_is_not_trained_on_whole(file):
    file("d/dataset_infos.json", "{}")
    folder = file("d/train-00000.jsonl", as_jsonl(hub(PAIRS))).parent
    assert texts(folder) == PAIRS
    file("d/test-00000.jsonl", as_jsonl(hub(PAIRS)))
    with pytest.raises(FactorizeError, match=r"test sets beside .*test-00000\.jsonl"):
        texts(folder)


def test_line_aligned_files_may_end_in_long_codes(file):
    file("d/a.eng_Latn", "Yes\n")
    assert texts(file("d/a.fra_Latn", "Oui\n").parent) == [("Yes", "Oui")]


def test_a_header_with_two_translations_lists_its_columns():
    with pytest.raises(FactorizeError, match=r"It has: src, mt, ref\. .*--columns"):
        texts(CASES / "a.tsv")
    assert texts(CASES / "a.tsv", columns=["src", "REF"]) == PAIRS
    assert texts(CASES / "a.tsv", columns=[1, "3"]) == PAIRS


def test_a_stray_tab_in_one_of_two_lines_is_a_flaw():
    flawed, sound = read_pairs(CASES / "stray-tab.tsv", "fr", warn=print)
    assert "stray-tab.tsv:1: " in flawed.flaw
    assert sound.source == "The inquiry ended in April."


@pytest.mark.parametrize(
    "header",
    [
        ("fr", "en"),
        ("FR-CA", "English (UK)"),
        ("sentence_fra_Latn", "sentence_eng_Latn"),
        ("Français", "Anglais"),
        ("targetText", "sourceText"),
        ("Traduction", "English"),
        ("ref", "src"),
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("separator", ",;\t")
def test_headings_name_the_languages(file, header, separator):
    rows = [("id", *header), *((n, fr, en) for n, (en, fr) in enumerate(PAIRS))]
    assert texts(file("a.csv", as_table(rows, delimiter=separator))) == PAIRS


@pytest.mark.parametrize("header", [[], [("sentence1", "sentence2")], [("text_a", "text_b")]])
def test_two_columns_that_name_no_language_are_read_in_order(file, header):
    assert texts(file("a.csv", as_table([*header, *PAIRS]))) == PAIRS


@pytest.mark.parametrize(
    ("header", "listed"),
    [
        ([("en", "de", "es")], "en, de, es"),
        ([("en", "fr-FR", "fr-CA")], "en, fr-FR, fr-CA"),
        ([], r"1 \('The mayor.*, 3 \(.Le maire"),
    ],
)
def test_columns_in_doubt_are_listed(file, header, listed):
    path = file("a.tsv", as_table([*header, *((*p, p[1]) for p in PAIRS)], delimiter="\t"))
    with pytest.raises(FactorizeError, match=f"cannot tell which columns .* It has: {listed}"):
        texts(path)


def test_a_column_in_another_language_is_not_taken_for_the_target(file):
    with pytest.raises(FactorizeError, match=r"hold en and cs\. It has: English, French"):
        texts(CASES / "pairs.csv", "cs")


def test_rows_that_name_their_languages_are_turned_round_or_lack_a_side(file):
    rows = [
        ("source_lang", "targetLanguage", "source_text", "target_text"),
        ("en-US", "fr-FR", *PAIRS[0]),
        ("fr", "en", *reversed(PAIRS[1])),
        ("en", "de", "Good morning.", "Guten Morgen."),
        ("", "", *PAIRS[2]),
    ]
    assert texts(file("a.csv", as_table(rows))) == [*PAIRS[:2], ("Good morning.", None), PAIRS[2]]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ('<ph id="1">{0}</ph>', "{0}"),
        ('<x id="1" equiv-text="{{ count }}"/>', "{{ count }}"),
        ('<ph id="1" disp="%1$d">%1$d</ph>', "%1$d"),
        ('<x id="1"/>', "{}"),
    ],
)
def test_a_placeholder_that_stands_for_a_word_stays(file, code, text):
    unit = f"<trans-unit>{SIDES}</trans-unit>".format(f"Cut {code} files.", f"Ôter {code} vues.")
    assert texts(file("a.xlf", XLIFF_1.format(unit))) == [
        (f"Cut {text} files.", f"Ôter {text} vues.")
    ]


def test_excels_unicode_text_is_named_as_utf_16(file):
    with pytest.raises(FactorizeError, match="iconv -f UTF-16"):
        texts(file("a.txt", "en\tfr\r\nYes\tOui\r\n".encode("utf-16")))


def test_a_flawed_row_of_csv_spoils_no_other(file):
    text = 'en,fr,\n"Open,Ouvert\nYes, it ran,Oui,\nA b,C d\n"Two\r\nlines","Deux ""x"""\nE f,G h\n'
    pairs = list(read_pairs(file("a.csv", text), "fr", warn=print))
    assert [pair[:3] for pair in pairs] == [
        (2, None, None),
        (3, None, None),
        (4, "A b", "C d"),
        (5, "Two lines", 'Deux "x"'),
        (7, "E f", "G h"),
    ]


def test_odd_records(file):
    lines = [
        '{"en": "Two\\nlines", "fr": ["Deux"], "score": NaN}',
        "",
        '{"en": 2020, "fr": null}',
        '{"en": "A b", "fr": "C d"}',
        '{"en": "A b", "fr": "C d"}',
        '{"en": "Half \\ud83d", "fr": "x"}',
        '{"en": "Alone"}',
        '{"en": "Deep", "fr": ' + "[" * 100_000,
    ]
    pairs = list(read_pairs(file("a.jsonl", "\n".join(lines)), "fr", warn=print))
    assert [pair[:3] for pair in pairs[:2]] == [(1, "Two lines", "Deux"), (3, "2020", None)]
    assert [pair.line for pair in pairs if pair.flaw] == [6, 7, 8]


@pytest.mark.parametrize(
    "text", ['{"en":' * 100_000, json.dumps({"data": ENGLISH}, indent=1)], ids=len
)
def test_deep_nesting_and_one_object_over_many_lines_are_refused(file, text):
    with pytest.raises(FactorizeError, match="not a valid JSON object, or nests too deep"):
        list(read_sentences(file("a.json", text)))


def test_too_many_columns_are_refused(file):
    with pytest.raises(FactorizeError, match="limit of 1,000 columns"):
        texts(file("a.tsv", ("a b\t" * 2000 + "\n") * 3))


@pytest.mark.parametrize(
    ("length", "rows", "message"),
    [(1_000_001, 3, "longer than the limit"), (10_000, 300, "expands past the limit")],
)
def test_parquet_that_repeats_a_long_text_is_refused(file, monkeypatch, length, rows, message):
    path = file("a.parquet", as_parquet([{"en": "a" * length, "fr": "b"}] * rows))
    if rows > 3:
        monkeypatch.setattr("factorize.formats.lines.FREE_EXPANSION_BYTES", 2_000_000)
    with pytest.raises(FactorizeError, match=message):
        texts(path)


@pytest.mark.parametrize("kind", ["large_string", "string_view", "category"])
def test_parquet_as_polars_and_pandas_write_it(tmp_path, kind):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {"source": [*ENGLISH, "Alone"], "target": [*FRENCH, None]}
    arrays = {
        name: arrow.array(values).dictionary_encode()
        if kind == "category"
        else arrow.array(values, getattr(arrow, kind)())
        for name, values in columns.items()
    }
    parquet.write_table(arrow.table({"score": [0.5] * 5, **arrays}), tmp_path / "a.parquet")
    assert texts(tmp_path) == [*PAIRS, ("Alone", None)]


def test_xliff_1_as_trados_writes_it(file):
    units = """
<trans-unit id="1"><source>It ran. It fell.</source>
 <seg-source><mrk mtype="seg" mid="1">It <g id="1">ran</g>.</mrk>
  <mrk mtype="seg" mid="2">It<x id="2" ctype="lb"/>fell.</mrk></seg-source>
 <target><mrk mtype="seg" mid="2">Il <mrk mtype="x-sdl-deleted">chut</mrk>tomba.</mrk>
  <mrk mtype="seg" mid="1">Il <bpt id="1">&lt;b></bpt>courut.</mrk></target>
 <alt-trans><source>Other</source><target>Autre</target></alt-trans><note>Check</note></trans-unit>
<trans-unit id="2"><source><x id="3"/></source></trans-unit>
<trans-unit id="3"><source>New</source><target state="needs-translation">New</target></trans-unit>
<trans-unit id="4"><source>A. B.</source><target>A et B.</target>
 <seg-source><mrk mtype="seg" mid="3">A.</mrk> <mrk mtype="seg" mid="4">B.</mrk></seg-source>
</trans-unit>
<trans-unit id="5"><seg-source><mrk mtype="seg" mid="5">C.</mrk><mrk mtype="seg" mid="6">D.</mrk>
 </seg-source><target><mrk mtype="seg" mid="6">Dé.</mrk></target></trans-unit>"""
    assert texts(file("a.sdlxliff", XLIFF_1.format(units))) == [
        ("It ran.", "Il courut."),
        ("It fell.", "Il tomba."),
        ("New", None),
        ("A. B.", "A et B."),
        ("C.", None),
        ("D.", "Dé."),
    ]


def test_xliff_2_from_the_other_language(file):
    unit = """<unit id="1" xmlns:mtc="m"><mtc:matches><mtc:match ref="#s">
<source>Autre</source><target>Other</target></mtc:match></mtc:matches>
<originalData><data id="d">&lt;b></data></originalData>
<segment><source>Il <pc id="1">courut</pc><ph id="2" type="fmt" subType="xlf:lb"/>loin.</source>
<target>It <sc id="1"/>ran<ec startRef="1"/><cp hex="000B"/>far.</target></segment>
<ignorable><source> </source></ignorable></unit>"""
    text = XLIFF_2.replace('srcLang="en" trgLang="fr"', 'srcLang="fr" trgLang="en"').format(unit)
    assert texts(file("a.xlf", text.encode("utf-16"))) == [("It ran far.", "Il courut loin.")]
    with pytest.raises(FactorizeError, match="Its languages are: en, fr"):
        texts(file("a.xlf", text), "de")


def test_xliff_need_not_name_its_target_language(file):
    path = file("a.xlf", WRITERS["a.xlf"](PAIRS).replace(' target-language="fr-FR"', ""))
    assert texts(path) == PAIRS
    assert list(read_sentences(path, "reference", language="fr")) == FRENCH


def test_a_field_picks_the_translation():
    path = CASES / "output.jsonl"
    with pytest.raises(FactorizeError, match=r"It has: id, src, mt\. Name it with --field"):
        list(read_sentences(path, "translation", language="fr"))
    rows = read_parallel([(path, "source"), (path, "translation")], language="fr", field="mt")
    assert next(rows) == (ENGLISH[0], "Le maire a ouvert l'école hier.")


def test_a_translation_is_never_its_own_reference():
    files = [
        (CASES / "../cases/output.jsonl", "reference"),
        (CASES / "output.jsonl", "translation"),
    ]
    with pytest.raises(FactorizeError, match="which field holds the reference"):
        read_texts(files, language="fr", field="mt")
    files = [(CASES / "a.tsv", "reference"), (CASES / "a.tsv", "translation")]
    (reference,), (output,) = read_texts(files, language="fr", field="mt").of_file
    assert reference.lines == FRENCH != output.lines


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text\n"Yes, it ran."\n\nIt fell.\n'),
        ("a.csv", "Yes, it ran.\n\nIt fell.\n"),
        ("a.tsv", "1\tYes, it ran.\n2\t\n3\tIt fell.\n"),
        ("a.jsonl", '"Yes, it ran."\n""\n"It fell."\n'),
        ("a.txt", as_jsonl({"id": "a-1", "out": t} for t in ["Yes, it ran.", None, "It fell."])),
    ],
)
def test_the_only_text_of_a_file_is_read_with_its_empty_lines(file, name, content):
    assert list(read_sentences(file(name, content), "translation")) == [
        "Yes, it ran.",
        "",
        "It fell.",
    ]


def test_a_first_line_of_json_is_only_a_systems_error(file):
    lines = ['{"translation": "Oui"}', "Il courut."]
    assert list(read_sentences(file("out.fr", "\n".join(lines)), "translation")) == lines


def test_a_web_page_is_read_only_by_those_who_keep_its_tags(file):
    lines = ["<!DOCTYPE html>", "<html><p>Not found</p></html>"]
    path = file("a.en", "\n".join(lines))
    with pytest.raises(FactorizeError, match="no sentences"):
        list(read_sentences(path))
    assert list(read_sentences(path, keep_markup=True)) == lines


def test_wmt_gives_every_system_and_reference_without_the_test_suite(file):
    path, whole = CASES / "test.xml", file("out.fr", "".join(f"{n}\n" for n in range(12)))
    found = read_texts([(path, "reference"), (path, "translation"), (whole, "translation")])
    references, systems, (plain,) = found.of_file
    assert [(each.author, each.lines[0][:11]) for each in references] == [
        ("A", "Le maire a "),
        ("B", "La mairesse"),
    ]
    assert [(each.author, len(each.lines)) for each in systems] == [("first", 8), ("second", 8)]
    assert systems[1].lines[:4] == FRENCH
    assert plain.lines == list("01234567")
    assert found.domains == ["news"] * 4 + ["social"] * 4
    assert (found.source[:4], found.kept) == (ENGLISH, [True] * 8 + [False] * 4)


def test_a_gap_is_filled_in_a_second_reference_and_refused_in_a_system(file):
    lines = (CASES / "test.xml").read_text().split("\n")
    kept = [line for line in lines if not ("L'entreprise" in line and '"B"' in line)]
    path = file("a.xml", "\n".join(kept))
    ((first, second),) = read_texts([(path, "reference")]).of_file
    assert first.lines[4:] == second.lines[4:] != []
    file("a.xml", "\n".join(k for k in kept if not ("L'entreprise" in k and '"second"' in k)))
    with pytest.raises(FactorizeError, match="no segment 1 of the document b by second"):
        read_texts([(path, "reference"), (path, "translation")])
