import os
import re
import subprocess
import sys
from collections import Counter

import pytest
from bench.alfworld_games import demonstrate

from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.rooms import ROOMS, generate
from memco.errors import InputError


def tasks(room):
    return [generate(room, scene, seed) for scene in range(20) for seed in range(10)]


@pytest.mark.parametrize("room", ROOMS)
def test_every_task_is_solvable_and_not_yet_won(room):
    for task in tasks(room):
        assert 12 <= len(task.world.receptacles) <= 25
        assert len(demonstrate(Engine(task), task)) >= 3


@pytest.mark.parametrize(("room", "task_types"), [("kitchen", 5), ("living", 3), ("bedroom", 3), ("bathroom", 3)])
def test_a_room_offers_its_task_types_in_both_phrasings(room, task_types):
    forms = {re.sub(rf"\b({task.objective.kind}|{task.objective.target})\b", "_", task.goal) for task in tasks(room)}
    assert len(forms) == 2 * task_types


def test_a_scene_keeps_its_furniture_and_habits():
    worlds = [generate("kitchen", 1, seed).world for seed in range(100)]
    assert len({world.receptacles for world in worlds}) == 1
    assert generate("kitchen", 2, 0).world.receptacles != worlds[0].receptacles
    places = Counter(thing.receptacles for world in worlds for thing in world.things if thing.kind == "plate")
    assert 0.6 < max(places.values()) / places.total() < 1


def test_every_process_generates_the_same_task():
    code = (
        "from memco.bench.alfworld import engine, rooms; game = engine.Engine(rooms.generate('kitchen', 1, 2));"
        "print(game.goal, [game.step(action) for action in game.reset().actions])"
    )
    runs = {subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"}
    assert len(runs) == 1


def test_an_unknown_room_is_refused():
    with pytest.raises(InputError, match="choose from kitchen, living, bedroom, bathroom"):
        generate("attic", 0, 0)
