import random

import pytest
from bench.alfworld_games import WORLD, demonstrate, small_task

from memco.bench.alfworld.data import find_games, list_games
from memco.bench.alfworld.demonstrator import RandomSearcher
from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.task import load
from memco.bench.alfworld.world import Objective

OBJECTIVES = [
    Objective("apple", "microwave"),
    Objective("apple", "sinkbasin", amount=2),
    Objective("apple", "desklamp", lamp=True),
    *(Objective("apple", "shelf", verb) for verb in ("clean", "heat", "cool")),
]


@pytest.mark.parametrize("wording", ["old", "new"])
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_it_wins_every_task_type_by_several_routes(objective, wording):
    task = small_task(objective)
    assert len({tuple(demonstrate(Engine(task, wording), task, seed)) for seed in range(20)}) > 1


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_it_does_not_know_where_things_are(objective):
    task = small_task(objective)
    nowhere = tuple(thing._replace(receptacles=(), locations=()) for thing in WORLD.things)
    blind = task._replace(world=WORLD._replace(things=nowhere))
    assert demonstrate(Engine(task), blind) == demonstrate(Engine(task), task)


def test_it_idles_once_there_is_nowhere_left_to_search():
    task = small_task(Objective("unicorn", "shelf"))
    engine, demonstrator = Engine(task), RandomSearcher(task, random.Random(0))
    turn = engine.reset()
    for _ in range(20):
        turn = engine.step(demonstrator.act(turn))
    assert demonstrator.act(turn) == "look"


@pytest.mark.parametrize("split", ["valid_seen", "valid_unseen"])
def test_it_wins_the_official_games(shared_data, split):
    for game in list_games(find_games(shared_data), split):
        task = load(game.path)
        assert demonstrate(Engine(task), task)
