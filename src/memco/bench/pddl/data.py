"""List the problems in a folder, each with its reference plan."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from memco.bench.game import Demonstrator, Game, Script, Turn
from memco.bench.pddl.engine import Engine
from memco.bench.pddl.parsing import load
from memco.bench.pddl.strips import action_text
from memco.errors import InputError
from memco.files import read_lines

DOMAIN_FILE = "domain.pddl"
PLANS_FILE = "plans.jsonl"
_PROBLEMS_FOLDER = "problems"


@dataclass(frozen=True)
class Problem:
    """`index` is its place among the sorted file names of its domain: AgentBoard's `problem_index`."""

    id: str
    domain: str
    index: int
    domain_path: Path
    path: Path
    plan: tuple[str, ...] | None = None

    def game(self, seed: int) -> Game:
        return Engine(load(self.domain_path, self.path))

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        """With no plan, a random walk still shows what actions need and do."""
        if self.plan is None:
            return self.game(seed), _Wanderer(random.Random(f"{seed} {self.id}")), steps
        return self.game(seed), Script(iter(self.plan)), len(self.plan)


class _Wanderer:
    """Takes the least tried sort of action, so that rare ones are seen too."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._tried = rng, Counter[str]()

    def act(self, turn: Turn) -> str:
        shuffled = self._rng.sample(turn.actions or (), len(turn.actions or ()))
        action = min(shuffled, key=lambda each: self._tried[each.partition(" ")[0]], default="")
        self._tried[action.partition(" ")[0]] += 1
        return action


class _Plan(msgspec.Struct):
    """It names its problem by `file`, by `problem_index` or by both."""

    domain: str
    plan: list[str]
    file: str | None = None
    problem_index: int | None = None

    def is_for(self, problem: Problem) -> bool:
        by_file = self.file in (None, problem.path.name, problem.path.stem)
        return self.domain == problem.domain and by_file and self.problem_index in (None, problem.index)


def list_problems(data: Path) -> list[Problem]:
    """The problems of a domain folder, or of a folder of them, by domain and index.

    Every file is read and every plan played here, so that a fault stops a run before it starts.
    """
    try:
        return [problem for folder in _domain_folders(data) for problem in _with_plans(_problems_in(folder), folder)]
    except OSError as error:
        raise InputError(f"{error.filename or data} cannot be read ({error.strerror}).") from error


def _domain_folders(data: Path) -> list[Path]:
    root = data.expanduser().resolve()
    if (root / DOMAIN_FILE).is_file():
        return [root]
    if folders := [folder for folder in _listing(root) if (folder / DOMAIN_FILE).is_file()]:
        return folders
    cause = "holds no PDDL domain" if root.is_dir() else "is not a folder"
    raise InputError(f"{data} {cause}. Name a folder that holds {DOMAIN_FILE}, or a folder of such folders.")


def _problems_in(folder: Path) -> list[Problem]:
    paths = _problem_files(folder / _PROBLEMS_FOLDER) or _problem_files(folder)
    if not paths:
        raise InputError(f"{folder} holds no problems. Put .pddl files in {_PROBLEMS_FOLDER}/ or beside {DOMAIN_FILE}.")
    for path in paths:
        load(folder / DOMAIN_FILE, path)
    return [
        Problem(f"{folder.name}/{path.stem}", folder.name, index, folder / DOMAIN_FILE, path)
        for index, path in enumerate(paths)
    ]


def _problem_files(folder: Path) -> list[Path]:
    return [path for path in _listing(folder) if path.suffix.lower() == ".pddl" and path.name.lower() != DOMAIN_FILE]


def _listing(folder: Path) -> list[Path]:
    """Sorted by name as text, since Windows sorts paths without regard to case. Hidden files are left out."""
    paths = folder.iterdir() if folder.is_dir() else ()
    return sorted((path for path in paths if not path.name.startswith(".")), key=lambda path: path.name)


def _with_plans(problems: list[Problem], folder: Path) -> list[Problem]:
    plans: dict[Problem, tuple[str, ...]] = {}
    for place, record in _plans_for(folder):
        problem = _problem_of(record, problems, place)
        if problem in plans:
            raise InputError(f"{place}: {problem.id} already has a plan.")
        plans[problem] = tuple(map(action_text, record.plan))
        _check_plan(problem, plans[problem], place)
    return [replace(problem, plan=plans.get(problem)) for problem in problems]


def _plans_for(folder: Path) -> Iterator[tuple[str, _Plan]]:
    """From the domain's own plans file, else from the one beside its folder, which other domains share."""
    for path in (folder / PLANS_FILE, folder.parent / PLANS_FILE):
        if path.is_file():
            for place, record in read_lines(path, _Plan):
                if record.domain == folder.name or path.parent == folder:
                    yield place, record
            return


def _problem_of(record: _Plan, problems: list[Problem], place: str) -> Problem:
    named = {"file": record.file, "problem_index": record.problem_index}
    given = [f"{field} {value!r}" for field, value in named.items() if value is not None]
    if not given:
        raise InputError(f"{place}: a plan needs `file` or `problem_index`.")
    if problem := next(filter(record.is_for, problems), None):
        return problem
    raise InputError(f"{place}: no problem has the domain {record.domain!r} and {' and '.join(given)}.")


def _check_plan(problem: Problem, plan: tuple[str, ...], place: str) -> None:
    game = problem.game(0)
    turn = game.reset()
    for number, action in enumerate(plan, 1):
        if action not in (turn.actions or ()):
            raise InputError(f"{place}: step {number} of the plan for {problem.id}, {action:.200}, is not applicable.")
        turn = game.step(action)
    if not turn.won:
        raise InputError(f"{place}: the plan for {problem.id} ends before its goal holds.")
