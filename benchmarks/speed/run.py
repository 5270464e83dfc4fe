"""One run of the benchmark: what was asked for, and the times taken so far."""

import gc
import resource
import statistics
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter
from typing import NamedTuple

from benchmarks.speed import stores, workloads

STEP, BEGIN, FINISH = "`step` + `advise`", "`episode` + first `advise`", "`finish`"
OPEN, PEAK = "Import, `open` + first advice", "Peak memory of that, MB"
SEARCH, ADD = "Search", "Add"
SHARED_FROM = 50_000  # episodes of a store of which one copy serves all parts, as what they add is too little to tell


class Key(NamedTuple):
    part: str
    row: str
    column: str
    size: int = 0


class Summary(NamedTuple):
    median: float
    mean: float
    p99: float

    @classmethod
    def of(cls, values):
        return cls(statistics.median(values), statistics.fmean(values), sorted(values)[int(0.99 * len(values))])


class Figure(NamedTuple):
    """Times are in milliseconds. `cpu` is that of this process and of the commands that it ran, not a server's."""

    count: int
    wall: Summary
    cpu: Summary


def cpu_seconds():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


@dataclass
class Clock:
    """For one column of a part's table, at one size of store."""

    samples: dict
    key: Key

    @contextmanager
    def __call__(self, row, per=1):
        cpu, wall = cpu_seconds(), perf_counter()
        yield
        wall, cpu = perf_counter() - wall, cpu_seconds() - cpu
        self.note(row, 1000 * wall / per, 1000 * min(cpu, wall) / per)  # a peer's spinning threads must not count twice

    def note(self, row, value, cpu=None):
        self.samples[self.key._replace(row=row)].append((value, value if cpu is None else cpu))


class Trial(NamedTuple):
    """A store that may be written to, and episodes that it has not seen."""

    store: Path
    reader: str
    episodes: list
    clock: Clock


@dataclass
class Run:
    work: Path
    readers: list[str]
    sizes: list[int]
    episodes: int
    traces: Path | None
    scratch: Path
    part: str = ""
    unseen: int = workloads.UNSEEN
    """The number from which episodes are this part's own."""
    _samples: dict = field(default_factory=lambda: defaultdict(list))

    def clock(self, column, size=0):
        return Clock(self._samples, Key(self.part, "", column, size))

    def trials(self, only=None, share=0.5):
        """Most parts play half the episodes, which is enough for a median."""
        for reader in self.readers:
            for size in self.sizes if only is None or reader in only else ():
                episodes = workloads.episodes(reader, max(int(share * self.episodes), 2), self.unseen)
                store = self.copy(reader, size)
                gc.collect()
                yield Trial(store, reader, episodes, self.clock(reader, size))

    def copy(self, reader, size):
        folder = self.scratch / f"{reader}-{size}" if size >= SHARED_FROM else Path(mkdtemp(dir=self.scratch))
        return stores.copy(self.work, reader, size, folder)

    def scans(self, reader):
        """A call that goes through a whole store is timed for every reader in Python, and elsewhere for one."""
        return reader == self.readers[-1]

    def figures(self):
        return {
            key: Figure(len(pairs), *map(Summary.of, zip(*pairs, strict=True))) for key, pairs in self._samples.items()
        }


def measure(module, run):
    """A part's title and its figures."""
    part = import_module(f"benchmarks.speed.{module}")
    part.measure(run)
    return part.__doc__, run.figures()
