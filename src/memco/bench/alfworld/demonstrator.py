"""A source of experience that knows how to do each task but must search for everything."""

import random
import re
from collections.abc import Generator

from memco.bench.alfworld.task import Task
from memco.bench.alfworld.wording import PHRASINGS
from memco.bench.alfworld.world import TREATMENTS
from memco.bench.game import Turn

_CONTENTS = re.compile(r"(?:On the (\w+ \d+)|The (\w+ \d+) is open\. In it), you see (.*)")
_NAME = re.compile(r"\w+ \d+")

# Yields commands; the turn that follows each one is in `RandomSearcher._turn` when it resumes.
_Script = Generator[str, None, None]


class RandomSearcher:
    """Visits receptacles in random order until it has seen what it needs, then does the task.

    From the task it takes only the objective and what kind each name is. Where things are, it learns from the turns.
    """

    def __init__(self, task: Task, rng: random.Random) -> None:
        self._objective = task.objective
        self._kinds = {each.name: each.kind for each in task.world.receptacles}
        self._unvisited = rng.sample(list(self._kinds), len(self._kinds))
        self._order = tuple(self._unvisited)
        self._kinds.update((each.name, each.kind) for each in task.world.things)
        self._seen: dict[str, list[str]] = {}
        self._turn = Turn("", (), False)
        self._script = self._look_in_light() if task.objective.lamp else self._deliver()

    def act(self, turn: Turn) -> str:
        self._turn = turn
        if shown := _CONTENTS.search(turn.observation):
            self._seen[shown[1] or shown[2]] = _NAME.findall(shown[3])
        return next(self._script, "look")

    def _look_in_light(self) -> _Script:
        if (yield from self._fetch(self._objective.kind, [])) is None:
            return
        if found := (yield from self._find(self._objective.target, [])):
            lamp, place = found
            yield from self._go(place)
            yield f"use {lamp}"

    def _deliver(self) -> _Script:
        objective = self._objective
        delivered: list[str] = []
        target = None
        while len(delivered) < objective.amount and (thing := (yield from self._fetch(objective.kind, delivered))):
            if objective.treatment:
                appliance = self._nearest(TREATMENTS[objective.treatment].appliance)
                yield from self._go(appliance)
                yield f"{objective.treatment} {thing} with {appliance}"
            target = target or self._nearest(objective.target)
            yield from self._reach(target)
            commands = [phrasing.put.format(o=thing, r=target) for phrasing in PHRASINGS.values()]
            yield next((command for command in commands if self._offers(command)), commands[0])
            delivered.append(thing)

    def _fetch(self, kind: str, done: list[str]) -> Generator[str, None, str | None]:
        found = yield from self._find(kind, done)
        if found is None:
            return None
        thing, place = found
        yield from self._reach(place)
        yield f"take {thing} from {place}"
        return thing

    def _find(self, kind: str, done: list[str]) -> Generator[str, None, tuple[str, str] | None]:
        while not (found := self._recall(kind, done)) and self._unvisited:
            yield from self._inspect(self._unvisited.pop())
        return found

    def _recall(self, kind: str, done: list[str]) -> tuple[str, str] | None:
        """A thing of this kind and its place, from the receptacle last discovered that has one."""
        for place, things in reversed(self._seen.items()):
            for thing in things:
                if self._kinds[thing] == kind and thing not in done:
                    return thing, place
        return None

    def _inspect(self, place: str) -> _Script:
        if place not in self._seen:
            yield from self._reach(place)
        if place not in self._seen:
            # It shares its location with the last one, so there was no arrival to show its contents.
            yield f"examine {place}"

    def _reach(self, place: str) -> _Script:
        yield from self._go(place)
        if self._offers(f"open {place}"):
            yield f"open {place}"

    def _go(self, place: str) -> _Script:
        if not self._is_at(place):
            yield f"go to {place}"

    def _is_at(self, place: str) -> bool:
        return not self._offers(f"go to {place}")

    def _offers(self, command: str) -> bool:
        return command in (self._turn.actions or ())

    def _nearest(self, kind: str) -> str:
        """A receptacle of this kind: one within reach if there is one, else a random one."""
        return max((place for place in self._order if self._kinds[place] == kind), key=self._is_at)
