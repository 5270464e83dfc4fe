"""Plays single episodes: a demonstration for memory to learn from, or a trial of a policy."""

import random
from datetime import datetime
from functools import partial
from typing import Protocol

from msgspec import Struct

from memco.agent import Agent, Episode
from memco.bench.choices import Policy
from memco.bench.game import Demonstrator, Game
from memco.errors import StoreError
from memco.support.advice import Advice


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


class LoggedStep(Struct, frozen=True):
    advice: str
    sure: bool
    action: str
    observation: str


class Trial(Struct, frozen=True):
    """A line of the log. A crash is a failure that used up the step budget."""

    split: str
    seed: int
    agent: str
    task: str
    domain: str
    goal: str
    won: bool
    steps: int
    log: tuple[LoggedStep, ...]
    crash: str | None = None


def demonstrate(lesson: Lesson, agent: Agent, seed: int, steps: int, id: str, at: datetime) -> None:
    episode, won = watch(lesson, agent, seed, steps, id, at)
    episode.finish(won)


def watch(
    lesson: Lesson, agent: Agent, seed: int, steps: int, id: str | None = None, at: datetime | None = None
) -> tuple[Episode, bool]:
    """A demonstration that is yet to be finished, and whether it won."""
    game, demonstrator, steps = lesson.begin(seed, steps)
    turn = game.reset()
    episode = agent.episode(game.goal, turn.observation, actions=turn.actions, id=id, at=at)
    for _ in range(steps):
        action = demonstrator.act(turn)
        turn = game.step(action)
        episode.step(action, turn.observation, actions=turn.actions)
        if turn.won:
            break
    return episode, turn.won


def attempt(task: Task, agent: Agent, policy: Policy, split: str, seed: int, steps: int) -> Trial:
    rng = random.Random(f"{seed} {agent.name} {task.id}")
    log: list[LoggedStep] = []
    trial = partial(Trial, split, seed, agent.name, task.id, task.domain)
    goal = ""
    try:
        game = task.game(seed)
        goal = game.goal
        turn = game.reset()
        episode = agent.episode(goal, turn.observation, actions=turn.actions) if policy == Policy.MEMORY else None
        while not turn.won and len(log) < steps:
            advice = episode.advise() if episode else Advice()
            action = advice.action if isinstance(advice.action, str) else rng.choice(turn.actions)
            turn = game.step(action)
            log.append(LoggedStep(advice.text, advice.sure, action, turn.observation))
            if episode:
                episode.step(action, turn.observation, actions=turn.actions)
    except StoreError:
        raise  # says nothing about the task, and would spoil every other one
    except Exception as error:
        return trial(goal, False, steps, tuple(log), repr(error))
    return trial(goal, turn.won, len(log), tuple(log))
