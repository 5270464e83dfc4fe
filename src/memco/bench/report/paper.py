"""The paper's published figures, beside ours on the same games."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import msgspec
from msgspec import Struct

from memco.bench.report import tables
from memco.bench.report.comparisons import Row, grouped
from memco.bench.report.content import PERCENT, Block, Entry, Table, counted, table


class Published(Struct, frozen=True, forbid_unknown_fields=True):
    case: str
    won: float
    steps: float | None = None
    score: float | None = None
    records: int | None = None
    backbone: str = ""
    budget: int | None = None


class Benchmark(Struct, frozen=True, forbid_unknown_fields=True):
    experience: str
    budget: int
    splits: dict[str, str]
    """The paper's name for the games of each of our splits. The tables below go by these names."""
    main: dict[str, list[Published]]
    ablation_backbone: str = ""
    ablations: dict[str, list[Published]] = {}
    budgets: dict[str, list[Published]] = {}
    notes: list[str] = []


class _Line(NamedTuple):
    source: Entry
    case: Entry | str
    policy: str
    experience: str
    budget: int
    won: float
    steps: float | None
    score: float | None


def published() -> dict[str, Benchmark]:
    data = files("memco.bench.report").joinpath("paper.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, Benchmark])


def blocks(rows: Sequence[Row]) -> Iterator[Block]:
    benchmarks = published()
    for ours in grouped(rows, lambda row: (row.cell.benchmark, row.cell.split)):
        cell = ours[0].cell
        if (paper := benchmarks.get(cell.benchmark)) and cell.split in paper.splits:
            yield from _blocks(paper, cell.split, _most_experienced(ours))


def _most_experienced(rows: Sequence[Row]) -> list[Row]:
    """Of a learning curve, only the end."""
    cases = grouped(rows, lambda row: (row.cell.case, row.cell.policy, row.cell.arm, row.cell.steps))
    return [row for case in cases for row in case if row.cell.lessons == max(each.cell.lessons for each in case)]


def _blocks(paper: Benchmark, split: str, ours: Sequence[Row]) -> Iterator[Block]:
    games = paper.splits[split]
    where = f"{split}, the paper's {games} games"
    ablations, budgets = (_matches(paper, each.get(games, []), ours) for each in (paper.ablations, paper.budgets))
    variants = {each.case for each in paper.ablations.get(games, [])} - {each.case for each in paper.main[games]}
    main = [row for row in ours if row.cell.case not in variants and not row.cell.is_ablation]
    main = [row for row in main if row.cell.steps == paper.budget] or main
    notes = [*paper.notes, *dict.fromkeys(note for row in main for note in row.cell.reference_notes)]
    yield Block(f"Main results on {where}", _one_list(paper, paper.main[games], main), notes)
    shown = {row.cell for row in main}
    note = [f"The paper's columns: policy {paper.ablation_backbone}; experience: {paper.experience}."]
    for name, pairs in ("Ablations", ablations), ("Step budgets", budgets):
        # A player that has only MemCo at the usual budget is in the main results already.
        players = grouped(pairs, lambda pair: (pair[0].cell.policy, pair[0].cell.arm))
        varied = [each for each in players if any(row.cell not in shown for row, _ in each)]
        if varied:
            yield Block(f"{name} on {where}", _side_by_side(paper, list(chain.from_iterable(varied))), note)


def _matches(paper: Benchmark, figures: Sequence[Published], ours: Sequence[Row]) -> list[tuple[Row, Published]]:
    return [
        (row, each)
        for each in figures
        for row in ours
        if (row.cell.case, row.cell.steps) == (each.case, each.budget or paper.budget)
    ]


def _one_list(paper: Benchmark, figures: Sequence[Published], ours: Sequence[Row]) -> Table:
    lines = [_our_line(row) for row in ours]
    for each in figures:
        setting = Entry("paper"), each.case, each.backbone, paper.experience
        lines.append(_Line(*setting, paper.budget, each.won, each.steps, each.score))
    return table(
        lines,
        {heading: attrgetter(heading) for heading in ("source", "case", "policy", "experience")},
        {
            "budget": lambda line: str(line.budget),
            "won, %": lambda line: _figure(line.won),
            "steps": lambda line: _figure(line.steps),
            "score": lambda line: _figure(line.score),
        },
    )


def _our_line(row: Row) -> _Line:
    arm = () if row.cell.arm == row.cell.case else (row.cell.arm,)
    games = counted(len({trial.task for trial in row.outcome.trials}), "game")
    setting = Entry("this run", (games,), strong=True), Entry(row.cell.case, arm), row.cell.policy
    figures = row.result.success * PERCENT, row.result.steps, row.result.score
    return _Line(*setting, row.cell.experience, row.cell.steps, *figures)


def _side_by_side(paper: Benchmark, pairs: Sequence[tuple[Row, Published]]) -> Table:
    ours = table(
        [row for row, _ in pairs],
        tables.SETTING,
        {
            "won, %": lambda row: _figure(row.result.success * PERCENT),
            "steps": lambda row: _figure(row.result.steps),
            "global records": tables.records,
        },
    )
    theirs = table(
        [each for _, each in pairs],
        {},
        {
            f"paper, {paper.ablation_backbone}: won, %": lambda each: _figure(each.won),
            "paper: steps": lambda each: _figure(each.steps),
            "paper: global records": lambda each: str(each.records or ""),
        },
    )
    return Table(ours.columns + theirs.columns)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
