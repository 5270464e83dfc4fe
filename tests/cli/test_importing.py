"""`memco import` on logs."""

import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from logs import EVENTS, chat, write
from recording import command, files, mixed, save, sql

import memco
from memco.traces import importing

ROOT = Path(__file__).resolve().parents[2]


def runs(count):
    return [{"messages": chat(), "trial": n, "task_id": n % 2, "success": n > 0} for n in range(count)]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MEMCO_STORE", raising=False)


def stored():
    with memco.open("team.db", frozen=True) as team:
        return list(team.episodes())


def test_importing_twice_adds_nothing_under_any_name(tmp_path):
    log = write(tmp_path / "a.jsonl", runs(3))
    assert command("import", log) == (0, "Added 3 episodes; 0 already stored.\n2 succeeded, 1 failed, 0 unknown.\n", "")
    log.rename("b.jsonl")
    assert command("import", "b.jsonl") == (0, "Added 0 episodes; 3 already stored.\n", "")
    assert command("import", write(log, runs(4)[::-1])).out.startswith("Added 1 episode; 3 already")
    assert [each.events for each in stored()] == [EVENTS] * 4


def test_other_options_never_count_a_run_again(tmp_path):
    command("import", write(tmp_path / "a.jsonl", runs(1)), "--agent", "north")
    status, _, err = command("import", write(tmp_path / "a.jsonl", runs(2)), "--agent", "south")
    assert (status, [each.agent for each in stored()]) == (1, ["north", "south"])
    assert re.search("line 1: .*another agent.*memco forget", err)


def test_a_bad_record_is_shown_as_text_and_the_rest_is_kept(tmp_path):
    status, out, err = command("import", write(tmp_path / "a.jsonl", [{"\x1b[2J": 1}, *runs(2)]))
    assert (status, len(stored()), out[:16]) == (1, 2, "Added 2 episodes")
    assert re.search(r"a.jsonl, line 1: .*\\x1b\[2J", err)


@pytest.mark.parametrize("existing", [None, "current", "outdated"])
def test_a_dry_run_foretells_the_import_and_writes_nothing(tmp_path, existing):
    write(tmp_path / "a.jsonl", runs(8))
    if existing:
        save("team.db", mixed(3))
    if existing == "outdated":
        sql(tmp_path / "team.db", "UPDATE state SET learner = 1")
    before = files(tmp_path)
    status, out, _ = command("import", "a.jsonl", "--dry-run")
    assert (status, files(tmp_path)) == (0, before)
    assert "Would add 8 episodes; 0 already stored.\n7 succeeded, 1 failed, 0 unknown.\n2 tasks, 1 agent" in out
    with memco.open("team.db") as team:
        known = len(team.records())
        command("import", "a.jsonl")
        assert f"would gain {len(team.records()) - known} record" in out
        assert len(team.records()) > known
    assert "Would add 0 episodes; 8 already stored" in command("import", "a.jsonl", "--dry-run").out


def test_a_dry_run_refuses_a_store_that_an_import_would(tmp_path):
    log = write(tmp_path / "a.jsonl", runs(1))
    for store in (log, tmp_path, "missing/team.db"):
        assert (
            command("import", log, "-s", store, "--dry-run").status == command("import", log, "-s", store).status == 1
        )


def test_ctrl_c_keeps_what_was_acknowledged(tmp_path, team):
    count = 4 * importing._BATCH
    arguments = [sys.executable, "-m", "memco", "import", write(tmp_path / "a.jsonl", runs(count))]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a test run in the background ignores it
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        while next(team.episodes(), None) is None and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, err) == (130, b"Stopped. The same command goes on from here.\n")
    assert int(out.split()[1]) <= (kept := len(stored())) < count
    assert command("import", "a.jsonl").out.startswith(f"Added {count - kept} episodes; {kept} already")


def test_the_manuals_examples_hold(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/traces.md").read_text(encoding="utf-8"), re.DOTALL))
    Path("logs").mkdir()
    for task in "78":
        text = blocks["json"].replace('"task_id": 7', f'"task_id": {task}, "eval": {{"passed": true}}')
        Path(f"logs/{task}.json").write_text(text)
    exec(blocks["python"], {})
    assert [len(each.steps) for each in stored()] == [2, 2]
    assert [command(*line.split("#")[0].split()[1:]).status for line in blocks["sh"].splitlines()] == [0, 0, 0]
