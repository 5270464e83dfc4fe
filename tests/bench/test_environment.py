"""An environment of one's own, starting from the manual's example."""

import json
import re
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from recording import command

from memco.bench.environment import Environment, Outage, Turn
from memco.errors import InputError

PAGE = Path(__file__).resolve().parents[2] / "docs" / "environments.md"
[EXAMPLE] = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def post(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "post.py").write_text(EXAMPLE, encoding="utf-8")
    yield tmp_path / "post.py"
    sys.modules.pop("post", None)


def test_the_example_is_short_and_holds(post, capsys):
    runpy.run_path(post, run_name="__main__")
    assert len(EXAMPLE.splitlines()) < 60 and capsys.readouterr().out.startswith("100% won with memory")


def test_the_command_plays_it_in_workers_and_knows_when_it_has_changed(post, tmp_path):
    options = ["bench", post, "--workers", 2, "--seeds", 1, "--json", "--out", tmp_path / "run"]
    assert json.loads(command(*options).out)["splits"]["test_merged"]["success"] == 1
    post.write_text(EXAMPLE.replace("crate", "box"), encoding="utf-8")
    assert "other options" in command(*options).err


def test_shipped_experiments_serve_it(post):
    output = command("bench", post, "--experiment", "paper", "--case", "empty", "--workers", 1, "--json").out
    assert [(case["split"], case["result"]["advised"]) for case in json.loads(output)["cases"]] == [("test_merged", 0)]


def test_a_model_is_shown_a_won_train_game(post, server):
    runpy.run_path(post)["environment"].run(policy="tiny", arm="alone", games=1, seeds=[1], steps=2)
    said = [message["content"].split()[0] for message in server.requests[0]["messages"][2::2]]
    assert said == ["stamp", "send"]


def test_without_a_demonstrator_it_plays_at_random(post):
    environment = replace(runpy.run_path(post)["environment"], demonstrator=None)
    assert environment.run(seeds=[1])["test"].experience == "8 random games"


class Faulty:
    goal = "go on"

    def __init__(self, error):
        self.error = error

    def reset(self):
        return Turn("")

    def step(self, action):
        raise self.error


def test_an_exception_loses_a_game_and_an_outage_stops_the_run():
    assert Environment(Faulty, {}, {"a": [KeyError()]}).run(seeds=[1])["test"].crashes == 1
    with pytest.raises(Outage):
        Environment(Faulty, {}, {"a": [Outage()]}).run()


@pytest.mark.parametrize("test", [["a"], {"a": "task"}, {"a": []}])
def test_tasks_must_be_listed_by_agent(test):
    with pytest.raises(InputError, match="`test`"):
        Environment(Faulty, {}, test)


@pytest.mark.parametrize(
    ("name", "cause"), [("post.py", "must set `environment`"), ("json.py", "Rename it"), ("a.b.py", "Rename it")]
)
def test_a_file_that_will_not_do_is_named(post, name, cause):
    post.with_name(name).write_text("", encoding="utf-8")
    assert cause in command("bench", post.with_name(name)).err


def test_an_unknown_benchmark_is_named():
    assert "Choose from alfworld, pddl, fever, scienceworld" in command("bench", "chess").err
