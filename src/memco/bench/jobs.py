"""The pieces of a run that a worker does. Each takes plain data, and returns what is to be written down."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from memco import team
from memco.bench.cases import Case
from memco.bench.model.cache import Replies
from memco.bench.model.chat import Chat
from memco.bench.play import Assignment, Player
from memco.bench.splits import Lesson
from memco.bench.teaching import teach
from memco.bench.trials import Briefing, BriefingKey, Cost, Trial
from memco.reading import Reader


class Done(NamedTuple):
    trials: Sequence[Trial] = ()
    costs: Sequence[Cost] = ()
    briefings: Sequence[tuple[BriefingKey, Briefing]] = ()


Job = partial[Done]
"""A function, with a `Setup` as its first argument. Only `gather` may write to the store."""


class Setup(NamedTuple):
    """`source` names the memory, and `conditions` the trials that are played with it."""

    case: Case
    seed: int
    store: Path
    cache: Path | Replies
    source: str
    split: str
    conditions: str
    reader: Reader | None

    def chat(self) -> Chat:
        return Chat(self.case.policy, self.case.model, self.cache, self.seed)


def gather(setup: Setup, lessons: Sequence[tuple[int, Lesson]]) -> Done:
    seconds = teach(setup.store, lessons, setup.case, setup.seed, setup.reader)
    return Done(costs=[Cost(setup.source, "write", len(lessons), seconds)])


def play(setup: Setup, assignments: Sequence[Assignment]) -> Done:
    case, count = setup.case, len(assignments)
    chat = setup.chat() if case.has_model else None
    player = Player(case, setup.seed, chat)
    frozen = team.open(setup.store, frozen=True, settings=case.memory_settings()) if case.is_advised else nullcontext()
    with frozen as memory:
        agents = [memory.agent(each.agent, reader=setup.reader) if memory else None for each in assignments]
        trials = list(map(player.attempt, assignments, agents))
    costs = [Cost(setup.conditions, "read", count, player.reading.seconds)] if case.is_advised else []
    costs += [Cost(setup.conditions, "play", count, chat.seconds, chat.usage)] if chat else []
    return Done([replace(trial, split=setup.split, conditions=setup.conditions) for trial in trials], costs)
