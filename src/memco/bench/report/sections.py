"""The report's sections, in order. One that the run has no data for is left out."""

from collections.abc import Iterator, Sequence
from statistics import multimode

from memco.bench.choices import MEMORY
from memco.bench.report import paper, plots, tables
from memco.bench.report.comparisons import Comparison, Row, distinct_rows, grouped
from memco.bench.report.content import Block, Section
from memco.bench.statistics import LEVEL, Calibration, calibration

KEY = (
    f"Figures are means ± the standard deviation over seeds, with a {LEVEL:.0%} interval over tasks. Steps include "
    "failures, and a crash is a failure. Δ is paired by task. Its p comes from an exact two-sided Wilcoxon signed-rank "
    f"test, adjusted by Holm's method within the column, and Δ is bold when p is below {1 - LEVEL:.2f}. "
    "A lesson is an episode that memory learned from."
)
_CALIBRATION = (
    "Whether advice wins as often as its confidence says. Every step with advice counts. Steps of one episode share "
    "their outcome, so the counts overstate the evidence."
)
_COSTS = (
    "Model calls and tokens, memory's own included. A write is one episode learned, and a read is one task. The total "
    "is the policy's share, a read, and all the writing spread over the episodes tested. The policy's tokens are "
    "prompt + reply."
)
_PAPER = (
    "Published figures are from arXiv 2610.07376. They differ from this run's in policy and in experience, so a gap "
    "does not measure the memory alone. In the paper every agent plays every game, as in the splits whose names end in "
    "_merged, and a thought costs a step."
)


def results(comparisons: Sequence[Comparison]) -> list[Section]:
    """A section for each group, and in it a block for each split."""
    return [
        Section(group[0].group, "", list(map(_result, group)))
        for group in grouped(comparisons, lambda each: each.group)
    ]


def appendices(comparisons: Sequence[Comparison]) -> list[Section]:
    rows = distinct_rows(comparisons)
    sections = (
        Section("Beside the paper", _PAPER, list(paper.blocks(rows))),
        Section("Calibration", _CALIBRATION, list(_calibrations(rows))),
        Section("Costs", _COSTS, list(_costs(rows))),
    )
    return [section for section in sections if section.blocks]


def _result(comparison: Comparison) -> Block:
    drawn = list(plots.of_comparison(comparison))
    return Block(_place(comparison.rows[0]), tables.results(comparison), tables.result_notes(comparison), drawn)


def _calibrations(rows: Sequence[Row]) -> Iterator[Block]:
    for split in grouped((row for row in rows if row.cell.policy == MEMORY), _place):
        if measured := [(row, found) for row in split if (found := calibration(row.outcome.trials))]:
            yield Block(_place(split[0]), tables.calibrations(measured), plots=[plots.reliability(*_typical(measured))])


def _typical(measured: Sequence[tuple[Row, Calibration]]) -> tuple[Row, Calibration]:
    """The first case with most experience and the usual budget, which is seldom where a curve starts."""
    budget = max(multimode(row.cell.steps for row, _ in measured))
    return max(measured, key=lambda pair: (pair[0].cell.lessons, pair[0].cell.steps == budget))


def _costs(rows: Sequence[Row]) -> Iterator[Block]:
    for split in grouped(rows, _place):
        if any(row.outcome.costs or row.result.calls for row in split):
            yield Block(_place(split[0]), tables.costs(split))


def _place(row: Row) -> str:
    return f"{row.cell.benchmark}, {row.cell.split}"
