"""An SQLite file: opening it without harming what is not ours, and transactions on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from memco.errors import StoreError
from memco.store import forks
from memco.store.database import PING, POOL, Database, tries

READ_ONLY = "or its folder is read-only"
CANNOT_OPEN = "cannot be opened: check that its folder exists and is writable"
_APPLICATION_ID = int.from_bytes(b"MeCo")
_HEADER_BYTES = 100  # SQLite would take some files shorter than its header for empty, and write over them
_CHECKED_BYTES = 64 << 20  # a larger file takes too long to check whole; damage in it is reported when it is met
_DEAF = 0.5  # seconds that SQLite waits for a lock at a stretch, as Ctrl-C goes unheard meanwhile
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a MemCo store",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_BUSY: "is kept locked by another program",
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written: check that its disk is neither full nor failing",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: CANNOT_OPEN,
}


class UnwritableError(StoreError):
    """A store that can only be read had to be written."""


class SQLite(Database):
    def __init__(self, path: Path, *, create: bool, upgrade: bool = True) -> None:
        self._size = size(path)
        if not self._size and not create:
            raise StoreError(f"There is no store at {path}.")
        if 0 < self._size < _HEADER_BYTES:
            raise StoreError(f"{path} is not a MemCo store.")
        self._path = Path(os.path.realpath(path))
        self._log, self._mode = Path(f"{self._path}-wal"), "mode=rwc"
        with self._sparing():
            super().__init__(str(path), self._new_engine(), create=create, upgrade=upgrade)
        self._mode, self._inode = "mode=rw", self._path.stat().st_ino

    def reading(self) -> AbstractContextManager[Connection]:
        return self._connect("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._connect("BEGIN IMMEDIATE") as connection:
            self._require_files(connection)
            yield connection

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
        self._use_log()
        with self._connect("BEGIN IMMEDIATE") as connection:
            connection.exec_driver_sql(f"PRAGMA application_id = {_APPLICATION_ID}")
            yield connection

    def _cause(self, error: DBAPIError) -> str:
        return f"{_CAUSES.get(code(error.orig), 'cannot be used')} ({error.orig})."

    def _prepare(self, create: bool, upgrade: bool) -> None:
        super()._prepare(create, upgrade)
        if create and upgrade:
            self._use_log()  # a copy made by VACUUM INTO has none

    def _begin(self, first: str, parameters: tuple[str, ...], *, may_retry: bool = True) -> Connection:
        for _ in tries():
            try:
                return super()._begin(first, parameters, may_retry=may_retry)
            except DBAPIError as error:
                if code((busy := error).orig) != sqlite3.SQLITE_BUSY:
                    raise
        raise busy

    def _inherit(self) -> None:
        raise StoreError(
            f"{self.name} was open during a fork that Python was not told of. Open it only after the fork."
        )

    def _debt(self, connection: Connection) -> int:
        return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())

    def _note_debt(self, connection: Connection, epoch: int) -> None:
        connection.exec_driver_sql(f"PRAGMA user_version = {epoch:d}")

    def _scrub(self) -> None:
        """Rewrite the file and empty its log. Even `secure_delete` leaves copies of rows that moved between pages."""
        try:
            with self._connect("VACUUM"):
                pass
        finally:
            self._empty_log()  # a rewrite that has filled the disk gives the room back

    def _empty_log(self) -> None:
        for _ in tries():
            with self._connect(PING) as connection:
                if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    return
        raise StoreError(f"{self.name} is kept in a transaction by another program.")

    def _use_log(self) -> None:
        with self._connect("PRAGMA journal_mode = WAL"):
            pass

    def _new_engine(self) -> Engine:
        return create_engine(
            "sqlite://", creator=self._new_connection, poolclass=QueuePool, max_overflow=-1, pool_logging_name=POOL
        )

    def _new_connection(self) -> sqlite3.Connection:
        return connect(self._path, self._mode, _DEAF)

    @contextmanager
    def _sparing(self) -> Iterator[None]:
        """The last connection to close copies the log into the file, which ruins it if the log is another file's.

        One that cannot write does not, so it stays until the two have been checked.
        """
        with forks.postponed(), ExitStack() as stack:
            if self._size and size(self._log):
                with suppress(sqlite3.Error, UnicodeDecodeError):
                    last = sqlite3.connect(f"{self._path.as_uri()}?mode=ro", _DEAF, uri=True)
                    stack.enter_context(closing(last)).execute("PRAGMA schema_version")
            try:
                yield
            except StoreError as error:
                if "is damaged" not in str(error) or not size(self._log):
                    raise
                hint = f"If it was restored from a backup, move {self._log.name} away: it belongs to the old file."
                raise StoreError(f"{error} {hint}") from error

    def _require_files(self, connection: Connection) -> None:
        """SQLite would go on writing to a file that has lost its name, where nobody finds the episodes again."""
        with suppress(OSError):
            if self._path.stat().st_ino == self._inode and (self._log.exists() or not uses_log(connection)):
                return
        raise StoreError(f"{self.name} or its -wal file was moved or deleted while in use. Close it and open it again.")

    def _check(self, connection: Connection) -> None:
        if self._size % connection.exec_driver_sql("PRAGMA page_size").scalar_one():
            raise StoreError(f"{self.name} is damaged (it ends in the middle of a page).")
        if self._size > _CHECKED_BYTES:
            return
        if (verdict := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
            raise StoreError(f"{self.name} is damaged ({str(verdict).splitlines()[-1]}).")


def connect(path: Path, options: str, timeout: float) -> sqlite3.Connection:
    """We begin transactions ourselves, and a pool hands a connection to one thread at a time."""
    uri = f"{path.as_uri()}?{options}"
    connection = sqlite3.connect(uri, timeout, isolation_level=None, check_same_thread=False, uri=True)
    try:
        return connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON").connection
    except BaseException:
        connection.close()
        raise


def uses_log(connection: Connection) -> bool:
    return connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def size(path: Path) -> int:
    try:
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Name a file, such as {path / 'team.db'}.")
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0
    except OSError as error:
        raise StoreError(f"{path} cannot be opened ({error.strerror}).") from error


def code(error: BaseException | None) -> int:
    """SQLite's primary result code."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
