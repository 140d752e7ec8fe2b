import json

import pytest

from factorize.labelling.factors.checker import Checker
from factorize.preparation.check_corpus import check_corpus
from factorize.preparation.manifest import SPLITS, Manifest, SplitCounts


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
    assert fault in found.cause


@pytest.mark.parametrize("plain", ["a c", "a", "a b c", "A b"])
def test_words_must_equal_the_plain_text(plain):
    (found,) = Checker([]).faults("a|NULL b|NULL", plain)
    assert "but the plain text has" in found.cause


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


def test_repeated_faults_are_summed_up(cli):
    text = "a|TELIC\n" * 50 + "[|NULL\n"
    report = cli("check", "-", stdin=text, status=1)
    assert [line.split(":")[1] for line in report.stdout.splitlines()] == ["1", "2", "3", "51"]
    assert "50  a token has the unknown label 'TELIC'" in report.stderr
    assert cli("check", "-", "--max-faults", 0, stdin=text, status=1).stdout.count("\n") == 51


def checked(path, target=None):
    return check_corpus(path, plain=None, target=target, labels=None, report=lambda *fault: None)


def test_the_labels_come_from_the_manifest_beside_the_file(tmp_path):
    factored = tmp_path / "train.factored.en"
    factored.write_text("ran|PC was|IMP\n")
    assert checked(factored).fault_count == 2
    splits = dict.fromkeys(SPLITS, SplitCounts(1, 2, 2, {}))
    models = [{"name": "tense", "sha256": "", "labels": ["PC", "IMP"]}]
    Manifest("0", "fr", {}, {}, models, 1, {}, splits, None, {factored.name: 15}).save(tmp_path)
    assert checked(factored).fault_count == 0
    factored.write_text("ran|BOUNDED\n")
    assert checked(factored).fault_count == 1


def test_a_shifted_target_gets_a_warning(tmp_path):
    (tmp_path / "f").write_text("".join(f"item|NULL {n}|NULL\n" for n in range(100, 200)))
    (tmp_path / "t").write_text("".join(f"point {n + (n > 150)}\n" for n in range(100, 200)))
    (warning,) = checked(tmp_path / "f", tmp_path / "t").warnings
    assert "from about line 52 to 100" in warning
