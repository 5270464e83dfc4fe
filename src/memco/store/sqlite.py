"""An SQLite file: opening it without harming what is not ours, and transactions on it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from memco.errors import StoreError
from memco.store.database import PATIENCE, Database

_APPLICATION_ID = int.from_bytes(b"MeCo")
_HEADER_BYTES = 100  # SQLite would take some files shorter than its header for empty, and write over them
_CHECKED_BYTES = 64 << 20  # a larger file takes too long to check whole; damage in it is reported when it is met
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a MemCo store",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_BUSY: f"has been locked by another program for {PATIENCE:g} seconds",
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full",
    sqlite3.SQLITE_READONLY: "or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that its folder exists and is writable",
}


class SQLite(Database):
    def __init__(self, path: Path, *, create: bool, upgrade: bool = True) -> None:
        self._size = _size(path)
        if not self._size and not create:
            raise StoreError(f"There is no store at {path}.")
        if 0 < self._size < _HEADER_BYTES:
            raise StoreError(f"{path} is not a MemCo store.")
        url = URL.create("sqlite", database=str(path.absolute()))
        engine = create_engine(url, connect_args={"timeout": PATIENCE}, max_overflow=-1)
        event.listen(engine, "connect", _configure)
        super().__init__(str(path), engine, create=create, upgrade=upgrade)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._connect("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._connect("BEGIN IMMEDIATE")

    def scrub(self) -> None:
        """Rewrite the file and empty its log. Even `secure_delete` leaves copies of rows that moved between pages."""
        for statement in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
            with self._connect(statement):
                pass

    def copy_to(self, target: Path) -> None:
        with self._connect("VACUUM INTO ?", str(target)):
            pass

    def _tables(self, connection: Connection) -> set[str] | None:
        application = connection.exec_driver_sql("PRAGMA application_id").scalar()
        names = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        if not application and not names:
            return None
        if application != _APPLICATION_ID:
            raise StoreError(f"{self.name} is an SQLite database, but not a MemCo store.")
        self._check(connection)
        return names

    @contextmanager
    def _migration(self) -> Iterator[Connection]:
        self._use_write_ahead_log()
        with self.writing() as connection:
            connection.exec_driver_sql(f"PRAGMA application_id = {_APPLICATION_ID}")
            yield connection

    def _cause(self, error: DBAPIError) -> str:
        return f"{_CAUSES.get(_code(error.orig), 'cannot be used')} ({error.orig})."

    def _check(self, connection: Connection) -> None:
        if self._size % connection.exec_driver_sql("PRAGMA page_size").scalar_one():
            raise StoreError(f"{self.name} is damaged (it ends in the middle of a page).")
        if self._size > _CHECKED_BYTES:
            return
        if (verdict := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
            raise StoreError(f"{self.name} is damaged ({str(verdict).splitlines()[-1]}).")

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for the lock that this needs, so processes that create a store together take turns."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                with self._connect("PRAGMA journal_mode = WAL"):
                    return
            except StoreError as error:
                busy = _code(error.__cause__) == sqlite3.SQLITE_BUSY
                if not busy or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def copy(source: Path, target: Path) -> None:
    if not source.parent.is_dir():
        raise StoreError(f"{source} {_CAUSES[sqlite3.SQLITE_CANTOPEN]}.")
    if _size(source):
        with closing(SQLite(source, create=True, upgrade=False)) as database:
            database.copy_to(target)


def _size(path: Path) -> int:
    try:
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Name a file, such as {path / 'team.db'}.")
        return path.stat().st_size if path.exists() else 0
    except OSError as error:
        raise StoreError(f"{path} cannot be opened ({error.strerror}).") from error


def _code(error: BaseException | None) -> int:
    """SQLite's primary result code."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # we begin transactions ourselves
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
