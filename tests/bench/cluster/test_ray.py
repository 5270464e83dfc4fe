"""`memco bench --ray`, against the same run in local processes."""

import json
import sys

import psutil
import pytest
from bench.cluster.nodes import started
from bench.model.server import KEY, Server
from bench.runs import stored
from recording import command

import memco

ROOMS = '''
import os, signal
from pathlib import Path
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.environment import Environment


class Room:
    """Kills its worker once for each file that asks for it, with most of the job done."""

    def __init__(self, task):
        self.game, self.demonstrator, _ = GeneratedRoom(*task).begin(1, 30)
        self.goal, self.reset, self.step = self.game.goal, self.game.reset, self.game.step
        if (order := Path(__file__).with_name(f"kill {task[0]} {task[2]}")).exists():
            order.unlink()
            os.kill(os.getpid(), signal.SIGKILL)


def demonstrate(room, turn):
    return room.demonstrator.act(turn)


def tasks(scene, numbers):
    return {name: [(name, scene, number) for number in numbers] for name in ("bathroom", "bedroom")}


environment = Environment(Room, train=tasks(0, range(30)), test=tasks(9, range(100, 104)), demonstrator=demonstrate)
'''


@pytest.fixture(scope="module")
def model():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def nodes(model):
    with started(OPENAI_BASE_URL=model.url, OPENAI_API_KEY=KEY, no_proxy="127.0.0.1") as cluster:
        yield cluster


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tasks").mkdir()
    (tmp_path / "tasks" / "deadly.py").write_text(ROOMS, encoding="utf-8")
    yield tmp_path
    sys.modules.pop("deadly", None)


def results(folder):
    """All that a run leaves, but for its times and its order of arrival."""
    trials, costs = ((folder / name).read_bytes().splitlines() for name in ("episodes.jsonl", "costs.jsonl"))
    [store] = folder.glob("*-1.db")
    with memco.open(store, frozen=True) as team:
        records = team.records(), team.candidates(), team.records("bedroom")
    counts = sorted((cost["work"], cost["count"]) for cost in map(json.loads, costs))
    return sorted(trials), counts, stored(folder), records, (folder / "cells.json").read_bytes()


def both_ways(nodes, folder, options, victims, between=lambda: None):
    options = ["tasks/deadly.py", "--seeds", 1, "--json", *options]
    assert command("bench", *options, "--out", "local", "--workers", 1).status == 0
    between()
    for victim in victims:
        (folder / "tasks" / f"kill {victim}").touch()
    done = nodes.bench(folder, *options, "--out", "ray")
    assert done.returncode == 0, done.stderr
    assert not list(folder.glob("tasks/kill*"))
    assert results(folder / "ray") == results(folder / "local")
    return json.loads(done.stdout)


def test_results_are_those_of_local_processes_though_workers_are_killed(nodes, folder):
    figures = both_ways(nodes, folder, [], ["bedroom 20", "bedroom 102"])
    assert len(stored(folder / "ray")) == 60
    assert figures["splits"]["test_merged"]["episodes"] == 16
    assert figures["splits"]["test_merged"]["success"] > 0.5


def test_practice_that_is_resumed_draws_on_what_was_stored(nodes, folder):
    options = ["tasks/deadly.py", "--seeds", 1, "--games", 1, "--experience", "exploration", "--demonstrations", 8]
    assert command("bench", *options, "--out", "run", "--workers", 1).status == 0
    whole = stored(folder / "run")
    with memco.open(next(folder.glob("run/*-1.db"))) as team:
        for id in list(whole)[-4:]:
            team.forget(episode=id)
    assert nodes.bench(folder, *options, "--out", "run").returncode == 0
    assert stored(folder / "run") == whole


def test_a_model_learns_from_its_own_games_and_is_asked_nothing_twice(nodes, folder, model, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "no_proxy"):
        monkeypatch.setenv(name, nodes.environment[name])
    options = ["--policy", "tiny", "--experience", "own", "--demonstrations", 2, "--games", 2, "--steps", 3]
    asked = []
    both_ways(nodes, folder, options, [], lambda: asked.append(len(model.requests)))
    assert len(model.requests) == 2 * asked[0] > 0
    again = nodes.bench(folder, "tasks/deadly.py", "--seeds", 1, *options, "--cache", "ray/replies.db")
    assert (again.returncode, len(model.requests)) == (0, 2 * asked[0])


def test_a_node_that_would_ask_another_endpoint_stops_the_run(nodes, folder, model):
    options, asked = ["--policy", "tiny", "--arm", "alone", "--games", 1, "--seeds", 1], len(model.requests)
    done = nodes.bench(folder, "tasks/deadly.py", *options, OPENAI_BASE_URL=f"{model.url}/other")
    assert done.stderr.strip().splitlines()[-1].startswith("Error: The node ")
    assert "another OPENAI_BASE_URL" in done.stderr
    assert len(model.requests) == asked


def test_the_cluster_listens_on_loopback_only(nodes):
    sockets = [each for child in nodes.process.children(recursive=True) for each in child.net_connections()]
    assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == psutil.CONN_LISTEN} == {
        "127.0.0.1"
    }
