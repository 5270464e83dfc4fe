"""A task, and how to load one from an official game file."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from memco.bench.alfworld.problem import read_problem, squeezed, without_comments
from memco.bench.alfworld.wording import PHRASINGS, Phrasing, Wording, in_old_wording, phrasing_of
from memco.bench.alfworld.world import Objective, World
from memco.errors import InputError

TASK_PREFIX = "Your task is to: "

# The engine has the official rules built in, so it must refuse a file that brings others. These are digests of the
# official texts in the old wording, without layout, comments and goal. The second domain cannot clean in a SinkType.
_DOMAINS = frozenset({"f66e808357218e61", "2ad58b385ffbb20a"})
_GRAMMAR = "ea71b6991e3f390c"

_GOAL = re.compile(rf'"{TASK_PREFIX}(.*)"')

_Record = TypeVar("_Record", bound=msgspec.Struct)


class Task(NamedTuple):
    goal: str
    world: World
    objective: Objective
    phrasing: Phrasing

    @property
    def wording(self) -> Wording:
        """For a file that mixes the wordings, the one of its commands."""
        return "new" if self.phrasing.put == PHRASINGS["new"].put else "old"


class GameText(msgspec.Struct, frozen=True):
    pddl_domain: str
    grammar: str
    pddl_problem: str


def load(path: Path) -> Task:
    """Read a game.tw-pddl file."""
    with blaming(path):
        text = read_json(path, GameText)
        goal, grammar = split_goal(text.grammar)
        return Task(goal, *read_problem(text.pddl_problem), _checked_phrasing(text.pddl_domain, grammar))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turn whatever is wrong with a game file into an error that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read the game {path}: {error.strerror}") from error
    except (InputError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise InputError(f"cannot load the game {path}: {error}") from error
    except RecursionError:
        raise InputError(f"cannot load the game {path}: it is nested too deeply") from None


def read_json(path: Path, record: type[_Record]) -> _Record:
    return msgspec.json.decode(path.read_bytes().decode("utf-8-sig"), type=record)


def split_goal(grammar: str) -> tuple[str, str]:
    """The goal sentence, and the grammar without it."""
    found = _GOAL.search(grammar)
    if not found:
        raise InputError(f"its grammar has no {TASK_PREFIX!r} line")
    return msgspec.json.decode(f'"{found[1]}"', type=str), grammar[: found.start(1)] + grammar[found.end(1) :]


@lru_cache
def _checked_phrasing(domain: str, grammar: str) -> Phrasing:
    old_domain, old_grammar = in_old_wording(domain, grammar)
    if _digest(without_comments(old_domain)) not in _DOMAINS:
        raise InputError("its domain is not ALFWorld's, so only the official engine can play it")
    if _digest(old_grammar) != _GRAMMAR:
        raise InputError("its grammar is not ALFWorld's, so only the official engine can play it")
    return phrasing_of(grammar)


def _digest(text: str) -> str:
    return hashlib.blake2b(squeezed(text).encode(), digest_size=8).hexdigest()
