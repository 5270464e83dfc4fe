"""Official games and generated rooms as the runner's tasks, and the two sources of experience in them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from memco.bench.alfworld import rooms
from memco.bench.alfworld.demonstrator import RandomSearcher
from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.official import OfficialEngine
from memco.bench.alfworld.task import load
from memco.bench.alfworld.wording import Wording
from memco.bench.choices import EngineName
from memco.bench.game import Demonstrator, Game, Script, Turn
from memco.bench.nonsense import Nonsense


@dataclass(frozen=True)
class OfficialGame:
    """Lessons are always played on the fast engine. With `script`, a lesson replays those actions."""

    id: str
    domain: str
    path: Path
    wording: Wording
    engine: EngineName = EngineName.FAST
    nonsense: bool = False
    script: tuple[str, ...] | None = None

    def game(self, seed: int) -> Game:
        official = self.engine == EngineName.OFFICIAL
        game: Game = OfficialEngine(self.path, self.wording) if official else Engine(load(self.path), self.wording)
        return Nonsense(game, seed) if self.nonsense else game

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        task = load(self.path)
        game = Engine(task, self.wording)
        if self.script is not None:
            return game, Script(iter(self.script)), len(self.script)
        searcher = RandomSearcher(task, random.Random(f"{seed} {self.id}"))
        if not self.nonsense:
            return game, searcher, steps
        disguised = Nonsense(game, seed)
        return disguised, Interpreter(searcher, disguised), steps


@dataclass(frozen=True)
class GeneratedRoom:
    domain: str
    scene: int
    number: int

    @property
    def id(self) -> str:
        return f"{self.domain}/{self.scene}/{self.number}"

    def game(self, seed: int) -> Game:
        return self.begin(seed, 0)[0]

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        task = rooms.generate(self.domain, self.scene, self.number)
        return Engine(task), RandomSearcher(task, random.Random(f"{seed} {self.id}")), steps


def by_room(games: Sequence[OfficialGame]) -> list[list[OfficialGame]]:
    return [[game for game in games if game.domain == room] for room in rooms.ROOMS]


def draw(pools: Sequence[Sequence[OfficialGame]], count: int, seed: int) -> list[OfficialGame]:
    """Even when all are drawn, the seed orders them, which changes what a model knows as it plays each."""
    rng = random.Random(seed)
    return [game for pool in pools for game in rng.sample(pool, min(count, len(pool)))]


class _Disguised(Protocol):
    @property
    def plain(self) -> Turn: ...

    def encode(self, action: str, /) -> str: ...


@dataclass(frozen=True)
class Interpreter:
    """The demonstrator reads the game's own words. Memory is shown only those that stand in for them."""

    demonstrator: Demonstrator
    game: _Disguised

    def act(self, turn: Turn) -> str:
        return self.game.encode(self.demonstrator.act(self.game.plain))
