import json

import pytest

from factorize.factors.checker import Checker


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("|NULL", "has no word"),
        ("a|NULL b", "token 2, 'b', has 0 factors where others have 1"),
        ("a|b|NULL", "has 2 factors"),
        ("a|bounded", "unknown label 'bounded'"),
        ("a|", "unknown label ''"),
        ("[x]|NULL", "unescaped ["),
        ("R&D|NULL", "unescaped &"),
        ("plain words", "no token has a factor"),
    ],
)
def test_each_kind_of_fault(line, fault):
    checker = Checker(["BOUNDED"])
    assert not list(checker.faults("it|NULL &#91;|NULL n't|NULL ran|BOUNDED"))
    (found,) = checker.faults(line)
    assert fault in found


@pytest.mark.parametrize("plain", ["a c", "a", "a b c", "A b"])
def test_words_must_equal_the_plain_text(plain):
    (found,) = Checker([]).faults("a|NULL b|NULL", plain)
    assert "but the plain text has" in found


def test_the_command_names_each_line_and_both_counts(cli, tmp_path):
    (tmp_path / "f").write_text("a|NULL\n\nb|TELIC\nc|NULL\n")
    (tmp_path / "p").write_text("a\n\nb\nd\n")
    (tmp_path / "t").write_text("1\n2\n3")
    arguments = ["check", "f", "--plain", "p", "--target", "t"]
    report = cli(*arguments, cwd=tmp_path, status=1)
    for expected in ("f:3: token 1", "f:4: token 1", "4 lines, but t has 3"):
        assert expected in report.stdout
    assert "no final newline" in report.stderr
    as_json = json.loads(cli(*arguments, "--json", cwd=tmp_path, status=1).stdout)
    assert [fault["line"] for fault in as_json["faults"]] == [3, 4, 4]
    assert "OK: 4 lines" in cli("check", "f", "--labels", "TELIC", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("text", "warning"), [("", "is empty"), ("a|NULL\n\ufeffb|NULL\n", "byte-order mark")]
)
def test_hazards_get_a_warning(cli, text, warning):
    assert warning in cli("check", "-", stdin=text).stderr
