"""Advice for an episode that is sent whole with every request, so that any worker can answer.

A worker keeps the episodes that it has followed, and takes only the events that it has not seen.
"""

import threading
from collections import OrderedDict
from dataclasses import dataclass
from datetime import datetime

from msgspec import Raw, Struct

from memco import checks
from memco.agent import Episode, begin, follow
from memco.episodes import Event, Opening
from memco.errors import InputError
from memco.reading.forms import Reader
from memco.server.callers import decode
from memco.support.advice import Advice
from memco.team import Team

_KEPT = 4000  # episodes a worker; the longest idle goes first, and is followed afresh if it comes back
_KEPT_BYTES = 128 << 20  # of their JSON


class EpisodeSoFar(Struct, frozen=True, forbid_unknown_fields=True):
    """An episode in progress. `id` is yours to choose. Only an admin names the `agent`."""

    id: str
    opening: Opening
    events: tuple[Event, ...] = ()
    agent: str | None = None
    reader: str | None = None


class Unread(Struct, frozen=True, forbid_unknown_fields=True):
    """An `EpisodeSoFar` whose parts are still bytes, which are compared far more quickly than they are decoded."""

    id: str
    opening: Raw
    events: tuple[Raw, ...] = ()
    agent: str | None = None
    reader: str | None = None

    def continues(self, earlier: "Unread") -> bool:
        """With no events it is a new beginning, which must see what has been finished since."""
        same = (self.reader, self.opening) == (earlier.reader, earlier.opening)
        return same and bool(self.events) and self.events[: len(earlier.events)] == earlier.events


@dataclass
class _Followed:
    sent: Unread
    episode: Episode
    size: int


class Adviser:
    def __init__(self, team: Team) -> None:
        self._team, self._lock = team, threading.Lock()
        self._followed: OrderedDict[tuple[str, str], _Followed] = OrderedDict()
        self._size = 0

    def backlog(self, agent: str, sent: Unread, size: int) -> tuple[int, int]:
        """About how many events and bytes a request would have this worker read."""
        if kept := self._followed.get((agent, sent.id)):
            return abs(len(sent.events) - len(kept.sent.events)), abs(size - kept.size)
        return len(sent.events), size

    def advise(self, agent: str, sent: Unread, size: int) -> tuple[Advice, int]:
        """Also gives the number of events that it had to follow."""
        checks.length(len(sent.events))
        kept = self.drop(agent, sent.id)  # so that a second request for it meanwhile cannot interfere
        if kept and sent.continues(kept.sent):
            episode, done = kept.episode, len(kept.sent.events)
        else:
            episode, done = self._begin(agent, sent), 0
        for at, event in enumerate(sent.events[done:], done):
            follow(episode, decode(event, Event, f"events[{at}]"))
        advice = episode.advise()
        self._keep(agent, _Followed(sent, episode, size))
        return advice, len(sent.events) - done

    def drop(self, agent: str, id: str) -> _Followed | None:
        with self._lock:
            if kept := self._followed.pop((agent, id), None):
                self._size -= kept.size
            return kept

    def _begin(self, agent: str, sent: Unread) -> Episode:
        return reopen(self._team, agent, sent.reader, decode(sent.opening, Opening, "opening"), sent.id)

    def _keep(self, agent: str, followed: _Followed) -> None:
        with self._lock:
            if self._followed.setdefault((agent, followed.sent.id), followed) is followed:
                self._size += followed.size
            while len(self._followed) > _KEPT or self._size > _KEPT_BYTES:
                self._size -= self._followed.popitem(last=False)[1].size


def named_reader(team: Team, name: str | None) -> Reader | None:
    readers = team._memory.readers
    if name is not None and name not in readers:
        raise InputError(f"The server has no such reader. It has: {', '.join(readers)}.")
    return None if name is None else readers[name]


def reopen(
    team: Team, agent: str, reader: str | None, opening: Opening, id: str, at: datetime | None = None
) -> Episode:
    return begin(team.agent(agent, reader=named_reader(team, reader)), opening, id, at)
