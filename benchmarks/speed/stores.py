"""Filled stores, kept in a work folder. Filling goes on where it stopped."""

import gc
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import process_time

import memco
from benchmarks.speed import workloads
from memco.store.catalogue import Catalogue

BATCH = 2000  # episodes a transaction


def path(work, reader, size):
    return work / "stores" / f"{reader}-{size}.db"


def fill(work, readers, sizes, jobs):
    with ProcessPoolExecutor(jobs) as pool:
        for size in sizes:
            list(pool.map(partial(_fill, work, size=size), readers))


def _fill(work, reader, size):
    """Every episode is generated and learned. The store gets its name once it is full."""
    if (full := path(work, reader, size)).exists():
        return
    full.parent.mkdir(parents=True, exist_ok=True)
    begun, part = process_time(), full.with_suffix(".part")
    gc.set_threshold(200_000)
    with memco.open(part) as team:
        done = sum(count for _, count in Catalogue(team._memory.ledger).agents())
        for start in range(done, size, BATCH):
            team.add_all(workloads.episodes(reader, min(BATCH, size - start), start))
    part.rename(full)
    print(f"Filled {full.name} in {process_time() - begun:.0f} s of CPU", file=sys.stderr)


def copy(work, reader, size, folder):
    """To write to. It is flushed, or the first `finish` would wait for all of it."""
    if not (store := folder / "team.db").exists():
        folder.mkdir(exist_ok=True)
        with shutil.copy(path(work, reader, size), store).open("rb") as file:
            os.fsync(file.fileno())
    return store
