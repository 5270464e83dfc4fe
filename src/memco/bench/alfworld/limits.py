"""Splits that go past the paper: people's own goals, worlds that change, and teams of several sizes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memco.bench.alfworld.lessons import OfficialGame, by_room, draw
from memco.bench.alfworld.retellings import Change, Retold, is_affected, read_goals
from memco.bench.alfworld.rooms import ROOMS
from memco.bench.cases import Case
from memco.bench.splits import Assigned, Experience, Lesson, Task
from memco.errors import InputError

_CHANGES: tuple[Change, ...] = ("swapped", "reworded")
_OTHERS = "_others"
_TEAMS = {f"team_{size}": size for size in (1, 2, 4)}
NAMES = ("human", *[change + suffix for change in _CHANGES for suffix in ("", _OTHERS)], *_TEAMS)

Parts = tuple[Experience, Sequence[Task], Sequence[str]]
"""A split's experience, its tasks and its agents."""


@dataclass
class Limits:
    """Every split is tested on `valid_unseen`."""

    games: Callable[[str], list[OfficialGame]]
    goals: Path | None

    def parts(self, name: str, case: Case) -> Parts:
        if name in _TEAMS:
            return self._team(name, case.demonstrations)
        if name == "human":
            return self._human(case.demonstrations)
        change = next(each for each in _CHANGES if name.startswith(each))
        tasks = [game for game in self.games("valid_unseen") if is_affected(game, change) != name.endswith(_OTHERS)]
        return self._changed(change, case), [Retold(game, change) for game in tasks], ROOMS

    def _human(self, count: int) -> Parts:
        def retold(games: Sequence[OfficialGame]) -> list[Retold]:
            return [Retold(game, goals=tuple(self._goals[game.id])) for game in games if game.id in self._goals]

        experience = Experience("human", "demos, people's goals", lambda seed: retold(self._drawn(count, seed)))
        return experience, retold(self.games("valid_unseen")), ROOMS

    def _changed(self, change: Change, case: Case) -> Experience:
        affected = [game for game in self.games("train") if is_affected(game, change)]

        def lessons(seed: int) -> list[Lesson]:
            later = draw([affected], case.after_change, seed)
            return [*self._drawn(case.demonstrations, seed), *[Retold(game, change) for game in later]]

        return Experience(f"{change}-{case.after_change}", f"demos, the last {case.after_change} {change}", lessons)

    def _team(self, name: str, count: int) -> Parts:
        """Each agent has games of every room type, and the first is tested."""
        agents = [f"agent-{number + 1}" for number in range(_TEAMS[name])]

        def lessons(seed: int) -> list[Lesson]:
            games = draw([self.games("train")], count * len(agents), seed)
            return [Assigned(game.id, agents[at % len(agents)], game) for at, game in enumerate(games)]

        tasks = [Assigned(game.id, agents[0], game) for game in self.games("valid_unseen")]
        return Experience(name, f"demos, among {len(agents)}", lessons), tasks, agents

    def _drawn(self, count: int, seed: int) -> list[OfficialGame]:
        return draw(by_room(self.games("train")), count, seed)

    @cached_property
    def _goals(self) -> dict[str, list[str]]:
        if self.goals is None:
            raise InputError("The split 'human' needs human-goals.jsonl in the folder that --data names.")
        return read_goals(self.goals)
