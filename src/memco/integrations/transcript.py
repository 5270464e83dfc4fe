"""Follows a conversation that is shown again, whole or not, at every request to the model."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from memco.traces.turns import Call, Result, Turn, by_model, history

Read = Callable[[Sequence[Any]], list[Turn]]


class Transcript:
    """The history is the truth. What hooks saw stands in for what it lacks, as when a run ends before it is shown."""

    def __init__(self, read: Read) -> None:
        self._read = read
        self._shown: list[Any] = []
        self._reply: list[Turn] = []
        self._results: dict[str, Result] = {}
        self._failed: set[str] = set()

    def replied(self, messages: Sequence[Any]) -> None:
        self._reply = self._read(messages)

    def returned(self, result: Result) -> None:
        self._results[result.id] = result

    def failed(self, call_id: str) -> None:
        self._failed.add(call_id)

    def advance(self, messages: list[Any], *, is_last: bool = False) -> list[Turn]:
        """The turns since the last time, in order."""
        new, reply, results = self._unseen(messages) if messages else [], self._reply, self._results
        # With nothing new and no tool run, the model is being asked again, and its reply was thrown away.
        if _shows(new, reply) or not (new or results or is_last):
            reply = []
        failed = self._failed | {id for id, result in results.items() if result.error}
        self._reply, self._results, self._failed = [], {}, set()
        turns = [*reply, *new, *results.values()]
        return [replace(turn, error=True) if isinstance(turn, Result) and turn.id in failed else turn for turn in turns]

    def _unseen(self, messages: list[Any]) -> list[Turn]:
        shown, self._shown = self._shown, messages
        if messages[: len(shown)] == shown:
            return self._read(messages[len(shown) :])
        before, now = self._read(shown), self._read(messages)
        if (same := _in_common(before, now)) in (len(before), len(now)):
            return now[same:]
        # It was trimmed, summed up or edited. Only the model's latest reply, and what follows it, can be new.
        before, now = _from_last_reply(before), _from_last_reply(now)
        return now[_in_common(before, now) :]


def _shows(turns: list[Turn], reply: list[Turn]) -> bool:
    if ids := {turn.id for turn in reply if isinstance(turn, Call)}:
        return any(isinstance(turn, Call) and turn.id in ids for turn in turns)
    return any(map(by_model, turns))


def _in_common(one: list[Turn], other: list[Turn]) -> int:
    differences = (count for count, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))


def _from_last_reply(turns: list[Turn]) -> list[Turn]:
    start = history(turns)
    while start and by_model(turns[start - 1]):
        start -= 1
    return turns[start:]
