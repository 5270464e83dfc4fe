"""A benchmark's results, as a table or as JSON. Policy, arm and experience stand beside every figure."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from memco.bench.cases import Case
from memco.bench.findings import Cell, Outcome
from memco.bench.results import CHARGED, Result, summarise
from memco.cli import display


def of_case(case: Case, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    about = _about(outcomes[0].cell) | {"demonstrations": case.demonstrations}
    return about | {"splits": {outcome.cell.split: _figures(outcome) for outcome in outcomes}}


def of_experiment(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    named = [{"group": o.cell.group, "case": o.cell.case, "split": o.cell.split} | _about(o.cell) for o in outcomes]
    return {"cases": [about | {"result": _figures(outcome)} for about, outcome in zip(named, outcomes, strict=True)]}


def show(title: str, outcomes: Sequence[Outcome], *, by_case: bool) -> None:
    """A case gets one table of its splits. An experiment gets a table of cases for each group and split."""
    tables: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        cell = outcome.cell
        subject = f"{cell.group or 'Cases'}, {cell.split}" if by_case else cell.arm
        seeds = ", ".join(map(str, cell.seeds))
        tables.setdefault(f"{subject}: policy {cell.policy}, up to {cell.steps} steps, seeds {seeds}", []).append(
            outcome
        )
    display.say(title)
    for heading, same in tables.items():
        display.say("", heading, style="bold")
        _table(same, by_case=by_case)


def _table(outcomes: Sequence[Outcome], *, by_case: bool) -> None:
    results = [
        (each.cell.case if by_case else each.cell.split, summarise(each.trials, each.cell.experience))
        for each in outcomes
    ]
    cell = outcomes[0].cell
    columns = _columns(cell, results[0][1])
    rows = [(name, *(show(result) for show in columns.values()), result.experience) for name, result in results]
    display.table(("case" if by_case else "split", *columns, "experience"), rows, numeric=tuple(columns))
    if cell.can_be_lost:
        display.say(CHARGED)
    display.say(*dict.fromkeys(note for each in outcomes for note in each.cell.reference_notes))
    if crashed := {name: result.crashes for name, result in results if result.crashes}:
        display.say(f"Crashed, and counted as lost: {crashed}. With --out, episodes.jsonl holds the causes.")


def _columns(cell: Cell, first: Result) -> dict[str, Callable[[Result], str]]:
    columns: dict[str, Callable[[Result], str]] = {
        "episodes": lambda result: str(result.episodes),
        "won": lambda result: f"{result.success:.2%}",
        "steps": lambda result: f"{result.steps:.2f}",
    }
    if cell.can_be_lost:
        columns["charged"] = lambda result: f"{result.charged_steps:.2f}"
    if first.score is not None and (cell.can_be_lost or not first.calls):
        columns["score"] = lambda result: format(result.score or 0, ".1%" if cell.full_score == 1 else ".2f")
    if first.calls:
        columns["asked"] = lambda result: f"{result.asked:.1%}"
    elif first.score is None:
        columns["advised"] = lambda result: f"{result.advised:.1%}"
    return columns


def _about(cell: Cell) -> dict[str, Any]:
    return {"policy": cell.policy, "arm": cell.arm, "steps": cell.steps, "seeds": cell.seeds}


def _figures(outcome: Outcome) -> dict[str, Any]:
    """Seconds are left to the report, so that the same run always prints the same."""
    calls = {work: cost.usage.calls / cost.count for work, cost in outcome.costs.items() if cost.count}
    memory = {f"{work}_calls": calls.get(work, 0.0) for work in ("write", "read")}
    cell = outcome.cell
    figures = msgspec.structs.asdict(summarise(outcome.trials, cell.experience)) | memory
    if not cell.can_be_lost:
        del figures["charged_steps"], figures["best_score"]
    return figures | ({"references": dict(cell.references)} if cell.references else {})
