"""Hands jobs to a cluster, and stores what they gathered."""

import logging
import socket
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ray

from memco import team
from memco.bench import jobs
from memco.bench.choices import Source
from memco.bench.cluster import node
from memco.bench.cluster.disks import require_local
from memco.bench.cluster.faults import fetch
from memco.bench.cluster.parcels import Packer
from memco.bench.cluster.replies import SharedReplies
from memco.bench.jobs import Done, Job, Setup
from memco.bench.journal import Journal
from memco.errors import InputError, MemcoError

_PATIENCE = 10  # seconds to wait for the head to answer; Ray itself would try for many minutes
_RETRIES = 3  # of a job whose worker dies; one that kills this many will kill any
_AUTO = "auto"


@contextmanager
def connect(address: str, at_once: int | None, journal: Journal) -> Iterator["Driver"]:
    require_local(journal.folder, "Give --out a folder on this machine's own disk.")
    require_local(journal.cache, "Give --cache a file on this machine's own disk.")
    if address != _AUTO:
        _knock(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise MemcoError(
            f"The Ray cluster {address!r} cannot be joined. Run this on one of its nodes. {cause}"
        ) from error
    try:
        yield Driver(at_once, journal.cache)
    finally:
        ray.shutdown()  # which ends the jobs that are still running


class Driver:
    def __init__(self, at_once: int | None, replies: Path) -> None:
        self._at_once, self._packer = at_once, Packer()
        self._task: Any = ray.remote(max_retries=_RETRIES)(node.do)
        self._replies = cache(lambda: SharedReplies(replies))  # only a run with a model has any

    def execute(self, todo: Sequence[Job]) -> Iterator[Done]:
        """Ray delivers one result for a job however often it was tried, and only that is stored."""
        waiting, snapshot = iter(todo), cache(_snapshot)
        running: dict[Any, Job] = {}

        def fill() -> None:
            for job in islice(waiting, max(self._room() - len(running), 0)):
                running[self._submit(job, snapshot(job.args[0].store) if _reads_memory(job) else None)] = job

        fill()
        while running:
            [ready], _ = ray.wait(list(running))
            delivery: node.Delivery = fetch(ready)
            store = running.pop(ready).args[0].store
            fill()
            if delivery.learned:
                with team.open(store) as memory:
                    memory._memory.ledger.append_all(delivery.learned)
            yield delivery.done

    def _room(self) -> int:
        return self._at_once or max(int(ray.cluster_resources().get("CPU", 0)), 1)

    def _submit(self, job: Job, snapshot: Any) -> Any:
        setup: Setup = job.args[0]
        portable = {name: value for name, value in setup._asdict().items() if name not in ("store", "cache")}
        parcel = self._packer.pack(node.Order(job.func, portable, job.args[1:], node.endpoint()))
        return self._task.remote(parcel, snapshot, self._replies() if setup.case.has_model else None)


def _reads_memory(job: Job) -> bool:
    """An episode's votes depend on that episode alone, so of the jobs that gather, only practice needs the store."""
    return job.func is not jobs.gather or job.args[0].case.experience == Source.EXPLORATION


def _snapshot(store: Path) -> Any:
    """A copy of a store, if there is one, which Ray sends to each node once."""
    if not store.exists():
        return None
    with closing(sqlite3.connect(store)) as connection:
        return ray.put(connection.serialize())


def _knock(address: str) -> None:
    try:
        parts = urlsplit(f"//{address}")
        if "/" in address or not (parts.hostname and parts.port):
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), _PATIENCE).close()
    except ValueError:
        raise InputError(f"--ray takes the head's HOST:PORT, or `{_AUTO}`. Run it on a node of the cluster.") from None
    except OSError as error:
        raise InputError(f"No Ray cluster answers at {address} ({error.strerror or error}).") from None
