"""From what a user names to the database that it stands for."""

import os
import re
from pathlib import Path

from memco import extras
from memco.errors import InputError
from memco.store import sqlite
from memco.store.database import Database

Location = Path | str
"""An SQLite file, or a PostgreSQL URL."""

_POSTGRES = r"postgres(ql)?(\+\w+)?:/"  # SQLAlchemy's URLs name a driver after the plus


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
        return sqlite.SQLite(location, create=create)
    from memco.store import postgres

    return postgres.Postgres(location, create=create)


def copy(source: Location, target: Path) -> None:
    """Write a snapshot of a store to a new file, and leave the store as it is. Of no store there is no copy."""
    if isinstance(source, Path):
        return sqlite.copy(source, target)
    from memco.store import postgres

    return postgres.copy(source, target)
