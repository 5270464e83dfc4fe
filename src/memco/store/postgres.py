"""A schema in a PostgreSQL database.

Writers take turns by one lock, as in SQLite, and number their episodes while they hold it. So episodes commit in
the order of their numbers, no snapshot has a gap for a reader or a fold to skip.

A turn that spans round trips lasts as long as the client takes to answer, and on a busy machine that limits the team.
So a single episode is stored by one statement, and folds have a lock of their own. Every other write takes both locks,
always in the same order, so none can deadlock.
"""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, bindparam, create_engine, delete, event, insert, select, text
from sqlalchemy.exc import DBAPIError

from memco.errors import InputError, StoreError
from memco.escapes import shown
from memco.store import schema
from memco.store.database import PATIENCE, PING, POOL, Database, tries
from memco.store.sqlite import SQLite

_SCHEMA = "memco"  # our own, since the database may be an application's, with tables of the same names
_FOLD_LOCK, _TURN_LOCK = int.from_bytes(b"MeCoFold"), int.from_bytes(b"MeCoTurn")
_CONNECTIONS = 8  # at most, for one team: a server allows 100 by default
_STALL = PATIENCE / 2  # seconds that a silent writer may hold the lock, so that those behind it still get their turn
_COPIED_ROWS = 500
_DEFAULTS = {
    "fallback_application_name": "memco",
    # Without these, a server that vanishes is waited for until the system gives up, which takes hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
_CONNECT_SECONDS = 10

_SESSION = f"""
    SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '{PATIENCE:g}s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
    SELECT set_config(name, CASE source WHEN 'client' THEN coalesce(quote_ident(current_schema()), setting)
        ELSE '{_SCHEMA}' END, false) FROM pg_settings WHERE name = 'search_path'
"""
_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A snapshot for the whole transaction would be taken before the lock is won, and miss the writer before.
_BEGIN = f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '{_STALL:g}s'"
_FOLD = f"{_BEGIN}; SELECT pg_advisory_xact_lock({_FOLD_LOCK})"
_WRITE = f"{_FOLD}; SELECT pg_advisory_xact_lock({_TURN_LOCK})"
# An update goes on from the latest row, even if that was committed while the statement waited for its turn.
_PUSH = text(f"""
    WITH turn AS (
        UPDATE state SET head = head + 1 FROM pg_advisory_xact_lock({_TURN_LOCK})
        WHERE learner = :learner AND NOT EXISTS (SELECT FROM episodes WHERE id = :id)
        RETURNING head, folded
    )
    INSERT INTO episodes (seq, id, agent, at, success, reader, learned, goal, ballot, body)
    SELECT head, :id, :agent, :at, :success, :reader, :learned, :goal, :ballot, :body FROM turn
    ON CONFLICT (id) DO NOTHING
    RETURNING seq - (SELECT folded FROM turn)
""").bindparams(bindparam("goal", type_=schema.episodes.c.goal.type))
# A rewrite keeps each deleted row that some transaction could still see, or that is younger than one that still writes.
_IS_OUT_OF_SIGHT = text("""
    SELECT pg_snapshot_xmin(pg_current_snapshot()) > CAST(:last AS xid8) AND NOT EXISTS (
        SELECT FROM pg_stat_activity WHERE datname = current_database() AND usesysid IS NOT NULL
        AND age(backend_xmin) >= age(xid(CAST(:last AS xid8)))
    )
""")
_OWNS = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'state'::regclass"
_DEBT = "Forgotten text is yet to be erased, as of epoch "
_OURS = "FROM pg_namespace n WHERE quote_ident(n.nspname) = current_setting('search_path')"
_RELATIONS = f"SELECT relname FROM pg_class WHERE relnamespace = (SELECT n.oid {_OURS})"
_CAUSES: dict[type[BaseException], str] = {
    errors.LockNotAvailable: f"has been locked by another program for {PATIENCE:g} seconds",
    errors.DiskFull: "cannot grow, as the disk is full",
    errors.ReadOnlySqlTransaction: "is read-only",
    errors.InsufficientPrivilege: "is not open to this user",
}


class Postgres(Database):
    def __init__(self, url: str, *, create: bool, upgrade: bool = True) -> None:
        engine = create_engine(
            "postgresql+psycopg://",
            connect_args=_parameters(url),
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_timeout=PATIENCE,
            pool_logging_name=POOL,
            use_native_hstore=False,
        )
        event.listen(engine, "connect", _configure, insert=True)
        super().__init__(shown(url), engine, create=create, upgrade=upgrade)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._connect(_READ)

    def writing(self) -> AbstractContextManager[Connection]:
        return self._connect(_WRITE)

    def push(self, row: dict[str, Any], learner: int) -> int | None:
        with self._connect(PING) as connection:  # before there is any outcome to be unsure of
            return connection.execute(_PUSH, row | {"learner": learner}).scalar()

    @contextmanager
    def folding(self, *, wait: bool) -> Iterator[Connection | None]:
        with self._connect(_FOLD if wait else _BEGIN) as connection:
            is_ours = connection.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({_FOLD_LOCK})").scalar()
            yield connection if is_ours else None

    def copy_to(self, target: Path) -> None:
        with closing(SQLite(target, create=True)) as copy, copy.writing() as writer, self.reading() as reader:
            writer.execute(delete(schema.state))
            for table in (schema.state, schema.episodes, schema.tallies, schema.blocks):
                rows = reader.execute(select(table).execution_options(yield_per=_COPIED_ROWS))
                for batch in rows.mappings().partitions():
                    writer.execute(insert(table), list(map(dict, batch)))

    def _tables(self, connection: Connection) -> set[str] | None:
        if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            raise StoreError(f"{self.name} has the encoding {encoding}. Use a database created with ENCODING 'UTF8'.")
        names = set(connection.exec_driver_sql(_RELATIONS).scalars())
        if names and not names & {schema.tallies.name, *[index.name for index in schema.episodes.indexes]}:
            place = connection.exec_driver_sql("SHOW search_path").scalar()
            raise StoreError(f"{self.name} is not a MemCo store: its schema {place} holds other tables.")
        return names or None

    @contextmanager
    def _migration(self) -> Iterator[Connection]:
        with self.writing() as connection:
            # IF NOT EXISTS would need the right to create a schema even when an admin has made it for us.
            if not connection.exec_driver_sql(f"SELECT 1 {_OURS}").first():
                if (place := connection.exec_driver_sql("SHOW search_path").scalar()) != _SCHEMA:
                    raise StoreError(f"{self.name} has no schema {place} that this user may use. Create it first.")
                connection.exec_driver_sql(f"CREATE SCHEMA {_SCHEMA}")
            yield connection

    def _debt(self, connection: Connection) -> int:
        note = connection.exec_driver_sql("SELECT obj_description('state'::regclass, 'pg_class')").scalar() or ""
        found = re.fullmatch(_DEBT + "([0-9]+)", note)
        return int(found[1]) if found else 0

    def _note_debt(self, connection: Connection, epoch: int) -> None:
        if connection.exec_driver_sql(_OWNS).scalar():
            connection.exec_driver_sql(f"COMMENT ON TABLE state IS '{f'{_DEBT}{epoch:d}' if epoch else ''}'")

    def _scrub(self) -> None:
        """Only the tables' owner may rewrite them. The log and backups are out of our reach."""
        with self._connect(PING) as connection:
            if not connection.exec_driver_sql(_OWNS).scalar():
                return
            last = connection.exec_driver_sql("SELECT pg_current_xact_id()::text").scalar()
            if not any(connection.scalar(_IS_OUT_OF_SIGHT, {"last": last}) for _ in tries()):
                raise StoreError(f"{self.name} has a transaction of another program open since before, such as a dump.")
            connection.exec_driver_sql("VACUUM (FULL, ANALYZE) episodes, tallies")

    def _cause(self, error: DBAPIError) -> str:
        """The lines after the first may quote a row."""
        said = str(error.orig).partition("\n")[0]
        if error.connection_invalidated:
            return f"lost its connection ({said}). A write may or may not have been stored, and is safe to repeat."
        if isinstance(error.orig, psycopg.OperationalError) and not error.orig.sqlstate:
            return f"cannot be reached ({said})."
        return f"{_CAUSES.get(type(error.orig or error), 'cannot be used')} ({said})."


def copy(url: str, target: Path) -> None:
    with closing(Postgres(url, create=True, upgrade=False)) as database:
        if database.revision:
            database.copy_to(target)


def _parameters(url: str) -> dict[str, Any]:
    timeout = {} if "PGCONNECT_TIMEOUT" in os.environ else {"connect_timeout": _CONNECT_SECONDS}
    return _DEFAULTS | timeout | _parse(url) | {"autocommit": True, "client_encoding": "UTF8"}


def _parse(url: str) -> dict[str, Any]:
    """Errors of libpq quote what it could not read, and it takes part of an unescaped password for the host."""
    rest = url.partition("://")[2]
    if not re.search("[/?@].*@", rest, re.DOTALL):
        with suppress(psycopg.Error, UnicodeError):
            return conninfo_to_dict(f"postgresql://{rest}")
    raise InputError(
        "The PostgreSQL URL cannot be read. Write it as postgresql://user:password@host:port/database?option=value, "
        "with %40 for any other @, and %2F, %3F, %25 and %20 for a /, ?, % or space in the password."
    )


def _configure(connection: psycopg.Connection[Any], _: Any) -> None:
    """A `search_path` in the URL's options chooses the schema. What we acknowledge must be on disk."""
    connection.execute(_SESSION)
