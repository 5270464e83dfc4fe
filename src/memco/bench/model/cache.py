"""Every reply is kept, so that a run resumes and replays without asking again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from memco.errors import StoreError

_PATIENCE = 60  # seconds to wait for another worker's write


class Reply(NamedTuple):
    """`text` is None if the prompt was too long for the model."""

    text: str | None
    prompt_tokens: int
    reply_tokens: int
    seconds: float


class Replies(Protocol):
    def get(self, request: str) -> Reply | None: ...

    def keep(self, request: str, reply: Reply) -> Reply: ...


class ReplyCache:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._connection() as db:
            db.execute(f"CREATE TABLE IF NOT EXISTS replies (request TEXT PRIMARY KEY, {', '.join(Reply._fields)})")

    def __len__(self) -> int:
        with self._connection() as db:
            return int(db.execute("SELECT count(*) FROM replies").fetchone()[0])

    def get(self, request: str) -> Reply | None:
        with self._connection() as db:
            row = db.execute("SELECT * FROM replies WHERE request = ?", [request]).fetchone()
        return Reply(*row[1:]) if row else None

    def keep(self, request: str, reply: Reply) -> Reply:
        """The reply that stands: when two workers ask the same thing, both go on with the first answer."""
        with self._connection() as db:
            db.execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?)", [request, *reply])
        return self.get(request) or reply

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, _PATIENCE, isolation_level=None)) as db:
                yield db
        except sqlite3.Error as error:
            raise StoreError(f"The reply cache {self._path} cannot be used: {error}.") from error
