import os
import sys

import pytest

from factorize.systems import progress
from factorize.systems.engine import call, command
from factorize.systems.progress import StepProgress, progress_of, report_progress


def lines_for(observations):
    said = []
    step = StepProgress(said.append)
    for observation in observations:
        step.observe(*observation)
    return said


def test_the_time_left_follows_the_speed_of_the_task():
    steady = [(second, "moses", second / 620) for second in range(41)]
    assert lines_for(steady) == [
        "moses, 3% done, about 10 min left",
        "moses, 6% done, about 10 min left",
    ]


def test_a_new_task_or_pass_is_timed_on_its_own():
    for task in "sort", "score":
        observations = [(0, "sort", 0.0), (9, "sort", 0.9), (10, task, 0.0), (20, task, 0.2)]
        assert lines_for(observations) == [f"{task}, 20% done, about 40 s left"]


@pytest.mark.parametrize("share", [None, 0.5, 1.0])
def test_no_time_left_is_made_up_without_a_speed(share):
    assert lines_for([(0, "", share), (4000, "", share)]) == ["1 h 7 min so far"]


def test_a_call_reports_through_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv(progress.REPORT_VARIABLE, str(tmp_path / progress.REPORT_FILE))
    report_progress("tuning", 0.25)
    assert progress_of(call(print), tmp_path, os.getpid()) == ("tuning", 0.25)


def test_moses_is_followed_by_its_translations(tmp_path):
    for name, count in {"source": 4, "tokens": 3, "run1.out": 4, "run2.out": 2}.items():
        (tmp_path / name).write_text("a\n" * count)
    decoding = command("/bin/moses", stdin="source", stdout="tokens")
    tuning = command("/scripts/mert-moses.pl", "source", "reference", "--maximum-iterations", "3")
    assert progress_of(decoding, tmp_path, os.getpid()) == ("moses", 0.75)
    assert progress_of(tuning, tmp_path, os.getpid()) == ("mert-moses.pl", 0.5)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows how far a file is read")
def test_any_other_program_is_followed_by_its_reading(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(1 << 30)
    with (tmp_path / "large").open("rb") as file:
        file.seek(1 << 28)
        assert progress_of(command("extract"), tmp_path, os.getpid()) == ("extract", 0.25)
