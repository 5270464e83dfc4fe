"""The splits of `memco bench scienceworld`. Each family of tasks has an agent."""

from functools import cache, cached_property, partial
from pathlib import Path

from memco.bench.cases import Case
from memco.bench.game import Example, ExampleStep
from memco.bench.scienceworld.engine import MANUAL
from memco.bench.scienceworld.partition import Variation, read_partition
from memco.bench.scienceworld.recordings import recording
from memco.bench.scienceworld.simulator import FULL_SCORE, simulator
from memco.bench.splits import Experience, Split, Task, by_domain, labelled, shuffled
from memco.digests import digest
from memco.errors import InputError
from memco.reading import PhraseReader

NAMES = ("test", "dev")
_DEV = 2  # variations of each task, as many as the paper tests on
_EXAMPLE = "find-plant"  # about ten steps, where most tasks' paths would fill a small model's context


class ScienceWorld:
    def __init__(self, data: Path) -> None:
        self._path = data if data.is_file() else data / "partition.json"
        self._train, self._test = read_partition(self._path)
        self._example = cache(_example)

    def inputs(self) -> dict[str, object]:
        return {"partition": str(self._path.resolve()), "variations": digest([self._train, self._test])}

    def splits(self, case: Case) -> list[Split]:
        return labelled(case.splits or ["test"], NAMES, partial(self._split, case.demonstrations))

    def _split(self, count: int, name: str) -> Split:
        if not (tasks := self._test if name == "test" else self._dev):
            raise InputError(f"{self._path} leaves no variation for the split {name!r}.")
        # By number, so that a few demonstrations cover all of a family's tasks.
        pools = [sorted(pool, key=lambda each: each.number)[:count] for pool in by_domain(self._train).values()]
        return Split(
            name,
            Experience("train", "simulator's paths", partial(shuffled, pools)),
            tasks,
            list(by_domain([*self._train, *self._test])),
            examples=self._examples,
            reader=PhraseReader(),
            manual=MANUAL,
            can_be_lost=True,
            full_score=FULL_SCORE,
        )

    @cached_property
    def _dev(self) -> list[Variation]:
        given = [*self._train, *self._test]
        families = {each.task: each.domain for each in given}
        dev = [Variation(families[task], task, n) for task in families for n in simulator().dev_variations(task, _DEV)]
        return [each for each in dev if each not in given]

    def _examples(self, task: Task, seed: int) -> list[Example]:
        """A variation is never its own example."""
        return [self._example(1 if task.id == f"{_EXAMPLE}/0" else 0)]


def _example(variation: int) -> Example:
    played = recording(_EXAMPLE, variation)
    opening, *replies = (turn.observation for turn in played.turns)
    steps = tuple(ExampleStep("", *step) for step in zip(played.actions, replies, strict=True))
    return Example(played.goal, opening, steps)
