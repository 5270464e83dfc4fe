"""The figures of each group on each split."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from memco.bench import statistics
from memco.bench.findings import Cell, Outcome
from memco.bench.results import Result, summarise
from memco.bench.statistics import Friedman, Interval, Measure, Scores, Spread

_T = TypeVar("_T")
_UNGROUPED = "Results"


class Difference(NamedTuple):
    interval: Interval
    p: float
    """Adjusted by Holm's method, over one measure's differences in one comparison."""
    tasks: int


class Estimate(NamedTuple):
    seeds: Spread
    interval: Interval
    tasks: int
    difference: Difference | None
    """From the first row. That row has none, and nor has one that shares no task with it."""


class Row(NamedTuple):
    label: str
    outcome: Outcome
    result: Result
    won: Estimate
    steps: Estimate
    charged_steps: Estimate | None = None
    """Only where a game can end lost before its budget."""

    @property
    def cell(self) -> Cell:
        return self.outcome.cell


class Comparison(NamedTuple):
    benchmark: str
    group: str
    split: str
    rows: list[Row]
    friedman: dict[Measure, Friedman]


def compare(outcomes: Iterable[Outcome]) -> list[Comparison]:
    played = (outcome for outcome in outcomes if outcome.trials)
    return list(map(_comparison, grouped(played, lambda each: (each.cell.benchmark, each.cell.group, each.cell.split))))


def grouped(items: Iterable[_T], key: Callable[[_T], Hashable]) -> list[list[_T]]:
    """In order of first appearance."""
    groups: dict[Hashable, list[_T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def distinct_rows(comparisons: Iterable[Comparison]) -> list[Row]:
    """A case that several groups hold comes once."""
    rows = (row for comparison in comparisons for row in comparison.rows)
    return [same[0] for same in grouped(rows, lambda row: _identity(row.cell))]


def _identity(cell: Cell) -> Hashable:
    return cell.benchmark, cell.split, cell.case, cell.policy, cell.steps, cell.lessons, cell.seeds, cell.conditions


def _comparison(outcomes: Sequence[Outcome]) -> Comparison:
    cells = [outcome.cell for outcome in outcomes]
    measures: tuple[Measure, ...] = ("won", "steps", "charged_steps") if cells[0].can_be_lost else ("won", "steps")
    scores = {measure: [statistics.by_task(each.trials, measure) for each in outcomes] for measure in measures}
    columns = [_estimates(outcomes, scores[measure], measure) for measure in measures]
    rows = [
        Row(_label(each.cell, cells), each, summarise(each.trials, each.cell.experience), *estimates)
        for each, *estimates in zip(outcomes, *columns, strict=True)
    ]
    tests = {measure: test for measure in measures if (test := statistics.friedman(scores[measure]))}
    return Comparison(cells[0].benchmark, cells[0].group or _UNGROUPED, cells[0].split, rows, tests)


def _label(cell: Cell, cells: Sequence[Cell]) -> str:
    """The case, and whatever tells the cell from others of that case."""
    namesakes = [other for other in cells if other.case == cell.case]
    details = {"policy": cell.policy, "steps": f"{cell.steps} steps", "lessons": f"{cell.lessons} lessons"}
    telling = (text for field, text in details.items() if len({getattr(other, field) for other in namesakes}) > 1)
    return ", ".join([cell.case, *telling])


def _estimates(outcomes: Sequence[Outcome], scores: Sequence[Scores], measure: Measure) -> list[Estimate]:
    differences = _differences([outcome.cell.steps for outcome in outcomes], scores, measure)
    return [
        Estimate(
            statistics.over_seeds(outcome.trials, measure),
            _interval(list(own.values()), outcome.cell.steps, measure),
            len(own),
            differences.get(index),
        )
        for index, (outcome, own) in enumerate(zip(outcomes, scores, strict=True))
    ]


def _interval(values: Sequence[float], budget: int, measure: Measure) -> Interval:
    return statistics.rate_interval(values) if measure == "won" else statistics.mean_interval(values, 0, budget)


def _differences(budgets: Sequence[int], scores: Sequence[Scores], measure: Measure) -> dict[int, Difference]:
    pairs = {index: gaps for index, own in enumerate(scores) if index and (gaps := statistics.paired(own, scores[0]))}
    adjusted = statistics.holm([statistics.wilcoxon(gaps) for gaps in pairs.values()])
    return {
        index: Difference(
            statistics.rate_difference_interval(gaps)
            if measure == "won"
            else statistics.mean_interval(gaps, -budgets[0], budgets[index]),
            p,
            len(gaps),
        )
        for (index, gaps), p in zip(pairs.items(), adjusted, strict=True)
    }
