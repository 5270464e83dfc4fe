"""`memco bench scienceworld`, on its shortest task. One JVM serves every test."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from bench.model.server import Answer
from bench.runs import stored
from conftest import unavailable
from recording import command

from memco.bench.cases import Case
from memco.bench.scienceworld import recordings
from memco.bench.scienceworld.benchmark import ScienceWorld
from memco.bench.scienceworld.engine import Engine

TASK = "lifespan-longest-lived"
PARTITION = [
    {"family": 7, "task_name": TASK, "variation": 0, "split": "train"},
    {"family": 7, "task_name": TASK, "variation": 1, "split": "test"},
]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    if not shutil.which("java"):
        unavailable("needs Java")
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recordings, "user_cache_path", lambda _: folder)
        yield folder


def write(folder, partition=PARTITION):
    (folder / "partition.json").write_text(json.dumps(partition), encoding="utf-8-sig")
    return folder


def bench(data, *options):
    return command("bench", "scienceworld", "--data", data, "--workers", 1, "--seeds", 41, *options)


def test_memory_sees_the_whole_path_with_its_rewards(tmp_path):
    output = json.loads(bench(write(tmp_path), "--steps", 1, "--json", "--out", tmp_path / "run").out)
    assert list(output["splits"]) == ["test"] and output["splits"]["test"]["crashes"] == 0
    [episode] = stored(tmp_path / "run", 41).values()
    assert (episode.agent, episode.success, sum(step.reward for step in episode.steps)) == ("family-7", True, 100)
    assert episode.goal.startswith("Your task is to") and "In it, you see" in episode.opening.observation
    assert len(episode.steps) > 1 and list(episode.opening.actions) == sorted(episode.opening.actions)


def test_a_path_is_played_once_unless_its_file_is_damaged(cache, monkeypatch):
    played, plays = recordings.recording(TASK, 0), []
    monkeypatch.setattr(recordings, "_play", lambda *variation: plays.append(variation) or played)
    assert recordings.recording(TASK, 0).actions == played.actions and not plays
    [path] = cache.glob(f"*/{TASK}-0.xz")
    path.write_bytes(path.read_bytes()[:100])
    assert recordings.recording(TASK, 0).actions == played.actions and plays == [(TASK, 0)]


def test_an_ambiguous_action_lists_numbers():
    game = Engine("find-plant", 0)
    game.reset()
    assert game.step("open door").actions == tuple("012345")
    assert game.step("0").observation == "The door is now open."


def test_a_failed_task_ends_at_once_and_scores_nothing(tmp_path, server):
    data = write(tmp_path, [{"family": 4, "task_name": "find-plant", "variation": 0, "split": "test"}])
    server.script = [Answer("open door to greenhouse"), Answer("focus on air")]
    output = json.loads(bench(data, "--policy", "tiny", "--arm", "alone", "--json").out)
    result = output["splits"]["test"]
    assert [result[key] for key in ("steps", "charged_steps", "score", "best_score")] == [2, 50, 0, 8]
    prompt = server.requests[0]["messages"][-1]["content"]
    assert "door to kitchen" in prompt.partition("Names that commands take now")[2] and len(prompt) < 2000


def test_the_splits_of_the_papers_partition(shared_data):
    [split] = ScienceWorld(shared_data / "scienceworld").splits(Case())
    assert (split.label, len(split.agents), len(split.tasks), len(split.experience.lessons(1))) == ("test", 10, 60, 290)


def test_dev_is_the_simulators_first_two(tmp_path):
    [split] = ScienceWorld(write(tmp_path)).splits(Case(splits=("dev",)))
    assert [task.id for task in split.tasks] == [f"{TASK}/62", f"{TASK}/63"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"task_name": "bake"}, "entry 2: ScienceWorld has no task 'bake'"),
        ({"variation": 9999}, "not 9999"),
        ({"variation": 0}, "given twice"),
        ({"split": "valid"}, "$[1].split"),
        ({"split": "train"}, "no variation for the split 'test'"),
    ],
)
def test_a_bad_partition_is_named(tmp_path, change, cause):
    assert cause in bench(write(tmp_path, [PARTITION[0], PARTITION[1] | change])).err


def test_without_java_it_says_so(tmp_path):
    arguments = [sys.executable, "-m", "memco", "bench", "scienceworld", "--data", write(tmp_path)]
    run = subprocess.run(arguments, env=os.environ | {"JAVA_HOME": str(tmp_path)}, capture_output=True, text=True)
    assert run.returncode == 1 and "needs Java" in run.stderr and "Traceback" not in run.stderr
