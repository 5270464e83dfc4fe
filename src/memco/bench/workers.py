"""Runs jobs in this process, or in a pool of others."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import active_children, get_context
from signal import SIG_IGN, SIGINT, signal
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
    executor = ProcessPoolExecutor(workers, get_context("spawn"), initializer=signal, initargs=(SIGINT, SIG_IGN))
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
