"""The splits of `memco bench textworld`. Each family of games has an agent and a memory of its own."""

import random
from functools import cache, partial
from importlib.metadata import version

from memco.bench.cases import Case
from memco.bench.game import Example, demonstrated
from memco.bench.splits import Experience, Split, Task, labelled
from memco.bench.textworld.engine import TITLE, Setting
from memco.extras import require

_GAMES = 100  # of a split
_TRAIN = range(900)
_UNSEEN = range(20_000, 20_000 + _GAMES)  # the first of the simulator's seeds for its test fold
_HELD_OUT = range(_TRAIN.stop, _TRAIN.stop + _GAMES)  # the last for its train fold
_SPLITS = {
    "cooking": ("cookingworld", "test", _UNSEEN),
    "tidying": ("twc", "train", _HELD_OUT),
    "tidying_unseen": ("twc", "test", _UNSEEN),
    "coin": ("coin", "test", _UNSEEN),
    "orders": ("peckingorder", "test", _UNSEEN),
}


class TextWorld:
    def __init__(self) -> None:
        require("textworld", TITLE)

    def inputs(self) -> dict[str, object]:
        return {"simulator": version("textworld-express")}

    def splits(self, case: Case) -> list[Split]:
        names = list(_SPLITS)
        return labelled(
            case.splits or names[: 1 if case.has_model else None], names, partial(_split, case.demonstrations)
        )


def _split(count: int, name: str) -> Split:
    family, fold, numbers = _SPLITS[name]
    return Split(
        name,
        Experience(family, "simulator's paths", partial(_lessons, family, count)),
        [Setting(family, fold, number) for number in numbers],
        [family],
        examples=_examples,
        can_be_lost=True,
    )


def _lessons(family: str, count: int, seed: int) -> list[Setting]:
    """A smaller count takes the first of a larger one's."""
    return [Setting(family, "train", number) for number in random.Random(seed).sample(_TRAIN, len(_TRAIN))[:count]]


def _examples(task: Task, seed: int) -> list[Example]:
    """A game is never its own example."""
    first, second = (Setting(task.domain, "train", number) for number in _TRAIN[:2])
    return _example(second if task.id == first.id else first)


@cache
def _example(setting: Setting) -> list[Example]:
    return list(filter(None, [demonstrated(*setting.begin(0, 0))]))
