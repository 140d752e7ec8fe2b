import gzip
import zipfile
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.pairs import AlignedText, document_of
from factorize.formats.sentences import read_sentences
from factorize.formats.units import Pair

TMX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en"/><body>
<tu><note>Not text</note>
 <tuv xml:lang="FR-ca"><seg>Il a
   dîné &amp; ri.</seg></tuv>
 <tuv xml:lang="EN-GB"><seg>He <bpt i="1">&lt;b title="<sub>x</sub>"></bpt><hi>dined</hi><ept
  i="1">&lt;/b></ept>&#10;and laughed.</seg></tuv></tu>
<tu><tuv lang="en"><seg>Alone</seg></tuv><tuv xml:lang="fry"><seg>Allinne</seg></tuv></tu>
</body></tmx>"""
DOCUMENTS = {
    "en/a.xml": '<text><s id="1">It rained.</s><s id="2">We left.</s><s id="3">Bye.</s></text>',
    "fr/a.xml": '<text><s id="1">Il pleuvait, nous partîmes.</s></text>',
}
XCES = """<cesAlign>
<linkGrp fromDoc="en/a.xml.gz" toDoc="fr/a.xml.gz">
<link xtargets="1 2;1"/>
<link xtargets="3;"/>
</linkGrp></cesAlign>"""
LINKED = [
    Pair(3, "It rained. We left.", "Il pleuvait, nous partîmes.", "en/a.xml.gz"),
    Pair(4, "Bye.", None, "en/a.xml.gz"),
]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode() if isinstance(content, str) else content
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


@pytest.fixture
def documents(tmp_path):
    for name, text in DOCUMENTS.items():
        write(tmp_path / name, text)
    return tmp_path


def test_unequal_sides_are_refused_with_both_counts(tmp_path):
    text = AlignedText([write(tmp_path / "a.en", "1\n2\n3"), write(tmp_path / "a.fr.gz", "1\n2\n")])
    with pytest.raises(FactorizeError, match=r"a\.en has 3, .*a\.fr\.gz has 2"):
        list(text)


def test_a_tmx_given_as_both_texts_stays_aligned(tmp_path):
    path = write(tmp_path / "a.tmx", TMX.format("UTF-8"))
    assert [pair[1:3] for pair in AlignedText([path, path], "fr")] == [
        ("He dined and laughed.", "Il a dîné & ri."),
        ("Alone", ""),
    ]


def test_zip_gives_pairs_and_documents(tmp_path):
    members = {
        "README": "",
        "UN.en-fr.en": "\ufeffYes\r\nNo",
        "UN.en-fr.fr": "Oui\nNon\n",
        "UN.en-fr.ids": "en/a.xml.gz\tfr/a.xml.gz\t1\t1\nen/b.xml.gz\tfr/b.xml.gz\t1\t1\n",
        "__MACOSX/._UN.en-fr.en": "",
    }
    text = read_pairs(write_zip(tmp_path / "a.zip", members), "fr", documents=True)
    assert list(text) == [Pair(1, "Yes", "Oui", "en/a.xml.gz"), Pair(2, "No", "Non", "en/b.xml.gz")]


def test_zip_faults_are_named(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"a.en": "Yes", "a.de": "Ja"})
    with pytest.raises(FactorizeError, match=r"\.fr, but it holds a\.de, a\.en.*--language"):
        read_pairs(path, "fr")
    with pytest.raises(FactorizeError, match="cut short"):
        read_pairs(write(path, path.read_bytes()[:-30]), "fr")


def test_a_zip_bomb_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("factorize.formats.lines.FREE_EXPANSION_BYTES", 1000)
    path = write_zip(tmp_path / "a.zip", {"a.en": "\n" * 10**6, "a.fr": "\n" * 10**6})
    with pytest.raises(FactorizeError, match="expands past the limit"):
        read_pairs(path, "fr").count()


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_tmx_codes_markup_and_encodings(tmp_path, encoding):
    path = write(tmp_path / "a.tmx.gz", TMX.format(encoding).encode(encoding))
    assert list(read_pairs(path, "fr")) == [
        Pair(4, "He dined and laughed.", "Il a dîné & ri.", ""),
        Pair(9, "Alone", None, ""),
    ]


def test_tmx_without_the_language_lists_those_it_has(tmp_path):
    with pytest.raises(FactorizeError, match="EN-GB, FR-ca, en, fry"):
        list(read_pairs(write(tmp_path / "a.tmx", TMX.format("UTF-8")), "cs"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<d>\n<s>a & b</s></d>", "a.xml:2: malformed XML"),
        ("<d>\n\n<s>cut sho", "a.xml:3: malformed XML"),
        ("", "a.xml:1: malformed XML"),
        ('<!DOCTYPE d [<!ENTITY e "x">]><d><s>&e;</s></d>', "entity &e; is not expanded"),
        ('<!DOCTYPE d [<!ENTITY e SYSTEM "other.txt">]><d/>', "entity &e; is not expanded"),
        ('<!DOCTYPE d SYSTEM "d.dtd"><d><s>&nbsp;</s></d>', "entity &nbsp; is not expanded"),
        ('<?xml version="1.0" encoding="klingon"?><d/>', "cannot read its encoding"),
        ("<d>" * 1000, "deeper than the limit of 200"),
        ("<s>" + "a" * 2_000_000, "longer than the limit of 1,000,000"),
        ('<s id="' + "a" * 11_000_000, "longer than the limit of 10,000,000"),
        ("<s>a<s>b</s></s>", "inside another"),
        ("<d>text</d>", "no sentences"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_xml_is_refused(tmp_path, text, message):
    with pytest.raises(FactorizeError, match=message):
        list(read_sentences(write(tmp_path / "a.xml", text)))


def test_multiun_sentences_are_one_line_each(tmp_path):
    text = '<DOC><p n="1">Title<s n="1">It\n met.</s><s n="2"/><s n="3">A&#13;B</s></p></DOC>'
    assert list(read_sentences(write(tmp_path / "a.xml", text))) == ["It met.", "", "A B"]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        (
            "Europe ' s aid did n't ( yet ) come , he said .",
            "Europe's aid didn't (yet) come, he said.",
        ),
        ("L ' aide d' aujourd ' hui vient -elle", "L'aide d'aujourd'hui vient-elle"),
        ("a ' fair ' deal of .5", "a ' fair ' deal of .5"),
    ],
)
def test_tokens_are_joined_as_text(tmp_path, tokens, text):
    words = "".join(f"<w>{token}</w>" for token in tokens.split())
    assert list(read_sentences(write(tmp_path / "a.xml", f"<s>{words}</s>"))) == [text]


def test_xces_finds_documents_plain_or_compressed(documents):
    (documents / "fr/a.xml").unlink()
    write(documents / "fr/a.xml.gz", DOCUMENTS["fr/a.xml"])
    assert list(read_pairs(write(documents / "en-fr.xml.gz", XCES), "fr")) == LINKED


def test_xces_finds_documents_in_zips(tmp_path):
    for name, text in DOCUMENTS.items():
        write_zip(tmp_path / f"{name[:2]}.zip", {f"UN/raw/{name}": text})
    assert list(read_pairs(write(tmp_path / "en-fr.xml", XCES), "fr")) == LINKED


def test_xces_with_english_second(documents):
    links = '<cesAlign><linkGrp fromDoc="fr/a.xml" toDoc="en/a.xml"><link xtargets="1;2"/>'
    (pair,) = read_pairs(write(documents / "x.xml", f"{links}</linkGrp></cesAlign>"), "fr")
    assert (pair.source, pair.target) == ("We left.", "Il pleuvait, nous partîmes.")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 2;1", "1 2;7", "x.xml:3: fr/a.xml.gz has no sentence with the id '7'"),
        ("1 2;1", "1 2", "x.xml:3: a link needs xtargets"),
        ("fr/a", "fr/b", "cannot find fr/b.xml.gz"),
        ("fr/a", "de/a", "Check --language"),
        ("fr/a", "../a", "outside the alignment's folder"),
        ("cesAlign", "text", "no sentence pairs"),
    ],
)
def test_xces_faults_are_named(documents, old, new, message):
    with pytest.raises(FactorizeError, match=message):
        list(read_pairs(write(documents / "x.xml", XCES.replace(old, new)), "fr"))


def test_the_opus_sample(data):
    pairs = list(read_pairs(data / "treetagger/opus-europarl/en-fr.xml", "fr"))
    assert len(pairs) == 553
    assert sum(None in (pair.source, pair.target) for pair in pairs) == 2


@given(st.lists(st.text("a&<'\n\r\t \u2028\x85"), min_size=1))
def test_no_xml_text_can_add_a_line(tmp_path_factory, texts):
    xml = "".join(f"<s>{escape(text)}</s>" for text in texts)
    path = write(tmp_path_factory.getbasetemp() / "lines.xml", f"<d>{xml}</d>")
    assert list(read_sentences(path)) == [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize("kind", ["tmx", "xces", "zip"])
@given(cuts=st.tuples(st.floats(0, 1), st.integers(0, 30)), junk=st.binary(max_size=4))
def test_a_damaged_file_gives_lines_or_a_message(documents, kind, cuts, junk):
    path = documents / "damaged"
    zipped = write_zip(path, {"a.en": "Yes\n", "a.fr": "Oui\n"}).read_bytes()
    whole = {"tmx": TMX.format("UTF-8").encode(), "xces": XCES.encode(), "zip": zipped}[kind]
    start = int(cuts[0] * len(whole))
    write(path, whole[:start] + junk + whole[start + cuts[1] :])
    with suppress(FactorizeError):
        pairs = list(read_pairs(path, "fr"))
        assert "\n" not in "".join(f"{pair.source}{pair.target}{pair.document}" for pair in pairs)


@pytest.mark.parametrize(
    ("line", "document"),
    [
        ("en/a b.xml.gz\tfr/a b.xml.gz\t1\t1", "en/a b.xml.gz"),
        ("1990/trans/wp_29/14 en:6:1 en:6:2 fr:5:1", "1990/trans/wp_29/14"),
        ("Sitting of 3 May ", "Sitting of 3 May"),
    ],
)
def test_the_document_of_a_line(line, document):
    assert document_of(line) == document


def test_a_list_of_documents_is_no_table_whatever_its_name(tmp_path):
    sides = [write(tmp_path / "a.en", "\ufeffYes\r\nNo"), write(tmp_path / "a.fr", "Oui\nNon\n")]
    pairs = AlignedText([*sides, write(tmp_path / "documents.tsv", "a\tnews\nb\tchat\n")])
    assert list(pairs) == [Pair(1, "Yes", "Oui", "a"), Pair(2, "No", "Non", "b")]


def memory_of(*english):
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>é</seg></tuv></tu>\n'
    return f"<tmx><header/><body>\n{''.join(map(unit.format, english))}</body></tmx>"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("<ph>&lt;br/&gt;</ph>", " "),
        ('<ph x="1">\\t</ph>', " "),
        ("<ph>\n</ph>", " "),
        ("<ph>{\\line }</ph>", " "),
        ("<ph>&lt;w:tab/&gt;</ph>", " "),
        ("<ph>&amp;nbsp;</ph>", " "),
        ('<ph type="lb">{1}</ph>', " "),
        ('<ept i="1">&lt;/LI&gt;</ept><bpt i="2">&lt;li&gt;</bpt>', " "),
        ('<ph x="1"/>', " "),
        ('<x id="1"/>', " "),
        ('<x ctype="lb"/>', " "),
        ('<ph>&lt;x id="1" ctype="lb"/&gt;</ph>', " "),
        ('<ph type="x-linefeed"/>', " "),
        ("<ph>&lt;br1/&gt;</ph>", " "),
        ("<ph>&lt;x1/&gt;</ph>", " "),
        ("<ph>&lt;SoftReturn/&gt;</ph>", " "),
        ("<ph>\\u000a</ph>", " "),
        ("<ph>&amp;#8232;</ph>", " "),
        ("&#xB;", " "),
        ("\x0c", " "),
        ("<ph>&lt;w:noBreakHyphen/&gt;</ph>", "-"),
        ("<ph>\\-</ph>", ""),
        ('<ph type="index"/>', ""),
        ("<ph>&lt;wbr&gt;</ph>", ""),
        ('<bpt i="1">&lt;g1&gt;</bpt>', ""),
        ('<bpt i="1">&lt;b&gt;</bpt>', ""),
        ('<bpt i="1">{\\pard\\b </bpt>', ""),
        ('<bpt i="1" type="bold"/>', ""),
    ],
)
def test_a_tmx_code_for_a_break_is_a_space(tmp_path, code, text):
    (pair,) = read_pairs(write(tmp_path / "a.tmx", memory_of(f"one{code}two")), "fr")
    assert pair.source == f"one{text}two"


def test_a_tmx_placeholder_splits_no_number(tmp_path):
    (pair,) = read_pairs(write(tmp_path / "a.tmx", memory_of("<ph/>3<ph/>000<ph/>.")), "fr")
    assert pair.source == "3000."


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
@pytest.mark.parametrize("flaw", ["R&D", "<b>", "&nbsp;", "&#xD83D;", "<!--", '<a b="'])
@pytest.mark.parametrize("place", [0, 2])
def test_a_flawed_tmx_unit_is_dropped_and_named(tmp_path, encoding, flaw, place):
    english = ["A", "B"]
    english.insert(place, flaw)
    text = f'<?xml version="1.0" encoding="{encoding}"?>{memory_of(*english)}'
    warnings = []
    pairs = list(
        read_pairs(write(tmp_path / "a.tmx", text.encode(encoding)), "fr", warn=warnings.append)
    )
    assert [pair.line for pair in pairs] == [2, 3, 4]
    assert [pair[1:3] for pair in pairs if not pair.flaw] == [("A", "é"), ("B", "é")]
    assert "1 of 3 units" in warnings[0]
    assert f"a.tmx:{place + 2}: " in warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (memory_of("A", "&", "&"), "2 of 3 units cannot be read"),
        (memory_of("A", "B", "C")[:-30], "a.tmx:4: .*cut short"),
        (memory_of("A", "B", "&")[:-30], "cut short"),
    ],
    ids=["mostly flaws", "cut short", "flawed and cut short"],
)
def test_a_tmx_past_saving_is_refused(tmp_path, text, message):
    with pytest.raises(FactorizeError, match=message):
        list(read_pairs(write(tmp_path / "a.tmx", text), "fr", warn=print))


def test_a_zip_of_tmx_files(tmp_path):
    members = {"b.TMX": memory_of("B").encode("utf-16"), "a.tmx": memory_of("A"), "LICENSE": ""}
    path = write_zip(tmp_path / "a.tmx.zip", members)
    assert [pair.source for pair in read_pairs(path, "fr")] == ["A", "B"]
    warnings = []
    pairs = read_pairs(write_zip(path, members | {"aa.tmx": "<"}), "fr", warn=warnings.append)
    assert [pair.source for pair in pairs] == ["A", None, "B"]
    assert "aa.tmx:1: malformed" in warnings[0]


@pytest.mark.parametrize(
    ("group", "cause"),
    [
        ('fromDoc="en/a.xml" toDoc="fr/a.xml"><link xtargets="9;1"/>', "no sentence with the id"),
        ('fromDoc="en/a.xml" toDoc="fr/a.xml"><link xtargets="1"/>', "needs xtargets"),
        ('fromDoc="en/bad.xml" toDoc="fr/a.xml"><link xtargets="1;1"/>', "bad.xml:1: malformed"),
        ('fromDoc="en/gone.xml" toDoc="fr/a.xml"><link xtargets="1;1"/>', "cannot find en/gone"),
    ],
)
def test_a_flawed_link_or_document_is_dropped_and_named(documents, group, cause):
    write(documents / "en/bad.xml", '<text><s id="1">1 < 2</s></text>')
    links = XCES.replace("<cesAlign>", f"<cesAlign><linkGrp {group}</linkGrp>")
    warnings = []
    flawed, *pairs = read_pairs(write(documents / "x.xml", links), "fr", warn=warnings.append)
    assert (flawed[:3], pairs) == ((1, None, None), LINKED)
    assert cause in flawed.flaw
    assert "1 of 3 links" in warnings[0]


@pytest.mark.parametrize("root", ["UN/raw", "UN/xml", "raw", "{language}/UN/raw"])
def test_xces_finds_the_folders_that_zips_unpack_to(tmp_path, root):
    for name, text in DOCUMENTS.items():
        write(tmp_path / root.format(language=name[:2]) / name, text)
    assert list(read_pairs(write(tmp_path / "en-fr.xml", XCES), "fr")) == LINKED


def test_xces_never_takes_a_document_of_another_corpus(tmp_path):
    other = '<text><s id="1">Other.</s><s id="2">Other.</s><s id="3">Other.</s></text>'
    write_zip(tmp_path / "Books_en.zip", {"Books/raw/en/a.xml": other})
    write_zip(tmp_path / "fr.zip", {"UN/raw/fr/a.xml": DOCUMENTS["fr/a.xml"]})
    links = write(tmp_path / "en-fr.xml", XCES)
    with pytest.raises(FactorizeError, match=r"Books_en\.zip.* and .*fr\.zip.*different corpora"):
        list(read_pairs(links, "fr", warn=print))
    write_zip(tmp_path / "en.zip", {"UN/raw/en/a.xml": DOCUMENTS["en/a.xml"]})
    assert list(read_pairs(links, "fr")) == LINKED

    write_zip(tmp_path / "Books_fr.zip", {"Books/raw/fr/a.xml": other})
    with pytest.raises(FactorizeError, match=r"Books_en\.zip.* and .*/en\.zip.*could both be"):
        list(read_pairs(links, "fr", warn=print))
    named = write(tmp_path / "UN_latest_xml_en-fr.xml", XCES)
    assert list(read_pairs(named, "fr")) == LINKED

    write_zip(tmp_path / "UN_v2_en.zip", {"UN/raw/en/a.xml": other})
    with pytest.raises(FactorizeError, match=r"UN_v2_en\.zip.*could both be"):
        list(read_pairs(named, "fr", warn=print))


TABBED = [("It ran.", "Il courut."), ('"Go," he said.', "« Va »"), ("No", "Non"), ("Yes", "Oui")]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{en}\t{fr}\n"),
        ("", "{en}\t{fr}\tCC-BY 2.0 (France)\t0.9\r\n"),
        ("", "1.2{n}\t{en}\t{fr}\n"),
        ("", "{n}\t{en}\t{n}7\t{fr}\n"),
        ("", "en\tfr\t{en}\t{fr}\n"),
        ("", "http://a.example/en\thttp://a.example/fr\t{en}\t{fr}\n"),
        ("", "{en}\t{fr}\t\t\n"),
        ("\ufeffsource\ttarget\n", "{en}\t{fr}\n"),
        ("My corpus\n\nFrench\tNote\tEN-GB\n", "{fr}\tchecked twice\t{en}\n"),
        ("", "{quoted}\t{fr}\n"),
    ],
)
def test_tabbed_pairs_as_corpora_and_spreadsheets_have_them(tmp_path, header, row):
    rows = [
        row.format(n=n, en=en, fr=fr, quoted='"' + en.replace('"', '""') + '"' if '"' in en else en)
        for n, (en, fr) in enumerate(TABBED)
    ]
    path = write(tmp_path / "a.tsv.gz", header + "".join(rows))
    assert [pair[1:3] for pair in read_pairs(path, "fr")] == TABBED


def test_a_line_with_too_few_or_too_many_tabs_is_dropped_and_named(tmp_path):
    path = write(tmp_path / "a.tsv", "It ran\tIl courut\n" * 8 + "No tab\n\nIt\tran\tIl courut\n")
    warnings = []
    pairs = list(read_pairs(path, "fr", warn=warnings.append))
    assert [pair.line for pair in pairs if pair.flaw] == [9, 11]
    assert "2 of 11 units" in warnings[0]


def test_tabbed_columns_can_be_named(tmp_path):
    path = write(tmp_path / "a.tsv", "Oui\tJa\tYes\n")
    assert list(read_pairs(path, "fr", columns=(3, 1))) == [Pair(1, "Yes", "Oui", "")]
    with pytest.raises(FactorizeError, match="no column 4"):
        list(read_pairs(path, "fr", warn=print, columns=(4, 1)))
    with pytest.raises(FactorizeError, match="one column only"):
        list(read_pairs(write(path, "Yes,Oui\n"), "fr"))


def test_a_spreadsheet_cell_with_line_breaks_is_one_sentence(tmp_path):
    path = write(tmp_path / "a.tsv", 'A\tB\n"It\n\nran"\t"Il\ncourut"\nC\tD\n')
    assert [pair[:3] for pair in read_pairs(path, "fr")] == [
        (1, "A", "B"),
        (2, "It ran", "Il courut"),
        (6, "C", "D"),
    ]


@given(st.lists(st.tuples(*[st.text('"x ').map("{}x.".format)] * 2), min_size=1))
def test_no_open_quote_joins_two_pairs(tmp_path_factory, rows):
    lines = "".join(f"{source}\t{target}\n" for source, target in rows)
    path = write(tmp_path_factory.getbasetemp() / "quotes.tsv", lines)
    assert [pair[1:3] for pair in read_pairs(path, "fr", columns=(1, 2))] == rows


RAIN = ("It rained in the night.", "Il a plu pendant la nuit.")


@pytest.mark.parametrize("header", ["", "sentence1\tsentence2\n"])
@pytest.mark.parametrize("order", [1, -1])
def test_of_two_unnamed_columns_the_english_one_is_the_source(tmp_path, header, order):
    path = write(tmp_path / "a.tsv", header + ("\t".join(RAIN[::order]) + "\n") * 3)
    assert [pair[1:3] for pair in read_pairs(path, "fr")] == [RAIN] * 3


def test_a_row_that_names_its_direction_is_turned_round_only_once(tmp_path):
    path = write(tmp_path / "a.tsv", f"fr-en\t{RAIN[1]}\t{RAIN[0]}\n" * 3)
    assert [pair[1:3] for pair in read_pairs(path, "fr")] == [RAIN] * 3


@pytest.mark.parametrize("text", ["Oui\tYes\nNon\tNo\n", "chat\tcat\nchien\tdog\nmaison\thouse\n"])
def test_columns_too_short_to_show_their_languages_are_not_read_by_order(tmp_path, text):
    with pytest.raises(FactorizeError, match=r"cannot tell which columns .* English first"):
        list(read_pairs(write(tmp_path / "a.tsv", text), "fr"))


@pytest.mark.parametrize("sound_rows", [1, 2, 3, 20])
def test_a_stray_tab_never_mispairs_its_line(tmp_path, sound_rows):
    text = "It rained.\tIl pleuvait.\n" * sound_rows + "We left\tearly.\tNous partîmes tôt.\n"
    warnings = []
    pairs = list(read_pairs(write(tmp_path / "a.tsv", text), "fr", warn=warnings.append))
    assert [pair.target for pair in pairs] == ["Il pleuvait."] * sound_rows + [None]
    assert "tab inside a sentence" in warnings[0]
