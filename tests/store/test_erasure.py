"""Forgotten text is gone from the bytes, or `forget` says that it is not."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hardships import commoner, room
from msgspec import json
from msgspec.structs import replace
from recording import demonstration, mixed, rebuilt, records, refund, sql

import memco
from memco import Opening, Step, StoreError
from memco.store import database, sqlite
from memco.store.ledger import FOLD

MARK = "xyzzy"
KEPT = mixed(FOLD + 2)


def marked(reader, number):
    """The mark is in every name and text, and becomes part of the claims."""
    episode = refund(number) if reader == "tools" else demonstration(4 * number)
    if reader in ("facts", "calls"):
        act, before, after = ("(lift a)", "(low a)", "(high a)") if reader == "facts" else ("Search[a]", "", "a is b")
        episode = replace(episode, opening=Opening(after, before, (act,)), events=(Step(act, after, (act,)),))
    text = json.encode(episode)
    for word in (b"cabinet", b"countertop", b"order", b"look_up", b"lift", b"high", b"Search"):
        text = text.replace(word, word + MARK.encode())
    episode = json.decode(text, type=memco.StoredEpisode)
    return replace(episode, id=f"{MARK}-{number}", agent=MARK, reader=reader)


def content(target):
    """Read by another process, since closing a file here would drop this one's locks on it."""
    if isinstance(target, Path):
        return subprocess.check_output(["cat", *target.parent.iterdir()])
    sql(target, "CHECKPOINT")
    query = """
        SELECT pg_read_binary_file(pg_relation_filepath(file)) FROM pg_class, unnest(ARRAY[oid, reltoastrelid]) file
        WHERE relnamespace = current_schema()::regnamespace AND file != 0
    """
    return b"".join(each for (each,) in sql(target, query))


def traces(target):
    return content(target).count(MARK.encode())


@pytest.mark.parametrize("reader", ["text", "phrases", "tools", "calls", "facts"])
def test_no_byte_is_left_while_another_handle_is_open(target, reader):
    with memco.open(target) as team, memco.open(target) as other:
        assert reader in team._memory.readers
        other.add_all([marked(reader, 200), *KEPT, marked(reader, 201)])  # in the tallies
        other.add(marked(reader, 202))  # only a ballot
        assert sql(target, f"SELECT 1 FROM tallies WHERE claim LIKE '%{MARK}%'")
        packed = [blob[8:40] for (blob,) in sql(target, f"SELECT body FROM episodes WHERE agent = '{MARK}'")]
        records(other)
        assert team.forget(episode=f"{MARK}-202") + team.forget(agent=MARK) == 3
        assert not [each for each in [MARK.encode(), *packed] if each in content(target)]
        assert records(other) == rebuilt(KEPT)


def test_no_byte_is_left_while_another_process_has_the_store_open(path):
    with memco.open(path) as team, commoner() as ask:
        team.add_all([*KEPT, marked("text", 200)])
        assert ask(f"(team := memco.open({str(path)!r})).add(refund(100)).stored") == "True"
        team.forget(agent=MARK)
        assert not traces(path)
        assert ask("records(team), team.close()") == repr((rebuilt([*KEPT, refund(100)]), None))


@contextmanager
def snapshot(target):
    import psycopg

    is_file = isinstance(target, Path)
    with closing(sqlite3.connect(target) if is_file else psycopg.connect(target, autocommit=True)) as connection:
        connection.execute("BEGIN" if is_file else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        connection.execute("SELECT * FROM state").fetchall()
        yield


def test_an_erasure_that_a_reader_holds_up_is_finished_by_the_next(target, monkeypatch):
    monkeypatch.setattr(sqlite, "_DEAF", 0.01)
    with memco.open(target) as team:
        team.add_all([refund(0), marked("tools", 1)])
        with snapshot(target), monkeypatch.context() as patch, pytest.raises(StoreError, match="not yet erased"):
            patch.setattr(database, "PATIENCE", 0.05)
            team.forget(agent=MARK)
        assert list(team.episodes()) == [refund(0)] and traces(target)
        with memco.open(target) as later:
            assert later.forget(agent=MARK) == 0
        assert not traces(target)
        with snapshot(target):
            assert team.forget(agent=MARK) == 0  # nothing is left to wait for


def test_an_erasure_that_finds_no_room_is_finished_by_the_next(path):
    with memco.open(path) as team:
        team.add_all([*KEPT, marked("tools", 200)])
    with memco.open(path) as team:
        with room(path.stat().st_size // 2), pytest.raises(StoreError, match=r"not yet erased.*disk"):
            team.forget(agent=MARK)
        assert traces(path)
        assert team.forget(agent=MARK) == 0
        assert not traces(path)
        assert tuple(team.episodes()) == KEPT
