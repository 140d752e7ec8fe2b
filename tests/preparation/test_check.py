import json

import pytest
from typer.testing import CliRunner

from factorize.cli import app
from factorize.labelling.factors.checker import Checker
from factorize.labelling.settings import CheckSettings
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
    assert "t:3: no final newline" in report.stdout
    as_json = json.loads(cli(*arguments, "--json", cwd=tmp_path, status=1).stdout)
    assert sorted(fault["line"] for fault in as_json["faults"]) == [3, 3, 4, 4]
    assert "OK: 4 lines" in cli("check", "f", "--labels", "TELIC", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "1: the file is empty"),
        ("a|NULL\n\ufeffb|NULL\n", "2: a byte-order mark"),
        ("a|NULL\r\nb|NULL\r\n", "1: CRLF"),
    ],
)
def test_what_only_moses_would_misread_is_a_fault(text, fault):
    done = CliRunner().invoke(app, "check -", input=text)
    assert done.exit_code == 1 and done.stdout.startswith(f"stdin:{fault}")


def test_repeated_faults_are_summed_up(cli):
    text = "a|TELIC\n" * 50 + "[|NULL\n"
    report = cli("check", "-", stdin=text, status=1)
    assert [line.split(":")[1] for line in report.stdout.splitlines()] == ["1", "2", "3", "51"]
    assert "50  a token has the unknown label 'TELIC'" in report.stderr
    assert cli("check", "-", "--max-faults", 0, stdin=text, status=1).stdout.count("\n") == 51


def checked(path):
    return check_corpus(CheckSettings(factored=path), lambda *fault: None)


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


def test_a_shifted_target_is_a_fault(tmp_path):
    (tmp_path / "f").write_text("".join(f"item|NULL {n}|NULL\n" for n in range(100, 200)))
    (tmp_path / "t").write_text("".join(f"point {n + (n > 150)}\n" for n in range(100, 200)))
    done = CliRunner().invoke(app, ["check", str(tmp_path / "f"), "--target", str(tmp_path / "t")])
    assert done.exit_code == 1 and "t:52: from about line 52 to 100" in done.stdout
