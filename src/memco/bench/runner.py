"""The paper's protocol: one agent a domain gathers experience, memory is frozen, and the agents are tested."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

from memco import team
from memco.bench.choices import Policy
from memco.bench.journal import Journal
from memco.bench.play import Lesson, Task, Trial, attempt, demonstrate
from memco.digests import digest
from memco.errors import MemcoError
from memco.settings import Settings

_CHUNK = 50  # episodes a job: enough to pay for opening the store, and few enough to lose little when stopped
_FIRST_EPISODE = datetime(2000, 1, 1, tzinfo=UTC)  # fixed times make a run's store reproducible

Job = Callable[[], list[Trial]]
Report = Callable[[str, int, int], None]
"""Told of a stage, its jobs done and its jobs in all."""


@dataclass(frozen=True)
class Experience:
    """What the agents learn from, for each seed. `source` says so in words, to stand beside every figure."""

    name: str
    source: str
    lessons: Callable[[int], Sequence[Lesson]]


@dataclass(frozen=True)
class Split:
    """Each task is played by the agent of its domain or, when `merged`, by every agent."""

    name: str
    experience: Experience
    tasks: Sequence[Task]
    agents: Sequence[str]
    merged: bool = False
    settings: Settings = field(default_factory=Settings)

    @property
    def label(self) -> str:
        return f"{self.name}_merged" if self.merged else self.name

    def pairings(self) -> list[tuple[str, Task]]:
        return [(agent, task) for agent in self.agents for task in self.tasks if self.merged or agent == task.domain]


@dataclass(frozen=True)
class Run:
    policy: Policy
    seeds: Sequence[int]
    steps: int
    workers: int = 1


def run(splits: Sequence[Split], how: Run, journal: Journal, report: Report) -> dict[str, list[Trial]]:
    """The trials of each split. Whatever the journal's folder already holds is not done again."""
    done = {_key(trial): trial for trial in journal.trials()}
    with _pool(how.workers) as execute:
        folder = journal.folder
        stages = {"Gathering": _gathering(splits, how, folder), "Testing": _testing(splits, how, folder, set(done))}
        for stage, jobs in stages.items():
            todo = list(jobs)
            for count, trials in enumerate(execute(todo), 1):
                journal.add(trials)
                done.update({_key(trial): trial for trial in trials})
                report(stage, count, len(todo))
    return {
        split.label: [done[split.name, seed, agent, task.id] for seed in how.seeds for agent, task in split.pairings()]
        for split in splits
    }


def store_path(folder: Path, experience: Experience, seed: int) -> Path:
    return folder / f"{experience.name}-{seed}.db"


def _key(trial: Trial) -> tuple[str, int, str, str]:
    return trial.split, trial.seed, trial.agent, trial.task


def _gathering(splits: Sequence[Split], how: Run, folder: Path) -> Iterator[Job]:
    for experience in {split.experience.name: split.experience for split in splits}.values():
        for seed in how.seeds:
            path = store_path(folder, experience, seed)
            with team.open(path) as memory:
                stored = {episode.id for episode in memory.episodes()}
            lessons = experience.lessons(seed) if how.policy == Policy.MEMORY else ()
            todo = [(n, lesson) for n, lesson in enumerate(lessons) if _episode_id(n, lesson) not in stored]
            for start in range(0, len(todo), _CHUNK):
                yield partial(_gather, path, todo[start : start + _CHUNK], seed, how.steps)


def _testing(splits: Sequence[Split], how: Run, folder: Path, done: set[tuple[str, int, str, str]]) -> Iterator[Job]:
    for split in splits:
        for seed in how.seeds:
            todo = [(agent, task) for agent, task in split.pairings() if (split.name, seed, agent, task.id) not in done]
            done.update((split.name, seed, agent, task.id) for agent, task in todo)
            path = store_path(folder, split.experience, seed)
            for start in range(0, len(todo), _CHUNK):
                yield partial(_test, path, split.name, split.settings, todo[start : start + _CHUNK], seed, how)


def _episode_id(number: int, lesson: Lesson) -> str:
    """A task's own id may give away its answer."""
    return f"{number}-{digest(lesson.id, 4)}"


def _gather(path: Path, lessons: Sequence[tuple[int, Lesson]], seed: int, steps: int) -> list[Trial]:
    with team.open(path) as memory:
        for number, lesson in lessons:
            at = _FIRST_EPISODE + timedelta(minutes=number)
            demonstrate(lesson, memory.agent(lesson.domain), seed, steps, _episode_id(number, lesson), at)
    return []


def _test(
    path: Path, split: str, settings: Settings, pairings: Sequence[tuple[str, Task]], seed: int, how: Run
) -> list[Trial]:
    with team.open(path, frozen=True, settings=settings) as memory:
        return [attempt(task, memory.agent(agent), how.policy, split, seed, how.steps) for agent, task in pairings]


@contextmanager
def _pool(workers: int) -> Iterator[Callable[[Sequence[Job]], Iterator[list[Trial]]]]:
    if workers == 1:
        yield lambda jobs: (job() for job in jobs)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), initializer=signal, initargs=(SIGINT, SIG_IGN))
    try:
        yield lambda jobs: (future.result() for future in as_completed([pool.submit(job) for job in jobs]))
    except BrokenExecutor as error:
        raise MemcoError("A worker process died. A run with --out resumes where it stopped.") from error
    finally:
        pool.shutdown(cancel_futures=True)
