import gzip
import io
import os
import tarfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats import archives
from factorize.formats.corpus import read_pairs
from factorize.formats.pairs import AlignedText
from factorize.formats.sentences import read_parallel, read_sentences
from factorize.formats.units import Pair

CONTAINERS = ["folder", "a.zip", "a.tar", "a.tgz", "a.tar.xz"]


def pack(path, files):
    """Write the files, in the order given, as the kind of archive that `path` names."""
    files = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    elif path.suffix:
        with tarfile.open(path, {".tar": "w", ".tgz": "w:gz", ".xz": "w:xz"}[path.suffix]) as tar:
            for name, data in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                tar.addfile(entry, io.BytesIO(data))
    else:
        for name, data in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    return path


def document(*sentences):
    body = "".join(f'<s n="{n}">{text}</s>\n' for n, text in enumerate(sentences, 1))
    return f'<?xml version="1.0"?>\n<DOC><text><body><p n="1">\n{body}</p></body></text></DOC>'


def sgml(documents, root="srcset", sysid="ref"):
    lines = [f'<{root} setid="toy" srclang="any">']
    for name, sentences in documents.items():
        lines += [f'<doc sysid="{sysid}" docid="{name}" genre="news">', "<p>"]
        lines += [f'<seg id="{n}">{text}</seg>' for n, text in enumerate(sentences, 1)]
        lines += ["</p>", "</doc>"]
    return "\n".join([*lines, f"</{root}>", ""])


WMT_XML = """<?xml version="1.0" encoding="utf-8"?>
<dataset id="toy"><collection id="general">
<doc id="one" origlang="en">
 <src lang="en"><p><seg id="1">Salt &amp; pepper came.</seg><seg id="2">It rained.</seg></p></src>
 <ref lang="fr" translator="A"><p><seg id="1">Sel.</seg><seg id="2">Il a plu.</seg></p></ref>
 <ref lang="fr" translator="B"><p><seg id="1">Poivre.</seg><seg id="2">Pluie.</seg></p></ref>
 <hyp lang="fr" system="X"><p><seg id="1">Le sel.</seg><seg id="2"/></p></hyp>
</doc>
<doc id="suite" testsuite="terms"><src lang="en"><p><seg id="1">A term.</seg></p></src></doc>
</collection></dataset>"""


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


@pytest.mark.parametrize("container", CONTAINERS)
def test_documents_come_in_the_order_of_their_names(tmp_path, container):
    files = {
        "un/xml/en/2002/A-en.xml": document("Fourth."),
        "un/xml/en/2001/B-en.xml.gz": gzip.compress(document("Third.").encode()),
        "un/xml/en/2001/A-en.xml": document("First.", "Second."),
        "un/xml/en/2001/._A-en.xml": b"\0\5",
        "un/xml/en/2001/empty-en.xml": document(),
        "un/README": "About it.",
        "un/extract.py": "pass",
        "un/notes.en": "Not the corpus.",
    }
    sentences = read_sentences(pack(tmp_path / container, files))
    assert list(sentences) == ["First.", "Second.", "Third.", "Fourth."]


def test_a_flawed_document_is_dropped_whole_and_named(tmp_path):
    files = {"a.xml": document("A."), "b.xml": document("B.", "1 < 2"), "c.xml": document("C.")}
    path, warnings = pack(tmp_path / "a.tgz", files), []
    assert list(read_sentences(path, warn=warnings.append)) == ["A.", "C."]
    assert "1 of 3 documents" in warnings[0]
    assert "a.tgz/b.xml:4: malformed" in warnings[0]
    with pytest.raises(FactorizeError, match=r"b\.xml:4"):  # dropping it would mispair the rest
        list(read_parallel([(path, "source"), (path, "reference")], warn=warnings.append))
    mostly_flaws = pack(tmp_path / "b.tgz", files | {"c.xml": "<"})
    with pytest.raises(FactorizeError, match="2 of 3 documents cannot be read"):
        list(read_sentences(mostly_flaws, warn=warnings.append))


def test_only_the_raw_english_of_an_unpacked_corpus_is_read(tmp_path):
    files = {
        "UN/raw/en/a.xml": document("It ran."),
        "UN/raw/fr/a.xml": document("Il courut."),
        "UN/xml/en/a.xml": document("<w>It</w><w>ran</w>"),
    }
    warnings = []
    assert list(read_sentences(pack(tmp_path / "d", files), warn=warnings.append)) == ["It ran."]
    assert "only 1 of its 3" in warnings[0]


def test_a_link_back_into_a_folder_is_followed_once(tmp_path):
    folder = pack(tmp_path / "d", {"a.xml": document("A."), "sub/b.xml": document("B.")})
    (folder / "sub/up").symlink_to(folder)
    assert list(read_sentences(folder)) == ["A.", "B."]


@pytest.mark.parametrize("spooled", [0, 10**6])
@pytest.mark.parametrize("container", CONTAINERS)
def test_the_un_parallel_corpus_with_its_ids(tmp_path, monkeypatch, container, spooled):
    monkeypatch.setattr(archives, "MAX_SPOOLED_BYTES", spooled)
    monkeypatch.setattr("factorize.formats.lines.BLOCK_BYTES", 700)
    numbers = range(200)
    files = {
        "./en-fr/UNv1.0.en-fr.ids": "".join(
            f"2001/a/{n // 9} en:{n}:1 fr:{n}:1\n" for n in numbers
        ),
        "./en-fr/UNv1.0.en-fr.fr": "".join(f"Été {n}\n" for n in numbers),
        "./en-fr/UNv1.0.en-fr.en": "".join(f"Summer {n}\n" for n in numbers),
        "./en-fr/README.en": "About it.",
    }
    path = pack(tmp_path / container, files)
    text = read_pairs(path, "fr", documents=True)
    assert list(text) == [
        Pair(n + 1, f"Summer {n}", f"Été {n}", f"2001/a/{n // 9}") for n in numbers
    ]
    assert list(read_sentences(path)) == [f"Summer {n}" for n in numbers]


def test_an_archive_of_several_language_pairs_gives_the_matching_english(tmp_path):
    files = {"un.es-en.en": "No", "un.es-en.es": "No", "un.fr-en.fr": "Oui"}
    path = pack(tmp_path / "a.tgz", files | {"un.fr-en.en.gz": gzip.compress(b"Yes")})
    assert list(read_pairs(path, "fr")) == [Pair(1, "Yes", "Oui", "")]


@given(st.integers(600, 3100))
def test_a_tar_that_is_cut_short_never_passes_for_whole(tmp_path_factory, size):
    path = tmp_path_factory.getbasetemp() / "cut.tar"
    os.truncate(pack(path, {f"{name}.xml": document("It ran.") for name in "abc"}), size)
    with pytest.raises(FactorizeError, match="cut short"):
        list(read_sentences(path))


@pytest.mark.parametrize(
    ("name", "files", "message"),
    [
        ("a.zip", {"[Content_Types].xml": "<a/>", "xl/a.xml": "<s>1</s>"}, "workbook"),
        ("a.zip", {"a.txt": "A", "b.txt": "B"}, r"holds a\.txt, b\.txt"),
        ("a.zip", {"a.tmx": "<tmx version='1.4'/>"}, "no unit has text in en"),
        ("d", {"README": ""}, "holds nothing"),
    ],
)
def test_an_archive_of_something_else_is_named(tmp_path, name, files, message):
    with pytest.raises(FactorizeError, match=message):
        list(read_sentences(pack(tmp_path / name, files)))


def test_a_part_of_a_download_says_how_to_join_it(file):
    with pytest.raises(FactorizeError, match=r"cat UN\.tar\.gz\.\* > UN\.tar\.gz"):
        list(read_sentences(file("UN.tar.gz.00", b"\x1f\x8b")))


def test_sgml_as_wmt_and_nist_write_it(file):
    text = (
        '\ufeff<SRCSET setid=toy>\r\n<DOC docid="a">\r\n'
        "<hl><seg id=1> R&D cost <5 &amp; more </seg></hl>\r\n"
        '<seg id="2">Two\r\nlines &amp;lt; &#233;&copy</seg><seg id="3"></seg><seg id="4"/>'
        "\r\n</DOC></SRCSET>"
    )
    assert list(read_sentences(file("test.txt.gz", gzip.compress(text.encode())))) == [
        "R&D cost <5 & more",
        "Two lines &lt; é&copy",
        "",
        "",
    ]


def test_nists_xml_with_a_comment_and_literal_text(file):
    text = (
        '<?xml version="1.0"?>\n<!-- one <seg\n> a sentence -->\n<mteval><srcset><doc docid="a">'
        '<seg id="1"><![CDATA[R&amp;D cost <5.]]></seg></doc></srcset></mteval>'
    )
    assert list(read_sentences(file("test.xml", text))) == ["R&amp;D cost <5."]


@pytest.mark.parametrize("line", ["<p> starts a paragraph.", "<doc id='1'>", "<dataset> is a tag."])
def test_text_that_starts_with_a_tag_stays_text(file, line):
    assert list(read_sentences(file("a.en", f"{line}\nIt ran.\n"))) == [line, "It ran."]


def test_documents_are_matched_by_id_in_the_order_of_the_source(file):
    files = [
        (file("ref.sgm", sgml({"b": ["Trois"], "a": ["Un", "Deux"]}, "refset")), "reference"),
        (file("out.fr", "1\n2\n3\n"), "translation"),
        (file("src.sgm", sgml({"a": ["One", "Two"], "b": ["Three"]})), "source"),
    ]
    rows = [("Un", "1", "One"), ("Deux", "2", "Two"), ("Trois", "3", "Three")]
    assert list(read_parallel(files)) == rows
    file("ref.sgm", sgml({"a": ["Un"], "b": ["Trois", "Quatre"]}, "refset"))
    with pytest.raises(FactorizeError, match=r"ref\.sgm: it has no segment 2 of the document a"):
        list(read_parallel(files))


def test_sgml_with_both_sides_gives_each_its_own(file):
    both = sgml({"a": ["Un"]}, "refset") + sgml({"a": ["One"]})
    path = file("a.xml", f'<?xml version="1.0"?>\n<mteval>{both}</mteval>')
    assert list(read_parallel([(path, "source"), (path, "reference")])) == [("One", "Un")]


def test_of_several_references_the_first_is_read(file):
    both = sgml({"a": ["Un"]}, "refset", "A") + sgml({"a": ["Une"]}, "refset", "B")
    path, warnings = file("ref.sgm", both), []
    assert list(read_sentences(path, "reference", warn=warnings.append)) == ["Un"]
    assert "several references (A, B)" in warnings[0]
    with pytest.raises(FactorizeError, match="several translations"):
        list(read_sentences(path, "translation"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("One</seg>", "One", "a.sgm:5: <seg> and </seg>"), ("</srcset>", "", "cut short")],
)
def test_damaged_sgml_is_refused(file, old, new, message):
    with pytest.raises(FactorizeError, match=message):
        list(read_sentences(file("a.sgm", sgml({"a": ["One", "Two"]}).replace(old, new))))


def test_one_xml_gives_every_side(file):
    path, warnings = file("test.xml", WMT_XML), []
    assert list(read_sentences(path)) == ["Salt & pepper came.", "It rained.", "A term."]
    files = [(path, "source"), (path, "reference"), (path, "translation")]
    files += [(file("all", "1\n2\n3"), "translation"), (file("some", "1\n2"), "translation")]
    assert list(read_parallel(files, warn=warnings.append)) == [
        ("Salt & pepper came.", "Sel.", "Le sel.", "1", "1"),
        ("It rained.", "Il a plu.", "", "2", "2"),
    ]
    assert "1 of 3 segments are left out" in warnings[-1]


def test_xml_of_the_other_direction_is_turned_round(file):
    path = file("test.xml", WMT_XML.replace('"en"', '"cs"').replace('"fr"', '"en"'))
    warnings = []
    assert list(AlignedText([path, path], "cs", warnings.append))[1][1:3] == (
        "Il a plu.",
        "It rained.",
    )
    assert "the other direction" in warnings[0]


def test_a_reference_is_never_taken_for_a_translation(file):
    with pytest.raises(FactorizeError, match="has no translation"):
        list(read_sentences(file("test.xml", WMT_XML.replace("hyp", "ref")), "translation"))


@pytest.mark.parametrize("kind", ["sgm", "xml", "tar"])
@given(start=st.floats(0, 1), length=st.integers(0, 30), junk=st.binary(max_size=4))
def test_a_damaged_file_gives_sentences_or_a_message(tmp_path, kind, start, length, junk):
    path = tmp_path / f"a.{kind}"
    if kind == "tar":
        whole = pack(path, {"a.xml": document("A."), "b.xml": document("B.")}).read_bytes()[:2600]
    else:
        whole = (WMT_XML if kind == "xml" else sgml({"a": ["One", "Two"]})).encode()
    cut = int(start * len(whole))
    path.write_bytes(whole[:cut] + junk + whole[cut + length :])
    with suppress(FactorizeError):
        assert all(a == b for a, b in read_parallel([(path, "source"), (path, "source")]))
