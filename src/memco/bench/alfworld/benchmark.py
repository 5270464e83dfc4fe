"""The splits of `memco bench alfworld`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import msgspec

from memco.bench.alfworld import limits
from memco.bench.alfworld.data import GameFile, list_games, paper_partition
from memco.bench.alfworld.examples import task_type, worked_example
from memco.bench.alfworld.lessons import OfficialGame, by_room, draw
from memco.bench.alfworld.limits import Limits
from memco.bench.alfworld.rooms import ROOMS
from memco.bench.alfworld.wording import PHRASINGS, Wording
from memco.bench.cases import Case
from memco.bench.choices import EngineName
from memco.bench.game import Example
from memco.bench.splits import Experience, Split, Task, both_ways, labelled
from memco.errors import InputError
from memco.files import read_lines

NAMES = ("valid_unseen", "valid_seen", "paper_unseen", "paper_seen", "nonsense", "trace", "empty")
TRACE = Path("traces", "alfworld-qwen2.5-14b.jsonl")
GOALS = Path("human-goals.jsonl")


def find_beside(data: Path | None, file: Path) -> Path | None:
    """A file, if it lies in the data folder or beside it."""
    named = data or os.environ.get("ALFWORLD_DATA")
    folders = [Path(named), Path(named).absolute().parent] if named else []
    return next((folder / file for folder in folders if (folder / file).is_file()), None)


class _TracedStep(msgspec.Struct):
    action: str


class _TracedGame(msgspec.Struct):
    game: str
    steps: list[_TracedStep]


@dataclass
class Alfworld:
    root: Path
    wording: Wording
    engine: EngineName
    trace: Path | None
    goals: Path | None = None

    def __post_init__(self) -> None:
        self._files = cache(lambda split: list_games(self.root, split))
        self._games = cache(lambda split: self._tasks(self._files(split)))
        self._limits = Limits(self._games, self.goals)
        self._example = cache(self._worked_example)

    def inputs(self) -> dict[str, object]:
        files = {"games": str(self.root.resolve()), "trace": str(self.trace.resolve()) if self.trace else None}
        return {"engine": self.engine, "wording": self.wording, **files}

    def splits(self, case: Case) -> list[Split]:
        every = both_ways(*[name for name in NAMES if name != "trace" or self.trace])
        labels = case.splits or (["paper_unseen"] if case.has_model else every)
        return labelled(labels, NAMES + limits.NAMES, partial(self._split, case))

    def _split(self, case: Case, name: str) -> Split:
        if name in limits.NAMES:
            return Split(name, *self._limits.parts(name, case), examples=partial(self._examples, self.wording, False))
        experience, tasks = self._parts(name, case.demonstrations)
        examples = partial(self._examples, tasks[0].wording, tasks[0].nonsense)
        return Split(name, experience, tasks, ROOMS, examples=examples)

    def _parts(self, name: str, count: int) -> tuple[Experience, list[OfficialGame]]:
        """`count` is the train games of each room type."""
        match name:
            case "valid_unseen" | "valid_seen":
                return _drawn("random", self._games("train"), count), self._games(name)
            case "paper_unseen" | "paper_seen":
                first = [pool[:count] for pool in by_room(self._partition("train"))]
                tasks = self._partition(name.replace("paper", "valid"))
                return Experience("paper", "demos, paper", partial(draw, first, count)), tasks
            case "nonsense":
                train, tasks = (
                    [replace(game, nonsense=True) for game in self._games(split)] for split in ("train", "valid_unseen")
                )
                return _drawn("nonsense", train, count), tasks
            case "trace":
                lessons = self._replays
                tasks = [replace(task, wording=lessons[0].wording) for task in self._games("valid_seen")]
                return Experience("trace", "replays", lambda _: lessons), tasks
        return Experience("empty", "none", lambda _: []), self._games("valid_unseen")

    def _examples(self, wording: Wording, nonsense: bool, task: Task, seed: int) -> list[Example]:
        """The seed draws the nonsense words. Otherwise there is one example a type, so seeds share replies."""
        return [self._example(task_type(task.id), wording, nonsense, seed if nonsense else 0)]

    def _worked_example(self, kind: str, wording: Wording, nonsense: bool, seed: int) -> Example:
        train = [replace(game, wording=wording, nonsense=nonsense) for game in self._games("train")]
        return worked_example(kind, train, seed)

    def _tasks(self, games: Sequence[GameFile]) -> list[OfficialGame]:
        return [OfficialGame(game.id, game.room, game.path, self.wording, self.engine) for game in games]

    def _partition(self, split: str) -> list[OfficialGame]:
        return self._tasks(paper_partition(self._files(split), split))

    @cached_property
    def _replays(self) -> list[OfficialGame]:
        """The trace's episodes, in the wording that its commands use."""
        if self.trace is None:
            raise InputError("The split 'trace' needs a file of recorded episodes: give --trace FILE.")
        games = {task.id: task for split in ("train", "valid_unseen") for task in self._games(split)}
        scripts = []
        for place, traced in read_lines(self.trace, _TracedGame):
            if traced.game not in games:
                raise InputError(f"{place}: {traced.game!r:.200} is no train or valid_unseen game.")
            scripts.append((games[traced.game], tuple(step.action for step in traced.steps)))
        if not scripts:
            raise InputError(f"{self.trace} holds no episodes.")
        verbs = [action.partition(" ")[0] for _, script in scripts for action in script]
        wording = max(PHRASINGS, key=lambda each: verbs.count(PHRASINGS[each].put.partition(" ")[0]))
        return [replace(game, wording=wording, script=script) for game, script in scripts]


def _drawn(name: str, games: Sequence[OfficialGame], count: int) -> Experience:
    return Experience(name, "demos, random", partial(draw, by_room(games), count))
