import gzip
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import factorize
from factorize.cli import app
from factorize.labelling.factors.checker import Checker
from factorize.text.escaping import escape_reserved, split_tokens

COMMAND = [sys.executable, "-m", "factorize", "label"]
CORPUS = "".join(f"Clerk {n} signed it, but it wasn't ready.\nIt is {n}.\n" for n in range(5000))
any_line = st.lists(
    st.text(st.characters(codec="utf-8", exclude_characters="\n"), max_size=4)
    | st.sampled_from([" was ", " left ", "|", "[", "&amp;", "\r", "\u2028", " didn't go "])
).map("".join)


def without_factors(text):
    return re.sub(r"\|[A-Z]+", "", text)


def test_the_api_in_three_lines():
    (sentence,) = factorize.label(["They cut it off."])
    assert sentence.factored == "They|NULL cut|BOUNDED it|NULL off|BOUNDED .|NULL"
    (verb,) = sentence.verbs
    assert (verb.indices, verb.lemma, verb.pattern, verb.label) == (
        (1, 3),
        "cut",
        "simple",
        "BOUNDED",
    )
    assert 0.5 < verb.probability <= 1
    with pytest.raises(TypeError, match="label\\(\\[sentence\\]\\)"):
        factorize.label("They cut it off.")
    with pytest.raises(TypeError, match="must be a str or a list"):
        list(factorize.label([b"They cut it off."]))


@given(st.lists(any_line.map("It {}".format), max_size=5), st.booleans())
def test_any_text_gives_one_valid_line_each(lines, tokenized):
    labelled = list(factorize.label(lines, tokenized=tokenized))
    assert len(labelled) == len(lines)
    checker = Checker(["BOUNDED", "UNBOUNDED"])
    for line, sentence in zip(lines, labelled, strict=True):
        assert not list(checker.faults(sentence.factored, line if tokenized else None))
        if tokenized:
            assert sentence.tokens == split_tokens(escape_reserved(line))


def test_a_file_saved_on_windows_with_odd_characters(cli):
    saved = "\ufeffIt rained.\r\n\r\na\rb\fc\u2028d\r\nx | [y] <z> R&amp;D"
    assert without_factors(cli("label", stdin=saved).stdout) == (
        "It rained .\n\na b c d\nx &#124; &#91; y &#93; &lt; z &gt; R &amp; D\n"
    )


def test_jsonl_summary_and_explanation(cli, tmp_path):
    output = tmp_path / "out.jsonl"
    done = cli("label", "--format", "jsonl", "-o", output, "--json", "--explain", stdin="It was.\n")
    record = json.loads(output.read_text())
    assert record["tokens"] == ["It", "was", "."]
    assert record["verbs"][0]["indices"] == [1]
    assert json.loads(done.stdout)["verbs"] == {"BOUNDED": 0, "UNBOUNDED": 1}
    assert "line 1: was: UNBOUNDED" in done.stderr and "=" not in done.stderr


def test_several_models_and_a_confidence_threshold():
    (twice,) = factorize.label(["It was cold"], models=["builtin", "builtin"])
    assert twice.factored == "It|NULL|NULL was|UNBOUNDED|UNBOUNDED cold|NULL|NULL"
    (doubted,) = factorize.label(["They walked"], min_confidence=1)
    assert doubted.factored == "They|NULL walked|NULL"


def test_any_number_of_workers_gives_the_same_bytes(cli, tmp_path):
    source = tmp_path / "in.gz"
    source.write_bytes(gzip.compress(CORPUS.encode()))
    for jobs in (1, 2):
        cli("label", source, "-o", tmp_path / f"{jobs}.gz", "--jobs", jobs, "--format", "jsonl")
    assert (tmp_path / "1.gz").read_bytes() == (tmp_path / "2.gz").read_bytes()
    assert gzip.decompress((tmp_path / "2.gz").read_bytes()).count(b"\n") == 10_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Fine.\ncaf\xe9\n", "in:2: not valid UTF-8"),
        (b"Fine.\nIt|NULL ran|BOUNDED\n", "in:2: this line already has factors"),
        (b"Fine.\n" + b"a " * 600_000, "in:2: the line is longer than the limit"),
        ("It\uffe8NULL ran\uffe8BOUNDED\n".encode(), "in:1: this line already has factors"),
        ("It ran.\nIt ran.\n".encode("utf-16-le"), "in:1: this is UTF-16"),
        (b"PK\x03\x04\x14\0\n", "in: this is a zip"),
    ],
    ids=["latin-1", "factored", "long", "opennmt", "utf-16", "zip"],
)
def test_bad_input_leaves_the_old_output(cli, tmp_path, content, message):
    (tmp_path / "in").write_bytes(content)
    (tmp_path / "out").write_text("old")
    assert message in cli("label", "in", "-o", "out", cwd=tmp_path, status=1).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert (tmp_path / "out").read_text() == "old"


def test_the_input_is_never_overwritten(cli, tmp_path):
    (tmp_path / "in").write_text("It rained.\n")
    assert "also an input" in cli("label", "in", "-o", "./in", cwd=tmp_path, status=1).stderr
    assert (tmp_path / "in").read_text() == "It rained.\n"


def test_a_full_disk_leaves_no_output(cli, tmp_path):
    done = cli("label", "-o", "out", stdin=CORPUS, cwd=tmp_path, largest_file=100_000, status=1)
    assert "error: out: File too large" in done.stderr
    assert not list(tmp_path.iterdir())


def children_of(process):
    listed = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [
        int(pid) for pid in listed if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


@pytest.mark.parametrize("event", ["ctrl-c", "terminated", "worker killed"])
def test_an_interrupted_run_leaves_nothing(tmp_path, event):
    if event == "worker killed" and not Path("/proc/thread-self/children").exists():
        pytest.skip("needs /proc to find the workers")
    with subprocess.Popen(
        [*COMMAND, "--tokenized", "--jobs", "2", "-o", tmp_path / "out"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            process.stdin.write(b"it is now very late in the day .\n" * 10_000)
            time.sleep(0.05)
        if event == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        elif event == "terminated":
            process.terminate()
        else:
            os.kill(children_of(process)[0], signal.SIGKILL)
        _, stderr = process.communicate(CORPUS.encode() * 10)
    assert process.returncode != 0
    assert b"Traceback" not in stderr
    assert (b"worker process died" in stderr) == (event == "worker killed")
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "in").write_text(CORPUS)
    with subprocess.Popen(
        [*COMMAND, tmp_path / "in"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"Clerk|NULL")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_tokenised_text_is_never_split_again(cli):
    line = "They did n't sign the U.S. deal , he said ."
    with pytest.raises(factorize.FactorizeError, match=r"tokenised already.*`tokenized=True`"):
        list(factorize.label([line, line]))
    assert len(cli("label", "--tokenized", stdin=line).stdout.split()) == len(line.split())
    assert without_factors(cli("label", stdin="It rained .\n").stdout) == "It rained .\n"


@pytest.mark.parametrize("mark", ["2.", "(b)", "iv)", "3.2", "12 bis.", "•", "A."])
def test_numbered_paragraphs_are_text(mark):
    done = CliRunner().invoke(app, "label", input=f"{mark}\tUN staff signed it.\n" * 3)
    assert done.stdout.count("signed|BOUNDED") == 3


def test_raw_text_given_as_tokens_gets_a_warning(cli):
    assert "leave out --tokenized" in cli("label", "--tokenized", stdin="It rained.\n" * 5).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It\tPP\tit\nrained\tVVD\train\n.\tSENT\t.\n", "--input-format treetagger"),
        ("Le Conseil a adopté le texte.\n" * 100, "does not look English"),
        ("It rained.\tIl a plu.\n" * 3, "tab-separated columns"),
        ("2.\tIt rained.\tIl a plu.\n" * 3, "tab-separated columns"),
        ("2\tIt rained.\n" * 3, "tab-separated columns"),
        ("It rained .\n" * 30, "Give --tokenized"),
    ],
    ids=["treetagger", "french", "columns", "numbered columns", "ids", "tokens"],
)
def test_another_kind_of_input_is_refused_unless_forced(text, cause):
    refused = CliRunner().invoke(app, "label", input=text)
    assert cause in str(refused.exception) and not refused.stdout
    forced = CliRunner().invoke(app, "label --force", input=text)
    assert forced.stdout.count("\n") == text.count("\n") and cause in forced.stderr


@pytest.mark.parametrize("line", ["Max ran.", "Prices rose sharply in March.", "A/55/12 (Part II)"])
def test_english_without_common_words_is_labelled(line):
    assert CliRunner().invoke(app, "label", input=f"{line}\n" * 300).exit_code == 0


def test_only_the_text_of_json_lines_is_labelled(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 7, "title": "It rained.", "body": "It was cold."}\n')
    done = CliRunner().invoke(app, ["label", str(tmp_path / "a.jsonl"), "--field", "body"])
    assert without_factors(done.stdout) == "It was cold .\n"


def test_byte_order_marks_of_joined_files_are_dropped(cli):
    joined = "\ufeffIt is .\n" * 2
    assert without_factors(cli("label", "--tokenized", stdin=joined).stdout) == "It is .\n" * 2
    assert next(factorize.label([joined], tokenized=True)).tokens[0] == "It"


def test_un_text_passes_the_check(cli, data, tmp_path):
    un = data / "parallel/un"
    cli("label", un / "un-dev.en", "-o", tmp_path / "un.en")
    assert (
        "OK: 2,000 lines" in cli("check", tmp_path / "un.en", "--target", un / "un-dev.fr").stderr
    )
