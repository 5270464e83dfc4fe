"""Reads which variations are for training and which for testing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from memco.bench.game import Demonstrator, Game, Script
from memco.bench.scienceworld.engine import Engine
from memco.bench.scienceworld.recordings import Playback, recording
from memco.bench.scienceworld.simulator import simulator
from memco.errors import InputError
from memco.files import read_text


@dataclass(frozen=True)
class Variation:
    domain: str
    task: str
    number: int

    @property
    def id(self) -> str:
        return f"{self.task}/{self.number}"

    def game(self, seed: int) -> Game:
        return Engine(self.task, self.number)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        """The simulator's path is played whole, whatever the budget."""
        played = recording(self.task, self.number)
        return Playback(played), Script(iter(played.actions)), len(played.actions)


class _Entry(msgspec.Struct):
    family: int | str
    task_name: str
    variation: int
    split: Literal["train", "test"]


def read_partition(path: Path) -> tuple[list[Variation], list[Variation]]:
    """The train variations and the test variations."""
    try:
        entries = msgspec.json.decode(read_text(path), type=list[_Entry], strict=False)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}.") from error
    _check(entries, path)
    train, test = (
        [Variation(f"family-{each.family}", each.task_name, each.variation) for each in entries if each.split == split]
        for split in ("train", "test")
    )
    return train, test


def _check(entries: list[_Entry], path: Path) -> None:
    named = {entry.task_name for entry in entries}
    counts = {task: simulator().variations(task) for task in simulator().task_names() if task in named}
    seen = set()
    for number, entry in enumerate(entries, 1):
        place, task = f"{path}, entry {number}", entry.task_name
        if task not in counts:
            raise InputError(f"{place}: ScienceWorld has no task {task!r}.")
        if entry.variation not in range(counts[task]):
            raise InputError(f"{place}: the variations of {task} are 0 to {counts[task] - 1}, not {entry.variation}.")
        if (task, entry.variation) in seen:
            raise InputError(f"{place}: variation {entry.variation} of {task} is given twice.")
        seen.add((task, entry.variation))
