"""Runs jobs in this process, in a pool of others, or on a cluster."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from multiprocessing import active_children, get_context, parent_process
from signal import SIG_IGN, SIGINT, signal
from threading import Thread
from typing import NamedTuple

from memco.bench.jobs import Done, Job
from memco.bench.journal import Journal
from memco.errors import MemcoError
from memco.extras import require

Execute = Callable[[Sequence[Job]], Iterator[Done]]
"""Gives each job's result as it comes."""


class Cluster(NamedTuple):
    """A running Ray cluster. By default it does as many jobs at once as it has CPUs."""

    address: str
    at_once: int | None = None


def pool(workers: int | Cluster, journal: Journal) -> AbstractContextManager[Execute]:
    return _cluster(workers, journal) if isinstance(workers, Cluster) else _processes(workers)


@contextmanager
def _cluster(cluster: Cluster, journal: Journal) -> Iterator[Execute]:
    require("ray", "--ray")
    # Under `uv run`, Ray would upload the working folder, stores and all. It reads this as it is imported.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    from memco.bench.cluster.driver import connect

    # Ray tells of a dead worker on standard output, which is for the results.
    with redirect_stdout(sys.stderr), connect(*cluster, journal) as driver:
        yield driver.execute


@contextmanager
def _processes(workers: int) -> Iterator[Execute]:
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
