"""What only a database server can do to a store. The other tests here run on it too."""

import logging
import random
import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from select import select
from urllib.parse import quote, urlsplit
from uuid import uuid4

import psycopg
import pytest
from msgspec.structs import replace
from recording import (
    OwnReader,
    command,
    demonstration,
    fill,
    knowledge,
    mixed,
    rebuilt,
    records,
    refund,
    replay,
    save,
    sql,
)

import memco
from memco import Opening, Step, StoreError, ToolCall, extras
from memco.store import ledger, postgres, schema, tallies

FORMATS = Path(__file__).parent / "formats"
OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'memco'"


@pytest.fixture
def target(new_schema):
    return new_schema()


@contextmanager
def database(server, options=""):
    name = f"test_{uuid4().hex}"
    sql(server, f"CREATE DATABASE {name} {options}")
    try:
        yield urlsplit(server)._replace(path=name).geturl()
    finally:
        sql(server, f"DROP DATABASE {name} WITH (FORCE)")


def elsewhere(url, *, login=None, port=None):
    parts = urlsplit(url)
    login = login or f"{parts.username}:{parts.password}"
    return url.replace(parts.netloc, f"{login}@{parts.hostname}:{port or parts.port}")


class Relay:
    """Stands between a store and its server. The line drops in place of the next message that holds `cut`."""

    def __init__(self, url):
        self._server, self._listener = urlsplit(url), socket.create_server(("127.0.0.1", 0))
        self.url = elsewhere(url, port=self._listener.getsockname()[1]) + "&sslmode=disable"
        self.cut, self.is_down = None, False
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, client):
        with suppress(OSError), client, socket.create_connection((self._server.hostname, self._server.port)) as server:
            while data := (source := select([client, server], [], [])[0][0]).recv(1 << 16):
                if self.is_down:
                    return
                if self.cut and self.cut in data:
                    self.cut = None
                    return
                (server if source is client else client).sendall(data)


@pytest.fixture
def relay(target):
    yield (opened := Relay(target))
    opened.close()


@pytest.mark.parametrize(("cut", "is_stored"), [(b"desk-0", False), (b"INSERT 0 1", True)])
def test_a_finish_of_unknown_outcome_can_be_repeated(relay, cut, is_stored):
    with memco.open(relay.url) as team:
        episode = replay(team.agent("desk"), refund(0))
        relay.cut = cut
        with pytest.raises(StoreError, match=r"lost its connection.*safe to repeat"):
            episode.finish(True, score=0.5)
        assert episode.finish(True, score=0.5).stored != is_stored
        assert (list(team.episodes()), records(team)) == ([refund(0)], rebuilt([refund(0)]))


@pytest.mark.parametrize("cut", [b"INSERT INTO tallies", b"COMMIT\0", b"C\0\0\0\x0bCOMMIT"], ids=range(3))
@pytest.mark.parametrize("method", ["append", "append_all"])
def test_a_fold_of_unknown_outcome_counts_nothing_twice(relay, monkeypatch, method, cut):
    monkeypatch.setattr(ledger, "FOLD", 2)
    with memco.open(relay.url) as team:
        team.add(refund(0))
        entry, write = team._memory._entry(refund(1)), getattr(team._memory.ledger, method)
        relay.cut = cut
        with pytest.raises(StoreError, match="lost its connection"):
            write(*entry) if method == "append" else write([entry])
        for number in range(4):
            team.add(refund(number))
        assert records(team) == rebuilt(map(refund, range(4)))


def test_episodes_that_arrive_during_a_fold_are_kept_for_the_next(team, target, monkeypatch):
    add, late = tallies.add, [refund(2), refund(3)]

    def overtaken(*arguments):
        while late:
            assert team.add(late.pop()).stored
        return add(*arguments)

    monkeypatch.setattr(ledger, "FOLD", 2)
    monkeypatch.setattr(tallies, "add", overtaken)
    fill(team, map(refund, range(2)))
    assert sql(target, "SELECT head, folded FROM state") == [(4, 2)]
    assert records(team) == rebuilt(map(refund, range(4)))


def test_an_outage_is_an_error_and_the_next_call_reconnects(relay):
    with memco.open(relay.url) as team:
        episode = team.agent("desk").episode("goal")
        relay.is_down = True
        for use in (team.records, lambda: episode.finish(True)):
            with pytest.raises(StoreError, match="cannot be reached"):
                use()
        assert episode.advise().text == ""
        relay.is_down = False
        assert episode.finish(True).stored


def test_a_connection_that_was_lost_while_idle_is_replaced(team, target):
    assert (True,) in sql(target, f"SELECT pg_terminate_backend(pid, 5000) {OTHERS}")
    assert team.add(refund(0)).stored


def test_a_slow_commit_is_not_overtaken_and_stops_no_reader(team, target, monkeypatch):
    """Were a later number to commit first, a reader or a fold would pass the earlier one by for good."""
    monkeypatch.setattr(ledger, "FOLD", 1)
    sql(
        target,
        """CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON episodes INITIALLY DEFERRED
            FOR EACH ROW WHEN (NEW.id = 'desk-0') EXECUTE FUNCTION stall()""",
    )
    with ThreadPoolExecutor() as pool, memco.open(target) as other, psycopg.connect(target) as gate:
        gate.execute("SELECT pg_advisory_lock(7)")
        writes = []
        for number in range(2):
            writes.append(write := pool.submit(other.add, refund(number)))
            while not write.done() and len(sql(target, f"SELECT 1 {OTHERS} AND wait_event = 'advisory'")) <= number:
                pass
        assert list(team.episodes()) == records(team)["desk"] == []
        gate.close()
        assert all(write.result().stored for write in writes)
    assert records(team) == rebuilt([refund(0), refund(1)])


def test_a_writer_that_falls_silent_loses_its_turn(team, target, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(postgres, "_WRITE", postgres._WRITE.replace(f"{postgres._STALL:g}s", "50ms"))
        (silent := team._memory.ledger.database.writing()).__enter__()
    assert team.add(refund(0)).stored
    with pytest.raises(StoreError, match="lost its connection"):
        silent.__exit__(None, None, None)


def test_a_servers_own_defaults_weaken_nothing(target):
    lax = target + quote(" -csynchronous_commit=off -cdefault_transaction_isolation=serializable")
    with memco.open(lax) as team, ThreadPoolExecutor(12) as pool:
        assert all(receipt.stored for receipt in pool.map(team.add, map(refund, range(40))))
        with team._memory.ledger.database.writing() as connection:
            assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_a_store_keeps_to_its_own_schema(postgres_url):
    with database(postgres_url) as url:
        sql(url, "CREATE TABLE episodes (title text); CREATE TABLE alembic_version AS SELECT 'theirs' version_num")
        with pytest.raises(StoreError, match="no store at"):
            memco.open(url, frozen=True)
        assert command("import", FORMATS / "0001.jsonl", "--dry-run", "--store", url).status == 0
        assert sql(url, "SELECT 1 FROM pg_namespace WHERE nspname = 'memco'") == []
        with ThreadPoolExecutor(3) as pool:
            spellings = [url.replace("postgresql", scheme) for scheme in ("postgres", "postgresql+psycopg", "Postgres")]
            list(pool.map(save, spellings, [[refund(number)] for number in range(3)]))
        assert sql(url, "SELECT count(*) FROM memco.episodes") == [(3,)]
        assert sql(url, "SELECT * FROM alembic_version") == [("theirs",)]
        for place, cause in [("public", "not a MemCo store"), ("missing", "has no schema missing")]:
            with pytest.raises(StoreError, match=cause):
                memco.open(f"{url}?options=-csearch_path%3D{place}")


def test_a_database_that_cannot_hold_all_text_is_refused(postgres_url):
    latin = database(postgres_url, "TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    with latin as url, pytest.raises(StoreError, match="encoding LATIN1"):
        memco.open(url)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        ("DROP TABLE tallies", "damaged"),
        ("DROP TABLE alembic_version", "damaged"),
        ("DELETE FROM state", "damaged"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer release"),
    ],
)
def test_a_store_that_cannot_be_used_is_named(target, harm, cause):
    sql(save(target, []), harm)
    with pytest.raises(StoreError, match=f"^postgresql://127.0.0.1:.*{cause}"):
        memco.open(target)


def test_a_frozen_team_needs_no_right_to_write(target):
    save(target, [refund(0), refund(1)])
    with memco.open(target + quote(" -cdefault_transaction_read_only=on")) as team:
        assert team.records()
        with pytest.raises(StoreError, match="read-only"):
            team.add(refund(2))


def test_the_migrations_give_the_columns_of_the_schema(team, target):
    query = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema()"
    declared = {(table.name, column.name) for table in schema.metadata.tables.values() for column in table.c}
    assert set(sql(target, query)) == declared | {("tallies", "hash"), ("alembic_version", "version_num")}


@pytest.mark.parametrize("password", ["xyzzy", "a@xyzzy", "xyzzy/a", "1/xyzzy", "xyzzy%zz", "xyzzy?a", "a xyzzy%00"])
def test_no_error_or_log_holds_a_password(postgres_url, password, caplog):
    caplog.set_level(logging.DEBUG)
    for name in ("sqlalchemy", "psycopg"):
        caplog.set_level(logging.DEBUG, name)
    url = elsewhere(postgres_url, login=f"tester:{password}")
    in_options = f"{elsewhere(postgres_url, login='tester')}?password={password}"
    for target in (url, in_options, Path(url), f" {url}", url.encode(), url + "\0", url + "?colour=red"):
        with pytest.raises(memco.MemcoError) as error:
            memco.open(target)
        assert "xyzzy" not in "".join(traceback.format_exception(error.value)) + caplog.text


def test_a_wrong_password_is_named_as_the_cause(postgres_url):
    assert "password authentication failed" in command("records", "-s", elsewhere(postgres_url, login="tester:a")).err


def test_the_commands_show_no_password(team, target):
    team.add(refund(0))
    for arguments in ("forget --agent nobody", "records --agent nobody", "export --agent nobody"):
        status, _, err = command(*arguments.split(), "--store", target)
        assert (status, "postgresql://127.0.0.1" in err, urlsplit(target).password in err) == (1, True, False)


def test_a_missing_driver_names_its_extra(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(memco.MemcoError, match="extra `postgres`"):
        memco.open("postgresql:///team")


def test_the_longest_names_and_claims_and_any_character(team):
    rng = random.Random(0)

    def noise(length):  # four bytes each, which do not compress
        return "".join(chr(rng.randrange(0x20000, 0x2A000)) for _ in range(length))

    class Long(OwnReader):
        name = noise(500)

    agent, goal = team.agent(noise(500), reader=Long()), f"{noise(4900)} \0 \\u0000 %s '"
    opening, steps = Opening(goal, "\0", (goal,)), (Step(goal, "\0", (goal,)),)
    episodes = [
        replace(demonstration(0), id=noise(500), agent=agent.name, reader=Long.name, opening=opening, events=steps),
        replace(refund(0), events=(Step(ToolCall(noise(500), {goal: goal}), goal),)),
    ]
    team.add_all([*episodes, refund(1)])
    before = team.records(agent.name), records(team)
    assert any(goal in record.text for record in before[0])
    team.add(refund(2))
    team.forget(episode=refund(2).id)  # which folds the ballots into the tallies
    assert (team.records(agent.name), records(team)) == before
    assert list(team.episodes())[:2] == episodes


def test_a_store_moves_between_the_databases_whole(target, tmp_path):
    first, last = save(tmp_path / "first.db", mixed(ledger.FOLD + 4)), tmp_path / "last.db"
    with memco.open(first) as team:
        team.block(team.records()[0].key)
        known = knowledge(team)
    for number, (source, copy) in enumerate([(first, target), (target, last)]):
        assert command("export", "--store", source, "-o", tmp_path / f"{number}.jsonl").status == 0
        assert command("import", tmp_path / f"{number}.jsonl", "--store", copy).status == 0
        assert command("export", "--store", copy) == command("export", "--store", first)
        with memco.open(copy) as team:
            assert knowledge(team) == known
    rehearsed = [command("import", FORMATS / "0001.jsonl", "--dry-run", "-s", each) for each in (first, target)]
    assert rehearsed[0] == rehearsed[1]


def test_a_handle_follows_a_store_back_to_a_backup(team, target):
    team.add(refund(0))
    sql(target, "CREATE TABLE backup AS SELECT * FROM state")
    team.add(refund(1))
    records(team)
    sql(target, "DELETE FROM episodes WHERE seq > 1; DELETE FROM state; INSERT INTO state SELECT * FROM backup")
    assert records(team) == rebuilt([refund(0)])


def test_a_user_who_does_not_own_the_tables_forgets_but_leaves_the_rewrite_to_their_owner(team, target):
    team.add_all([refund(0), refund(1)])
    [(role,)] = sql(target, "SELECT current_schema()")
    sql(target, f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA {role} TO {role}")
    sql(target, f"GRANT ALL ON ALL TABLES IN SCHEMA {role} TO {role}")
    before = sql(target, file := "SELECT pg_relation_filepath('episodes')")
    with memco.open(f"{target}%20-crole%3D{role}") as guest:
        assert guest.forget(episode=refund(1).id) == 1
    sql(target, f"DROP OWNED BY {role}; DROP ROLE {role}")
    assert (list(team.episodes()), sql(target, file)) == ([refund(0)], before)
