import os

import numpy  # noqa: F401  (loads the library whose threads are counted)
import pytest
from threadpoolctl import threadpool_info

from factorize.jobs import machine
from factorize.jobs.workers import local_workers


def numpy_threads(_):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_workers_give_numpy_one_thread_whatever_their_parent_has(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with local_workers(2) as workers:
        counts = set().union(*workers.map(numpy_threads, range(4)))
    assert counts <= {1}
    assert os.environ["OPENBLAS_NUM_THREADS"] == "2"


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


@pytest.mark.parametrize(
    ("groups", "file"),
    [("0::/job/step", "job/memory.max"), ("4:memory:/job", "memory/memory.limit_in_bytes")],
)
def test_a_containers_memory_limits_the_workers(tmp_path, monkeypatch, groups, file):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    (tmp_path / "own").write_text(f"{groups}\n")
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text("40000000\n")
    assert machine.usable_cores(0.01) == 3
    assert machine.usable_cores(1) == 1
    (tmp_path / file).write_text("max\n")
    assert machine.usable_cores(0.01) == 8
