"""Checks what callers pass, when they pass it, so that an episode which was accepted can always be stored."""

import json
import re
import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta
from inspect import isawaitable
from itertools import islice
from math import isfinite
from numbers import Real
from pathlib import PurePath

import msgspec

from memco.episodes import Action, Event, News, Opening, Step, StoredEpisode, ToolCall
from memco.errors import InputError

MAX_NAME = 500
"""Characters in an agent's name, an episode's id or a tool's name."""
MAX_TEXT = 2_000_000
"""Characters in a goal, an observation, an action, or one list of actions."""
MAX_ACTIONS = 50_000
MAX_EVENTS = 10_000
MAX_EPISODE = 500_000_000
"""Characters in all the events of an episode. It is stored as one value, and databases take none over a gigabyte."""
MAX_DEPTH = 100
"""Levels in a call's arguments. Near Python's own limit, a stored call could be read at one depth of stack only."""


def text(value: object, what: str, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {type(value).__name__}. {_as_text(value)}")
    _within(len(value), what, limit)
    try:
        value.isascii() or value.encode()
    except UnicodeEncodeError as error:
        mend = 'Pass text.encode(errors="replace").decode().'
        raise InputError(f"{what} is not valid Unicode: it has a lone surrogate at {error.start}. {mend}") from None
    return str.__str__(value)


def _within(characters: int, what: str, limit: int) -> None:
    if characters > limit:
        raise InputError(f"{what} has {characters:,} characters, and the limit is {limit:,}. Shorten it.")


def _as_text(value: object) -> str:
    """How to mend a value that should be text. `str(...)` would store the wrong thing for most of these."""
    if isawaitable(value):
        return "Await it first."
    if isinstance(value, bytes | bytearray):
        return "Decode it first."
    return 'Pass "" for no text.' if value is None else "Pass str(...) or json.dumps(...)."


def _as_action(value: object) -> str:
    if isinstance(value, Mapping) or hasattr(value, "arguments") or hasattr(value, "function"):
        return "Pass memco.ToolCall(name, arguments)."
    if value is None:
        return "Advice may have no action: choose one yourself, or record news with episode.observe(text)."
    return "Pass advice.action." if hasattr(value, "action") else _as_text(value)


def _shown(value: object) -> str:
    with suppress(ValueError):  # an integer may be too long to print
        return reprlib.repr(value)
    return type(value).__name__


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
        mend = "Await it first." if isawaitable(values) else "Put even one in a list, or pass None if none are known."
        raise InputError(f"{what} must be a list of strings, not {type(values).__name__}. {mend}")
    if len(items := tuple(islice(values, MAX_ACTIONS + 1))) > MAX_ACTIONS:  # a generator may have no end
        raise InputError(f"{what} has more items than the limit of {MAX_ACTIONS:,}. Pass fewer, or None.")
    if set(map(type, items)) != {str}:
        if odd := [item for item in items if isinstance(item, Mapping | ToolCall) or callable(item)]:
            mend = 'Tools are given by name, as in tools=["search"].'
            raise InputError(f"Each of {what} must be a string, not {type(odd[0]).__name__}. {mend}")
        items = tuple([text(item, f"Each of {what}") for item in items])
    _within(sum(map(len, items)), what, MAX_TEXT)
    text("".join(items), what)
    return items


def number(value: object, what: str) -> float | None:
    if value is None:
        return None
    with suppress(OverflowError):
        if isinstance(value, Real) and isfinite(value):
            return float(value)
    raise InputError(f"{what} must be a finite number or None, not {_shown(value)}.")


def flag(value: object, what: str, mend: str = "") -> bool:
    """Also takes 0, 1 and NumPy's booleans, which environments often return."""
    if isinstance(value, Iterable) or value not in (True, False):
        raise InputError(f"{what} must be True or False, not {_shown(value)}. {mend}".rstrip())
    return bool(value)


def success(value: object) -> bool | None:
    return None if value is None else flag(value, "success", "Pass None if it is not known, and a grade as score=.")


def moment(value: object) -> datetime:
    if not isinstance(value, datetime) or (offset := value.utcoffset()) is None:
        raise InputError(f"at must be a datetime with a time zone, such as datetime.now(UTC), not {value!r}.")
    if not MINYEAR < value.year < MAXYEAR:  # in UTC it could fall off the calendar
        raise InputError(f"at must be in a year from {MINYEAR + 1} to {MAXYEAR - 1}. Leave it out for the present.")
    at = datetime.fromisoformat(value.isoformat(timespec="microseconds"))
    return at.astimezone(UTC) if offset % timedelta(minutes=1) else at  # a stored offset has no seconds


def action(value: object) -> Action:
    """A tool call is copied as JSON, so changing its arguments later changes nothing here."""
    if isinstance(value, str):
        return text(value, "action")
    if not isinstance(value, ToolCall):
        raise InputError(
            f"action must be a string or a memco.ToolCall, not {type(value).__name__}. {_as_action(value)}"
        )
    if not isinstance(value.arguments, Mapping):
        mend = "Pass json.loads(...)." if isinstance(value.arguments, str) else "Pass {} for none."
        raise InputError(f"A ToolCall's arguments must be a dict, not {type(value.arguments).__name__}. {mend}")
    try:
        # msgspec's own encoder would write NaN as null.
        encoded = json.dumps(
            msgspec.to_builtins(dict(value.arguments), enc_hook=_plain), ensure_ascii=False, allow_nan=False
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The arguments of {value.name} cannot be stored as JSON: {error}.") from None
    call = ToolCall(name(value.name, "A tool's name"), msgspec.json.decode(text(encoded, "The tool call")))
    if encoded.count("{") + encoded.count("[") > MAX_DEPTH and _is_deeper(call.arguments, MAX_DEPTH):
        raise InputError(f"The arguments of {call.name} are nested more than {MAX_DEPTH} deep.")
    return call


def _is_deeper(value: object, levels: int) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return items is not None and (not levels or any(_is_deeper(item, levels - 1) for item in items))


def _plain(value: object) -> object:
    """Paths, and NumPy's numbers and arrays, have one obvious form in JSON."""
    if isinstance(value, PurePath):
        return str(value)
    if callable(convert := getattr(value, "tolist", None)):
        return convert()
    raise TypeError(f"one is of type {type(value).__name__}. Pass str(...), or a dict of its fields")


def opening(goal: object, observation: object, actions: object, tools: object) -> Opening:
    return Opening(
        text(goal, "goal"), text(observation, "observation"), strings(actions, "actions"), strings(tools, "tools")
    )


def step(act: object, observation: object, actions: object, error: object, reward: object) -> Step:
    return Step(
        action(act),
        text(observation, "observation"),
        strings(actions, "actions"),
        error is not None and flag(error, "error", "Its message goes in the observation."),
        number(reward, "reward"),
    )


def news(observation: object) -> News:
    return News(text(observation, "text"))


def size(event: Event) -> int:
    """In characters."""
    if not isinstance(event, Step):
        return len(event.observation)
    act = event.action if isinstance(event.action, str) else msgspec.json.encode(event.action)
    return len(act) + len(event.observation) + sum(map(len, event.actions or ()))


def length(events: int, characters: int = 0) -> None:
    if characters > MAX_EPISODE:
        raise InputError(f"An episode holds at most {MAX_EPISODE:,} characters. Finish it and begin another.")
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
    events = tuple([step(*astuple(e)) if isinstance(e, Step) else news(e.observation) for e in value.events])
    length(len(events), sum(map(size, events)))
    return StoredEpisode(
        id=name(value.id, "id"),
        agent=name(value.agent, "An agent's name"),
        at=moment(value.at),
        success=success(value.success),
        score=number(value.score, "score"),
        reader=None if value.reader is None else name(value.reader, "A reader's name"),
        opening=opening(*astuple(value.opening)),
        events=events,
    )
