"""The episodes that MCP clients have open, in a file that a server's workers share.

A model cannot send its episode again with every call, as a program does. So a worker notes each event here, and
follows those that others have noted before it answers.
"""

import sqlite3
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from time import time

import msgspec

from memco import checks
from memco.agent import Episode, follow
from memco.episodes import Event, Opening
from memco.errors import InputError
from memco.integrations.mcp import episodes
from memco.integrations.mcp.episodes import OpenEpisodes, no_such_episode, too_many
from memco.server.advising import reopen
from memco.team import Team

_KEPT = 1000  # episodes that a worker keeps following
_CLOSING = 90  # seconds for which a finish holds its episode, so that one whose worker died can be tried again
_SETUP = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS open (id TEXT PRIMARY KEY, agent TEXT, start BLOB, size INT, used REAL, held_until REAL);
CREATE INDEX IF NOT EXISTS by_agent ON open (agent, used);
CREATE TABLE IF NOT EXISTS events (id TEXT REFERENCES open ON DELETE CASCADE, n INT, event BLOB, PRIMARY KEY (id, n));
"""


def connect(folder: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(folder / "open-episodes.db", timeout=60, check_same_thread=False)
    connection.executescript(_SETUP)
    return connection


class Spool(OpenEpisodes):
    """`max_size` bounds an episode's JSON, as the limit on a body does for other clients."""

    def __init__(self, team: Team, folder: Path, max_size: int) -> None:
        self._team, self._file, self._max_size = team, connect(folder), max_size
        self._followed: OrderedDict[str, Episode] = OrderedDict()

    def add(self, agent: str, episode: Episode) -> None:
        reader = episode._agent.reader
        start = msgspec.json.encode((reader and reader.name, episode._opening, episode._at))
        with self._file as file:
            file.execute("DELETE FROM open WHERE used < ?", (_idle_before(),))
            ids = file.execute("SELECT id FROM open WHERE agent = ? ORDER BY used", (agent,)).fetchall()
            if len(ids) >= episodes.MAX_OPEN:
                raise too_many(ids[0][0])
            file.execute("INSERT INTO open VALUES (?, ?, ?, ?, ?, 0)", (episode.id, agent, start, len(start), time()))
        self._remember(episode)

    def get(self, agent: str, id: str) -> Episode:
        with self.recording(agent, id) as episode:
            return episode

    @contextmanager
    def recording(self, agent: str, id: str) -> Iterator[Episode]:
        """One transaction, so workers take turns. An episode that is left in doubt is followed afresh next time."""
        with self._file as file:
            episode = self._level(agent, id)
            done = len(episode._events)
            yield episode
            for n, event in enumerate(map(msgspec.json.encode, episode._events[done:]), done):
                grow = "UPDATE open SET size = size + ?1 WHERE id = ?2 AND size + ?1 <= ?3"
                if not file.execute(grow, (len(event), id, self._max_size)).rowcount:
                    raise InputError(f"An episode may have at most {self._max_size:,} bytes. Call finish.")
                file.execute("INSERT INTO events VALUES (?, ?, ?)", (id, n, event))
        self._remember(episode)

    @contextmanager
    def closing(self, agent: str, id: str) -> Iterator[Episode]:
        with self._file:
            episode = self._level(agent, id)
            self._hold(id, time() + _CLOSING)
        try:
            yield episode
        except BaseException:
            with self._file:
                self._hold(id, 0)
            raise
        with self._file as file:
            file.execute("DELETE FROM open WHERE id = ?", (id,))
        self._file.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would keep the text past a `forget`

    def close(self) -> None:
        self._file.close()

    def _level(self, agent: str, id: str) -> Episode:
        """The episode with every event that any worker has noted. It is taken out of those remembered."""
        touch = "UPDATE open SET used = ?1 WHERE id = ?2 AND agent = ?3 AND used >= ?4 AND held_until <= ?1"
        if not self._file.execute(touch, (time(), checks.text(id, "episode"), agent, _idle_before())).rowcount:
            raise no_such_episode()
        episode = self._followed.pop(id, None) or self._begin(agent, id)
        missed = "SELECT event FROM events WHERE id = ? AND n >= ? ORDER BY n"
        for (event,) in self._file.execute(missed, (id, len(episode._events))).fetchall():
            follow(episode, msgspec.json.decode(event, type=Event))
        return episode

    def _begin(self, agent: str, id: str) -> Episode:
        (start,) = self._file.execute("SELECT start FROM open WHERE id = ?", (id,)).fetchone()
        reader, opening, at = msgspec.json.decode(start, type=tuple[str | None, Opening, datetime])
        return reopen(self._team, agent, reader, opening, id, at)

    def _hold(self, id: str, until: float) -> None:
        self._file.execute("UPDATE open SET held_until = ? WHERE id = ?", (until, id))

    def _remember(self, episode: Episode) -> None:
        self._followed[episode.id] = episode
        if len(self._followed) > _KEPT:
            self._followed.popitem(last=False)


def _idle_before() -> float:
    return time() - episodes.IDLE_HOURS * 3600
