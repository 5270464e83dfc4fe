"""Episodes as they are recorded. They are the truth from which everything else derives."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct, field


class ToolCall(Struct, frozen=True, forbid_unknown_fields=True):
    """An action given as a tool's name and its JSON arguments."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)


Action = str | ToolCall


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag="step"):
    """An action and what came back. `actions` are those available afterwards, if the environment lists them."""

    action: Action
    observation: str
    actions: tuple[str, ...] | None = None
    error: bool = False
    reward: float | None = None


class News(Struct, frozen=True, forbid_unknown_fields=True, tag="news"):
    """Something the agent was told without acting."""

    observation: str


Event = Step | News


class Opening(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an agent has before its first step."""

    goal: str
    observation: str = ""
    actions: tuple[str, ...] | None = None
    tools: tuple[str, ...] | None = None


class StoredEpisode(
    Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="format", tag="memco/1"
):
    """A finished episode, whole. `reader` names the reader that its agent chose, if it chose one."""

    id: str
    agent: str
    at: Annotated[datetime, Meta(tz=True)]
    success: bool | None
    score: float | None = None
    reader: str | None = None
    opening: Opening
    events: tuple[Event, ...]

    @property
    def goal(self) -> str:
        return self.opening.goal

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(event for event in self.events if isinstance(event, Step))


class Receipt(Struct, frozen=True):
    """What `finish` did. `stored` is false for a repeat of a stored episode and in a frozen team."""

    id: str
    stored: bool


class Block(Struct, frozen=True, forbid_unknown_fields=True, tag_field="format", tag="memco/block/1"):
    """The line of an export that carries a blocked record."""

    key: str
