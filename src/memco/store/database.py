"""An SQLite file: opening it without harming what is not ours, and transactions on it."""

import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from memco.errors import StoreError
from memco.store import schema

_APPLICATION_ID = int.from_bytes(b"MeCo")
_PATIENCE = 60.0  # seconds to wait for other writers
_HEADER_BYTES = 100  # SQLite would take some files shorter than its header for empty, and write over them
_CHECKED_BYTES = 64 << 20  # a larger file takes too long to check whole; damage in it is reported when it is met
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a MemCo store",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_BUSY: f"has been locked by another program for {_PATIENCE:g} seconds",
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full",
    sqlite3.SQLITE_READONLY: "or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that its folder exists and is writable",
}
_migrating = threading.Lock()  # Alembic keeps its context in globals


class Database:
    def __init__(self, path: Path, *, create: bool, upgrade: bool = True) -> None:
        self.path = path
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Name a file, such as {path / 'team.db'}.")
        size = path.stat().st_size if path.exists() else 0
        if not size and not create:
            raise StoreError(f"There is no store at {path}.")
        if 0 < size < _HEADER_BYTES:
            raise StoreError(f"{path} is not a MemCo store.")
        url = URL.create("sqlite", database=str(path.absolute()))
        self._engine = create_engine(url, connect_args={"timeout": _PATIENCE}, max_overflow=-1)
        event.listen(self._engine, "connect", _configure)
        self._pid, self._closed = os.getpid(), False
        try:
            self._prepare(size, create, upgrade)
        except BaseException:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot, which never waits for a writer."""
        return self._connect("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """The one write transaction. It is on disk when the block ends."""
        return self._connect("BEGIN IMMEDIATE")

    def scrub(self) -> None:
        """Rewrite the file and empty its log. Even `secure_delete` leaves copies of rows that moved between pages."""
        for statement in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
            with self._connect(statement):
                pass

    def copy_to(self, target: Path) -> None:
        with self._connect("VACUUM INTO ?", str(target)):
            pass

    def close(self) -> None:
        self._closed = True
        self._engine.dispose(close=self._pid == os.getpid())

    @contextmanager
    def _connect(self, first: str, *parameters: str) -> Iterator[Connection]:
        if self._closed:
            raise StoreError(f"{self.path} has been closed. Open it again with memco.open().")
        if self._pid != os.getpid():
            self._engine.dispose(close=False)
            self._pid = os.getpid()
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(first, parameters).close()
                yield connection
        except DBAPIError as error:
            cause = _CAUSES.get(_code(error.orig), "cannot be used")
            raise StoreError(f"{self.path} {cause} ({error.orig}).") from error.orig
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StoreError(f"{self.path} is damaged ({error}).") from error

    def _prepare(self, size: int, create: bool, upgrade: bool) -> None:
        with self.reading() as connection:
            revision = self._revision(connection)
            if revision:
                self._check(connection, size)
        if revision == schema.REVISION:
            return
        if not revision and not create:
            raise StoreError(f"There is no store at {self.path}.")
        from memco.store import migrations

        if revision and not migrations.knows(revision):
            raise StoreError(f"{self.path} comes from a newer release of MemCo (format {revision}). Upgrade MemCo.")
        if not upgrade:
            return
        self._use_write_ahead_log()
        with _migrating, self.writing() as connection:
            connection.exec_driver_sql(f"PRAGMA application_id = {_APPLICATION_ID}")
            migrations.upgrade(connection)

    def _revision(self, connection: Connection) -> str | None:
        """The store's format, or None for a database with nothing in it."""
        application = connection.exec_driver_sql("PRAGMA application_id").scalar()
        names = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        if not application and not names:
            return None
        if application != _APPLICATION_ID:
            raise StoreError(f"{self.path} is an SQLite database, but not a MemCo store.")
        query = "SELECT version_num FROM alembic_version"
        revision = connection.exec_driver_sql(query).scalar() if "alembic_version" in names else None
        if not revision or (revision == schema.REVISION and not names >= schema.metadata.tables.keys()):
            raise StoreError(f"{self.path} is damaged (a table is missing).")
        return str(revision)

    def _check(self, connection: Connection, size: int) -> None:
        if size % connection.exec_driver_sql("PRAGMA page_size").scalar_one():
            raise StoreError(f"{self.path} is damaged (it ends in the middle of a page).")
        if size <= _CHECKED_BYTES and (verdict := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
            raise StoreError(f"{self.path} is damaged ({str(verdict).splitlines()[-1]}).")

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for the lock that this needs, so processes that create a store together take turns."""
        deadline = time.monotonic() + _PATIENCE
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
    """Write a snapshot of a store to a new file, and leave the store as it is. Of no store there is no copy."""
    if not source.parent.is_dir():
        raise StoreError(f"{source} {_CAUSES[sqlite3.SQLITE_CANTOPEN]}.")
    if source.is_dir() or (source.exists() and source.stat().st_size):
        with closing(Database(source, create=True, upgrade=False)) as database:
            database.copy_to(target)


def _code(error: BaseException | None) -> int:
    """SQLite's primary result code."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # we begin transactions ourselves
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
