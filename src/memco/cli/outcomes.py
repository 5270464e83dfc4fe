"""A benchmark's results, as a table or as JSON. Policy, arm and experience stand beside every figure."""

from collections.abc import Sequence
from typing import Any

import msgspec

from memco.bench.cases import Case
from memco.bench.findings import Cell, Outcome
from memco.bench.results import summarise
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
    first = results[0][1]
    last = "asked" if first.calls else "advised" if first.score is None else "score"
    numeric = ("episodes", "won", "steps", last)
    rows = [
        (name, str(r.episodes), f"{r.success:.2%}", f"{r.steps:.2f}", f"{getattr(r, last):.1%}", r.experience)
        for name, r in results
    ]
    display.table(("case" if by_case else "split", *numeric, "experience"), rows, numeric=numeric)
    if crashed := {name: result.crashes for name, result in results if result.crashes}:
        display.say(f"Crashed, and counted as lost: {crashed}. With --out, episodes.jsonl holds the causes.")


def _about(cell: Cell) -> dict[str, Any]:
    return {"policy": cell.policy, "arm": cell.arm, "steps": cell.steps, "seeds": cell.seeds}


def _figures(outcome: Outcome) -> dict[str, Any]:
    """Seconds are left to the report, so that the same run always prints the same."""
    calls = {work: cost.usage.calls / cost.count for work, cost in outcome.costs.items() if cost.count}
    memory = {f"{work}_calls": calls.get(work, 0.0) for work in ("write", "read")}
    return msgspec.structs.asdict(summarise(outcome.trials, outcome.cell.experience)) | memory
