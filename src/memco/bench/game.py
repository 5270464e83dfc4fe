"""What the runner needs from an environment: exactly what an agent sees."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from memco.errors import MemcoError


class Outage(MemcoError):
    """A game's simulator or service cannot be used. The run stops, and nothing is scored as lost."""


class Turn(NamedTuple):
    observation: str
    actions: Sequence[str] | None = None
    """None if the game lists none. An empty list is a dead end."""
    won: bool = False
    score: float | None = None
    """How much of the task is done, where the benchmark measures that. It is for the results, and no agent sees it."""
    lost: bool = False
    """Whether the game has ended, and not in a win."""
    reward: float | None = None
    """What the game paid for this step. Memory sees it."""

    @property
    def is_over(self) -> bool:
        return self.won or self.lost or (self.actions is not None and not self.actions)


class Manual(NamedTuple):
    """What every player is told of a game, whatever its memory."""

    rules: str = "You are playing a text game. On each turn, reply with one command and nothing else."
    task: str = "{opening}\nYour task is to: {goal}"
    forms: tuple[str, ...] = ()
    """The commands, with `{}` for each argument. They stand in for a list of actions that is missing or too long."""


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

    def thinking(self, thoughts: Iterable[str]) -> "Example":
        """With a thought, or the empty string, before each step."""
        pairs = zip(self.steps, thoughts, strict=True)
        return self._replace(steps=tuple(step._replace(thought=thought) for step, thought in pairs))


def demonstrated(game: Game, player: Demonstrator, budget: int) -> Example | None:
    """The game as it is played, with no thoughts, or None unless it is won."""
    turn = opening = game.reset()
    steps: list[ExampleStep] = []
    while not turn.is_over and len(steps) < budget:
        turn = game.step(action := player.act(turn))
        steps.append(ExampleStep("", action, turn.observation))
    return Example(game.goal, opening.observation, tuple(steps)) if turn.won else None
