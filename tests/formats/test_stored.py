import pytest

from factorize.errors import FactorizeError
from factorize.formats import stored
from factorize.formats.stored import read_json


def test_json_saved_with_a_byte_order_mark_is_read(tmp_path):
    (tmp_path / "a.json").write_bytes('\ufeff{"é": [[1], {}]}\r\n'.encode())
    assert read_json(tmp_path / "a.json") == {"é": [[1], {}]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[" * 51 + b"]" * 51, "nests deeper than the limit of 50"),
        (b'{"a":' * 100_000, "nests deeper than the limit of 50"),
        (b" " * 1_000_001, "longer than the limit"),
        (b'{"a": 1', "line 1 column 8"),
        (b'"caf\xe9"', "utf-8"),
        (b"1" * 10_000, "digits"),
        (None, "No such file"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_each_fault_names_the_file_and_the_remedy(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(stored, "MAX_JSON_BYTES", 1_000_000)
    if content:
        (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(FactorizeError, match=rf"a\.json: .*{cause}.* Export it again\.$"):
        read_json(tmp_path / "a.json", "Export it again.")
