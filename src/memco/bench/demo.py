"""The demo's experiment: generated rooms, with memory switched off, local, global and full."""

from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS
from memco.bench.runner import Experience, Split
from memco.settings import Settings

DEMONSTRATIONS = 60
_TRAIN_SCENES = range(6)
_TEST_SCENES = range(100, 110)

ARMS = {
    "none": Settings(use_local=False, use_global=False),
    "local": Settings(use_global=False),
    "global": Settings(use_local=False),
    "full": Settings(),
}


def splits() -> list[Split]:
    """Every agent plays every task, in scenes that none has seen."""
    lessons = [
        GeneratedRoom(room, _TRAIN_SCENES[number % len(_TRAIN_SCENES)], number)
        for room in ROOMS
        for number in range(DEMONSTRATIONS)
    ]
    experience = Experience("demo", f"{DEMONSTRATIONS} demonstrations an agent", lambda _: lessons)
    tasks = [GeneratedRoom(room, scene, scene) for room in ROOMS for scene in _TEST_SCENES]
    return [Split(arm, experience, tasks, ROOMS, merged=True, settings=settings) for arm, settings in ARMS.items()]
