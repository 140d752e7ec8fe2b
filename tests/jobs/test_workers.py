import os

import numpy  # noqa: F401  (loads the library whose threads are counted)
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
