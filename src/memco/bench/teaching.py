"""Shows memory the episodes that it learns from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memco import team
from memco.agent import Agent, Episode
from memco.bench.cases import Case
from memco.bench.choices import Source
from memco.bench.game import Demonstrator, Game, Script
from memco.bench.play import Stopwatch
from memco.bench.splits import UNRELIABLE, Lesson, Task
from memco.digests import digest
from memco.reading import Reader
from memco.settings import Settings

_FIRST_EPISODE = datetime(2000, 1, 1, tzinfo=UTC)  # fixed times make a run's store reproducible
_UNADVISED = Settings(use_local=False, use_global=False, lookahead=0)  # a demonstrator heeds none, and it takes time
_COIN = 0.5  # the chance that an unreliable agent reports the wrong outcome


@dataclass(frozen=True)
class Replay:
    """A task as someone has already played it."""

    id: str
    domain: str
    task: Task
    actions: tuple[str, ...]

    def game(self, seed: int) -> Game:
        return self.task.game(seed)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        return self.game(seed), Script(iter(self.actions)), len(self.actions)


def episode_id(number: int, lesson: Task) -> str:
    """A task's own id may give away its answer."""
    return f"{number}-{digest(lesson.id, 4)}"


def teach(store: Path, lessons: Sequence[tuple[int, Lesson]], teacher: Case, seed: int, reader: Reader | None) -> float:
    """Returns the seconds that memory took to learn the episodes and store them."""
    writing = Stopwatch()
    explores = teacher.experience == Source.EXPLORATION
    with team.open(store, settings=Settings() if explores else _UNADVISED) as memory:
        for number, lesson in lessons:
            id, at = episode_id(number, lesson), _FIRST_EPISODE + timedelta(minutes=number)
            agent = memory.agent(lesson.domain, reader=reader)
            episode, won = watch(lesson, agent, seed, teacher.steps, id, at, explores=explores)
            chance = _COIN if lesson.domain == UNRELIABLE else teacher.mislabelled
            is_mislabelled = random.Random(f"{seed} {id}").random() < chance
            with writing.running():
                episode.finish(won != is_mislabelled)
    return writing.seconds


def watch(
    lesson: Lesson,
    agent: Agent,
    seed: int,
    steps: int,
    id: str | None = None,
    at: datetime | None = None,
    *,
    explores: bool = False,
) -> tuple[Episode, bool]:
    """A demonstration, or memory's own practice, that is yet to be finished, and whether it won."""
    game, demonstrator, steps = (lesson.game(seed), None, steps) if explores else lesson.begin(seed, steps)
    turn = game.reset()
    episode = agent.episode(game.goal, turn.observation, actions=turn.actions, id=id, at=at)
    for _ in range(steps):
        if not isinstance(action := demonstrator.act(turn) if demonstrator else episode.explore(), str):
            break
        turn = game.step(action)
        episode.step(action, turn.observation, actions=turn.actions, reward=turn.reward)
        if turn.is_over:
            break
    return episode, turn.won
