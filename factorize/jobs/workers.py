"""Running one function over shards of work, here or on workers, with results in order."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import ClassVar, TypeVar

from factorize.errors import FactorizeError
from factorize.jobs.machine import usable_cores
from factorize.jobs.pool import process_pool
from factorize.jobs.settings import MAX_JOBS
from factorize.options import option_name

Shard = TypeVar("Shard")
Result = TypeVar("Result")

# Workers take a second or two to start, so a job that is over sooner does better without them.
SECONDS_ALONE = 3.0


@dataclass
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
        except BrokenExecutor as error:
            raise FactorizeError(
                "a worker process died, perhaps killed for lack of memory. "
                f"Run again, with fewer {option_name('--jobs')} if it recurs."
            ) from error

    def expect_long_job(self) -> None:
        """Say that the job is worth starting workers for, if they have not started yet."""


class _WorkersOnDemand(Workers):
    """Works alone at first, and starts a process on every core once the job proves long."""

    def __init__(self, cleanup: ExitStack, gigabytes_each: float) -> None:
        super().__init__()
        self._cleanup = cleanup
        self._gigabytes_each = gigabytes_each
        self._started = False
        self._seconds_alone = 0.0

    def map(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        shards = iter(shards)
        if not self._started:
            # Not timed: it loads what the work needs, which says nothing of the job's length.
            yield from map(work, islice(shards, 1))
        for shard in shards:
            if self._seconds_alone > SECONDS_ALONE:
                self.expect_long_job()
            if self._started:
                yield from super().map(work, chain([shard], shards))
                return
            before = time.perf_counter()
            result = work(shard)
            self._seconds_alone += time.perf_counter() - before
            yield result

    def expect_long_job(self) -> None:
        if self._started:
            return
        self._started = True
        self.count = usable_cores(self._gigabytes_each)
        if self.count > 1:
            self.executor = self._cleanup.enter_context(process_pool(self.count))


@contextmanager
def local_workers(jobs: int | None, gigabytes_each: float = 0.5) -> Iterator[Workers]:
    """Give `jobs` processes, which an error or Ctrl-C ends at once. One job runs in this process.

    None stands for every core that has `gigabytes_each` of memory, if the job proves long.
    """
    if jobs is None:
        with ExitStack() as cleanup:
            yield _WorkersOnDemand(cleanup, gigabytes_each)
    elif jobs == 1:
        yield Workers()
    elif 1 < jobs <= MAX_JOBS:
        with process_pool(jobs) as pool:
            yield Workers(pool, jobs)
    else:
        raise FactorizeError(
            f"{option_name('--jobs')} must be between 1 and {MAX_JOBS}, not {jobs}."
        )
