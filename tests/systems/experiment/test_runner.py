import errno
import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace

import pytest

from factorize.errors import FactorizeError
from factorize.systems import progress
from factorize.systems.engine import THREADS, Step, call, command
from factorize.systems.experiment import processes
from factorize.systems.experiment.runner import Runner
from factorize.systems.texts import first_lines


def run(folder, steps, jobs=1):
    """The names of the steps that really ran."""
    said = []
    Runner(folder, said.append).run(steps, jobs)
    return [line.partition(":")[0] for line in said if line.endswith("running")]


@pytest.fixture
def chain(tmp_path):
    source = tmp_path / "it's an $input"
    source.write_text("b\na\n")
    ordered = Step(tmp_path / "sorted", [command("sort", source, stdout="out")], ["out"])
    head = command("head", "-1", stdin=ordered.folder / "out", stdout="out")
    return source, [ordered, Step(tmp_path / "first", [head], ["out"])]


def test_a_step_is_redone_only_when_the_content_it_reads_changes(tmp_path, chain):
    source, steps = chain
    assert run(tmp_path, steps, jobs=2) == ["sorted", "first"]
    source.write_text("b\na\n")
    assert run(tmp_path, steps) == []
    source.write_text("a\nb\n")
    assert run(tmp_path, steps) == ["sorted"]
    source.write_text("c\nb\n")
    assert run(tmp_path, steps) == ["sorted", "first"]
    assert (tmp_path / "first" / "out").read_text() == "b\n"


@pytest.mark.parametrize("damaged", ["out", "step.json"])
def test_a_damaged_step_is_redone(tmp_path, chain, damaged):
    run(tmp_path, chain[1])
    (tmp_path / "sorted" / damaged).write_text("[]")
    assert run(tmp_path, chain[1]) == ["sorted"]


def test_a_step_is_skipped_while_its_input_is_empty(tmp_path, chain):
    source, (ordered, first) = chain
    steps = [
        replace(ordered, may_be_empty=True),
        replace(first, skip_if_empty=ordered.folder / "out"),
    ]
    source.write_text("")
    assert run(tmp_path, steps) == ["sorted"]
    assert (first.folder / "out").read_text() == ""
    source.write_text("a\n")
    assert run(tmp_path, steps) == ["sorted", "first"]
    assert (first.folder / "out").read_text() == "a\n"


def test_an_unused_optional_argument_is_no_part_of_a_call():
    def action(required, optional=None, later=None):
        pass

    assert call(action, None, None, None).arguments == (None,)
    assert call(action, 1, None, 0).arguments == (1, None, 0)


def test_a_stamp_of_format_1_is_read(tmp_path):
    recorded = [command("echo", "a", stdout="out")]
    step = Step(tmp_path / "step", [command("echo", "b", stdout="out")], ["out"], recorded)
    step.folder.mkdir()
    (step.folder / "out").write_text("a\n")
    (step.folder / "step.json").write_text(
        '{"format_version": 1, "cpu_seconds": 0.0,'
        '"inputs": "227cbaee448587dd0c1c21a705ba13d0ec2370b037692ff8eec386c6c7affe2a",'
        '"outputs": {"out": "87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"}}'
    )
    assert not Runner(tmp_path).is_finished(replace(step, actions_in_format_1=None))
    assert run(tmp_path, [step]) == []


def test_a_stamp_of_format_2_is_read_though_its_function_has_moved(tmp_path):
    (tmp_path / "text").write_text("b\na\n")
    step = Step(tmp_path / "step", [call(first_lines, tmp_path / "text", 1, "out")], ["out"])
    step.folder.mkdir()
    (step.folder / "out").write_text("b\n")
    stamp = {
        "format_version": 2,
        "inputs": "eaaef56a10d9f6cf939de850d7881380fc421181615b262848733cc0cc99a6ce",
        "code": "fcbe2b5375de36d878f6696c011d550e4044f91992ae675e28761fd108c121bb",
        "outputs": {"out": "0263829989b6fd954f72baaf2fc64bc2e2f01d692d4de72986ea808f6e99813f"},
        "cpu_seconds": 0.3,
    }
    (step.folder / "step.json").write_text(json.dumps(stamp))
    assert run(tmp_path, [step]) == []


def test_a_step_is_redone_when_its_version_is_raised(tmp_path, monkeypatch, chain):
    step = Step(tmp_path / "step", [call(first_lines, chain[0], 1, "out")], ["out"])
    assert [run(tmp_path, [step]), run(tmp_path, [step])] == [["step"], []]
    monkeypatch.setattr(first_lines, "step_version", 2, raising=False)
    assert Runner(tmp_path).outdated_for([step.folder / "out"], [step]) is None
    assert [run(tmp_path, [step]), run(tmp_path, [step])] == [["step"], []]


def test_other_arguments_redo_a_step_in_an_empty_folder_and_other_threads_do_not(tmp_path):
    def steps(word):
        script = f"echo {word} {THREADS} >> out; touch litter"
        return [Step(tmp_path / "step", [command("sh", "-c", script)], ["out"])]

    run(tmp_path, steps("old"))
    assert run(tmp_path, steps("old"), jobs=4) == []
    run(tmp_path, steps("new"), jobs=4)
    assert (tmp_path / "step" / "out").read_text() == "new 4\n"
    assert sorted(path.name for path in (tmp_path / "step").iterdir()) == ["out", "step.json"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exit 3", "exit status 3"),
        ("kill -KILL $$", "SIGKILL"),
        (": > out", "left no out"),
        ("printf 'a ||| b' > extract.inv", "extract.inv was cut short"),
        ("ulimit -c 0; ulimit -f 1; exec head -c 9999 /dev/zero > out", "size limit"),
    ],
)
def test_a_failure_shows_its_log_and_leaves_no_finished_step(tmp_path, script, cause):
    step = Step(tmp_path / "step", [command("sh", "-c", f"echo half | tee out; {script}")], ["out"])
    with pytest.raises(FactorizeError, match=f"(?s){cause}.*step.log.*\n  half"):
        run(tmp_path, [step])
    assert not step.folder.exists()


@pytest.mark.parametrize("script", ["echo a > out", "echo a > out; sleep 1000"])
def test_a_step_that_meets_a_full_disk_is_not_finished(tmp_path, monkeypatch, script):
    temporary_file = tempfile.TemporaryFile

    def refusing(**options):
        if "dir" in options:
            raise OSError(errno.ENOSPC, "No space left on device")
        return temporary_file(**options)

    monkeypatch.setattr(tempfile, "TemporaryFile", refusing)
    step = Step(tmp_path / "step", [command("sh", "-c", script)], ["out"])
    with pytest.raises(FactorizeError, match="No space left on device"):
        run(tmp_path, [step])
    assert not step.folder.exists()


def test_a_running_step_says_how_far_it_has_come(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "_SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    waiting = command("sh", "-c", "until [ -e ../seen ]; do sleep 0.01; done")
    said = []

    def say(line):
        said.append(line)
        if line.startswith("step: part 2 of 2, sh, "):
            (tmp_path / "seen").touch()

    Runner(tmp_path, say).run([Step(tmp_path / "step", [command("true"), waiting], [])])
    assert "part 2 of 2" in said[-2] and said[-1].startswith("step: done")


def test_a_call_reports_the_users_fault_without_a_traceback(tmp_path):
    (tmp_path / "text").write_bytes(b"fine\n\xff\n")
    step = Step(tmp_path / "step", [call(first_lines, tmp_path / "text", 5, "out")], ["out"])
    with pytest.raises(FactorizeError, match="text:2: not valid UTF-8") as raised:
        run(tmp_path, [step])
    assert "Traceback" not in str(raised.value)


def test_an_input_that_changes_during_its_step_is_caught(tmp_path, chain):
    changing = command("sh", "-c", 'echo x | tee out >> "$0"', chain[0])
    with pytest.raises(FactorizeError, match="changed while it ran"):
        run(tmp_path, [Step(tmp_path / "step", [changing], ["out"])])


def test_the_script_quotes_paths_and_marks_finished_steps(tmp_path, chain):
    source, steps = chain
    printed = Runner(tmp_path).script(steps).splitlines()[1]
    subprocess.run(["sh", "-c", printed], cwd=tmp_path, check=True)
    assert (tmp_path / "out").read_text() == "a\nb\n"
    run(tmp_path, steps)
    assert Runner(tmp_path).script(steps).count("finished") == 2
    source.write_text("c\n")
    assert "finished" not in Runner(tmp_path).script(steps)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.parametrize("command_name", ["experiment", "translate"])
def test_a_signal_stops_the_programs_that_were_started(tmp_path, stop, command_name):
    os.mkfifo(tmp_path / "pipe")
    work = {
        "experiment": "runner.Runner(folder).run([Step(folder / 'step', [action], [])])",
        "translate": "runner.run_actions([action], folder, 1, print)",
    }
    # The work is a command of the real program, so that its handlers are in place.
    program = f"""
import pathlib, signal
from factorize.cli import app, main
from factorize.systems.engine import Step, command
from factorize.systems.experiment import runner
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
folder = pathlib.Path.cwd()
action = command('sh', '-c', '(echo up; sleep 100; echo late) > "$0"; true', str(folder / 'pipe'))
app.command("work")(lambda: {work[command_name]})
main()
"""
    with (
        subprocess.Popen([sys.executable, "-c", program, "work"], cwd=tmp_path) as process,
        (tmp_path / "pipe").open() as messages,
    ):
        assert messages.readline() == "up\n"
        process.send_signal(stop)
        assert messages.read() == ""
    assert process.returncode != 0
