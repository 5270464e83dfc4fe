"""Hands jobs to the workers, and writes down what they return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from memco.bench.jobs import Done, Job, Setup
from memco.bench.journal import Journal
from memco.bench.play import Assignment
from memco.bench.splits import Batch, Task
from memco.bench.workers import Execute

_CHUNK = 50  # episodes a job: enough to pay for opening the store, and few enough to lose little when stopped

Item = TypeVar("Item")
Report = Callable[[str, int, int], None]
"""Told of a stage, its jobs done and its jobs in all."""


@dataclass(frozen=True)
class Dispatcher:
    journal: Journal
    execute: Execute
    report: Report

    def setup(self, batch: Batch, seed: int) -> Setup:
        store, cache, split = self.journal.folder / batch.store(seed), self.journal.cache, batch.split
        return Setup(batch.case, seed, store, cache, batch.source, split.name, batch.conditions, split.reader)

    def do(self, jobs: Sequence[Job], stage: str = "") -> list[Done]:
        results = []
        for count, done in enumerate(self.execute(jobs), 1):
            self.journal.add(done.trials, done.costs)
            results.append(done)
            if stage:
                self.report(stage, count, len(jobs))
        return results


def assign(batch: Batch, seed: int, agent: str, task: Task) -> Assignment:
    examples = batch.split.examples(task, seed) if batch.case.has_model else ()
    return Assignment(agent, task, batch.steps(task), examples, batch.split.manual)


def chunks(items: list[Item], *, are_slow: bool = False) -> list[list[Item]]:
    size = 1 if are_slow else _CHUNK
    return [items[start : start + size] for start in range(0, len(items), size)]
