"""The commands that inspect and change a store."""

import json
import os
import re
import shutil
import subprocess
import sys

import msgspec
import pytest
from msgspec.structs import replace
from recording import command, demonstration, files, mixed, refund, save, sql

import memco

EPISODES = mixed(18)
ENTRY = [sys.executable, "-m", "memco"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return save(tmp_path_factory.mktemp("original") / "team.db", EPISODES)


@pytest.fixture(autouse=True)
def store(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MEMCO_STORE", raising=False)
    return shutil.copyfile(original, tmp_path / "team.db")


@pytest.fixture
def team(store):
    with memco.open(store, frozen=True) as team:
        yield team


def printed(*arguments, **options):
    status, out, err = command(*arguments, **options)
    assert (status, err) == (0, "")
    return out


def lines(episodes):
    return msgspec.json.Encoder().encode_lines(episodes)


@pytest.mark.parametrize(
    "name", ["demo", "bench", "report", "records", "explain", "forget", "export", "import", "check"]
)
def test_every_command_has_help(name):
    assert f"{name} [OPTIONS]" in printed(*name.split(), "--help")


def test_records_lists_what_the_library_does(team):
    for options, expected in [
        ([], team.records()),
        (["--candidates"], team.candidates()),
        (["--agent", "desk"], team.records("desk")),
        (["--kind", "precondition"], [each for each in team.records() if each.kind == "precondition"]),
    ]:
        assert msgspec.json.decode(printed("records", *options, "--json"), type=list[memco.Record]) == expected != []


def test_the_table_of_records_keeps_keys_whole_in_80_columns(team):
    rows = printed("records").splitlines()
    assert max(map(len, rows)) <= 80
    assert [row.split()[0] for row in rows[2:] if row[0] != " "] == [record.key for record in team.records()]
    assert printed("records", "--kind", "case") == "No records.\n"


def test_the_store_can_be_named_by_the_environment(store, monkeypatch):
    expected = printed("records")
    monkeypatch.setenv("MEMCO_STORE", str(store.rename("elsewhere.db")))
    assert printed("records") == expected


def test_explain_gives_votes_bound_standing_and_sources(team):
    for record, standing in [(team.records()[0], "Admitted"), (team.candidates()[0], "Not admitted")]:
        why, out = team.explain(record.key), printed("explain", record.key)
        for part in (record.text, f"{record.support} for, {record.against} against", f"{record.bound:.3f}"):
            assert part in out
        assert f"\n{standing} to global memory: {why.reason}" in out
        assert why.supporting[0] in out
        assert msgspec.json.decode(printed("explain", record.key, "--json"), type=memco.Explanation) == why


def test_explain_finds_a_local_record_without_its_agent(team):
    case = next(record for record in team.records("living") if record.kind == "case")
    assert "memory of living" in printed("explain", case.key) == printed("explain", case.key, "--agent", "living")


def test_forget_removes_and_counts(team):
    assert printed("forget", "--episode", "kitchen-0") == "Forgot 1 episode.\n"
    assert printed("forget", "--agent", "desk") == "Forgot 2 episodes.\n"
    assert list(team.episodes()) == [episode for episode in EPISODES[1:] if episode.agent != "desk"]


def test_export_and_import(tmp_path):
    assert printed("export").encode() == lines(EPISODES)
    assert printed("export", "--agent", "desk", "-o", "desk.jsonl") == ""
    assert printed("export", "-o", "all.jsonl") == ""
    assert printed("import", "desk.jsonl", "-s", "new.db").startswith("Added 2 episodes; 0 already stored.\n")
    assert printed("import", "all.jsonl", "-s", "new.db").startswith("Added 16 episodes; 2 already stored.\n")
    assert sorted(files(tmp_path)) == ["all.jsonl", "desk.jsonl", "new.db", "team.db"]


def test_import_takes_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "in.jsonl").write_bytes(b"\xef\xbb\xbf" + lines(EPISODES[:2]).replace(b"\n", b"\r\n\r\n").strip())
    printed("import", "in.jsonl", "-s", "new.db")
    assert printed("export", "-s", "new.db").encode() == lines(EPISODES[:2])


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (lines([refund(51)])[:-20], "line 2"),
        (b'{"goal": "win"}', "line 2: .*goal"),
        (lines([refund(51)]).replace(b"memco/1", b"memco/2"), "line 2: .*memco/2"),
        (lines([refund(51)]).replace(b':00Z"', b':00"'), "line 2: .*timezone"),
        (lines([replace(refund(51), agent=" ")]), "line 2: .*blank"),
        (b"\xff\xfe", "not UTF-8"),
    ],
    ids=["cut", "unknown field", "newer format", "naive time", "blank agent", "encoding"],
)
def test_a_faulty_export_imports_nothing(tmp_path, second, cause):
    (tmp_path / "in.jsonl").write_bytes(lines([refund(50)]) + second)
    before = files(tmp_path)
    status, _, err = command("import", "in.jsonl")
    assert status == 1
    assert re.search(cause, err)
    assert files(tmp_path) == before


def test_a_conflict_is_reported_at_its_line_and_the_rest_is_kept(tmp_path, team):
    (tmp_path / "in.jsonl").write_bytes(lines([refund(50), replace(EPISODES[0], success=False), refund(51)]))
    status, _, err = command("import", "in.jsonl")
    assert status == 1
    assert re.search("line 2: .*other content", err)
    assert list(team.episodes()) == [*EPISODES, refund(50), refund(51)]


def test_a_pipe_is_not_taken_for_an_empty_file():
    run = subprocess.run([*ENTRY, "import", "/dev/stdin"], input=lines([refund(50)]), capture_output=True)
    assert run.returncode == 1
    assert b"is a pipe" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("records -s missing.db", "no store at missing.db"),
        ("explain x -s missing.db", "no store at missing.db"),
        ("export -s missing.db -o out.jsonl", "no store at missing.db"),
        ("forget --agent desk -s missing.db", "no store at missing.db"),
        ("records -s .", "is a folder"),
        ("records -s ftp://me:secret@localhost/team", "ftp:// URL"),
        ("records --agent nobody", "nobody"),
        ("records --agent desk --candidates", "not both"),
        ("records --kind recipe", "recipe"),
        ("explain workflow-0", "No record has the key"),
        ("forget", "Name one thing"),
        ("forget --agent desk --episode desk-8", "Name one thing"),
        ("forget --agent nobody", "no agent 'nobody'"),
        ("forget --episode none", "no episode 'none'"),
        ("export --agent nobody -o out.jsonl", "nobody"),
        ("export -o team.db", "already exists"),
        ("export -o missing/out.jsonl", "missing/out.jsonl cannot be written"),
        ("import missing.jsonl -s new.db", "missing.jsonl cannot be read"),
        ("import . -s new.db", "holds no file that ends in .json"),
        ("import team.db -s new.db", "not UTF-8"),
        ("demo --keep team.db", "new file"),
        ("demo --keep missing/team.db", "folder that exists"),
        ("remember", "No such command"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(tmp_path, arguments, cause):
    before = files(tmp_path)
    status, out, err = command(*arguments.split())
    assert (bool(status), out) == (True, "")
    assert cause in err
    assert "secret" not in err
    assert files(tmp_path) == before


def test_an_export_that_fails_leaves_no_file(store):
    sql(store, "UPDATE episodes SET body = x'00' WHERE seq = 5")
    status, _, err = command("export", "-o", "out.jsonl")
    assert (status, list(files(store.parent))) == (1, ["team.db"])
    assert "damaged" in err


def odd_case(store, words):
    episode = demonstration(100)
    save(store, [replace(episode, id=words, agent=words, opening=replace(episode.opening, goal=words))])
    return json.loads(printed("records", "--agent", words, "--kind", "case", "--json"))[0]["key"]


def test_stored_text_is_never_markup_and_never_drives_the_terminal(store):
    words = "[/b][red]:cat:\x1b[2J\x9b\r"
    key = odd_case(store, words)
    for out in (printed("records", "--agent", words, "--kind", "case"), printed("explain", key)):
        assert r"[/b][red]:cat:\x1b[2J\x9b\r" in out
        assert out.replace("\n", "").isprintable()
    assert command("records", "-s", words).err.isprintable()


def test_output_that_is_not_unicode_escapes_what_it_cannot_show(store):
    key = odd_case(store, "记忆")
    assert r"\u8bb0\u5fc6" in printed("explain", key, encoding="cp1252")
    assert "workflow-" in printed("records", encoding="ascii")


@pytest.mark.parametrize("arguments", ["records", "records --json", "export", "export --agent desk"])
def test_a_closed_pipe_is_met_in_silence(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with os.fdopen(writing, "wb") as out:
        run = subprocess.run([*ENTRY, *arguments.split()], stdout=out, stderr=subprocess.PIPE, env=buffered)
    assert run.stderr == b""


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [(KeyboardInterrupt(), 130, "Stopped.\n"), (OSError(28, "No space left"), 1, "Error: No space left.")],
)
def test_ctrl_c_and_the_systems_errors_are_told_in_a_line(monkeypatch, error, status, said):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(memco, "open", fail)
    assert command("records") == (status, "", said)
