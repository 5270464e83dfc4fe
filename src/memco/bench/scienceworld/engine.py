"""One variation of a task as a game."""

from functools import cached_property

from memco.bench.game import Manual, Turn
from memco.bench.scienceworld.simulator import FULL_SCORE, simulator

_FORMS = (
    *(f"{verb} {{}}" for verb in ("go to", "open", "close", "pick up", "put down", "look at", "look in", "read")),
    *(f"{verb} {{}}" for verb in ("activate", "deactivate", "disconnect", "mix", "eat", "flush", "focus on")),
    *("move {} to {}", "pour {} into {}", "dunk {} into {}", "connect {} to {}", "use {} on {}"),
)
MANUAL = Manual(
    rules=(
        f"{Manual().rules} These commands take names: {', '.join(_FORMS).replace('{}', 'NAME')}. "
        "Focus only on what the task tells you to, or you lose. If you are asked for a number, reply with the number."
    ),
    task="{opening}\n{goal}",
    forms=_FORMS,
)


class Engine:
    """When an action is ambiguous, the simulator asks for a number and lists the numbers. The answer is a step."""

    def __init__(self, task: str, variation: int) -> None:
        self._variation, self._score = (task, variation), 0

    @cached_property
    def goal(self) -> str:
        return simulator().load(*self._variation)

    def reset(self) -> Turn:
        self.goal = simulator().load(*self._variation)
        return self.step("look around")._replace(reward=None)

    def step(self, action: str) -> Turn:
        before = self._score
        observation, self._score = simulator().step(action)
        score = self._score
        return Turn(observation, simulator().actions(), score >= FULL_SCORE, score, score < 0, score - before)
