"""What a baseline is given, and what it must do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Trajectory(NamedTuple):
    """An episode as an agent saw it. Each step is an action, what came back, and whether the action was on offer."""

    goal: str
    opening: str
    steps: tuple[tuple[str, str, bool], ...]
    won: bool


Read = Callable[[str], list[str]]
"""From a goal to the entries that go in the prompt, the most useful first."""


@dataclass(frozen=True)
class Kit:
    ask: Callable[[str], str]
    """One call of the run's model. Its reply may be anything, or nothing."""
    practise: Callable[[Read, int], list[Trajectory]]
    """Has the model play this many train tasks, with what it reads in its prompt. The tasks are new each time."""
    seed: int


class Baseline(Protocol):
    """One store of a memory system."""

    def write(self, episode: Trajectory) -> None: ...

    def read(self, goal: str) -> list[str]: ...
