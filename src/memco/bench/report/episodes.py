"""Every episode, for the viewer. Cells share trials, trials share logs and logs share steps, so each is kept once."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from memco.bench.report.comparisons import Comparison
from memco.bench.trials import LoggedStep, Trial

_T = TypeVar("_T", bound=Hashable)
_CONFIDENCE_DIGITS = 3  # as many as the viewer shows


class _Numbering(dict[_T, int], Generic[_T]):
    """Numbers its keys in the order that they are first looked up."""

    def __missing__(self, key: _T) -> int:
        self[key] = len(self)
        return len(self) - 1


def tabulate(comparisons: Sequence[Comparison]) -> dict[str, object]:
    """Tables that refer to one another by row number. They are stored by column, which compresses better."""
    strings, steps, logs = _Numbering[str](), _Numbering[LoggedStep](), _Numbering[tuple[LoggedStep, ...]]()
    trials = _Numbering[tuple[int, ...]]()
    cells = [
        {
            "table": f"{comparison.group}: {comparison.benchmark}, {comparison.split}",
            "label": row.label,
            "setting": f"{row.cell.arm}; policy {row.cell.policy}; experience: {row.cell.experience}",
            "trials": [trials[_trial(trial, strings, logs)] for trial in row.outcome.trials],
        }
        for comparison in comparisons
        for row in comparison.rows
    ]
    numbered_logs = [[steps[step] for step in log] for log in logs]
    step_columns = _columns(_STEP, [_step(step, strings) for step in steps])
    return {
        "cells": cells,
        "trials": _columns(_TRIAL, list(trials)),
        "logs": numbered_logs,
        "steps": step_columns,
        "strings": list(strings),
    }


_TRIAL = "task", "agent", "goal", "opening", "briefing", "crash", "seed", "won", "steps", "log"


def _trial(trial: Trial, strings: _Numbering[str], logs: _Numbering[tuple[LoggedStep, ...]]) -> tuple[int, ...]:
    texts = trial.task, trial.agent, trial.goal, trial.opening, trial.briefing.text, trial.crash or ""
    return *(strings[text] for text in texts), trial.seed, int(trial.won), trial.steps, logs[trial.log]


_STEP = "advice", "action", "observation", "confidence", "sure", "followed", "asked"


def _step(step: LoggedStep, strings: _Numbering[str]) -> tuple[float, ...]:
    texts = strings[step.advice], strings[step.action], strings[step.observation]
    return *texts, round(step.confidence, _CONFIDENCE_DIGITS), int(step.sure), int(step.followed), int(step.asked)


def _columns(names: Sequence[str], rows: Sequence[Sequence[float]]) -> dict[str, list[float]]:
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
