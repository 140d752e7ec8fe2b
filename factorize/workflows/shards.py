"""Running one function over shards of work, here or on workers, with results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from factorize.errors import FactorizeError

Shard = TypeVar("Shard")
Result = TypeVar("Result")

MAX_JOBS = 512


@dataclass(frozen=True)
class Workers:
    """Any `Executor` serves: local processes, or a cluster's. Without one, work runs here."""

    executor: Executor | None = None
    count: int = 1

    def map(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        """Reads only a few shards ahead, so memory does not grow with the input."""
        if self.executor is None:
            yield from map(work, shards)
            return
        pending: deque[Future[Result]] = deque()
        try:
            for shard in shards:
                pending.append(self.executor.submit(work, shard))
                if len(pending) > 2 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenProcessPool as error:
            raise FactorizeError(
                "a worker process died, perhaps killed for lack of memory. "
                "Run again, with fewer --jobs if it recurs."
            ) from error


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    if not 1 <= jobs <= MAX_JOBS:
        raise FactorizeError(f"--jobs must be between 1 and {MAX_JOBS}, not {jobs}.")
    if jobs == 1:
        yield Workers()
        return
    # Forking is unsafe once a progress bar or a decompressor has started a thread.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Workers(pool, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
