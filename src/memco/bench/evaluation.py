"""Plays the test games that the journal lacks, with memory frozen."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from memco.bench import jobs
from memco.bench.dispatch import Dispatcher, assign, chunks
from memco.bench.journal import Journal
from memco.bench.play import Assignment
from memco.bench.splits import Batch
from memco.bench.trials import Briefing, BriefingKey


class _Unplayed(NamedTuple):
    batch: Batch
    seed: int
    assignments: list[Assignment]


def evaluate(batches: Sequence[Batch], dispatcher: Dispatcher) -> None:
    todo = list(_unplayed(batches, dispatcher.journal))
    briefings = _briefings([each for each in todo if each.batch.case.is_briefed], dispatcher)
    trials = []
    for batch, seed, assignments in todo:
        briefed = [
            each._replace(briefing=briefings.get((batch.source, seed, each.agent, each.task.id), Briefing()))
            for each in assignments
        ]
        setup = dispatcher.setup(batch, seed)
        trials += [partial(jobs.play, setup, chunk) for chunk in chunks(briefed, are_slow=batch.case.has_model)]
    dispatcher.do(trials, "Testing")


def _unplayed(batches: Sequence[Batch], journal: Journal) -> Iterator[_Unplayed]:
    """A trial that several batches share goes to the first."""
    planned: set[tuple[str, int, str, str]] = set()
    for batch in batches:
        for seed in batch.case.seeds:
            wanted = {(batch.conditions, seed, agent, task.id): (agent, task) for agent, task in batch.pairings}
            todo = [each for key, each in wanted.items() if key not in planned and not journal.trial(*key)]
            planned.update(wanted)
            if todo:
                yield _Unplayed(batch, seed, [assign(batch, seed, agent, task) for agent, task in todo])


def _briefings(todo: Sequence[_Unplayed], dispatcher: Dispatcher) -> dict[BriefingKey, Briefing]:
    """A baseline is built once for all the splits that share its experience."""
    if not todo:
        return {}
    from memco.bench.briefing import brief  # it needs an extra

    readers: dict[tuple[str, int], _Unplayed] = {}
    for batch, seed, assignments in todo:
        readers.setdefault((batch.source, seed), _Unplayed(batch, seed, [])).assignments.extend(assignments)
    studies = [
        partial(brief, dispatcher.setup(batch, seed), _practice(batch, seed), assignments)
        for batch, seed, assignments in readers.values()
    ]
    return {key: each for done in dispatcher.do(studies, "Building baselines") for key, each in done.briefings}


def _practice(batch: Batch, seed: int) -> list[Assignment]:
    lessons = batch.lessons(seed)
    return [assign(batch, seed, each.domain, each) for each in random.Random(seed).sample(lessons, len(lessons))]
