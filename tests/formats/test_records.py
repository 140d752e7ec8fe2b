"""JSON arrays, and the kinds of Parquet that writers differ in."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.records import json_grid
from factorize.formats.sentences import read_sentences

CASES = Path(__file__).with_name("cases")
ENGLISH, FRENCH = ["It rained.", "We left early."], ["Il a plu.", "Nous sommes partis tôt."]
PAIRS = list(zip(ENGLISH, FRENCH, strict=True))


def texts(path, **options):
    return [(pair.source, pair.target) for pair in read_pairs(path, "fr", **options)]


def test_a_json_array_gives_its_pairs_with_their_lines():
    pairs = list(read_pairs(CASES / "json-list/pairs.json", "fr"))
    assert [pair.line for pair in pairs] == [2, 8, 14, 20, 26]
    assert pairs[1][1:3] == (
        "My uncle opened the green door.",
        "Mon oncle a ouvert la porte verte.",
    )


def test_an_array_of_arrays_and_one_long_line(tmp_path):
    path = tmp_path / "a.json"
    path.write_text("\ufeff" + json.dumps(PAIRS * 20_000), "utf-8")
    assert texts(path) == PAIRS * 20_000
    path.write_text(json.dumps([("fr", "en"), *zip(FRENCH, ENGLISH, strict=True)]))
    assert texts(path) == PAIRS


@given(st.lists(st.text('é[],"\\ x'), min_size=1), st.sampled_from([None, 1]), st.integers(1, 9))
def test_an_array_may_be_cut_into_blocks_anywhere(sentences, indent, size):
    data = json.dumps(sentences, indent=indent, ensure_ascii=False).encode()
    blocks = (data[n : n + size] for n in range(0, len(data), size))
    grid = json_grid(blocks, "a.json", "fr", [], None)
    assert [row.cells[0] for row in grid.read([0])] == sentences


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (b"", ":1: expected a comma or the end"),
        (b',\n{"en": "It', ":2: this item is not valid JSON"),
        (b"]\n[]", ":2: something follows"),
        (b',\n\n"\xe9"]', ":3: not valid UTF-8"),
        (b"," + b"[" * 100_000, "too long or deep"),
    ],
    ids=lambda value: value[:10],
)
def test_a_damaged_array_is_refused(tmp_path, ending, message):
    (path := tmp_path / "a.json").write_bytes(b'[{"en": "It rained.", "fr": "Il a plu."}' + ending)
    with pytest.raises(FactorizeError, match=message):
        texts(path)


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


@pytest.mark.parametrize("nest", [lambda text: [text], lambda text: [[text]]])
def test_a_list_of_one_text_is_a_field_like_any_other(tmp_path, nest):
    records = [{"target": text, "resps": nest(text.upper())} for text in FRENCH]
    path = write_lines(tmp_path / "a.jsonl", records)
    with pytest.raises(FactorizeError, match=r"It has: target, resps\. Name it with --field"):
        list(read_sentences(path, "translation"))
    assert list(read_sentences(path, "translation", field="resps")) == list(map(str.upper, FRENCH))


@pytest.mark.parametrize("nest", [lambda text: [text, text], lambda text: [{"content": text}]])
def test_the_only_plain_field_is_not_read_unasked_beside_nested_text(tmp_path, nest):
    path = write_lines(tmp_path / "a.jsonl", [{"target": t, "choices": nest(t)} for t in FRENCH])
    with pytest.raises(FactorizeError, match="nested in choices"):
        list(read_sentences(path, "translation"))
    assert list(read_sentences(path, "translation", field="target")) == FRENCH


def test_a_list_of_tokens_is_no_other_text(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [{"mt": t, "tokens": t.split()} for t in FRENCH])
    assert list(read_sentences(path, "translation")) == FRENCH


@pytest.mark.parametrize(
    "record",
    [
        {"data": [{"en": english, "fr": french} for english, french in PAIRS]},
        {"data": [{"role": "user", "content": text} for text in PAIRS[0]]},
    ],
)
def test_pairs_in_a_nested_list_are_refused_by_its_name(tmp_path, record):
    with pytest.raises(FactorizeError, match=r"It has: data\. The text nested in data cannot"):
        texts(write_lines(tmp_path / "a.json", [record]))


@pytest.fixture
def parquet(tmp_path):
    arrow, writer = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def write(names, columns, **options):
        table = arrow.Table.from_arrays(list(map(arrow.array, columns)), names)
        writer.write_table(table, tmp_path / "a.parquet", **options)
        return tmp_path / "a.parquet"

    return write


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY", "PLAIN"])
def test_parquet_with_delta_encodings(parquet, encoding):
    options = {"use_dictionary": False, "column_encoding": encoding, "row_group_size": 1}
    assert texts(parquet(["en", "fr"], [ENGLISH, FRENCH], **options)) == PAIRS


def test_a_stored_parquet_file_with_deltas_and_an_empty_cell():
    pytest.importorskip("pyarrow")
    sources = [source for source, _ in texts(CASES / "parquet/delta.parquet")]
    assert sources == ["She left early.", "He signed the text.", None]


def test_parquet_with_a_repeated_name(parquet):
    path = parquet(["en", "fr", "fr"], [ENGLISH, FRENCH[::-1], FRENCH])
    with pytest.raises(FactorizeError, match=r"It has: en, 2 \('fr'\), 3 \('fr'\)"):
        texts(path)
    assert texts(path, columns=["en", 3]) == PAIRS
    assert texts(parquet(["id", "id", "en", "fr"], [["1", "2"]] * 2 + [ENGLISH, FRENCH])) == PAIRS


@pytest.mark.parametrize("names", [["text.fr", "text.en"], ["fr.text", "en.text"]])
def test_parquet_with_a_dot_in_a_name(parquet, names):
    scores = [{"a.b": "x", "n": [1]}, None]
    assert texts(parquet(["text", *names], [scores, FRENCH, ENGLISH])) == PAIRS


def test_parquet_with_outputs_in_a_list(parquet):
    path = parquet(["target", "resps"], [FRENCH, [[text] for text in FRENCH]])
    with pytest.raises(FactorizeError, match="nested in resps"):
        list(read_sentences(path, "translation"))
