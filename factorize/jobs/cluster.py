"""Workers on a Dask cluster. Shards travel through the scheduler; no disk is shared."""

import asyncio
import importlib.metadata
import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from factorize import __version__
from factorize.errors import FactorizeError, import_extra
from factorize.jobs.workers import Result, Shard, Workers

FIRST_WORKER_SECONDS = 120
# Taggers keep state between calls, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


@cache
def _software() -> str:
    return f"factorize {__version__} with sacremoses {importlib.metadata.version('sacremoses')}"


def _run_checked(software: str, work: Callable[[Shard], Result], shard: Shard) -> Result:
    if software != _software():
        raise FactorizeError(
            f"a worker has {_software()}, but this machine has {software}. "
            "Install the same everywhere, and restart the workers."
        )
    with _ONE_AT_A_TIME:
        return work(shard)


@dataclass
class _ClusterWorkers(Workers):
    client: Any = None
    share_files = False

    def map(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            # Counted anew for each pass, as workers come and go.
            joined = len(self.client.nthreads()) if self.client.status == "running" else 0
            present = Workers(self.executor, max(joined, self.count))
            yield from present.map(partial(_run_checked, _software(), work), shards)
        except KilledWorker as error:
            raise FactorizeError(
                "several workers died on the same shard, perhaps for lack of memory. "
                "Raise their --memory-limit, and run again to resume."
            ) from error
        except (CancelledError, ClosedClientError, OSError) as error:
            if isinstance(error, OSError) and error.errno:
                raise  # a file's fault: Dask's own have no number
            raise FactorizeError(
                "the Dask scheduler was lost, or cancelled the work. Run again to resume."
            ) from error


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Connect to a Dask scheduler. If a worker dies, it gives that one's shards to the others."""
    distributed = import_extra("distributed", extra="dask", needed_for="--scheduler")
    # It logs a traceback for each fault that is reported here in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        asyncio.run(_greet(distributed, address))
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise FactorizeError(
            f"{address}: no Dask scheduler answers here ({error}). "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error
    with client:
        _require_workers(client, address)
        yield _ClusterWorkers(client.get_executor(pure=False), len(client.nthreads()) or 1, client)


async def _greet(distributed: Any, address: str) -> None:
    """Try the address, since a `Client` that fails to connect stalls the exit for a minute."""
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as scheduler:
        await scheduler.identity()


def _require_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        client.run_on_scheduler(_software)
        client.run(_software)
    except TimeoutError as error:
        raise FactorizeError(
            f"{address}: no worker joined in {FIRST_WORKER_SECONDS} seconds. "
            f"Start some with `dask worker {address} --nthreads 1`."
        ) from error
    except ImportError as error:
        raise FactorizeError(
            f"{address}: the scheduler and every worker need factorize installed ({error})."
        ) from error
