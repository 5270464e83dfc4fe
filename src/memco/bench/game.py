"""What the runner needs from an environment: exactly what an agent sees."""

from typing import NamedTuple, Protocol


class Turn(NamedTuple):
    observation: str
    actions: tuple[str, ...]
    won: bool


class Game(Protocol):
    """One task, ready to play."""

    @property
    def goal(self) -> str: ...

    def reset(self) -> Turn: ...

    def step(self, action: str) -> Turn: ...


class Demonstrator(Protocol):
    """Plays one game from its start. It is a source of experience; memory never calls it."""

    def act(self, turn: Turn) -> str: ...
