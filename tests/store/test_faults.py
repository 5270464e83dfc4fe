"""A full disk, no right to write, a lock that is never released, and files that go missing."""

import shutil
import signal
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from hardships import commoner, room
from recording import command, files, mixed, rebuilt, records, refund, replay, save, sql
from sqlalchemy import event

import memco
from memco import StoreError
from memco.store import database, migrations, sqlite
from memco.store.readonly import ReadOnlySQLite

OLDEST = Path(__file__).parent / "formats" / "0001.sqlite"
EPISODES = mixed(12)
SHM = 32 << 10  # the least that SQLite needs beside a store


@pytest.fixture
def store(path):
    return save(path, EPISODES)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.05)
    monkeypatch.setattr(sqlite, "_DEAF", 0.01)


@pytest.fixture(scope="module")
def ask():
    with commoner() as asking:
        yield asking


def held(path):
    with memco.open(path) as team:
        return tuple(team.episodes()), records(team)


def test_a_finish_on_a_full_disk_stores_nothing_and_can_be_made_again(store):
    with memco.open(store) as team:
        with room(SHM), pytest.raises(StoreError, match=r"team\.db.*disk"):
            for number in range(100, 200):
                (episode := replay(team.agent("desk"), refund(number))).finish(True, score=0.5)
        assert tuple(team.episodes()) == (*EPISODES, *map(refund, range(100, number)))
        assert episode.finish(True, score=0.5).stored
        assert records(team) == rebuilt([*EPISODES, *map(refund, range(100, number + 1))])


@pytest.mark.parametrize("size", [0, SHM // 2, SHM, 3 * SHM])
def test_an_import_on_a_full_disk_is_completed_by_the_next(store, tmp_path, size):
    command("export", "-s", store, "-o", export := tmp_path / "a.jsonl")
    with room(size):
        status, _, err = command("import", export, "-s", new := tmp_path / "new.db")
    assert status == 1 and "disk" in err
    assert command("import", export, "-s", new).status == 0
    assert held(new) == held(store)


def test_a_store_on_a_full_disk_can_be_exported(store, tmp_path):
    whole = command("export", "-s", store)
    with room(0):
        assert command("export", "-s", store) == whole
        assert "cannot be written" in command("export", "-s", store, "-o", tmp_path / "out").err
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize("size", [0, SHM, 2 * SHM, 3 * SHM])
def test_an_upgrade_on_a_full_disk_is_completed_by_the_next(tmp_path, path, size):
    shutil.copyfile(OLDEST, path)
    with room(size), pytest.raises(StoreError, match="disk"):
        memco.open(path)
    assert held(path) == held(shutil.copyfile(OLDEST, tmp_path / "other.db"))


def test_an_interrupted_migration_is_undone(target, tmp_path, monkeypatch):
    def interrupted(connection, upgrade=migrations.upgrade):
        upgrade(connection)
        raise KeyboardInterrupt

    if isinstance(target, Path):
        shutil.copyfile(OLDEST, target)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(migrations, "upgrade", interrupted)
        memco.open(target)
    assert held(target) == held(shutil.copyfile(OLDEST, tmp_path / "a.db") if isinstance(target, Path) else ":memory:")


@pytest.mark.parametrize(("folder", "file"), [(0o555, 0o444), (0o555, 0o644), (0o755, 0o444)])
@pytest.mark.parametrize("is_outdated", [False, True])
def test_a_read_only_store_opens_frozen_and_gains_no_file(store, ask, folder, file, is_outdated):
    if is_outdated:
        shutil.copyfile(OLDEST, store)
    before, (episodes, known) = files(store.parent), held(store)
    store.write_bytes(before[store.name])
    store.chmod(file), store.parent.chmod(folder)
    assert "read-only" in ask(f"memco.open({str(store)!r})")
    assert ask(f"records(team := memco.open({str(store)!r}, frozen=True))") == repr(known)
    assert ask("len(list(team.episodes())), team.close()") == repr((len(episodes), None))
    assert files(store.parent) == before


def test_a_reader_of_a_read_only_store_follows_its_owner(store, ask):
    count = "len(list(team.episodes()))"
    store.chmod(0o444)
    assert ask(f"(team := memco.open({str(store)!r}, frozen=True)) and {count}") == "12"
    store.chmod(0o644)
    with memco.open(store) as owner:
        owner.add(refund(100))
        assert ask(count) == "13"
    save(store, [refund(101)])
    assert ask(f"{count}, team.close()") == "(14, None)"


def test_a_read_without_locks_that_a_writer_overtakes_is_not_trusted(store):
    with pytest.raises(StoreError, match="while it was being read"), ReadOnlySQLite(store).reading():
        save(store, mixed(40))


def test_a_locked_store_is_named_and_still_advises(store, impatient):
    with memco.open(store) as team, closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN IMMEDIATE")
        episode = replay(team.agent("desk"), refund(100))
        with pytest.raises(StoreError, match="locked by another program"):
            episode.finish(True)
        assert command("records", "-s", store).status == 0
        other.rollback()
        assert episode.finish(True).stored


def test_a_store_that_is_locked_against_readers_too(store, impatient):
    with closing(sqlite3.connect(store)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert "locked by another program" in command("records", "-s", store).err


def test_a_signal_is_heard_while_a_writer_waits(store):
    """If it were not, the wait would end in a StoreError."""
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with memco.open(store) as team, closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(KeyboardInterrupt) as stop:
            threading.Timer(0.2, signal.raise_signal, [signal.SIGUSR1]).start()
            team.add(refund(100))
        assert not isinstance(stop.value.__context__, StoreError)
        other.rollback()
        assert team.add(refund(100)).stored
    signal.signal(signal.SIGUSR1, before)


def test_a_ctrl_c_that_finds_the_pool_at_work_logs_no_traceback(store, caplog):
    def interrupt(*_):
        raise KeyboardInterrupt

    with memco.open(store) as team:
        event.listen(team._memory.ledger.database._engine, "reset", interrupt, once=True)
        with pytest.raises(KeyboardInterrupt):
            team.blocked()
        assert (tuple(team.episodes()), caplog.text) == (EPISODES, "")


def test_a_copy_without_a_log_gets_one(store, tmp_path):
    sql(store, f"VACUUM INTO '{(copy := tmp_path / 'copy.db')}'")
    assert held(copy) == held(store)
    assert sql(copy, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize("name", ["team.db", "team.db-wal"])
def test_nothing_is_acknowledged_once_a_file_has_gone(store, name):
    with memco.open(store) as team, pytest.raises(StoreError, match="moved or deleted"):
        store.with_name(name).unlink()
        team.add(refund(100))


def test_the_log_of_a_killed_writer_holds_its_latest_episodes(store, tmp_path):
    with memco.open(store) as team:
        team.add(refund(100))
        shutil.copyfile(f"{store}-wal", tmp_path / "with.db-wal")
        copies = [shutil.copyfile(store, tmp_path / name) for name in ("with.db", "without.db")]
    assert list(map(held, copies)) == [held(store), (EPISODES, rebuilt(EPISODES))]


def test_a_log_that_is_left_from_another_file_does_not_ruin_a_backup(store, tmp_path):
    (folder := tmp_path / "restored").mkdir()
    restored = shutil.copyfile(store, folder / "team.db")
    save(store, mixed(40))
    with memco.open(store) as team:
        team.add(refund(100))
        log = shutil.copyfile(f"{store}-wal", folder / "team.db-wal")
    backup = restored.read_bytes()
    with pytest.raises(StoreError, match=r"damaged.*team\.db-wal"):
        memco.open(restored)
    assert restored.read_bytes() == backup
    log.unlink()
    assert held(restored)[0] == EPISODES


def test_a_log_without_its_store_is_dropped(store, tmp_path):
    with memco.open(store) as team:
        team.add(refund(100))
        shutil.copyfile(f"{store}-wal", tmp_path / "new.db-wal")
    assert held(tmp_path / "new.db")[0] == ()
