import os
import subprocess
import sys
from contextlib import ExitStack, nullcontext

import pytest
from attrs import evolve

from factorize.errors import FactorizeError
from factorize.jobs import cluster
from factorize.preparation.run import prepare_folder

distributed = pytest.importorskip("distributed", reason="needs the dask extra")

# The command `dask worker` would open a status page on a port of its own choosing.
WORKER = """
import asyncio, sys
from distributed import Worker

async def serve():
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Worker(sys.argv[1], nthreads=2, local_directory=".", **local) as worker:
        await worker.finished()

asyncio.run(serve())
"""


@pytest.fixture
def scheduler():
    local = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=local
    ) as running:
        yield running


@pytest.fixture
def two_workers(scheduler, tmp_path):
    command = [sys.executable, "-c", WORKER, scheduler.scheduler_address]
    with ExitStack() as stack:
        processes = []
        for _ in range(2):
            processes.append(stack.enter_context(subprocess.Popen(command, cwd=tmp_path)))
            stack.callback(processes[-1].kill)
        with scheduler.get_client() as client:
            client.wait_for_workers(2, timeout=300)
        yield processes


def test_same_bytes_though_a_worker_is_killed_halfway(
    scheduler, two_workers, corpus, tmp_path, contents
):
    prepare_folder(evolve(corpus, output=tmp_path / "local"))

    def progress(description, total):
        # Its first batch is back, and both workers hold others.
        return nullcontext(lambda lines: description == "Counting case" and two_workers[0].kill())

    with cluster.cluster_workers(scheduler.scheduler_address) as workers:
        assert workers.count == 2
        prepare_folder(evolve(corpus, output=tmp_path / "dask"), workers=workers, progress=progress)
        with pytest.raises(FileNotFoundError):
            list(workers.map(os.stat, [tmp_path / "absent"]))
        assert len(scheduler.scheduler.workers) == 1
        workers.client.close()
        with pytest.raises(FactorizeError, match="scheduler was lost"):
            list(workers.map(abs, [1]))
    assert contents(tmp_path / "dask") == contents(tmp_path / "local")


def test_a_scheduler_without_workers_is_reported(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.1)
    with (
        pytest.raises(FactorizeError, match="no worker joined"),
        cluster.cluster_workers(scheduler.scheduler_address),
    ):
        pass


def test_a_worker_with_other_software_refuses_work():
    with pytest.raises(FactorizeError, match="Install the same everywhere"):
        cluster._run_checked("factorize 0.0.0", abs, 1)


def test_a_malformed_address_is_reported():
    with pytest.raises(FactorizeError, match="no Dask scheduler"), cluster.cluster_workers("x://y"):
        pass
