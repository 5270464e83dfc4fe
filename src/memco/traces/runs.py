"""What reading a log gives: runs, and problems with the records that are not runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct

from memco import checks
from memco.episodes import Opening, StoredEpisode
from memco.errors import InputError
from memco.reading.tools import ToolReader
from memco.traces.fields import Labels
from memco.traces.turns import Call, Turn, goal_and_events

DEFAULT_AGENT = "imported"
ID_BYTES = 16  # of a digest: too many for two different runs ever to share one


class Run(NamedTuple):
    """`where` gives the file and the position. Runs that name no task have their goal for one."""

    episode: StoredEpisode
    task: str
    where: str


class Problem(NamedTuple):
    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


Report = Callable[[Problem], None]
Progress = Callable[[str, int, int], None]
"""Is told a stage, how much of it is done, and its size."""


def unwatched(stage: str, done: int, total: int) -> None:
    """Progress that nobody follows."""


class Conversation(Struct, frozen=True):
    id: str
    where: str
    turns: list[Turn]
    labels: Labels
    tools: tuple[str, ...] | None = None
    at: datetime | None = None

    def run(self) -> Run:
        checks.length(len(self.turns) // 2)  # a step is at most two turns, and pairing them takes time
        goal, events = goal_and_events(self.turns)
        if not goal and not any(isinstance(turn, Call) for turn in self.turns):
            raise InputError("The conversation holds no message of the user and no tool call.")
        episode = StoredEpisode(
            id=self.id,
            agent=self.labels.agent or DEFAULT_AGENT,
            at=self.at or datetime.now(UTC),
            success=self.labels.success,
            score=self.labels.score,
            reader=ToolReader.name,
            opening=Opening(goal, tools=self.tools),
            events=events,
        )
        return Run(checks.episode(episode), self.labels.task or goal, self.where)


@contextmanager
def reporting(where: str, report: Report) -> Iterator[None]:
    """A fault in one record is reported, and reading goes on after the block."""
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        report(Problem(where, f"{str(error).rstrip('.')}."))
    except RecursionError:
        report(Problem(where, "The record is nested too deeply."))
