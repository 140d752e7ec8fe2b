import os
import subprocess
import sys

import numpy  # noqa: F401  (loads the library whose threads are counted)
import pytest
from threadpoolctl import threadpool_info

from factorize.jobs.workers import local_workers


def numpy_threads(_):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_workers_give_numpy_one_thread_whatever_their_parent_has(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with local_workers(2) as workers:
        counts = set().union(*workers.map(numpy_threads, range(4)))
    assert counts <= {1}
    assert os.environ["OPENBLAS_NUM_THREADS"] == "2"


def thread_variables(_):
    return {os.environ[f"{name}_NUM_THREADS"] for name in ("OMP", "MKL", "RAYON")}


def test_workers_tell_libraries_that_load_later_to_take_one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    monkeypatch.setenv("MKL_NUM_THREADS", "8")
    with local_workers(2) as workers:
        assert list(workers.map(thread_variables, [0])) == [{"1"}]


PROGRAM = """
{first_line}
from factorize.jobs.workers import local_workers

def threads(_):
    import torch
    return torch.get_num_threads()

if __name__ == "__main__":
    with local_workers(2) as workers:
        print(*workers.map(threads, [0]))
"""


@pytest.mark.parametrize("first_line", ["", "import torch; torch.set_num_threads(2)"])
def test_workers_give_the_real_encoder_one_thread(tmp_path, monkeypatch, first_line):
    pytest.importorskip("torch", reason="needs the large extra")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    program = tmp_path / "program.py"
    program.write_text(PROGRAM.format(first_line=first_line))
    assert subprocess.check_output([sys.executable, program], text=True).split() == ["1"]


def process_id(_):
    return os.getpid()


def test_by_default_only_a_long_job_starts_workers(monkeypatch):
    monkeypatch.setattr("factorize.jobs.workers.usable_cores", lambda gigabytes: 2)
    with local_workers(None) as workers:
        assert set(workers.map(process_id, range(4))) == {os.getpid()}
    monkeypatch.setattr("factorize.jobs.workers.SECONDS_ALONE", 0)
    with local_workers(None) as workers:
        assert [*workers.map(process_id, [0]), *workers.map(process_id, [0])] == [os.getpid()] * 2
        first, second, *later = workers.map(process_id, range(5))
    assert first == second == os.getpid() and len(later) == 3 and first not in later
