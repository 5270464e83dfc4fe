"""A small room, and ways to play and store games."""

import json
import random

from memco.bench.alfworld.demonstrator import RandomSearcher
from memco.bench.alfworld.task import Task
from memco.bench.alfworld.wording import PHRASINGS
from memco.bench.alfworld.world import Objective, Receptacle, Thing, World

FOOD = frozenset({"pickupable", "cleanable", "heatable", "coolable", "sliceable"})


def receptacle(name, location, openable=False):
    return Receptacle(name, name.split()[0], location, openable, frozenset({"apple", "knife"}))


def thing(name, traits, places, location, contents=()):
    return Thing(name, name.split()[0], frozenset(traits), places, (location,), contents)


# The shelves share a location, and the knife lies in both.
WORLD = World(
    (
        receptacle("fridge 1", "loc 1", openable=True),
        receptacle("microwave 1", "loc 2", openable=True),
        receptacle("shelf 2", "loc 3"),
        receptacle("shelf 1", "loc 3"),
        receptacle("sinkbasin 1", "loc 4"),
    ),
    (
        thing("apple 2", FOOD, ("fridge 1",), "loc 1"),
        thing("apple 1", FOOD, ("shelf 1",), "loc 3"),
        thing("bowl 1", {"pickupable", "isreceptacleobject"}, ("shelf 1",), "loc 3", ("apple 1",)),
        thing("desklamp 1", {"toggleable"}, ("shelf 2",), "loc 3"),
        thing("knife 1", {"pickupable"}, ("shelf 1", "shelf 2"), "loc 3"),
    ),
    "loc 0",
)


def small_task(objective=None):
    return Task("do it.", WORLD, objective or Objective("apple", "sinkbasin"), PHRASINGS["old"])


def demonstrate(game, task, seed=0):
    """The actions of a demonstration, which must win with available actions only."""
    demonstrator, turn, actions = RandomSearcher(task, random.Random(seed)), game.reset(), []
    while not turn.won:
        actions.append(demonstrator.act(turn))
        assert actions[-1] in turn.actions
        assert len(actions) < 200, task.goal
        turn = game.step(actions[-1])
    return actions


def write_game(root, game_id, **fields):
    path = root / game_id / "game.tw-pddl"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(fields))
    return path
