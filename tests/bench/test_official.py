"""The official engine runs in subprocesses: it warns on import and loads a native library for good."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from bench.alfworld_games import write_game
from conftest import unavailable

from memco.bench.alfworld.data import find_games, list_games
from memco.bench.alfworld.official import OfficialEngine
from memco.errors import InputError, MemcoError

SWEEP = Path(__file__).resolve().parents[2] / "benchmarks" / "engines.py"
VERBS = "go open close take put move examine look inventory help use clean heat cool slice rejected"

CONTRACT = """
import json, os, sys
from pathlib import Path
import pytest
from memco.bench.alfworld import official
from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.task import load
from memco.errors import InputError, MemcoError

before = list(sys.argv), sys.stdout, dict(os.environ)
old, new = map(Path, sys.argv[1:])
first = official.OfficialEngine(old, "new")
new.write_bytes(official.msgspec.json.encode(first._text))
for wording in (None, "old"):
    ours, theirs = Engine(load(new), wording), official.OfficialEngine(new, wording)
    assert (ours.goal, ours.reset()) == (theirs.goal, theirs.reset())
    assert all(ours.step(action) == theirs.step(action) for action in ("help", "go to bed 1"))
with pytest.raises(MemcoError, match="one game at a time"):
    first.step("look")
new.write_text(json.dumps(json.loads(old.read_text()) | {"pddl_problem": "("}))
with pytest.raises(InputError, match="rejects"):
    official.OfficialEngine(new).reset()
assert before == (sys.argv, sys.stdout, dict(os.environ))
"""


@pytest.fixture
def run(tmp_path):
    if importlib.util.find_spec("alfworld") is None:
        unavailable("needs the official engine: uv sync --extra alfworld")

    def run(*args):
        # Importing alfworld creates the folder that this variable names.
        env = os.environ | {"ALFWORLD_DATA": str(tmp_path)}
        done = subprocess.run([sys.executable, *args], capture_output=True, text=True, env=env, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_both_engines_agree_on_random_walks(run, shared_data):
    report = json.loads(run(SWEEP, "--data", shared_data, "--games", "6", "--seed", "0"))
    assert report["differences"] == []
    assert set(report["verbs"]) == set(VERBS.split())
    assert list(report["wins"].values()) == [1] * 12


def test_files_in_the_new_wording_and_side_effects(run, shared_data, tmp_path):
    game = list_games(find_games(shared_data), "valid_unseen")[0]
    assert run("-c", CONTRACT, game.path, tmp_path / "game.tw-pddl") == ""


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "alfworld", None)
    path = write_game(tmp_path, "game", pddl_domain="", grammar='"Your task is to: wait."', pddl_problem="")
    with pytest.raises(MemcoError, match="uv sync --extra alfworld"):
        OfficialEngine(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent"):
        OfficialEngine(tmp_path / "absent")
