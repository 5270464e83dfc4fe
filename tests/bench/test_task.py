import json
import pickle
import re

import pytest

from memco.bench.alfworld.data import find_games, list_games
from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.problem import read_problem
from memco.bench.alfworld.task import load
from memco.bench.alfworld.world import Objective, Receptacle, Thing
from memco.errors import InputError

PROBLEM = """(define (problem small) (:domain alfred) (:objects)
(:init
    (atLocation agent1 loc_bar_9) ; where the agent starts
    (receptacleType Sink_bar_1_bar_SinkBasin SinkBasinType) (receptacleAtLocation Sink_bar_1_bar_SinkBasin loc_bar_1)
    (receptacleType Drawer_bar_1 DrawerType) (receptacleAtLocation Drawer_bar_1 loc_bar_2) (openable Drawer_bar_1)
    (canContain DrawerType CupType)
    (objectType Cup_bar_b CupType) (objectType Cup_bar_a CupType) (pickupable Cup_bar_a)
    (inReceptacle Cup_bar_a Sink_bar_1_bar_SinkBasin) (objectAtLocation Cup_bar_a loc_bar_1))
(:goal (and (exists (?r - receptacle) (exists (?o - object)
    (and (inReceptacle ?o ?r) (objectType ?o CupType) (receptacleType ?r DrawerType)))))))"""


@pytest.fixture(scope="module")
def sample(shared_data):
    return list_games(find_games(shared_data), "valid_unseen")[0].path


def edited(sample, tmp_path, field, *replacements):
    game = json.loads(sample.read_text())
    for old, new in replacements:
        assert old in game[field]
        game[field] = game[field].replace(old, new)
    path = tmp_path / "game.tw-pddl"
    path.write_text(json.dumps(game))
    return path


def test_a_problem_is_read_under_the_names_of_play():
    world, objective = read_problem(PROBLEM)
    assert objective == Objective("cup", "drawer")
    assert world.start == "loc 1"
    assert world.receptacles == (
        Receptacle("drawer 1", "drawer", "loc 2", True, frozenset({"cup"})),
        Receptacle("sinkbasin 1", "sinkbasin", "loc 3", False, frozenset()),
    )
    assert world.things == (
        Thing("cup 2", "cup", frozenset({"pickupable"}), ("sinkbasin 1",), ("loc 3",)),
        Thing("cup 1", "cup", frozenset(), (), ()),
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(:goal", "(:aim", "no :goal"),
        ("(inReceptacle ?o ?r)", "(not (inReceptacle ?o ?r))", "six task types"),
        ("(openable", "(opened", r"\(opened drawer_bar_1\) is not supported"),
        ("(pickupable Cup_bar_a)", "(pickupable)", "not supported"),
        ("(atLocation agent1 loc_bar_9)", "", "one agent"),
        ("(receptacleAtLocation Drawer_bar_1 loc_bar_2)", "", "drawer 1 must stand"),
        ("(receptacleType Sink_bar_1_bar_SinkBasin SinkBasinType)", "", "sinkbasin 1 holds something"),
        ("SinkBasinType", "SinkType", "SinkType"),
    ],
)
def test_an_unsupported_problem_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(PROBLEM.replace(old, new))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "truncated"),
        (b"\xff\xfe{}", "utf-8"),
        (b"[]", "Expected `object`"),
        (b'{"solvable": false}', "pddl_domain"),
        (b'{"pddl_domain": "", "grammar": "", "pddl_problem": ""}', "Your task is to"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "game.tw-pddl"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"{re.escape(str(path))}.*{cause}"):
        load(path)


def test_a_task_is_a_hashable_picklable_value(sample):
    task = load(sample)
    assert (task.goal, task.wording) == ("examine the alarmclock with the desklamp.", "old")
    assert {pickle.loads(pickle.dumps(task))} == {task}


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(sample, tmp_path):
    game = json.loads(sample.read_text())
    game = {key: value.replace("\n", "\r\n") for key, value in game.items() if isinstance(value, str)}
    path = tmp_path / "game.tw-pddl"
    path.write_text(json.dumps(game, indent=1), encoding="utf-8-sig", newline="\r\n")
    assert load(path) == load(sample)


def test_a_file_converted_by_hand_has_the_new_commands_but_no_help(sample, tmp_path):
    changes = [
        ("put {o} in/on {r}", "move {o} to {r}"),
        ("put the {o.name} in/on", "move the {o.name} to"),
        ("{lend.name}", "{r.name}"),
    ]
    task = load(edited(sample, tmp_path, "grammar", *changes))
    engine = Engine(task)
    assert task.wording == "new"
    assert "help" not in engine.reset().actions
    assert engine.step("go to bed 1").observation.startswith("You arrive at bed 1. ")


@pytest.mark.parametrize(
    ("field", "change", "cause"),
    [("pddl_domain", ("(heatable ?o)", ""), "its domain"), ("grammar", ("You open", "You force"), "its grammar")],
)
def test_other_rules_are_refused_rather_than_misplayed(sample, tmp_path, field, change, cause):
    with pytest.raises(InputError, match=cause):
        load(edited(sample, tmp_path, field, change))
