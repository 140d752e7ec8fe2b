"""Running one function over shards of work, here or on workers, with results in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from threadpoolctl import threadpool_limits

from factorize.errors import FactorizeError
from factorize.jobs.settings import MAX_JOBS

Shard = TypeVar("Shard")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    """Where work runs: on local processes, on a cluster, or here if there is no executor."""

    executor: Executor | None = None
    count: int = 1
    share_files: ClassVar[bool] = True  # whether they see the files that this process sees

    def map(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        """Yield each shard's result in order. Only a few are read ahead, which bounds memory."""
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


@contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Processes started in this block never receive Ctrl-C or a hang-up, not even as they start.

    A terminal sends those to the whole process group, and the parent alone answers them.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Threads inside numpy would compete with the other workers, and slow all of them severalfold.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the libraries that are yet to be imported
    threadpool_limits(1, user_api="blas")  # for those that the user's program has imported
    # A batch is many small lists and no cycle, which Python would otherwise search again and again.
    gc.set_threshold(100_000)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Pool(ProcessPoolExecutor):
    """A process pool that can be stopped in the middle of its work."""

    def __init__(self, jobs: int) -> None:
        with _terminal_signals_blocked():  # this starts multiprocessing's resource tracker
            # Forking is unsafe once a progress bar or a decompressor has started a thread.
            super().__init__(jobs, multiprocessing.get_context("spawn"), _start_worker)

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        with _terminal_signals_blocked():  # workers start as they are needed
            return super().submit(work, *args, **kwargs)

    def kill(self) -> None:
        """End the workers now. Python has no public way to do so before 3.14."""
        for process in list(self._processes.values()):
            process.kill()
        # If a worker was sending its result, the pool would wait for the rest of it for ever.
        self._result_queue._writer.close()  # type: ignore[attr-defined]


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    """Start `jobs` processes, or none for one job. An error or Ctrl-C ends them at once."""
    if not 1 <= jobs <= MAX_JOBS:
        raise FactorizeError(f"--jobs must be between 1 and {MAX_JOBS}, not {jobs}.")
    if jobs == 1:
        yield Workers()
        return
    with _Pool(jobs) as pool:
        try:
            yield Workers(pool, jobs)
        except BaseException:
            pool.kill()
            raise
