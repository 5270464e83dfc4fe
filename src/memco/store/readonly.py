"""An SQLite file beside which we cannot write: on a read-only or full disk, or another user's.

Even to read, SQLite makes `-wal` and `-shm` files. Where it could, they would be ours, and lock the store's owner out.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from sqlalchemy import Connection, Engine, NullPool, create_engine

from memco.errors import StoreError
from memco.store.database import PATIENCE
from memco.store.sqlite import READ_ONLY, SQLite, UnwritableError, connect, size, uses_log


class ReadOnlySQLite(SQLite):
    def __init__(self, path: Path, *, upgrade: bool = True) -> None:
        super().__init__(path, create=False, upgrade=upgrade)

    def writing(self) -> NoReturn:
        raise UnwritableError(f"{self.name} {READ_ONLY}, or its disk is full.")

    def _migration(self) -> NoReturn:
        self.writing()

    def _new_engine(self) -> Engine:
        """A connection for each transaction, since a writer may have come or gone between two."""
        return create_engine("sqlite://", creator=self._new_connection, poolclass=NullPool)

    def _new_connection(self) -> sqlite3.Connection:
        """With nothing in the log, the file is the whole store, and can be read without locks."""
        return connect(self._path, "mode=ro" if size(self._log) else "immutable=1", PATIENCE)

    @contextmanager
    def _connect(self, first: str, *parameters: str) -> Iterator[Connection]:
        before = self._stamp()
        with super()._connect(first, *parameters) as connection:
            is_unlocked = not uses_log(connection)
            try:
                yield connection
            finally:
                if is_unlocked and self._stamp() != before:
                    self.close()  # what was read may be part old and part new, and has been cached
                    raise StoreError(f"{self.name} was written to while it was being read. Open it again.")

    def _stamp(self) -> tuple[int, int] | None:
        return ((now := self._path.stat()).st_mtime_ns, now.st_size) if size(self._path) else None
