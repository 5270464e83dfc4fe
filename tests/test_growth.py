"""Work grows in step with an episode's size. It is counted in calls, so that no clock comes into it."""

import cProfile
import random
import runpy
from collections import Counter
from pathlib import Path

import pytest

import memco

EXTREMES = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "extremes.py"))
SHAPES = {name: rest for name, *rest in EXTREMES["shapes"]()}


def work(name, size):
    reader, full, shape = SHAPES[name]
    with memco.open(":memory:") as team:
        agent = team.agent("a", reader=reader)
        for seed in range(4):
            EXTREMES["play"](agent, *shape(EXTREMES["SMALL"][full], random.Random(seed)), Counter())
        episode = shape(size, random.Random(size))
        with cProfile.Profile() as profile:
            EXTREMES["play"](agent, *episode, Counter())
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("text steps wander", 150),
        ("text steps unlisted", 150),
        ("text steps loop", 150),
        ("text steps flail", 150),
        ("text reply names", 5000),
        ("facts list roads", 100),
        ("tools steps failing", 50),
        ("tools action keys", 3000),
    ],
)
def test_four_times_the_size_is_about_four_times_the_work(name, size):
    assert work(name, 4 * size) < 5.5 * work(name, size)


def test_a_thing_is_found_at_either_end_of_a_vast_reply(team):
    def episode(thing, before="", after=""):
        live = team.agent("a").episode(f"fetch a {thing}", "You see a box 1.")
        live.step("open box 1", f"{before}In it is a {thing} 2.{after}")
        return live

    for thing in ["mug", "pen", "cup"]:
        live = episode(thing)
        live.step(f"take {thing} 2", f"You take the {thing} 2.")
        live.finish(True)
    padding = " Dust lies everywhere. " * 40_000
    assert episode("hat", before=padding).advise().action == episode("hat", after=padding).advise().action
    assert episode("hat", before=padding).advise().action == "take hat 2"
