"""Generated rooms in ALFWorld's manner, so that the demo needs no download."""

import random
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memco.bench.alfworld.household import LAMP, LAYOUTS, OPENABLE, Kind, Layout
from memco.bench.alfworld.task import Task
from memco.bench.alfworld.wording import PHRASINGS
from memco.bench.alfworld.world import TREATMENTS, Objective, Receptacle, Thing, World
from memco.errors import InputError

ROOMS = tuple(LAYOUTS)

# How often a thing is where its scene usually keeps it: enough to learn from, too little to make search needless.
_HABIT = 0.7
# Each place of a kind is this much as likely as the one before, so some of what is learnt holds in every scene.
_FALLOFF = 0.4
# Two of a kind must be common, for the tasks that ask for two.
_MOST_OF_A_KIND = 3

# The official goal sentences, two for each task type.
_GOALS = {
    "place": ("put a {kind} in {target}.", "put some {kind} on {target}."),
    "two": ("put two {kind} in {target}.", "find two {kind} and put them in {target}."),
    "look": ("look at {kind} under the {target}.", "examine the {kind} with the {target}."),
    "clean": ("put a clean {kind} in {target}.", "clean some {kind} and put it in {target}."),
    "heat": ("put a hot {kind} in {target}.", "heat some {kind} and put it in {target}."),
    "cool": ("put a cool {kind} in {target}.", "cool some {kind} and put it in {target}."),
}


class _Scene(NamedTuple):
    receptacles: tuple[Receptacle, ...]
    lamps: tuple[Thing, ...]
    habits: dict[str, Receptacle]


def generate(room: str, scene: int, seed: int) -> Task:
    """A solvable task in the new wording. `scene` fixes furniture and habits, `seed` the things and the task."""
    if room not in LAYOUTS:
        raise InputError(f"there is no room {room!r}: choose from {', '.join(ROOMS)}")
    layout, setting = LAYOUTS[room], _scene(room, scene)
    rng = random.Random(f"{room} {scene} {seed}")
    world = World(setting.receptacles, (*setting.lamps, *_scatter(layout, setting, rng)), "loc 0")
    by_type: dict[str, list[Objective]] = {}
    for task_type, objective in _objectives(layout, world):
        by_type.setdefault(task_type, []).append(objective)
    task_type = rng.choice(list(by_type))
    objective = rng.choice(by_type[task_type])
    goal = rng.choice(_GOALS[task_type]).format(kind=objective.kind, target=objective.target)
    return Task(goal, world, objective, PHRASINGS["new"])


@lru_cache
def _scene(room: str, scene: int) -> _Scene:
    layout, rng = LAYOUTS[room], random.Random(f"{room} {scene}")
    receptacles = tuple(_furnish(layout, rng))
    stands = [receptacle for receptacle in receptacles if receptacle.kind in layout.lamp_stands]
    lamps = (_thing(LAMP, 1, frozenset({"toggleable"}), rng.choice(stands)),) if stands else ()
    habits = {name: _likely_place(kind, receptacles, rng) for name, kind in layout.things.items()}
    return _Scene(receptacles, lamps, habits)


def _furnish(layout: Layout, rng: random.Random) -> Iterator[Receptacle]:
    pieces = [
        (kind, number)
        for kind, (least, most) in sorted(layout.furniture.items())
        for number in range(rng.randint(least, most), 0, -1)
    ]
    for spot, (kind, number) in enumerate(pieces, start=1):
        accepts = frozenset(name for name, thing in layout.things.items() if kind in thing.places)
        yield Receptacle(f"{kind} {number}", kind, f"loc {spot}", kind in OPENABLE, accepts)


def _likely_place(kind: Kind, receptacles: tuple[Receptacle, ...], rng: random.Random) -> Receptacle:
    (place,) = rng.choices(kind.places, [_FALLOFF**rank for rank in range(len(kind.places))])
    return rng.choice([receptacle for receptacle in receptacles if receptacle.kind == place])


def _scatter(layout: Layout, scene: _Scene, rng: random.Random) -> Iterator[Thing]:
    for name, kind in layout.things.items():
        for number in range(rng.randint(1, _MOST_OF_A_KIND), 0, -1):
            place = scene.habits[name] if rng.random() < _HABIT else _likely_place(kind, scene.receptacles, rng)
            yield _thing(name, number, kind.traits, place)


def _thing(kind: str, number: int, traits: frozenset[str], place: Receptacle) -> Thing:
    return Thing(f"{kind} {number}", kind, traits, (place.name,), (place.location,))


def _objectives(layout: Layout, world: World) -> Iterator[tuple[str, Objective]]:
    """Everything that can be achieved here and is not even begun, with its task type."""
    kind_of = {receptacle.name: receptacle.kind for receptacle in world.receptacles}
    for name, kind in layout.things.items():
        places = [kind_of[thing.receptacles[0]] for thing in world.things if thing.kind == name]
        if layout.lamp_stands:
            yield "look", Objective(name, LAMP, lamp=True)
        for target in (place for place in kind.places if place not in places):
            yield "place", Objective(name, target)
            if len(places) > 1:
                yield "two", Objective(name, target, amount=2)
            for verb, (appliance, needs, _, _) in TREATMENTS.items():
                if needs in kind.traits and appliance in layout.furniture and appliance != target:
                    yield verb, Objective(name, target, verb)
