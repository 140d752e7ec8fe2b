import importlib
import inspect
import os
import pkgutil
import re
import signal
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from factorize import cli
from factorize.cli import app

# A command whose workers never finish, so that the run ends only if they are killed.
ENDLESS = """
import sys, time
from pathlib import Path
from factorize.cli import app, main
from factorize.formats.files import safe_outputs
from factorize.jobs.workers import local_workers

@app.command()
def endless(output: Path, stall: bool = False):
    with safe_outputs(output), local_workers(2) as workers:
        try:
            for _ in workers.map(time.sleep, [0, 0] + [3600] * 9):
                print("working", flush=True)
        finally:
            if stall:
                print("cleaning up", flush=True)
                time.sleep(3600)

main()
"""


def start_endless(*arguments, ignoring=()):
    def set_signals():
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_IGN if number in ignoring else signal.SIG_DFL)

    process = subprocess.Popen(
        [sys.executable, "-c", ENDLESS, "endless", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=set_signals,
    )
    assert process.stdout.readline() == process.stdout.readline() == b"working\n"
    return process


def finish(process):
    """The exit status and stderr. The pipes close only when every child has ended too."""
    try:
        _, stderr = process.communicate(timeout=120)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    return process.returncode, stderr


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["process", "group"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_workers_and_leaves_no_file(tmp_path, send, number):
    process = start_endless(tmp_path / "out")
    send(process.pid, number)
    assert finish(process) == (128 + number, b"")
    assert not list(tmp_path.iterdir())


def test_a_second_ctrl_c_ends_a_run_whose_cleaning_up_is_stuck(tmp_path):
    process = start_endless(tmp_path / "out", "--stall")
    os.killpg(process.pid, signal.SIGINT)
    assert process.stdout.readline() == b"cleaning up\n"
    os.killpg(process.pid, signal.SIGINT)
    assert finish(process)[0] == 128 + signal.SIGINT


def test_nohup_still_protects_a_run(tmp_path):
    process = start_endless(tmp_path / "out", ignoring=[signal.SIGHUP])
    os.killpg(process.pid, signal.SIGHUP)
    process.terminate()
    assert finish(process)[0] == 128 + signal.SIGTERM


def commands_in_the_code():
    """A command is a public function of its module, or a group of such functions."""
    helpers = {"building", "common"}
    for name in {each.name for each in pkgutil.iter_modules(cli.__path__)} - helpers:
        module = importlib.import_module(f"factorize.cli.{name}")
        if isinstance(getattr(module, name, None), typer.Typer):
            yield name
            continue
        for function, value in inspect.getmembers(module, inspect.isfunction):
            is_own = value.__module__ == module.__name__
            if is_own and not function.startswith("_") and function != "coloured":
                yield function.replace("_", "-")


def test_help_lists_every_command_under_a_task():
    text = CliRunner().invoke(app, ["--help"]).output
    listed = re.findall(r"^  ([a-z][\w-]+) ", text, re.MULTILINE)
    assert sorted(listed) == sorted(commands_in_the_code())
    for name in listed:
        assert f"factorize {name} [OPTIONS]" in CliRunner().invoke(app, [name, "--help"]).output
    assert text.index("\n  label ") < text.index("\n  prepare ") < text.index("\n  compare ")


def test_help_names_values_as_a_user_would_and_not_by_their_python_types():
    text = CliRunner().invoke(app, ["sheet", "new", "--help"]).output
    assert text.startswith("Usage: factorize sheet new [OPTIONS] [INPUT]\n")
    assert not re.search("<(?:int|path)", text)


def test_a_misspelt_command_gets_a_suggestion():
    assert "'label'" in CliRunner().invoke(app, ["labl"]).output


def test_label_appends_through_dev_stdout(tmp_path):
    (tmp_path / "one.en").write_text("It is.\n")
    (tmp_path / "all.txt").write_text("old\n")
    with (tmp_path / "all.txt").open("ab") as appended:
        command = [sys.executable, "-m", "factorize", "label", tmp_path / "one.en"]
        subprocess.run([*command, "-o", "/dev/stdout"], stdout=appended, check=True)
    assert (tmp_path / "all.txt").read_text() == "old\nIt|NULL is|NULL .|NULL\n"
