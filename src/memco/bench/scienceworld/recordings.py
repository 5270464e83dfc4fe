"""The simulator's own paths, played once and kept in the user's cache for every seed and run."""

import lzma
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from memco.bench.game import Outage, Turn
from memco.bench.scienceworld.engine import Engine
from memco.bench.scienceworld.simulator import simulator

_FORMAT = 1  # raise it when a Turn, or what the engine puts in one, changes
_PRESET = 1  # quick, with a window that reaches back to the last step's list of actions


class Recording(msgspec.Struct, frozen=True):
    """There is one more turn than actions: the opening."""

    goal: str
    actions: list[str]
    turns: list[Turn]


class Playback:
    """A game that goes as it was recorded."""

    def __init__(self, recording: Recording) -> None:
        self.goal, self._recording = recording.goal, recording

    def reset(self) -> Turn:
        self._turns = iter(self._recording.turns)
        return next(self._turns)

    def step(self, action: str) -> Turn:
        return next(self._turns)


def recording(task: str, variation: int) -> Recording:
    """Workers that want the same one wait for the first, as each would find another path."""
    from filelock import FileLock

    path = _folder() / f"{task}-{variation}.xz"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            with suppress(FileNotFoundError, lzma.LZMAError, msgspec.DecodeError):  # a damaged one is played again
                return msgspec.msgpack.decode(lzma.decompress(path.read_bytes()), type=Recording)
            played = _play(task, variation)
            path.write_bytes(lzma.compress(msgspec.msgpack.encode(played), preset=_PRESET))
            return played
    except OSError as error:
        raise Outage(f"Demonstrations cannot be kept in {path.parent}: {error.strerror}.") from error


def _folder() -> Path:
    return user_cache_path("memco") / f"scienceworld-{version('scienceworld')}-{_FORMAT}"


def _play(task: str, variation: int) -> Recording:
    """A path often goes on after the task is done."""
    path, game = simulator().gold_path(task, variation), Engine(task, variation)
    turns = [game.reset()]
    for action in path:
        turns.append(game.step(action))
        if turns[-1].is_over:
            break
    return Recording(game.goal, path[: len(turns) - 1], turns)
