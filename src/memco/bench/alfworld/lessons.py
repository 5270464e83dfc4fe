"""Official games and generated rooms as the runner's tasks, and the two sources of experience in them."""

import random
from dataclasses import dataclass
from pathlib import Path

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
        return Nonsense(game, seed, numbers=True) if self.nonsense else game

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        task = load(self.path)
        game = Engine(task, self.wording)
        if self.script is not None:
            return game, Script(iter(self.script)), len(self.script)
        searcher = RandomSearcher(task, random.Random(f"{seed} {self.id}"))
        if not self.nonsense:
            return game, searcher, steps
        disguised = Nonsense(game, seed, numbers=True)
        return disguised, _Interpreter(searcher, disguised), steps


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


@dataclass(frozen=True)
class _Interpreter:
    """The demonstrator reads the game's own words. Memory is shown only the nonsense."""

    demonstrator: Demonstrator
    game: Nonsense

    def act(self, turn: Turn) -> str:
        return self.game.encode(self.demonstrator.act(self.game.plain))
