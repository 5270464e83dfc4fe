"""`memco bench pddl`."""

import json

import pytest
from bench.pddl.sample import write_domain, write_plans
from recording import command

import memco


def bench(data, *options):
    return command("bench", "pddl", "--data", data, "--workers", 1, "--seeds", 41, *options)


@pytest.fixture
def post(tmp_path):
    return write_domain(tmp_path / "post", [f"p{number}.pddl" for number in range(4)])


def test_memory_meets_its_target_on_held_out_problems(shared_data):
    result = json.loads(bench(shared_data / "pddl", "--split", "heldout", "--json").out)["splits"]["heldout"]
    assert (result["episodes"], result["crashes"], result["experience"]) == (30, 0, "30 plans, other problems")
    assert result["score"] >= result["success"] >= 0.6


def test_a_held_out_problem_gets_twice_the_steps_of_its_plan(post, tmp_path):
    write_plans(post, *[{"problem_index": number} for number in range(4)])
    assert bench(post, "--split", "heldout", "--demonstrations", 0, "--out", tmp_path / "run").status == 0
    trials = [json.loads(line) for line in (tmp_path / "run" / "episodes.jsonl").read_bytes().splitlines()]
    assert [(trial["task"], trial["steps"]) for trial in trials if not trial["won"]] == [("post/p1", 6), ("post/p3", 6)]


def test_with_no_plans_it_learns_from_random_walks_and_keeps_constants_to_itself(post, tmp_path):
    splits = json.loads(bench(post, "--json", "--out", tmp_path / "run").out)["splits"]
    assert list(splits) == ["paper", "paper_merged", "heldout", "heldout_merged"]
    assert (splits["heldout"]["experience"], splits["heldout"]["success"]) == ("2 random walks, other problems", 1)
    with memco.open(next((tmp_path / "run").glob("paper*.db")), frozen=True) as team:
        assert "(load <A> <B>) needs (at <B> depot)" in [record.text for record in team.records("post")]
        assert not any("depot" in record.text for record in [*team.records(), *team.candidates()])


def test_a_model_is_shown_another_problems_plan(post, server):
    write_plans(post, *[{"problem_index": number} for number in range(4)])
    result = json.loads(bench(post, "--policy", "tiny", "--arm", "alone", "--games", 1, "--json").out)["splits"]
    assert result["heldout"]["calls"] > 0
    assert {"role": "assistant", "content": "(load card v1)"} in server.requests[0]["messages"]


@pytest.mark.parametrize(
    ("options", "cause"), [(["--split", "test"], "no split 'test'"), (["--wording", "old"], "for ALFWorld only")]
)
def test_a_bad_option_is_named(post, options, cause):
    assert cause in bench(post, *options).err


def test_it_needs_data():
    assert "Give --data" in command("bench", "pddl").err
