"""A scratch database, where parts of runs wait for the rest, so that memory need not hold them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from memco.errors import StoreError


@contextmanager
def spill() -> Iterator[sqlite3.Connection]:
    """SQLite keeps a nameless database in a private temporary file, which is gone however the process ends."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise StoreError(f"A temporary file cannot be written ({error}). Set TMPDIR to a folder with room.") from error
