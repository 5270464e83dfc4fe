"""Runs jobs in this process, or in a pool of others."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from signal import SIG_IGN, SIGINT, signal
from threading import Thread
from typing import Any

from memco.errors import MemcoError

Execute = Callable[[Sequence[Callable[[], Any]]], Iterator[Any]]
"""Gives each job's result as it comes."""


@contextmanager
def pool(workers: int) -> Iterator[Execute]:
    if workers == 1:
        yield lambda jobs: (job() for job in jobs)
        return
    others = set(active_children())
    executor = ProcessPoolExecutor(workers, get_context("spawn"), initializer=_begin)
    try:
        yield lambda jobs: (future.result() for future in as_completed([executor.submit(job) for job in jobs]))
    except BrokenExecutor as error:
        raise MemcoError("A worker process died. A run with --out resumes where it stopped.") from error
    except BaseException:
        # A job may go on asking a model for hours. Stores and the reply cache survive being cut off.
        for worker in set(active_children()) - others:
            worker.terminate()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _begin() -> None:
    """Ctrl-C is the parent's to handle. If the parent is killed, nobody is left to stop a worker but itself."""
    signal(SIGINT, SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
