"""The demo's experiment: generated rooms, with memory switched off, local, global and full."""

from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS
from memco.bench.cases import Case
from memco.bench.splits import Batch, Experience, Split

DEMONSTRATIONS = 60  # for each agent: every type of task comes up several times, and the demo takes seconds
_TRAIN_SCENES = range(6)
_TEST_SCENES = range(100, 110)

_MEMORIES = {
    "none": {"use_local": False, "use_global": False},
    "local": {"use_global": False},
    "global": {"use_local": False},
    "full": {},
}


def batches() -> list[Batch]:
    """Every agent plays every task, in scenes that none has seen."""
    lessons = [
        GeneratedRoom(room, _TRAIN_SCENES[number % len(_TRAIN_SCENES)], number)
        for room in ROOMS
        for number in range(DEMONSTRATIONS)
    ]
    tasks = [GeneratedRoom(room, scene, scene) for room in ROOMS for scene in _TEST_SCENES]
    split = Split("demo", Experience("demo", "demos", lambda _: lessons), tasks, ROOMS, merged=True)
    return [Batch(Case(name=name, seeds=(41,), settings=settings), split) for name, settings in _MEMORIES.items()]
