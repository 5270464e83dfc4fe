"""What the rest of the store asks of a database: snapshots, and one write transaction at a time."""

import logging
import os
import threading
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, Engine, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from memco.errors import StoreError
from memco.store import forks, schema

PATIENCE = 60.0  # seconds to wait for other writers
PING = ";"  # as the first statement, it begins no transaction, but finds a connection that was lost while idle
_PAUSE = 0.01  # seconds between tries
_AGAIN = "Mend that, and forget them again."
_migrating = threading.Lock()  # Alembic keeps its context in globals
_EPOCH = select(schema.state.c.epoch)

# The pool logs a traceback for a Ctrl-C that finds it at work, and then raises it all the same.
POOL = "memco"
logging.getLogger(f"sqlalchemy.pool.impl.QueuePool.{POOL}").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], KeyboardInterrupt))
)


def tries() -> Iterator[None]:
    """A turn for each try at something that others hold up, until our patience ends."""
    deadline = time.monotonic() + PATIENCE
    yield
    while time.monotonic() < deadline:
        time.sleep(_PAUSE)
        yield


class Database(ABC):
    def __init__(self, name: str, engine: Engine, *, create: bool, upgrade: bool) -> None:
        self.name = name
        """For messages. It holds no password."""
        self._engine, self._pid, self._closed = engine, os.getpid(), False
        forks.watch(self)
        try:
            with forks.postponed():
                self._prepare(create, upgrade)
        except BaseException:
            self.close()
            raise

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot, which never waits for a writer."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """The one write transaction. It is on disk when the block ends."""

    def push(self, row: dict[str, Any], learner: int) -> int | None:
        """A shortcut to store one new episode. Returns how many ballots are then unfolded, or None if it did not."""
        return None

    def folding(self, *, wait: bool) -> AbstractContextManager[Connection | None]:
        """A write transaction that `push` need not wait for. Unless it waits, None while another is open."""
        return self.writing()

    @contextmanager
    def erasing(self) -> Iterator[Connection]:
        """The write transaction, after which the rows that it or an unfinished one deleted are gone from the files."""
        with self.writing() as connection:
            before = connection.scalar(_EPOCH)
            yield connection
            debt = self._debt(connection)
            if (epoch := connection.scalar(_EPOCH)) != before:
                self._note_debt(connection, debt := epoch)
        if debt:
            self._settle(debt)

    @abstractmethod
    def copy_to(self, target: Path) -> None:
        """Write a snapshot of what has been stored and learned to a new SQLite file."""

    def close(self) -> None:
        self._closed = True
        with forks.postponed():
            self._engine.dispose(close=self._pid == os.getpid())

    @contextmanager
    def disconnected(self) -> Iterator[None]:
        self._engine.dispose(close=self._pid == os.getpid())
        yield
        self._pid = os.getpid()

    @abstractmethod
    def _debt(self, connection: Connection) -> int:
        """The epoch of the latest deletion that has not been scrubbed, or 0."""

    @abstractmethod
    def _note_debt(self, connection: Connection, epoch: int) -> None: ...

    @abstractmethod
    def _scrub(self) -> None:
        """Erase what deleted rows have left behind, as far as that is ours to do."""

    def _settle(self, debt: int) -> None:
        try:
            self._scrub()
        except StoreError as error:
            raise StoreError(
                f"The episodes are forgotten, but their text is not yet erased: {error} {_AGAIN}"
            ) from error
        with self.writing() as connection:
            if self._debt(connection) == debt:
                self._note_debt(connection, 0)

    @abstractmethod
    def _tables(self, connection: Connection) -> set[str] | None:
        """The store's, or None for a database with nothing in it. Raises if they are another program's."""

    @abstractmethod
    def _migration(self) -> AbstractContextManager[Connection]:
        """The write transaction, in a database that is ready for our tables."""

    @abstractmethod
    def _cause(self, error: DBAPIError) -> str:
        """What to say after the store's name."""

    @contextmanager
    def _connect(self, first: str, *parameters: str) -> Iterator[Connection]:
        if self._closed:
            raise StoreError(f"{self.name} has been closed. Open it again with memco.open().")
        if self._pid != os.getpid():
            self._inherit()
        try:
            with forks.postponed(), self._begin(first, parameters) as connection:
                yield connection
                connection.commit()
        except DBAPIError as error:
            raise StoreError(f"{self.name} {self._cause(error)}") from error.orig
        except PoolTimeout as error:
            raise StoreError(f"{self.name} has kept every connection busy for {PATIENCE:g} seconds.") from error
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StoreError(f"{self.name} is damaged ({error}).") from error

    def _inherit(self) -> None:
        """After a fork that Python was not told of, as some servers that embed it make."""
        self._engine.dispose(close=False)
        self._pid = os.getpid()

    def _begin(self, first: str, parameters: tuple[str, ...], *, may_retry: bool = True) -> Connection:
        """A connection that was lost while it lay in the pool has cost nothing, so another takes its place."""
        connection = self._engine.connect()
        try:
            connection.exec_driver_sql(first, parameters).close()
        except BaseException as error:
            connection.close()
            if may_retry and isinstance(error, DBAPIError) and error.connection_invalidated:
                return self._begin(first, parameters, may_retry=False)
            raise
        return connection

    def _prepare(self, create: bool, upgrade: bool) -> None:
        with self.reading() as connection:
            self.revision = revision = self._revision(connection)
        if revision == schema.REVISION:
            return
        if not revision and not create:
            raise StoreError(f"There is no store at {self.name}.")
        from memco.store import migrations

        if revision and not migrations.knows(revision):
            raise StoreError(f"{self.name} comes from a newer release of MemCo (format {revision}). Upgrade MemCo.")
        if upgrade:
            with _migrating, self._migration() as connection:
                migrations.upgrade(connection)
            self.revision = schema.REVISION

    def _revision(self, connection: Connection) -> str | None:
        """The store's format, or None for a database with nothing in it."""
        if (names := self._tables(connection)) is None:
            return None
        query = "SELECT version_num FROM alembic_version"
        revision = connection.exec_driver_sql(query).scalar() if "alembic_version" in names else None
        if not revision or (revision == schema.REVISION and not names >= schema.metadata.tables.keys()):
            raise StoreError(f"{self.name} is damaged (a table is missing).")
        return str(revision)
