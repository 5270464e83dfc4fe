"""An official game told another way: with a person's own goal, or after a rule has changed."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from memco.bench.alfworld.examples import task_type
from memco.bench.alfworld.lessons import Interpreter, OfficialGame
from memco.bench.game import Demonstrator, Game, Turn
from memco.errors import InputError
from memco.files import read_lines

Change = Literal["swapped", "reworded"]

_SWAPS = {"put a hot ": "put a cool ", "heat some ": "cool some "}
_SWAPS |= {new: old for old, new in _SWAPS.items()}
_PUTTING = re.compile(r"(?:move|put) (.+) (?:to|in/on) (.+)")


class _Goals(msgspec.Struct):
    game: str
    goals: list[str]


def read_goals(path: Path) -> dict[str, list[str]]:
    """What people wrote for each game, by its id."""
    goals: dict[str, list[str]] = {}
    for _, line in read_lines(path, _Goals):
        if written := [goal for goal in line.goals if goal.strip()]:
            goals.setdefault(line.game, []).extend(written)
    if not goals:
        raise InputError(f"{path} holds no goals.")
    return goals


def is_affected(game: OfficialGame, change: Change) -> bool:
    kind = task_type(game.id)
    return "heat" in kind or "cool" in kind if change == "swapped" else "look" not in kind


@dataclass(frozen=True)
class Retold:
    """With `goals`, the seed draws one of them."""

    official: OfficialGame
    change: Change | None = None
    goals: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.official.id

    @property
    def domain(self) -> str:
        return self.official.domain

    def game(self, seed: int) -> Game:
        return self._retell(self.official.game(seed), seed)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        game, demonstrator, steps = self.official.begin(seed, steps)
        telling = self._retell(game, seed)
        return telling, Interpreter(demonstrator, telling), steps

    def _retell(self, game: Game, seed: int) -> "_Telling":
        goal = random.Random(f"{seed} {self.id}").choice(self.goals) if self.goals else game.goal
        if self.change == "swapped":
            goal = next((new + goal.removeprefix(old) for old, new in _SWAPS.items() if goal.startswith(old)), goal)
        return _Telling(game, goal, rewords=self.change == "reworded")


class _Telling:
    """Once the command for putting is reworded, the old one does nothing."""

    plain: Turn

    def __init__(self, game: Game, goal: str, *, rewords: bool) -> None:
        self._game, self.goal, self._rewords = game, goal, rewords

    def reset(self) -> Turn:
        return self._told(self._game.reset())

    def step(self, action: str) -> Turn:
        meant = {self.encode(each): each for each in self.plain.actions or ()}
        return self._told(self._game.step(meant.get(action, action if self.encode(action) == action else "")))

    def encode(self, action: str) -> str:
        return (
            f"stow {found[1]} inside {found[2]}" if self._rewords and (found := _PUTTING.fullmatch(action)) else action
        )

    def _told(self, turn: Turn) -> Turn:
        self.plain = turn
        return turn._replace(actions=tuple(map(self.encode, turn.actions or ())))
