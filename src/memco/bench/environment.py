"""The public way to benchmark memory on an environment of one's own."""

import random
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from memco.bench import experiments, runner
from memco.bench.cases import Case
from memco.bench.game import Demonstrator, Example, Game, Manual, Outage, Turn, demonstrated
from memco.bench.journal import Journal
from memco.bench.play import guess
from memco.bench.results import Result, summarise
from memco.bench.splits import Batch, Experience, Split, both_ways, by_domain, labelled, shuffled
from memco.digests import digest
from memco.errors import InputError
from memco.files import read_text
from memco.reading import Reader

__all__ = ["Environment", "Game", "Manual", "Outage", "Result", "Turn"]

_SPLIT = "test"
_EXAMPLES_TRIED = 10  # train tasks of an agent, of which the shortest win is shown to a model


@dataclass(frozen=True)
class Environment:
    """`train` and `test` hold each agent's tasks. A task is any value that `game` makes a game from."""

    game: Callable[[Any], Game]
    train: Mapping[str, Sequence[Any]]
    test: Mapping[str, Sequence[Any]]
    demonstrator: Callable[[Any, Turn], str] | None = None
    """Chooses an action, given a train game and its latest turn. Without one, train games are played at random."""
    manual: Manual = field(default_factory=Manual)
    reader: Reader | None = None

    def __post_init__(self) -> None:
        for name, tasks in ("train", self.train), ("test", self.test):
            if not isinstance(tasks, Mapping) or not all(map(_is_list, tasks.values())):
                raise InputError(f"`{name}` must be a dict from each agent's name to a list of its tasks.")
        if not any(self.test.values()):
            raise InputError("`test` holds no task.")

    def run(self, **options: Any) -> dict[str, Result]:
        """The result on each split. `options` are the keys of a case in an experiment file."""
        [case] = experiments.single("", options).cases
        with TemporaryDirectory(prefix="memco-") as folder:
            journal, batches = Journal(Path(folder), {}), [Batch(case, split) for split in Custom(self).splits(case)]
            outcomes = journal.finish("", runner.run(batches, journal, 1, lambda *_: None))
        return {each.cell.split: summarise(each.trials, each.cell.experience) for each in outcomes}


def _is_list(tasks: object) -> bool:
    return isinstance(tasks, Sequence) and not isinstance(tasks, str)


class _Player(NamedTuple):
    act: Callable[[Turn], str]


@dataclass(frozen=True)
class _Task:
    id: str
    domain: str
    value: Any
    environment: Environment

    def game(self, seed: int) -> Game:
        return self.environment.game(self.value)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        game, environment = self.game(seed), self.environment
        at_random = partial(guess, manual=environment.manual, rng=random.Random(f"{seed} {self.id}"))
        return game, _Player(partial(environment.demonstrator or at_random, game)), steps


class Custom:
    """An environment as a benchmark. `source` tells its runs from those of another, or of another version."""

    def __init__(self, environment: Environment, source: str = "") -> None:
        self._environment, self._source = environment, source
        self._train = by_domain(self._tasks("train", environment.train))
        self._won = cache(self._won_games)

    def inputs(self) -> dict[str, object]:
        return {"source": self._source}

    def splits(self, case: Case) -> list[Split]:
        labels = case.splits or ([_SPLIT] if case.has_model else both_ways(_SPLIT))
        return labelled(labels, [_SPLIT], lambda _: self._split(case))

    def _split(self, case: Case) -> Split:
        environment, pools = self._environment, [pool[: case.demonstrations] for pool in self._train.values()]
        return Split(
            _SPLIT,
            Experience("train", "demos" if environment.demonstrator else "random games", partial(shuffled, pools)),
            self._tasks(_SPLIT, environment.test),
            list({**environment.train, **environment.test}),
            examples=lambda task, _: [each for id, each in self._won(task.domain, case.steps) if id != task.id][:1],
            reader=environment.reader,
            manual=environment.manual,
            can_be_lost=True,
        )

    def _tasks(self, split: str, values: Mapping[str, Sequence[Any]]) -> list[_Task]:
        numbered = ((agent, *each) for agent in values for each in enumerate(values[agent]))
        return [_Task(f"{split}/{agent}/{n}", agent, value, self._environment) for agent, n, value in numbered]

    def _won_games(self, agent: str, steps: int) -> list[tuple[str, Example]]:
        tried = self._train.get(agent, [])[:_EXAMPLES_TRIED]
        played = ((task.id, demonstrated(*task.begin(0, steps))) for task in tried)
        return sorted(((id, example) for id, example in played if example), key=lambda each: len(each[1].steps))


def load(path: Path) -> Custom:
    """The file is imported by name, as workers must find its classes again."""
    source = digest(read_text(path))
    sys.path.append(str(path.absolute().parent))
    if "." in path.stem or not path.samefile(getattr(module := import_module(path.stem), "__file__", None) or "."):
        raise InputError(f"Python cannot import {path} by its name, which has a dot or is another module's. Rename it.")
    if not isinstance(environment := getattr(module, "environment", None), Environment):
        raise InputError(f"{path} must set `environment` to a memco.bench.environment.Environment.")
    return Custom(environment, source)
