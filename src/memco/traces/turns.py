"""A conversation in no vendor's form, and how it becomes an episode's events."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from memco.episodes import Event, News, Step, ToolCall


class Said(Struct, frozen=True, tag=True):
    text: str
    by_user: bool


class Call(Struct, frozen=True, tag=True):
    name: str
    arguments: dict[str, Any]
    id: str = ""


class Result(Struct, frozen=True, tag=True):
    text: str
    error: bool = False
    id: str = ""
    name: str = ""


Turn = Said | Call | Result


def by_model(turn: Turn) -> bool:
    return isinstance(turn, Call) or (isinstance(turn, Said) and not turn.by_user)


def history(turns: Sequence[Turn]) -> int:
    """How many of a request's turns were there when the model last replied."""
    return next((count for count in range(len(turns), 0, -1) if by_model(turns[count - 1])), 0)


def answers(turns: Sequence[Turn]) -> dict[int, Result]:
    """The result of each call, by the call's place. Logs reuse ids and leave them out, so the latest calls go first."""
    found: dict[int, Result] = {}
    latest: dict[int, Call] = {}
    overdue: dict[str, int] = {}
    # Some exporters give a call another of its ids than its result, so only an id that both sides use is trusted.
    paired = {turn.id for turn in turns if isinstance(turn, Call)} & {t.id for t in turns if isinstance(t, Result)}
    for place, turn in enumerate(turns):
        if isinstance(turn, Call):
            if latest and not isinstance(turns[place - 1], Call):
                overdue |= {call.id: at for at, call in latest.items() if call.id}
                latest = {}
            latest[place] = turn
        elif isinstance(turn, Result):
            at = next((at for at, call in latest.items() if _fits(call, turn, paired)), None)
            if (at := overdue.pop(turn.id, None) if at is None else at) is not None:
                latest.pop(at, None)
                found[at] = turn
    return found


def goal_and_events(turns: Sequence[Turn]) -> tuple[str, tuple[Event, ...]]:
    """The goal is the user's first message. A greeting before it is left out."""
    first = next((at for at, turn in enumerate(turns) if isinstance(turn, Said) and turn.by_user), -1)
    opening = turns[first] if first >= 0 else None
    return opening.text if isinstance(opening, Said) else "", tuple(_events(turns, first))


def _events(turns: Sequence[Turn], first: int) -> Iterator[Event]:
    results = answers(turns)
    for place, turn in enumerate(turns):
        if isinstance(turn, Call):
            result = results.get(place, Result(""))
            yield Step(ToolCall(turn.name, turn.arguments), result.text, error=result.error)
        elif isinstance(turn, Said) and place > first:
            yield News(turn.text) if turn.by_user else Step(turn.text, "")


def _fits(call: Call, result: Result, paired: set[str]) -> bool:
    if call.id and result.id and (call.id in paired or result.id in paired):
        return call.id == result.id
    return result.name in ("", call.name)
