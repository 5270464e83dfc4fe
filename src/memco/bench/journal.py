"""The folder of a run: what was asked for, a line for every trial and cost so far, and the finished cells."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from memco.bench.findings import Cell, Findings, Outcome
from memco.bench.model.cache import ReplyCache
from memco.bench.trials import Cost, Trial, Usage, Work
from memco.errors import InputError
from memco.files import write_whole, writing

Line = TypeVar("Line")

_OPTIONS, _TRIALS, _COSTS, _CELLS, _REPLIES = "run.json", "episodes.jsonl", "costs.jsonl", "cells.json", "replies.db"


class _Finished(msgspec.Struct):
    title: str = ""
    cells: list[Cell] = []


class Journal:
    """Runs may share a folder if their `options` are the same: these are what all its cases have in common."""

    def __init__(self, folder: Path, options: dict[str, Any], cache: Path | None = None) -> None:
        self.folder, self.cache, self.benchmark = folder, cache or folder / _REPLIES, options.get("benchmark", "")
        described, wanted = folder / _OPTIONS, msgspec.json.format(msgspec.json.encode(options))
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        if not described.exists():
            ours = [folder / name for name in (_TRIALS, _COSTS, _CELLS)]
            if any(path.exists() and path.name != _REPLIES for path in [*ours, *folder.glob("*.db")]):
                raise InputError(f"{folder} holds files that are not from a run. Name an empty folder.")
            write_whole(described, [wanted])
        elif wanted != described.read_bytes():
            raise InputError(f"{folder} holds a run with other options (see {described.name}). Name another folder.")
        for log in (folder / _TRIALS, folder / _COSTS):
            with writing(log), log.open("a+b") as file:
                file.seek(0)
                file.truncate(file.read().rfind(b"\n") + 1)  # a last line that was cut off is played again
        self._trials = _trials(folder)

    def trial(self, conditions: str, seed: int, agent: str, task: str) -> Trial | None:
        return self._trials.get((conditions, seed, agent, task))

    def add(self, trials: Sequence[Trial], costs: Sequence[Cost]) -> None:
        for name, lines in ((_TRIALS, trials), (_COSTS, costs)):
            with writing(self.folder / name), (self.folder / name).open("ab") as log:
                log.write(msgspec.json.Encoder().encode_lines(lines))
        self._trials.update({_key(trial): trial for trial in trials})

    def finish(self, title: str, cells: Sequence[Cell]) -> list[Outcome]:
        """Adds the cells to those of earlier runs, in place of any that answered the same question."""
        before = _finished(self.folder)
        kept = {(c.group, c.case, c.split, c.policy, c.arm, c.steps, c.experience): c for c in [*before.cells, *cells]}
        write_whole(self.folder / _CELLS, [msgspec.json.encode(_Finished(title or before.title, list(kept.values())))])
        return _outcomes(self.folder, cells, self._trials)


def holds_replies(folder: Path) -> bool:
    return (folder / _REPLIES).exists() and len(ReplyCache(folder / _REPLIES)) > 0


def findings(folder: Path) -> Findings:
    if not (finished := _finished(folder)).cells:
        raise InputError(f"{folder} holds no finished run. Name the --out folder of `memco bench`.")
    return Findings(folder, finished.title, _outcomes(folder, finished.cells, _trials(folder)))


_Trials = dict[tuple[str, int, str, str], Trial]


def _key(trial: Trial) -> tuple[str, int, str, str]:
    return trial.conditions, trial.seed, trial.agent, trial.task


def _trials(folder: Path) -> _Trials:
    return {_key(trial): trial for trial in _lines(folder / _TRIALS, Trial)}


def _lines(log: Path, kind: type[Line]) -> list[Line]:
    try:
        return msgspec.json.Decoder(kind).decode_lines(log.read_bytes().rpartition(b"\n")[0])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{log} is damaged ({error}). Delete it, and run the benchmark again.") from error


def _finished(folder: Path) -> _Finished:
    if not (path := folder / _CELLS).exists():
        return _Finished()
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Finished)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged ({error}). Delete it, and run the benchmark again.") from error


def _outcomes(folder: Path, cells: Sequence[Cell], trials: _Trials) -> list[Outcome]:
    costs: dict[str, dict[Work, Cost]] = defaultdict(dict)
    for cost in _lines(folder / _COSTS, Cost):
        total = costs[cost.conditions].get(cost.work) or Cost(cost.conditions, cost.work, 0, 0.0, Usage())
        sums = total.count + cost.count, total.seconds + cost.seconds, total.usage + cost.usage
        costs[cost.conditions][cost.work] = Cost(cost.conditions, cost.work, *sums)
    try:
        return [
            Outcome(
                cell,
                [trials[cell.conditions, seed, *pairing] for seed in cell.seeds for pairing in cell.pairings],
                costs[cell.source] | costs[cell.conditions],
            )
            for cell in cells
        ]
    except KeyError:
        raise InputError(f"{folder / _TRIALS} lacks trials of the run. Run the benchmark again.") from None
