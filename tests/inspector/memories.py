"""A store with a memory of every kind, and an inspector of it in another process."""

from contextlib import contextmanager

import bindery
import desks
from msgspec.structs import replace
from recording import demonstration, lost, python, refund
from support.test_lookahead import wander
from test_worlds import play
from worlds.rooms import Dungeon

import memco
from memco import News, Opening, Step, ToolCall

MARKUP = '<img src=x onerror="window.ran=1"></bdi><script>window.ran=1</script> &amp; 100%_ ../#?a=b'
KITCHENS = 60


def fill(team):
    kitchens = [replace(demonstration(number, "kitchen"), id=f"kitchen-{number}") for number in range(KITCHENS)]
    team.add_all([*kitchens[1:], lost(kitchens[0]), *map(refund, range(4))])
    desks.teach(team.agent("library"), desks.jobs(desks.library, 4))
    wander(team, 3)
    bindery.taught(team, 2)
    for number in range(4):
        world = Dungeon(number, 0)
        script = world.demonstrate()
        play(world, team.agent("delver"), lambda _, script=script: next(script), 99).finish(world.won)
    events = Step(ToolCall(MARKUP, {MARKUP: MARKUP}), MARKUP, (MARKUP,)), News(MARKUP)
    opening = Opening(MARKUP, MARKUP, tools=(MARKUP,))
    team.add(replace(refund(0), id=MARKUP, agent=MARKUP, opening=opening, events=events))


def save(path):
    with memco.open(path) as team:
        fill(team)
    return path


@contextmanager
def served(path, *options):
    """The link that `memco ui` prints."""
    with python("from memco.cli import main; main()", "ui", "--store", path, *options) as process:
        yield process.stdout.readline().split()[1]
