"""The tables of results, calibration and costs."""

from collections.abc import Callable, Sequence
from statistics import fmean

from memco.bench.report.comparisons import Comparison, Estimate, Row
from memco.bench.report.content import PERCENT, Entry, Table, counted, table
from memco.bench.results import CHARGED
from memco.bench.statistics import LEVEL, Calibration
from memco.bench.trials import Usage, Work

SETTING: dict[str, Callable[[Row], Entry | str]] = {
    "case": lambda row: Entry(row.cell.case, (f"budget {row.cell.steps}",)),
    "arm": lambda row: row.cell.arm,
    "policy": lambda row: row.cell.policy,
    "experience": lambda row: row.cell.experience,
}
"""The columns without which a figure could be taken for another's."""


def records(row: Row) -> str:
    return f"{fmean(row.cell.records):,.0f}" if row.cell.records else ""


def results(comparison: Comparison) -> Table:
    return table(
        comparison.rows,
        SETTING,
        {
            "episodes": lambda row: Entry(f"{row.result.episodes:,}", (counted(row.won.tasks, "task"),)),
            "won, %": lambda row: _estimate(row.won, PERCENT),
            "steps": lambda row: _estimate(row.steps, 1),
            "charged steps": lambda row: _estimate(row.charged_steps, 1) if row.charged_steps else "",
            "score": _score,
            "Δ won, points": lambda row: _difference(row.won, PERCENT),
            "Δ steps": lambda row: _difference(row.steps, 1),
            "Δ charged steps": lambda row: _difference(row.charged_steps, 1) if row.charged_steps else "",
            "global records": records,
            "entries a decision": lambda row: f"{row.result.entries:.2f}",
            "advice tokens": lambda row: f"{row.result.advice_tokens:.0f}",
            "crashes": lambda row: f"{row.result.crashes:,}",
        },
    )


def result_notes(comparison: Comparison) -> list[str]:
    seeds = sorted({seed for row in comparison.rows for seed in row.cell.seeds})
    notes = [f"Seed{'s' if len(seeds) > 1 else ''} {', '.join(map(str, seeds))}."]
    if len(comparison.rows) > 1:
        notes.append(f"Δ is the difference from the first row, {comparison.rows[0].label}.")
    if comparison.rows[0].charged_steps:
        notes.append(CHARGED)
    notes += dict.fromkeys(note for row in comparison.rows for note in row.cell.reference_notes)
    for measure, test in comparison.friedman.items():
        notes.append(
            f"Friedman on {measure.replace('_', ' ')}: χ²({len(comparison.rows) - 1}) = {test.statistic:.2f}, "
            f"p ≈ {_p(test.p)}, {counted(test.tasks, 'task')}."
        )
    return notes


def calibrations(measured: Sequence[tuple[Row, Calibration]]) -> Table:
    shown = table([row for row, _ in measured], SETTING, {})
    figures = table(
        [each for _, each in measured],
        {},
        {
            "steps counted": lambda each: f"{each.steps:,}",
            "ECE": lambda each: f"{each.error:.3f}",
            "Brier score": lambda each: f"{each.brier:.3f}",
            "sure": lambda each: f"{each.sure:.1%}",
            "won when sure": lambda each: "" if each.sure_won is None else f"{each.sure_won:.1%}",
        },
    )
    return Table(shown.columns + figures.columns)


def costs(rows: Sequence[Row]) -> Table:
    return table(
        rows,
        SETTING,
        {
            "in all, an episode": _in_all,
            "policy, an episode": _policy,
            "steps the model chose": lambda row: f"{row.result.asked:.0%}" if row.result.calls else "",
            "steps as advised": lambda row: f"{row.result.followed:.0%}" if row.cell.stores else "",
            "a write": lambda row: _cost(row, "write"),
            "a read": lambda row: _cost(row, "read"),
        },
    )


def _score(row: Row) -> Entry:
    score, best, digits = row.result.score, row.result.best_score, 3 if row.cell.full_score == 1 else 2
    if score is None:
        return Entry()
    return Entry(f"{score:.{digits}f}", (f"{best or 0:.{digits}f} at best",) if row.cell.can_be_lost else ())


def _estimate(estimate: Estimate, scale: int) -> Entry:
    mean, deviation = estimate.seeds
    spread = "" if deviation is None else f" ± {deviation * scale:.2f}"
    _, low, high = estimate.interval
    return Entry(f"{mean * scale:.2f}{spread}", (f"{low * scale:.2f} to {high * scale:.2f}",))


def _difference(estimate: Estimate, scale: int) -> Entry:
    if not (difference := estimate.difference):
        return Entry()
    mean, low, high = (f"{value * scale:+z.2f}" for value in difference.interval)
    common = () if difference.tasks == estimate.tasks else (f"on {counted(difference.tasks, 'task')}",)
    return Entry(mean, (f"{low} to {high}", f"p = {_p(difference.p)}", *common), strong=difference.p < 1 - LEVEL)


def _p(value: float) -> str:
    return f"{value:.3f}" if value >= 0.001 else f"{value:.1e}"


def _in_all(row: Row) -> Entry:
    """Writing is done once, so its cost is spread over the episodes that were tested."""
    result, spent = row.result, row.outcome.costs
    calls, tokens = result.calls, result.prompt_tokens + result.reply_tokens
    lessons = row.cell.lessons * len(row.cell.seeds)  # the folder's costs may also count other runs' seeds
    for cost in spent.values():
        if cost.work != "play" and cost.count:
            share = (lessons / result.episodes if cost.work == "write" else 1) / cost.count
            calls += cost.usage.calls * share
            tokens += _tokens(cost.usage) * share
    return Entry(f"{calls:,.2f} calls", (f"{tokens:,.0f} tokens",))


def _policy(row: Row) -> Entry:
    result, cost = row.result, row.outcome.costs.get("play")
    if not result.calls:
        return Entry()
    time = (_duration(cost.seconds / cost.count),) if cost and cost.count else ()
    return Entry(
        f"{result.calls:,.2f} calls", (f"{result.prompt_tokens:,.0f} + {result.reply_tokens:,.0f} tokens", *time)
    )


def _cost(row: Row, work: Work) -> Entry:
    cost = row.outcome.costs.get(work)
    if not cost or not cost.count:
        return Entry()
    tokens = (f"{_tokens(cost.usage) / cost.count:,.0f} tokens",) if cost.usage.calls else ()
    return Entry(f"{cost.usage.calls / cost.count:,.2f} calls", (*tokens, _duration(cost.seconds / cost.count)))


def _tokens(usage: Usage) -> int:
    return usage.prompt_tokens + usage.reply_tokens


def _duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
