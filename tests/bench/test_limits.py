"""The experiments past the paper's limits, made small."""

import json

import pytest
from recording import command

import memco
from memco.bench.experiments import load

SMALL = """
seeds = [41]
games = 6
demonstrations = 12

case = [
    { name = "practice", splits = ["valid_unseen"], experience = "exploration", train_steps = 50, demonstrations = 2 },
    { name = "changed", splits = ["swapped", "reworded"], demonstrations = 15, after_change = [0, 60] },
    { name = "others", splits = ["human", "team_2"] },
    { name = "liar", splits = ["valid_unseen"], unreliable = 20 },
]
"""


@pytest.fixture(scope="module")
def run(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "small.toml").write_text(SMALL)
    options = ["--experiment", folder / "small.toml", "--out", folder / "run", "--workers", 1, "--json"]
    status, out, err = command("bench", "alfworld", "--data", shared_data / "alfworld", *options)
    assert (status, err) == (0, "")
    return folder / "run", json.loads(out)["cases"]


def stored(folder, pattern):
    for path in sorted(folder.rglob(pattern)):
        with memco.open(path, frozen=True) as team:
            yield list(team.episodes())


def test_the_shipped_experiment_needs_no_model():
    experiment = load("limits", "alfworld", {}, [])
    assert len({case.group for case in experiment.cases}) == 6 and not experiment.left_out


def test_a_change_defeats_memory_until_new_episodes_come(run):
    _, cases = run
    assert not any(case["result"]["crashes"] for case in cases)
    for split in ("swapped", "reworded"):
        before, after = [case["result"] for case in cases if case["split"] == split]
        assert after["success"] >= 5 / 6 and before["steps"] > after["steps"] + 3


def test_memory_learns_from_peoples_own_sentences(run):
    [episodes] = stored(run[0], "human-*.db")
    assert sum(each.goal[0].isupper() for each in episodes) > len(episodes) / 2


def test_each_source_of_experience_has_its_own_agents(run):
    [team] = stored(run[0], "team_2-*.db")
    assert sorted(each.agent for each in team) == ["agent-1"] * 12 + ["agent-2"] * 12
    practice, with_liar = sorted(stored(run[0], "random-*.db"), key=len)
    assert len(practice) == 8 and len({each.agent for each in practice[:4]}) == 4
    outcomes = [each.success for each in with_liar if each.agent == "unreliable"]
    assert len(outcomes) == 20 and 4 < sum(outcomes) < 16
