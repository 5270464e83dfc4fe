import json
import pickle
from collections import Counter

import pytest
from bench.pddl.sample import PLAN, write_domain, write_plans

from memco.bench.pddl.data import list_problems
from memco.errors import InputError


def wins(problem):
    game, player, steps = problem.begin(seed=0, steps=1)
    turns = [game.reset()]
    for _ in range(steps):
        turns.append(game.step(player.act(turns[-1])))
    return [turn.won for turn in turns]


def test_problems_are_numbered_by_sorted_file_name(tmp_path):
    write_domain(tmp_path / "post", ["problems/p2.pddl", "problems/p10.PDDL", "problems/._p2.pddl", "problems/notes"])
    write_domain(tmp_path / "mail")
    (tmp_path / "results").mkdir()
    listed = [(problem.id, problem.domain, problem.index) for problem in list_problems(tmp_path)]
    assert listed == [("mail/p1", "mail", 0), ("post/p10", "post", 0), ("post/p2", "post", 1)]


@pytest.mark.parametrize("plans_in", [".", "post"])
def test_one_domain_folder_finds_its_plans(tmp_path, monkeypatch, plans_in):
    folder = write_domain(tmp_path / "post")
    write_plans(tmp_path / plans_in, {"file": "p1.pddl"})
    monkeypatch.chdir(folder)
    (problem,) = list_problems(folder.relative_to(folder))
    assert (problem.id, problem.plan) == ("post/p1", PLAN)
    assert list_problems(tmp_path) == [problem]


@pytest.mark.parametrize("key", [{"file": "p2.pddl"}, {"file": "p2"}, {"problem_index": 1}])
def test_a_plan_is_replayed_whatever_the_budget(tmp_path, key):
    write_domain(tmp_path / "post", ["p1.pddl", "p2.pddl"])
    write_plans(tmp_path, key | {"plan": [step.upper().strip("()") for step in PLAN]}, {"domain": "elsewhere"})
    unplanned, planned = pickle.loads(pickle.dumps(list_problems(tmp_path)))
    assert (unplanned.plan, planned.plan) == (None, PLAN)
    assert wins(planned) == [False, False, False, True]


@pytest.mark.parametrize(
    ("records", "said"),
    [
        ([{"file": "p1.pddl", "plan": PLAN[:2]}], "line 1: the plan for post/p1 ends before its goal holds"),
        ([{"file": "p1.pddl", "plan": PLAN[1:]}], "line 1: step 2 of the plan for post/p1, .* is not applicable"),
        ([{"file": "p9.pddl"}], "line 1: no problem has .* file 'p9.pddl'"),
        ([{"file": "p1.pddl", "problem_index": 1}], "line 1: no problem has .* problem_index 1"),
        ([{}], "line 1: a plan needs `file` or `problem_index`"),
        ([{"file": "p1.pddl"}, {"problem_index": 0}], "line 2: post/p1 already has a plan"),
        ([{"file": "p1.pddl", "plan": "(load card v1)"}], "line 1: Expected `array`"),
    ],
)
def test_a_bad_plan_is_named(tmp_path, records, said):
    write_domain(tmp_path / "post")
    write_plans(tmp_path, *records)
    with pytest.raises(InputError, match=rf"plans\.jsonl, {said}"):
        list_problems(tmp_path)


def test_a_bad_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent is not a folder"):
        list_problems(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no PDDL domain"):
        list_problems(tmp_path)
    with pytest.raises(InputError, match="post holds no problems"):
        list_problems(write_domain(tmp_path / "post", []))
    with pytest.raises(InputError, match=r"p1\.pddl, line 1"):
        list_problems(write_domain(tmp_path / "post", problem="(define"))


def test_the_published_folder_gives_the_papers_tasks(shared_data):
    folder = shared_data / "pddl"
    problems = {(problem.domain, problem.index): problem for problem in list_problems(folder)}
    plans, tasks = (map(json.loads, (folder / f"{name}.jsonl").read_text().splitlines()) for name in ("plans", "test"))
    assert Counter(domain for domain, _ in problems) == {"barman": 20, "blockworld": 10, "gripper": 20, "tyreworld": 10}
    for record, task in zip(plans, tasks, strict=True):
        problem = problems.pop((task["additional_info"]["subtask"], record["problem_index"]))
        assert problem.path.name == record["file"]
        assert problem.game(0).goal.count("(") == len(task["subgoals"])
        assert wins(problem) == [False] * record["length"] + [True]
    assert not problems


def test_the_further_domains_load(shared_data):
    problems = list_problems(shared_data / "pddl-more")
    assert len(problems) == len(list(shared_data.glob("pddl-more/*/problems/*.pddl")))
    for problem in problems:
        turn = problem.game(0).reset()
        assert turn.actions and not turn.won
        assert problem.plan is None or wins(problem) == [False] * len(problem.plan) + [True]
