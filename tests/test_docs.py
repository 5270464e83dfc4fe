"""The manual's examples run, and its tables keep up with the code."""

import dataclasses
import re
from pathlib import Path

import msgspec
import pytest
from fastapi.testclient import TestClient
from typer.main import get_command

import memco
from memco.bench import experiments
from memco.bench.cases import Case
from memco.cli import app

ROOT = Path(__file__).resolve().parents[1]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language="python"):
    found = re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)
    assert found
    return "\n".join(found)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/readers.md"])
def test_examples_hold(page):
    assert "assert " in blocks(page)
    exec(blocks(page), {})


def test_the_readmes_loop_stores_its_episode():
    class Env:
        def step(self, action):
            return "Ding.", [], True, action == "ring bell"

    given = {"goal": "ring the bell", "observation": "A bell.", "actions": ["ring bell"], "done": False, "prompt": ""}
    exec(blocks("README.md"), {**given, "env": Env(), "ask_model": lambda prompt: "ring bell"})
    with memco.open("team.db") as team:
        assert [(episode.agent, episode.success) for episode in team.episodes()] == [("kitchen", True)]


def test_the_inspector_mounts_as_shown():
    exec(blocks("docs/inspector.md"), made := {})
    with made["team"], TestClient(made["app"]) as client:
        assert client.get("/ui/api/team").status_code == 401
        assert client.get("/ui/api/team", headers={"Authorization": f"Bearer {made['token']}"}).json()["agents"] == []


def test_the_export_example_is_what_a_store_writes(team):
    line = blocks("docs/store.md", "json").strip()
    team.add(msgspec.json.decode(line, type=memco.StoredEpisode))
    assert [msgspec.json.encode(episode).decode() for episode in team.episodes()] == [line]


def test_the_example_experiment_loads():
    Path("mine.toml").write_text(blocks("docs/experiments.md", "toml"), encoding="utf-8")
    cases = experiments.load("mine.toml", "alfworld", {}, ()).cases
    assert [(case.name, case.demonstrations) for case in cases] == [("MemCo", 100), ("MemCo", 10), ("local only", 100)]
    assert [key for key in Case.__struct_fields__ if f"`{key}`" not in text("docs/experiments.md")] == []


def test_every_setting_and_option_is_documented():
    assert [
        each.name for each in dataclasses.fields(memco.Settings) if f"`{each.name}`" not in text("docs/interface.md")
    ] == []
    commands = dict(get_command(app).commands)
    options = {option for command in commands.values() for each in command.params for option in each.opts}
    assert [option for option in options if option.startswith("--") and option not in text("docs/commands.md")] == []
