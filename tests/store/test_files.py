"""Which files open, and what is left of those that do not."""

import random
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace
from recording import command, demonstration, files, fill, knowledge, mixed, rebuilt, records, refund, replay, save, sql
from sqlalchemy import create_engine

import memco
from memco import StoreError
from memco.episodes import Block
from memco.files import read_lines
from memco.store import schema
from memco.store.ledger import FOLD

FORMATS = Path(__file__).parent / "formats"
PAGE = 4096


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return save(tmp_path_factory.mktemp("original") / "team.db", mixed(FOLD + 2))


@pytest.fixture
def store(original, tmp_path):
    return shutil.copyfile(original, tmp_path / "team.db")


def overwrite(path, start, filling):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(filling)


def foreign(path, *statements):
    path.unlink()
    for statement in statements:
        sql(path, statement)


HARMS = {
    "text": (lambda path: path.write_text("Dear diary,\n" * 100), "not a MemCo store"),
    "one byte": (lambda path: path.write_text("\n"), "not a MemCo store"),
    "foreign": (lambda path: foreign(path, "CREATE TABLE episodes (title)"), "not a MemCo store"),
    "foreign log": (lambda path: foreign(path, "PRAGMA journal_mode = WAL", "CREATE TABLE t (x)"), "not a MemCo store"),
    "foreign and empty": (lambda path: foreign(path, "PRAGMA application_id = 7"), "not a MemCo store"),
    "one page left": (lambda path: path.write_bytes(path.read_bytes()[:PAGE]), "damaged"),
    "half left": (lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]), "damaged"),
    "last byte lost": (lambda path: path.write_bytes(path.read_bytes()[:-1]), "damaged"),
    "middle": (lambda path: overwrite(path, path.stat().st_size // 2, b"\xa5" * 3 * PAGE), "damaged"),
    "schema": (lambda path: overwrite(path, path.read_bytes().index(b"CREATE TABLE") + 7, b"\xa5" * 5), "damaged"),
    "no tallies": (lambda path: sql(path, "DROP TABLE tallies"), "damaged"),
    "no episodes": (lambda path: sql(path, "DROP TABLE episodes"), "damaged"),
    "no version": (lambda path: sql(path, "DROP TABLE alembic_version"), "damaged"),
    "no state": (lambda path: sql(path, "DELETE FROM state"), "damaged"),
    "newer format": (lambda path: sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer release"),
    "newer learner": (lambda path: sql(path, "UPDATE state SET learner = learner + 1"), "newer release"),
}


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("harm", HARMS)
def test_a_file_that_cannot_be_used_is_named_and_left_untouched(store, harm, frozen):
    do, cause = HARMS[harm]
    do(store)
    before = files(store.parent)
    with pytest.raises(StoreError, match=f"team.db.*{cause}"):
        memco.open(store, frozen=frozen).close()
    assert files(store.parent) == before


def test_damage_within_a_row_is_reported_when_it_is_met(store):
    sql(store, "UPDATE episodes SET body = substr(body, 1, 50) WHERE seq = 1")
    sql(store, "UPDATE tallies SET claim = '?' || claim WHERE owner = ''")
    with memco.open(store) as team:
        for read in (team.records, lambda: list(team.episodes())):
            with pytest.raises(StoreError, match="damaged"):
                read()


def test_a_failed_write_stores_nothing_and_can_be_made_again(store):
    sql(store, "CREATE TRIGGER fail BEFORE UPDATE ON state BEGIN SELECT RAISE(ABORT, 'out of order'); END")
    with memco.open(store) as team:
        before, episode = records(team), replay(team.agent("desk"), refund(100))
        for write in (lambda: episode.finish(True), lambda: team.forget(agent="kitchen")):
            with pytest.raises(StoreError, match="out of order"):
                write()
        assert (records(team), tuple(team.episodes())) == (before, mixed(FOLD + 2))
        sql(store, "DROP TRIGGER fail")
        assert episode.finish(True).stored


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "is a folder"), ("missing/team.db", "folder exists"), ("x" * 300, "cannot be opened")]
)
def test_a_path_that_cannot_hold_a_store(tmp_path, name, cause):
    with pytest.raises(StoreError, match=cause):
        memco.open(tmp_path / name)
    assert not files(tmp_path)


@pytest.mark.parametrize("name", ["my team.db", "a?mode=ro", "a#b", "100%25 %s", "équipe 记忆", "file:a", "~$team.db"])
def test_an_odd_name_is_only_a_name(tmp_path, monkeypatch, name):
    (folder := tmp_path / name).mkdir()
    monkeypatch.chdir(folder)
    with memco.open(name) as team:
        monkeypatch.chdir(tmp_path)
        team.add(refund(0))
    assert list(files(folder)) == [name]
    with memco.open(folder / name, frozen=True) as team:
        assert list(team.episodes()) == [refund(0)]


def test_an_empty_file_becomes_a_store(tmp_path):
    (path := tmp_path / "team.db").touch()
    with memco.open(path) as team:
        assert team.add(refund(0)).stored


def test_a_frozen_team_advises_and_writes_nothing(store):
    before = files(store.parent)
    with memco.open(store, frozen=True) as team:
        known = knowledge(team)
        assert any(advice.text for probe in known["advice"] for advice in probe)
        assert not replay(team.agent("kitchen"), demonstration(100)).finish(True).stored
        assert not team.add(refund(100)).stored
        with pytest.raises(memco.InputError, match="frozen"):
            team.forget(agent="kitchen")
        assert knowledge(team) == known
    assert files(store.parent) == before


@pytest.mark.parametrize("prepare", [Path.exists, Path.touch, lambda path: sql(path, "VACUUM")], ids=range(3))
def test_a_frozen_team_creates_nothing(tmp_path, prepare):
    prepare(path := tmp_path / "team.db")
    before = files(tmp_path)
    with pytest.raises(StoreError, match="no store at"):
        memco.open(path, frozen=True).close()
    assert files(tmp_path) == before


@pytest.mark.parametrize("seed", range(2))
def test_forgotten_text_is_gone_from_the_files(tmp_path, seed):
    def marked(episode):
        opening = replace(episode.opening, goal=f"{episode.goal} xyzzy")
        return replace(episode, id=f"xyzzy-{episode.id}", agent="xyzzy", opening=opening)

    episodes = [marked(episode) if number % 3 else episode for number, episode in enumerate(mixed(2 * FOLD + 4))]
    random.Random(seed).shuffle(episodes)
    with memco.open(tmp_path / "team.db") as team, memco.open(tmp_path / "team.db") as other:
        records(fill(other, episodes))
        bodies = [
            body[8:40] for (body,) in sql(tmp_path / "team.db", "SELECT body FROM episodes WHERE agent = 'xyzzy'")
        ]
        team.forget(agent="xyzzy")
        # Closing a file drops this process's locks on it, which is harmless only as nothing is done afterwards.
        content = b"".join(files(tmp_path).values())
    assert content.count(b"xyzzy") == 0
    assert not [body for body in bodies if body in content]


def test_the_migrations_give_exactly_the_schema(store, tmp_path):
    def shape(path):
        query = """
            SELECT t.name, t.wr, c.* FROM pragma_table_list t, pragma_table_info(t.name) c
            WHERE t.name NOT LIKE 'sqlite%' AND t.name != 'alembic_version' ORDER BY t.name, c.cid
        """
        return sql(path, query)

    declared, migrated = create_engine(f"sqlite:///{tmp_path / 'declared.db'}"), create_engine(f"sqlite:///{store}")
    schema.metadata.create_all(declared)
    with migrated.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    declared.dispose()
    migrated.dispose()
    assert shape(store) == shape(tmp_path / "declared.db") != []


@pytest.mark.parametrize("revision", sorted({schema.REVISION, *[path.stem for path in FORMATS.iterdir()]}))
def test_a_store_of_every_format_opens_whole(tmp_path, revision):
    """The files are never remade. A change to the votes that episodes cast must raise `memory.LEARNER` instead."""
    export = FORMATS / f"{revision}.jsonl"
    lines = [line for _, line in read_lines(export, memco.StoredEpisode | Block)]
    episodes = [line for line in lines if isinstance(line, memco.StoredEpisode)]
    blocked = [line.key for line in lines if isinstance(line, Block)]
    assert command("import", export, "--store", tmp_path / "fresh.db").status == 0
    copy = shutil.copyfile(FORMATS / f"{revision}.sqlite", tmp_path / "copy.db")
    with memco.open(copy) as team, memco.open(tmp_path / "fresh.db") as fresh:
        assert list(team.episodes()) == episodes != []
        assert team.blocked() == fresh.blocked() == blocked
        assert knowledge(team) == knowledge(fresh), "votes have changed: raise memory.LEARNER"
        assert all(map(team.unblock, blocked))
        team.forget(episode=episodes[0].id)
        assert records(team) == rebuilt(episodes[1:])
        assert team.tokens.verify(team.tokens.issue("new", admin=True))


def test_the_tokens_of_an_earlier_release_hold(tmp_path):
    with memco.open(shutil.copyfile(FORMATS / "0002.sqlite", tmp_path / "copy.db")) as team:
        assert team.tokens.verify("memco_hx4tx6kZfBfSIs5eAYkcNwd_CcZqx8UUBcw-z1AGLhg").agent == "desk"
        assert team.tokens.verify("memco_RNOn33tQvsgiE3KJRe_7y9UpThmEI1QZO6tMOSO8FgY") is None
