"""Checks what callers pass, when they pass it, so that an episode which was accepted can always be stored."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from math import isfinite
from numbers import Real

import msgspec

from memco.episodes import Action, Event, News, Opening, Step, StoredEpisode, ToolCall
from memco.errors import InputError

MAX_NAME = 500
"""Characters in an agent's name, an episode's id or a tool's name."""
MAX_TEXT = 2_000_000
"""Characters in a goal, an observation, an action, or one list of actions."""
MAX_ACTIONS = 50_000
MAX_EVENTS = 10_000


def text(value: object, what: str, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {type(value).__name__}. Pass str(...) or json.dumps(...).")
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} characters, and the limit is {limit:,}. Shorten it.")
    try:
        value.isascii() or value.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{what} is not valid Unicode: it has a lone surrogate at {error.start}.") from None
    return str.__str__(value)


def name(value: object, what: str) -> str:
    if not (checked := text(value, what, MAX_NAME)).strip() or "\0" in checked:
        raise InputError(f"{what} must not be blank or hold a NUL character.")
    return checked


def record_key(value: object) -> str:
    if not re.fullmatch("[a-z]+-[0-9a-f]{12}", key := text(value, "key", MAX_NAME)):
        raise InputError(f"{key!r} is not the key of a record. `memco records` and team.records() list the keys.")
    return key


def strings(values: object, what: str) -> tuple[str, ...] | None:
    if values is None:
        return None
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list of strings, not {type(values).__name__}.")
    if len(items := tuple(values)) > MAX_ACTIONS:
        raise InputError(f"{what} has {len(items):,} items, and the limit is {MAX_ACTIONS:,}.")
    if set(map(type, items)) != {str}:
        items = tuple([text(item, f"Each of {what}") for item in items])
    text("".join(items), what)
    return items


def number(value: object, what: str) -> float | None:
    if value is None:
        return None
    with suppress(OverflowError):
        if isinstance(value, Real) and isfinite(value):
            return float(value)
    raise InputError(f"{what} must be a finite number or None, not {value!r}.")


def flag(value: object, what: str) -> bool:
    """Also takes 0, 1 and NumPy's booleans, which environments often return."""
    if isinstance(value, Iterable) or value not in (True, False):
        raise InputError(f"{what} must be True or False, not {value!r}.")
    return bool(value)


def moment(value: object) -> datetime:
    if not isinstance(value, datetime) or (offset := value.utcoffset()) is None:
        raise InputError(f"at must be a datetime with a time zone, such as datetime.now(UTC), not {value!r}.")
    at = datetime.fromisoformat(value.isoformat(timespec="microseconds"))
    return at.astimezone(UTC) if offset % timedelta(minutes=1) else at  # a stored offset has no seconds


def action(value: object) -> Action:
    """A tool call is copied as JSON, so changing its arguments later changes nothing here."""
    if isinstance(value, str):
        return text(value, "action")
    if not isinstance(value, ToolCall):
        raise InputError(f"action must be a string or a memco.ToolCall, not {type(value).__name__}.")
    if not isinstance(value.arguments, Mapping):
        raise InputError(f"A ToolCall's arguments must be a dict, not {type(value.arguments).__name__}.")
    try:
        # msgspec's own encoder would write NaN as null.
        encoded = json.dumps(msgspec.to_builtins(dict(value.arguments)), ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The arguments of {value.name} cannot be stored as JSON: {error}.") from None
    return ToolCall(name(value.name, "A tool's name"), msgspec.json.decode(text(encoded, "The tool call")))


def opening(goal: object, observation: object, actions: object, tools: object) -> Opening:
    return Opening(
        text(goal, "goal"), text(observation, "observation"), strings(actions, "actions"), strings(tools, "tools")
    )


def step(act: object, observation: object, actions: object, error: object, reward: object) -> Step:
    return Step(
        action(act),
        text(observation, "observation"),
        strings(actions, "actions"),
        error is not None and flag(error, "error"),
        number(reward, "reward"),
    )


def news(observation: object) -> News:
    return News(text(observation, "text"))


def length(events: int) -> None:
    if events > MAX_EVENTS:
        raise InputError(f"An episode holds at most {MAX_EVENTS:,} steps. Finish it and begin another.")


def episode(value: object) -> StoredEpisode:
    if not isinstance(value, StoredEpisode):
        raise InputError(f"Expected an episode from team.episodes(), not {type(value).__name__}.")
    if not isinstance(value.opening, Opening):
        raise InputError(f"An episode's opening must be a memco.Opening, not {type(value.opening).__name__}.")
    if not isinstance(value.events, tuple | list) or not all(isinstance(event, Event) for event in value.events):
        raise InputError("An episode's events must be a tuple of memco.Step and memco.News.")
    length(len(value.events))
    astuple = msgspec.structs.astuple
    return StoredEpisode(
        id=name(value.id, "id"),
        agent=name(value.agent, "An agent's name"),
        at=moment(value.at),
        success=None if value.success is None else flag(value.success, "success"),
        score=number(value.score, "score"),
        reader=None if value.reader is None else name(value.reader, "A reader's name"),
        opening=opening(*astuple(value.opening)),
        events=tuple([step(*astuple(e)) if isinstance(e, Step) else news(e.observation) for e in value.events]),
    )
