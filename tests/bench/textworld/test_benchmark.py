"""`memco bench textworld`, on a few games. One JVM serves every test."""

import json
import shutil

import pytest
from bench.runs import stored
from conftest import unavailable
from recording import command

from memco.bench.cases import Case
from memco.bench.textworld.benchmark import TextWorld
from memco.bench.textworld.engine import Setting, simulator


@pytest.fixture(scope="module", autouse=True)
def java():
    if not shutil.which("java"):
        unavailable("needs Java")


def bench(*options):
    return command("bench", "textworld", "--workers", 1, "--seeds", 41, *options)


@pytest.mark.parametrize("split", ["cooking", "tidying", "coin", "orders"])
def test_memory_wins_most_games_after_sixty_paths(split, tmp_path):
    output = json.loads(bench("--split", split, "--demonstrations", 60, "--games", 12, "--json", "--out", tmp_path).out)
    assert output["splits"][split]["success"] > 0.5 and output["splits"][split]["crashes"] == 0
    episodes = stored(tmp_path, 41).values()
    assert len(episodes) == 60 and all(episode.success for episode in episodes)


def test_no_test_game_is_among_the_lessons_and_the_seeds_are_the_simulators():
    seeds = {fold: set(simulator().call(f"getSeeds{fold.title()}")) for fold in ("train", "test")}
    for split in TextWorld().splits(Case(demonstrations=1000)):
        lessons = split.experience.lessons(41)
        assert len(split.tasks) == 100 and set(lessons).isdisjoint(split.tasks)
        assert all(each.number in seeds[each.fold] for each in [*lessons, *split.tasks])


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize("family", ["cookingworld", "twc", "coin", "peckingorder"])
def test_a_setting_is_always_the_same_game_with_the_same_path(family, number):
    def played():
        game, player, steps = Setting(family, "train", number).begin(0, 0)
        turns = [game.reset()]
        turns += [game.step(player.act(turns[0])) for _ in range(steps)]
        return turns

    assert played() == played() and played()[-1].won


def test_it_takes_no_data(tmp_path):
    assert "--data is not for textworld" in bench("--data", tmp_path).err
