"""The splits of `memco bench pddl`. Each domain has an agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from memco.bench.cases import Case
from memco.bench.game import Example, ExampleStep
from memco.bench.pddl.data import Problem, list_problems
from memco.bench.splits import Experience, Split, Task, both_ways, labelled, shuffled
from memco.errors import InputError
from memco.reading import FactsReader

NAMES = ("paper", "heldout")
_SLACK = 2  # a held-out problem may take this many times the steps of its reference plan


@dataclass
class Pddl:
    root: Path

    def __post_init__(self) -> None:
        self._problems = list_problems(self.root)
        self._domains = list(dict.fromkeys(problem.domain for problem in self._problems))

    def inputs(self) -> dict[str, object]:
        return {"problems": str(self.root.resolve())}

    def splits(self, case: Case) -> list[Split]:
        labels = case.splits or (["heldout"] if case.has_model else both_ways(*NAMES))
        return labelled(labels, NAMES, partial(self._split, case.demonstrations))

    def _split(self, count: int, name: str) -> Split:
        if name == "paper":
            train, tasks, overlap, budgets = self._problems, self._problems, "the test problems", {}
        else:
            train, tasks = ([each for each in self._problems if each.index % 2 == odd] for odd in (0, 1))
            budgets, overlap = {each.id: _SLACK * len(each.plan) for each in tasks if each.plan}, "other problems"
        if not tasks:
            raise InputError("The split 'heldout' needs a domain with at least two problems.")
        pools = [[each for each in train if each.domain == domain][:count] for domain in self._domains]
        sources = sorted({"plans" if problem.plan else "random walks" for pool in pools for problem in pool})

        def examples(task: Task, seed: int) -> list[Example]:
            return _examples([each for each in train if each.domain == task.domain and each.id != task.id])

        experience = Experience(name, f"{' or '.join(sources)}, {overlap}", partial(shuffled, pools))
        return Split(name, experience, tasks, self._domains, examples=examples, reader=FactsReader(), budgets=budgets)


def _examples(problems: Sequence[Problem]) -> list[Example]:
    """The shortest plan, played."""
    if not (planned := [(problem.plan, problem) for problem in problems if problem.plan]):
        return []
    plan, problem = min(planned, key=lambda each: len(each[0]))
    game = problem.game(0)
    opening = game.reset().observation
    steps = tuple(ExampleStep("", action, game.step(action).observation) for action in plan)
    return [Example(game.goal, opening, steps)]
