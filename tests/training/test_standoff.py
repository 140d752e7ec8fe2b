import io
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path, PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.training import standoff
from factorize.training.standoff import MarkedVerb, RunningText, read_standoff_corpus

TEXT = "Field notes\nDr. Okafor mended the gate. She didn't\nknow its age.\n\nGoats wandered about."


def telicity_xml(**labels):
    marks = "".join(
        f"<annotation><start>{TEXT.index(word)}</start><end>{TEXT.index(word) + len(word)}</end>"
        f"<labels><label>{label}</label></labels></annotation>"
        for word, label in labels.items()
    )
    return f"<?xml version='1.0'?><document><annotations>{marks}</annotations></document>"


def sitent_xml(word, aspect, habituality):
    start = TEXT.index(word)
    return (
        f'<document><segment><mainVerb begin="{start}" end="{start + len(word)}">{word}</mainVerb>'
        '<annotation annotator="A" mainVerbAspectualClass="STATIVE"/>'
        f'<annotation annotator="gold" mainVerbAspectualClass="{aspect}" '
        f'habituality="{habituality}"/></segment><segment/></document>'
    )


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "corpus"
    files = {
        "texts/field_notes.txt": TEXT,
        "marks/field_notes_manual1.xml": telicity_xml(mended="telic", know="stative"),
        "marks/field_notes_manual2.xml": telicity_xml(mended="telic", wandered="atelic"),
        "marks/field_notes_manual3.xml": telicity_xml(mended="atelic", know="stative"),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def test_a_label_needs_most_of_the_annotators(corpus):
    found = [
        (v.word, v.telicity, v.boundedness, len(v.votes)) for v in read_standoff_corpus(corpus)
    ]
    assert found == [
        ("mended", "telic", "BOUNDED", 3),
        ("know", None, "UNBOUNDED", 2),
        ("wandered", None, None, 1),
    ]


def test_verbs_come_in_their_sentences(corpus):
    verbs = read_standoff_corpus(corpus)
    assert [verb.sentence for verb in verbs] == [
        "Dr. Okafor mended the gate.",
        "She didn't know its age.",
        "Goats wandered about.",
    ]
    assert verbs[1].tokens_and_position() == (
        ["She", "didn", "&apos;t", "know", "its", "age", "."],
        3,
    )


def test_archives_windows_text_and_published_quirks_change_nothing(corpus, tmp_path):
    expected = read_standoff_corpus(corpus)
    (corpus / "texts/field_notes.txt").write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    (corpus / "marks/._field_notes_manual1.xml").write_bytes(b"\0\5")
    (corpus / "marks/field_notes_manual2.xml").rename(corpus / "marks/fieldnotes_manual1.xml")
    with (corpus / "marks/field_notes_manual3.xml").open("a") as file:
        file.write("<annotation></annotations></document>")
    archive = tmp_path / "packed" / "corpus.tar.xz"
    shutil.make_archive(str(archive).removesuffix(".tar.xz"), "xztar", corpus)
    zipped = Path(shutil.make_archive(str(tmp_path / "download"), "zip", corpus))
    for path in (corpus, archive, archive.parent, zipped):
        assert read_standoff_corpus(path) == expected


@pytest.mark.parametrize(
    ("aspect", "habituality", "label"),
    [
        ("DYNAMIC", "EPISODIC", "BOUNDED"),
        ("DYNAMIC", "HABITUAL", "UNBOUNDED"),
        ("STATIVE", "STATIC", "UNBOUNDED"),
        ("DYNAMIC", "STATIC", None),
        ("CANNOT_DECIDE", "EPISODIC", None),
    ],
)
def test_sitent_gold_maps_to_boundedness(tmp_path, aspect, habituality, label):
    (tmp_path / "notes.txt").write_text(TEXT)
    (tmp_path / "notes.xml").write_text(sitent_xml("mended", aspect, habituality))
    assert [verb.boundedness for verb in read_standoff_corpus(tmp_path)] == [label]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("texts/field_notes.txt", b"Too short.", "exactly as it was annotated"),
        ("texts/field_notes.txt", b"Two " + TEXT.encode() + b"\n", "exactly as it was annotated"),
        ("texts/field_notes.txt", b"one\ncaf\xe9", "field_notes.txt:2: not valid UTF-8"),
        ("texts/field_notes.txt", b"An " + TEXT.encode(), "no whole word"),
        ("marks/field_notes_manual1.xml", telicity_xml(know="telik").encode(), "label 'telik'"),
        ("marks/other_manual1.xml", b"<document/>", "exactly one .txt file"),
        ("marks/field_notes_manual1.xml", b"<document><annota", "manual1.xml:1: malformed XML"),
        ("marks/field_notes_manual1.xml", b"<a>" * 10_000, "deeper than the limit of 200"),
        ("marks/field_notes_manual1.xml", b"<!DOCTYPE d [<!ENTITY e 'x'>]><d/>", "not expanded"),
        ("marks/field_notes_manual1.xml", b"<html/>", "neither the telicity"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(corpus, name, content, message):
    (corpus / name).write_bytes(content)
    with pytest.raises(FactorizeError, match=message):
        read_standoff_corpus(corpus)


def test_a_huge_or_cut_archive_is_refused(tmp_path):
    path, member = tmp_path / "big.tar.gz", tarfile.TarInfo("a.xml")
    member.size = standoff.MAX_FILE_BYTES + 1
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        archive.addfile(member, io.BytesIO(bytes(member.size)))
    with pytest.raises(FactorizeError, match="limit of 20,000,000 bytes"):
        read_standoff_corpus(path)
    path.write_bytes(path.read_bytes()[:20])
    with pytest.raises(FactorizeError, match="truncated or damaged"):
        read_standoff_corpus(path)


@given(st.text(" \n.?\"'aBI&<’", min_size=1), st.data())
def test_a_span_survives_in_its_sentence(text, data):
    start = data.draw(st.integers(0, len(text)))
    text = f"{text[:start]} ran {text[start:]}"
    verb = MarkedVerb("", 0, *RunningText(text).sentence_around(start + 1, start + 4))
    tokens, position = verb.tokens_and_position()
    assert verb.word == tokens[position] == "ran"


@given(st.integers(0, 150), st.integers(0, 9), st.binary(max_size=6))
def test_damaged_xml_gives_a_tree_or_a_message(start, length, noise):
    xml = telicity_xml(mended="telic").replace("?>", " encoding='utf-8'?>").encode()
    with suppress(FactorizeError):
        root = standoff._parse_xml(PurePath("a.xml"), xml[:start] + noise + xml[start + length :])
        assert root.tag == "document"
