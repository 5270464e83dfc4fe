"""One game of TextWorldExpress, with the default parameters of its family. Each process has one simulator."""

from dataclasses import dataclass
from functools import cache, cached_property

import msgspec

from memco.bench.game import Demonstrator, Game, Script, Turn
from memco.bench.jvm import Jvm
from memco.errors import MemcoError
from memco.extras import require

TITLE = "TextWorldExpress"
_PLAYERS = {"cookingworld": "CookingWorld", "twc": "TWC", "coin": "Coin", "peckingorder": "PeckingOrder"}
_WALKS = 50  # that a player is given to win by, as in the simulator


class _Reply(msgspec.Struct):
    observation: str
    actions: list[str] = msgspec.field(name="validActions")
    score: float
    won: bool = msgspec.field(name="tasksuccess")
    lost: bool = msgspec.field(name="taskfailure")


@cache
def simulator() -> Jvm:
    require("textworld", TITLE)
    from textworld_express.constants import BASEPATH, JAR_PATH

    return Jvm(TITLE, JAR_PATH, BASEPATH, "textworldexpress.runtime.PythonInterface")


@dataclass(frozen=True)
class Setting:
    """The family is the domain. Each fold has things of its own, and the number seeds the game."""

    domain: str
    fold: str
    number: int

    @property
    def id(self) -> str:
        return f"{self.domain}/{self.fold}/{self.number}"

    def game(self, seed: int) -> Game:
        return Engine(self)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        """The simulator's path is played whole, whatever the budget."""
        path = self._path()
        return Engine(self), Script(iter(path)), len(path)

    def load(self) -> str:
        simulator().call("load", self.domain, "")
        return str(simulator().call("generateNewGameJSON", self.number, self.fold, False))

    def _path(self) -> list[str]:
        """The simulator's player is called directly, as the simulator would leave its random walk unseeded."""
        java = simulator()
        chance = java.make("scala.util.Random", self.number)
        for _ in range(_WALKS):
            self.load()
            player = java.make(f"textworldexpress.goldagent.{_PLAYERS[self.domain]}GoldAgent", java.call("game"))
            walk = java.call("mkGoldPath", chance, on=player)
            if java.call("_1", on=walk):
                return list(java.call("_2", on=walk))
        raise MemcoError(f"{TITLE}'s simulator found no path through {self.id}.")


class Engine:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._score = setting, 0.0

    @cached_property
    def goal(self) -> str:
        self._setting.load()
        return str(simulator().call("getTaskDescription"))

    def reset(self) -> Turn:
        opening = self._setting.load()
        self.goal = str(simulator().call("getTaskDescription"))
        return self._turn(opening)._replace(reward=None)

    def step(self, action: str) -> Turn:
        return self._turn(simulator().call("stepJSON", action))

    def _turn(self, text: str) -> Turn:
        """The simulator shuffles its list."""
        reply, before = msgspec.json.decode(text, type=_Reply), self._score
        self._score = score = reply.score
        return Turn(reply.observation, sorted(set(reply.actions)), reply.won, max(score, 0), reply.lost, score - before)
