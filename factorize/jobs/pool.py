"""A pool of worker processes that never outlives its parent.

| What happens          | What the workers do                                              |
|-----------------------|------------------------------------------------------------------|
| The job ends          | They finish, and exit.                                           |
| An error, or Ctrl-C   | The parent kills them. They ignore Ctrl-C, so it alone reports.  |
| The parent is killed  | A thread in each notices, and exits.                             |
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")

# numpy reads the first, torch the next two, and the encoder's tokeniser the last.
_THREAD_VARIABLES = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "RAYON_NUM_THREADS",
)


@contextmanager
def process_pool(size: int) -> Iterator[ProcessPoolExecutor]:
    with _Pool(size) as pool:
        try:
            yield pool
        except BaseException:
            pool.kill_workers()  # or leaving the block would wait for their work
            raise


class _Pool(ProcessPoolExecutor):
    def __init__(self, size: int) -> None:
        # Forking is unsafe once a progress bar or a decompressor has started a thread.
        fresh_interpreters = multiprocessing.get_context("spawn")
        with _children_deaf_to_terminal():  # Python starts a helper process here
            super().__init__(size, fresh_interpreters, initializer=_set_up_worker)

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        with _children_deaf_to_terminal():  # and a worker here, if none is idle
            return super().submit(work, *args, **kwargs)

    def kill_workers(self) -> None:
        """End the workers now. Python has no public way to do so before 3.14."""
        for process in list(self._processes.values()):
            process.kill()
        # If a worker was sending its result, the pool would wait for the rest of it for ever.
        self._result_queue._writer.close()  # type: ignore[attr-defined]


@contextmanager
def _children_deaf_to_terminal() -> Iterator[None]:
    """Block Ctrl-C and hang-ups for a moment, so that a process started now is born ignoring them.

    A terminal sends both to every process of a command. A worker that got one while Python was
    still starting would print a traceback.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows, where signals cannot be blocked
    threading.Thread(target=_exit_when_parent_dies, daemon=True).start()
    _compute_on_one_thread()
    # A batch is many small lists and no cycle, which Python would otherwise search again and again.
    gc.set_threshold(100_000)


def _compute_on_one_thread() -> None:
    """A library's own threads would compete with the other workers, and slow all severalfold."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))  # for libraries yet to be imported
    # The user's program, which each worker imports first, may have loaded some already.
    threadpool_limits(1)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def _exit_when_parent_dies() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
