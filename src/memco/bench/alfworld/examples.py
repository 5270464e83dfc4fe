"""The worked example in a model's prompt: a demonstration on a train game of the task's type, as in the paper."""

from collections.abc import Sequence

from memco.bench.alfworld.lessons import OfficialGame
from memco.bench.game import Example, demonstrated
from memco.errors import InputError

_TRIED = 30  # train games of a type, of which the one that is shortest to tell is shown
_STEPS = 30  # the paper's budget, and not the case's: every budget shows one example, and so shares replies
_SEARCHING = ("go to ", "open ", "examine ")


def task_type(task_id: str) -> str:
    return task_id.split("/")[1].partition("-")[0]


def worked_example(kind: str, train: Sequence[OfficialGame], seed: int) -> Example:
    games = [game for game in train if task_type(game.id) == kind]
    won = [example for game in games[:: len(games) // _TRIED + 1] if (example := _play(game, seed))]
    if not won:
        raise InputError(f"A model needs a worked example, and no train game of the type {kind} gave one.")
    return min(won, key=lambda example: len(example.opening) + sum(len(step.observation) for step in example.steps))


def _play(lesson: OfficialGame, seed: int) -> Example | None:
    if not (example := demonstrated(*lesson.begin(seed, _STEPS))) or lesson.nonsense:
        return example
    return example.thinking(_thoughts([step.action for step in example.steps]))


def _thoughts(actions: Sequence[str]) -> list[str]:
    """At the start and after each step of the task itself, what is left to do. It tells nothing that is yet unseen."""
    thoughts = [""] * len(actions)
    milestones = [at for at, action in enumerate(actions) if not action.startswith(_SEARCHING)]
    for done, at in enumerate([-1, *milestones[:-1]]):
        left = ", then ".join(_in_general(actions[each]) for each in milestones[done:])
        thoughts[at + 1] = f"{'Now' if done else 'To do the task,'} I need to {left}."
    return thoughts


def _in_general(action: str) -> str:
    words = [word for word in action.partition(" from ")[0].split() if not word.isdigit()]
    return f"find a {words[1]} and {words[0]} it" if len(words) == 2 else " ".join(words)
