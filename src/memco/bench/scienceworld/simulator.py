"""The simulator runs in a JVM, one for each process.

Its own Python class makes four needless calls a step, and fetches lists an element at a time, so this goes round it.
"""

from functools import cache

import msgspec

from memco.bench.jvm import Jvm
from memco.extras import require

FULL_SCORE = 100


class _Action(msgspec.Struct):
    action: str


class _Listing(msgspec.Struct, rename="camel"):
    valid_actions: list[_Action]


class Simulator:
    """It holds one game at a time."""

    def __init__(self) -> None:
        require("scienceworld", "ScienceWorld")
        from scienceworld.constants import BASEPATH, JAR_PATH

        self._call = Jvm("ScienceWorld", JAR_PATH, BASEPATH, "scienceworld.runtime.pythonapi.PythonInterface").call

    def task_names(self) -> list[str]:
        return list(self._call("getTaskNames"))

    def variations(self, task: str) -> int:
        return int(self._call("getTaskMaxVariations", task))

    def dev_variations(self, task: str, count: int) -> list[int]:
        self.load(task, 0)
        every = self._call("getVariationsDev")
        return [every[index] for index in range(min(count, len(every)))]

    def gold_path(self, task: str, variation: int) -> list[str]:
        """It may differ from one call to the next."""
        self._call("load", task, variation, "", True)
        return list(self._call("getGoldActionSequence"))

    def load(self, task: str, variation: int) -> str:
        """Begins a game with no simplifications, and returns its description."""
        self._call("load", task, variation, "", False)
        return str(self._call("getTaskDescription"))

    def step(self, action: str) -> tuple[str, int]:
        """The reply, and the score so far."""
        return self._call("step", action), round(FULL_SCORE * self._call("getScore"))

    def actions(self) -> tuple[str, ...]:
        """Sorted, as the simulator's order changes from game to game."""
        listing = msgspec.json.decode(self._call("getValidActionObjectCombinationsJSON"), type=_Listing)
        return tuple(sorted({each.action for each in listing.valid_actions}))


@cache
def simulator() -> Simulator:
    """Started on first use."""
    return Simulator()
