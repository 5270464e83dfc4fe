"""What a benchmark offers the runner, and a case on one of its splits."""

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, TypeVar

from memco.bench.cases import Case
from memco.bench.choices import Source
from memco.bench.game import Demonstrator, Example, Game, Manual
from memco.digests import digest
from memco.errors import InputError
from memco.reading import Reader

MERGED = "_merged"
UNRELIABLE = "unreliable"
"""The agent whose outcomes are random."""


class Task(Protocol):
    """A game that can be sent to a worker. Its id and domain are for the runner: memory sees neither."""

    @property
    def id(self) -> str: ...

    @property
    def domain(self) -> str: ...

    def game(self, seed: int) -> Game: ...


class Lesson(Task, Protocol):
    """A task, and someone to play it."""

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        """The game, its player, and the most steps that they take."""


@dataclass(frozen=True)
class Assigned:
    """A lesson for another agent than its domain's."""

    id: str
    domain: str
    lesson: Lesson

    def game(self, seed: int) -> Game:
        return self.lesson.game(seed)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        return self.lesson.begin(seed, steps)


@dataclass(frozen=True)
class Experience:
    """The train tasks of each seed. `source` says in words how they are played and chosen."""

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
    examples: Callable[[Task, int], Sequence[Example]] = lambda task, seed: ()
    """What a model is shown before a task, for a seed."""
    reader: Reader | None = None
    budgets: Mapping[str, int] = field(default_factory=dict)
    """The steps of each task that has a budget of its own, by its id."""
    manual: Manual = field(default_factory=Manual)
    can_be_lost: bool = False
    """Whether a game can end lost before its budget does, so that few steps may be no merit."""
    full_score: float = 1
    references: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Trivial players to show beside the results, each with the ids of the tasks that it wins."""

    @property
    def label(self) -> str:
        return self.name + MERGED if self.merged else self.name


_T = TypeVar("_T", bound=Task)


def by_domain(tasks: Iterable[_T]) -> dict[str, list[_T]]:
    pools: dict[str, list[_T]] = {}
    for task in tasks:
        pools.setdefault(task.domain, []).append(task)
    return pools


def shuffled(pools: Iterable[Sequence[_T]], seed: int) -> list[_T]:
    """The order changes what a model knows as it plays each."""
    return [task for pool in pools for task in random.Random(seed).sample(pool, len(pool))]


def both_ways(*names: str) -> list[str]:
    """The labels of these splits, each as it is and merged."""
    return [name + suffix for name in names for suffix in ("", MERGED)]


def labelled(labels: Iterable[str], names: Sequence[str], make: Callable[[str], Split]) -> list[Split]:
    """The split of each distinct label, which is one of a benchmark's `names`, perhaps merged."""
    splits = []
    for label in dict.fromkeys(labels):
        if (name := label.removesuffix(MERGED)) not in names:
            raise unknown_split(label, names)
        splits.append(replace(make(name), merged=label != name))
    return splits


def unknown_split(label: str, names: Sequence[str]) -> InputError:
    return InputError(f"There is no split {label!r}. Choose from {', '.join(names)}, or add {MERGED}.")


class Benchmark(Protocol):
    def inputs(self) -> dict[str, object]:
        """What every run in one folder must have in common."""

    def splits(self, case: Case) -> list[Split]:
        """Those that the case names, or else all. A model's time is dear, so by default it gets one."""


@dataclass(frozen=True)
class Batch:
    case: Case
    split: Split

    @cached_property
    def pairings(self) -> list[tuple[str, Task]]:
        split, tasks = self.split, self.split.tasks
        if self.case.games:
            tasks = random.Random(split.name).sample(tasks, len(tasks))[: self.case.games]
        return [(agent, task) for agent in split.agents for task in tasks if split.merged or agent == task.domain]

    @cached_property
    def snapshot(self) -> str:
        """Names the experience that is gathered for it. Empty if it needs none."""
        teacher = self.case.teacher()
        identity = (
            teacher.conditions(),
            teacher.demonstrations,
            teacher.mislabelled,
            teacher.unreliable,
            teacher.experience,
        )
        return f"{self.split.experience.name}-{digest(identity, 4)}" if self.case.learns else ""

    @cached_property
    def conditions(self) -> str:
        return digest([self.split.name, self.snapshot, self.case.conditions()])

    @property
    def source(self) -> str:
        """Names the memory that is written from the snapshot."""
        return digest([self.snapshot, self.case.conditions()]) if self.case.is_briefed else self.snapshot

    @property
    def references(self) -> dict[str, float]:
        """The share of these games that each trivial player wins."""
        ids = [task.id for _, task in self.pairings]
        return {name: sum(id in won for id in ids) / len(ids) for name, won in self.split.references.items() if ids}

    def steps(self, task: Task) -> int:
        return self.split.budgets.get(task.id, self.case.steps)

    def store(self, seed: int) -> str:
        return f"{self.snapshot}-{seed}.db"

    def lessons(self, seed: int) -> Sequence[Lesson]:
        """An unreliable agent plays the tasks of another seed, and does so last, when it could do most harm."""
        if not self.case.learns:
            return ()
        lessons, count = self.split.experience.lessons, self.case.unreliable
        others = random.Random(seed).choices(pool, k=count) if count and (pool := lessons(-seed - 1)) else []
        return [*lessons(seed), *[Assigned(each.id, UNRELIABLE, each) for each in others]]

    @property
    def experience(self) -> str:
        """In words, to stand beside every figure."""
        case, count = self.case, len(self.lessons(self.case.seeds[0]))
        played = {Source.OWN: "own episodes", Source.EXPLORATION: "practice games"}
        source = played.get(case.experience, self.split.experience.source)
        flawed = f", {case.mislabelled:.0%} mislabelled" if case.mislabelled else ""
        flawed += f", {case.unreliable} with random outcomes" if case.unreliable else ""
        return f"{count} {source}{flawed}" if count else "none"
