"""What the runner needs from an environment: exactly what an agent sees."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol


class Turn(NamedTuple):
    observation: str
    actions: tuple[str, ...]
    won: bool
    score: float | None = None
    """How much of the task is done, where the benchmark measures that. It is for the results, and no agent sees it."""


class Game(Protocol):
    """One task, ready to play."""

    @property
    def goal(self) -> str: ...

    def reset(self) -> Turn: ...

    def step(self, action: str) -> Turn: ...


class Demonstrator(Protocol):
    """Plays one game from its start. It is a source of experience; memory never calls it."""

    def act(self, turn: Turn) -> str: ...


class Script(NamedTuple):
    """A demonstrator that repeats what was done before."""

    actions: Iterator[str]

    def act(self, turn: Turn) -> str:
        return next(self.actions)


class ExampleStep(NamedTuple):
    thought: str
    action: str
    observation: str


class Example(NamedTuple):
    """A won train game, for a model's prompt. Most steps have no thought."""

    goal: str
    opening: str
    steps: tuple[ExampleStep, ...]
