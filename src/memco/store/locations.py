"""From what a user names to the database that it stands for."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from memco import extras
from memco.errors import InputError, StoreError
from memco.store import sqlite
from memco.store.database import Database
from memco.store.readonly import ReadOnlySQLite

Location = Path | str
"""An SQLite file, or a PostgreSQL URL."""

_POSTGRES = r"postgres(ql)?(\+\w+)?:/"  # SQLAlchemy's URLs name a driver after the plus
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)  # for the files beside a store


def locate(target: object) -> Location:
    """Errors repeat only the scheme of a URL, as the rest may hold a password."""
    if not isinstance(target, str | os.PathLike) or not target or "\0" in str(target):
        given = (
            "a name with a NUL character" if "\0" in str(target) else type(target).__name__ if target else repr(target)
        )
        raise InputError(f"memco.open() takes the path of a file, such as 'team.db', or a URL, not {given}.")
    if isinstance(target, str) and re.match(_POSTGRES + "/", target, re.IGNORECASE):
        extras.require("postgres", "A PostgreSQL store")
        return target
    if re.search(_POSTGRES, str(target), re.IGNORECASE):
        raise InputError("A PostgreSQL URL must be a string that begins with postgresql://.")
    if isinstance(target, str) and (url := re.match(r"([A-Za-z][\w+.-]+)://", target)):
        raise InputError(f"MemCo cannot open a {url[1]}:// URL. Give the path of a file, or a postgresql:// URL.")
    return Path(os.path.expanduser(target))  # noqa: PTH111 (pathlib's raises on a name such as ~draft.db)


def connect(location: Location, *, create: bool) -> Database:
    if isinstance(location, Path):
        return _file_to_write(location) if create else _file_to_read(location)
    from memco.store import postgres

    return postgres.Postgres(location, create=create)


def copy(source: Location, target: Path) -> None:
    """Write a snapshot of a store to a new file, and leave the store as it is. Of no store there is no copy."""
    if isinstance(source, Path):
        return _copy_file(source, target)
    from memco.store import postgres

    return postgres.copy(source, target)


def _copy_file(source: Path, target: Path) -> None:
    if not source.parent.is_dir():
        raise StoreError(f"{source} {sqlite.CANNOT_OPEN}.")
    if sqlite.size(source):
        with closing(_file_to_read(source, upgrade=False)) as database:
            database.copy_to(target)


def _file_to_write(path: Path) -> Database:
    if _is_read_only(path):
        raise StoreError(f"{path} {sqlite.READ_ONLY}. It can only be read, as by memco.open(..., frozen=True).")
    return sqlite.SQLite(path, create=True)


def _file_to_read(path: Path, *, upgrade: bool = True) -> Database:
    if not _is_read_only(path):
        try:
            return sqlite.SQLite(path, create=not upgrade, upgrade=upgrade)
        except StoreError as error:
            if sqlite.code(error.__cause__) not in _NO_ROOM:
                raise
    return ReadOnlySQLite(path, upgrade=upgrade)


def _is_read_only(path: Path) -> bool:
    real, as_we_act = Path(os.path.realpath(path)), os.access in os.supports_effective_ids
    is_writable = (os.access(each, os.W_OK, effective_ids=as_we_act) for each in (real, real.parent))
    return bool(sqlite.size(path)) and not all(is_writable)
