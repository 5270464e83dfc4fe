"""The official engine, alfworld 0.4.2, behind the same protocol as ours. Use processes with it, never threads."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, ClassVar
from unittest import mock

import msgspec

from memco.bench.alfworld.task import TASK_PREFIX, GameText, blaming, read_json, split_goal
from memco.bench.alfworld.wording import Wording, in_old_wording, phrasing_for
from memco.bench.game import Turn
from memco.errors import InputError, MemcoError
from memco.extras import missing


class OfficialEngine:
    """Plays a game file. All instances share the process's one env, so only the one last reset can step."""

    _playing: ClassVar["OfficialEngine | None"] = None

    def __init__(self, path: Path, wording: Wording | None = None) -> None:
        self._path = path
        with blaming(path):
            text = read_json(path, GameText)
            self._goal, _ = split_goal(text.grammar)
        if wording is not None:
            phrasing_for(wording)
        self._env = _shared_env()
        self._text = text if wording is None else _reworded(text, wording, self._goal)

    @property
    def goal(self) -> str:
        return self._goal

    def reset(self) -> Turn:
        OfficialEngine._playing = None
        with blaming(self._path), _contained():
            try:
                self._env.load(msgspec.structs.asdict(self._text))
                state = self._env.reset()
            except (Exception, SystemExit) as error:
                # Its parsers share no error type, and the planner's calls sys.exit.
                raise InputError(f"the official engine rejects it: {error!r}") from error
        OfficialEngine._playing = self
        _, _, after_banner = state.feedback.partition("\n\n")
        return _turn(after_banner.partition(f"\n\n{TASK_PREFIX}")[0], state)

    def step(self, action: str) -> Turn:
        if OfficialEngine._playing is not self:
            raise MemcoError("the official engine plays one game at a time in a process: reset this game first")
        state, _, _ = self._env.step(action)
        return _turn(state.feedback, state)


def _turn(observation: str, state: Any) -> Turn:
    return Turn(observation, tuple(state["admissible_commands"]), bool(state["won"]))


def _reworded(text: GameText, wording: Wording, goal: str) -> GameText:
    """The new wording comes from the package's own files, so that it is a true reference for ours."""
    if wording == "old":
        return GameText(*in_old_wording(text.pddl_domain, text.grammar), text.pddl_problem)
    from alfworld.info import ALFRED_PDDL_PATH, ALFRED_TWL2_PATH

    domain, grammar = (Path(path).read_text(encoding="utf-8") for path in (ALFRED_PDDL_PATH, ALFRED_TWL2_PATH))
    escaped = msgspec.json.encode(goal).decode()[1:-1]
    return GameText(domain, grammar.replace("UNKNOWN GOAL.", escaped), text.pddl_problem)


@cache
def _shared_env() -> Any:
    """One env a process, as each new one leaks 34 MB."""
    try:
        with _contained():
            from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
            from textworld import EnvInfos
            from textworld.envs import PddlEnv

            return AlfredDemangler(PddlEnv(EnvInfos(won=True, admissible_commands=True)))
    except ImportError as error:
        raise missing("alfworld", f"The official engine ({error})") from error


@contextmanager
def _contained() -> Iterator[None]:
    """Undo its side effects: the import sets ALFWORLD_DATA, and loading replaces sys.argv and sys.stdout."""
    with mock.patch.dict(os.environ), mock.patch.object(sys, "argv", sys.argv), redirect_stdout(sys.stderr):
        yield
