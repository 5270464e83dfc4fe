"""The paper's protocol: one agent a domain gathers experience, memory is frozen, and the agents are tested."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import TypeVar

from memco import team
from memco.bench import jobs
from memco.bench.choices import Source
from memco.bench.extras import require
from memco.bench.findings import Cell
from memco.bench.jobs import Done, Setup
from memco.bench.journal import Journal
from memco.bench.play import Assignment
from memco.bench.splits import Batch, Lesson, Task
from memco.bench.teaching import Replay, episode_id
from memco.bench.workers import Execute, pool

_CHUNK = 50  # episodes a job: enough to pay for opening the store, and few enough to lose little when stopped
_TRAIN = "train"

Item = TypeVar("Item")
Job = Callable[[], Done]
Numbered = list[tuple[int, Lesson]]
Report = Callable[[str, int, int], None]
"""Told of a stage, its jobs done and its jobs in all."""


def run(batches: Sequence[Batch], journal: Journal, workers: int, report: Report) -> list[Cell]:
    """Plays whatever the journal's folder does not hold yet, and returns a cell for each batch."""
    for case in (batch.case for batch in batches):
        if case.has_model:
            require("openai", f"The policy {case.policy!r}, taken to be a model's name,")
        if case.is_briefed or case.settings.get("similarity"):
            require("baselines", f"The case {case.name or case.arm_name!r}")
    with pool(workers) as execute:
        runner = _Runner(journal, execute, report)
        runner.gather(batches)
        runner.test(batches)
    return [_cell(batch, journal) for batch in batches]


class _Runner:
    def __init__(self, journal: Journal, execute: Execute, report: Report) -> None:
        self._journal, self._execute, self._report = journal, execute, report
        self._briefed: dict[tuple[tuple[str, int], str, str], Assignment] = {}

    def gather(self, batches: Sequence[Batch]) -> None:
        snapshots = {batch.store(seed): (batch, seed) for batch in batches for seed in batch.case.seeds}
        watched, played = list[Job](), []
        for batch, seed in snapshots.values():
            if batch.case.learns:
                teaching = self._setup(batch, seed)._replace(
                    case=batch.case.teacher(),
                    source=batch.snapshot,
                    split=_TRAIN,
                    conditions=f"{_TRAIN} {batch.snapshot}",
                )
                with team.open(teaching.store) as memory:
                    stored = {episode.id for episode in memory.episodes()}
                lessons = list(enumerate(batch.lessons(seed)))
                todo = [(number, lesson) for number, lesson in lessons if episode_id(number, lesson) not in stored]
                if batch.case.experience == Source.OWN:
                    rounds = [[each for each in turn if episode_id(*each) not in stored] for turn in _rounds(lessons)]
                    played.append([(batch, teaching, turn) for turn in rounds])
                else:
                    watched += [partial(jobs.gather, teaching, chunk) for chunk in _chunks(todo, _CHUNK)]
        self._do(watched, "Gathering")
        together = list(zip_longest(*played))
        for count, turns in enumerate(together, 1):
            self._play_round([turn for turn in turns if turn and turn[2]])
            self._report("Playing train games", count, len(together))

    def _play_round(self, turns: Sequence[tuple[Batch, Setup, Numbered]]) -> None:
        """Each agent plays one game with memory as the last round left it, so no race decides what it knows."""
        self._do([
            partial(jobs.play, setup, [_assignment(batch, setup.seed, lesson.domain, lesson)])
            for batch, setup, lessons in turns
            for _, lesson in lessons
            if not self._journal.trial(setup.conditions, setup.seed, lesson.domain, lesson.id)
        ])  # fmt: skip
        self._do([
            partial(jobs.gather, setup, [(number, self._as_played(setup, lesson)) for number, lesson in lessons])
            for _, setup, lessons in turns
        ])  # fmt: skip

    def _as_played(self, setup: Setup, task: Task) -> Lesson:
        trial = self._journal.trial(setup.conditions, setup.seed, task.domain, task.id)
        assert trial
        return Replay(task.id, task.domain, task, tuple(step.action for step in trial.log if not step.is_thought))

    def test(self, batches: Sequence[Batch]) -> None:
        todo = list(self._unplayed(batches))
        readers: dict[tuple[str, int], tuple[Batch, list[Assignment]]] = {}
        for batch, seed, assignments in todo:
            if batch.case.is_briefed:
                readers.setdefault((batch.source, seed), (batch, []))[1].extend(assignments)
        studies = [
            partial(jobs.brief, self._setup(batch, seed), _practice(batch, seed), assignments)
            for (_, seed), (batch, assignments) in readers.items()
        ]
        self._do(studies, "Building baselines")
        trials: list[Job] = []
        for batch, seed, assignments in todo:
            briefed = [
                self._briefed.get(((batch.source, seed), each.agent, each.task.id), each) for each in assignments
            ]
            chunks = _chunks(briefed, 1 if batch.case.has_model else _CHUNK)
            trials += [partial(jobs.play, self._setup(batch, seed), chunk) for chunk in chunks]
        self._do(trials, "Testing")

    def _unplayed(self, batches: Sequence[Batch]) -> Iterator[tuple[Batch, int, list[Assignment]]]:
        planned: set[tuple[str, int, str, str]] = set()
        for batch in batches:
            for seed in batch.case.seeds:
                wanted = {(batch.conditions, seed, agent, task.id): (agent, task) for agent, task in batch.pairings}
                todo = [each for key, each in wanted.items() if key not in planned and not self._journal.trial(*key)]
                planned.update(wanted)
                if todo:
                    yield batch, seed, [_assignment(batch, seed, agent, task) for agent, task in todo]

    def _setup(self, batch: Batch, seed: int) -> Setup:
        store, cache = self._journal.folder / batch.store(seed), self._journal.cache
        return Setup(
            batch.case, seed, store, cache, batch.source, batch.split.name, batch.conditions, batch.split.reader
        )

    def _do(self, todo: Sequence[Job], stage: str = "") -> None:
        for count, done in enumerate(self._execute(todo), 1):
            self._journal.add(done.trials, done.costs)
            self._briefed.update({(memory, each.agent, each.task.id): each for memory, each in done.briefed})
            if stage:
                self._report(stage, count, len(todo))


def _assignment(batch: Batch, seed: int, agent: str, task: Task) -> Assignment:
    return Assignment(agent, task, batch.steps(task), batch.split.example(task, seed) if batch.case.has_model else None)


def _practice(batch: Batch, seed: int) -> list[Assignment]:
    lessons = batch.lessons(seed)
    return [_assignment(batch, seed, each.domain, each) for each in random.Random(seed).sample(lessons, len(lessons))]


def _rounds(lessons: Numbered) -> list[Numbered]:
    by_agent: dict[str, Numbered] = defaultdict(list)
    for number, lesson in lessons:
        by_agent[lesson.domain].append((number, lesson))
    return [list(filter(None, turn)) for turn in zip_longest(*by_agent.values())]


def _chunks(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _cell(batch: Batch, journal: Journal) -> Cell:
    case, settings = batch.case, batch.case.memory_settings()
    stores = [batch.store(seed) for seed in case.seeds] if case.is_advised else []
    records = []
    for store in stores:
        with team.open(journal.folder / store, frozen=True, settings=settings) as memory:
            records.append(len(memory.records()) if settings.use_global else 0)
    return Cell(
        benchmark=journal.benchmark,
        group=case.group,
        case=case.name or case.arm_name,
        split=batch.split.label,
        policy=case.policy,
        arm=case.arm_name,
        experience=batch.experience,
        lessons=len(batch.lessons(case.seeds[0])),
        steps=max((batch.steps(task) for _, task in batch.pairings), default=case.steps),
        sure_threshold=settings.sure_threshold,
        seeds=case.seeds,
        conditions=batch.conditions,
        pairings=tuple((agent, task.id) for agent, task in batch.pairings),
        is_ablation=bool(case.settings or case.mislabelled),
        source=batch.source,
        stores=tuple(stores),
        records=tuple(records),
    )
