"""What the plots show. Each says in its caption which policy played, and on what experience."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, product
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from memco.bench.report.comparisons import Comparison, Row, grouped
from memco.bench.report.content import PERCENT, Plot, counted, one_line
from memco.bench.statistics import LEVEL, Calibration, Interval

# Okabe and Ito's colours, which colour-blind readers tell apart, without the yellow that white paper swallows.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_DASHES = ("solid", "dashed", "dotted")
_GUIDE = "#8a929c"
_LONGEST_LABEL = 44  # characters; the table above a plot has the whole name
_PANEL = 3.5, 2.6  # inches
_ROW = 0.26  # inches for each case in the plot of differences

_Varied = Literal["steps", "lessons"]
_CURVES: dict[_Varied, tuple[str, str]] = {
    "steps": ("Budget curve", "step budget"),
    "lessons": ("Learning curve", "episodes learned from"),
}


def of_comparison(comparison: Comparison) -> Iterator[Plot]:
    rows = comparison.rows
    yield Plot("Success against steps", f"The share won within n steps. {_setting(rows)}", partial(_within, rows))
    for varied, (title, _) in _CURVES.items():
        if lines := curves(rows, varied):
            caption = f"With {LEVEL:.0%} intervals. {_setting(row for line in lines for row in line)}"
            yield Plot(title, caption, partial(_curves, lines, varied))
    if others := [row for row in rows if row.won.difference and row.cell.case != rows[0].cell.case]:
        caption = f"From {rows[0].label}, with {LEVEL:.0%} intervals. A filled point has p below {1 - LEVEL:.2f}."
        yield Plot("Paired differences", f"{caption} {_setting([rows[0], *others])}", partial(_differences, others))


def reliability(row: Row, measured: Calibration) -> Plot:
    sure = "" if measured.sure_won is None else f", and {measured.sure_won:.1%} of those won"
    caption = f"ECE {measured.error:.3f} over {counted(measured.steps, 'step')}. {measured.sure:.1%} were sure{sure}."
    title = f"Reliability: {row.label}"
    return Plot(title, f"{caption} {_setting([row])}", partial(_reliability, measured, row.cell.sure_threshold))


def curves(rows: Iterable[Row], varied: _Varied) -> list[list[Row]]:
    """The cells of one case that differ only in this, in its order."""
    held = "lessons" if varied == "steps" else "steps"
    lines = grouped(rows, lambda row: (row.cell.case, row.cell.policy, row.cell.arm, getattr(row.cell, held)))
    return [
        sorted(line, key=lambda row: getattr(row.cell, varied))
        for line in lines
        if len({getattr(row.cell, varied) for row in line}) > 1
    ]


def won_within(row: Row) -> list[float]:
    """The share of episodes won in at most 0, 1, 2... steps, up to the budget."""
    lengths = np.array([trial.steps for trial in row.outcome.trials if trial.won], dtype=int)
    wins = np.bincount(lengths, minlength=row.cell.steps + 1).cumsum()
    return [int(each) / len(row.outcome.trials) for each in wins]


def _setting(rows: Iterable[Row]) -> str:
    return " ".join(
        f"Policy {same[0].cell.policy}; experience: {' / '.join(dict.fromkeys(row.cell.experience for row in same))}."
        for same in grouped(rows, lambda row: row.cell.policy)
    )


def _within(rows: Sequence[Row], figure: Figure) -> None:
    figure.set_size_inches(_PANEL[0] * 1.2, _PANEL[1])
    axes = figure.subplots()
    for row, (dashes, colour) in zip(rows, _styles(), strict=False):
        axes.plot(np.multiply(won_within(row), PERCENT), drawstyle="steps-post", color=colour, linestyle=dashes)
    axes.set(xlabel="steps", ylabel="won, %", ylim=(-2, 102), xlim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(nbins=7, integer=True))
    _legend(axes, [row.label for row in rows])


def _curves(lines: Sequence[Sequence[Row]], varied: _Varied, figure: Figure) -> None:
    figure.set_size_inches(_PANEL[0] * 2, _PANEL[1])
    won, steps = figure.subplots(1, 2, gridspec_kw={"wspace": 0.28})
    for line, (dashes, colour) in zip(lines, _styles(), strict=False):
        places = [getattr(row.cell, varied) for row in line]
        for axes, intervals in (
            (won, np.multiply([row.won.interval for row in line], PERCENT)),
            (steps, np.array([row.steps.interval for row in line])),
        ):
            mean, low, high = intervals.T
            axes.plot(places, mean, marker="o", markersize=4, color=colour, linestyle=dashes)
            axes.fill_between(places, low, high, color=colour, alpha=0.14, linewidth=0)
            axes.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
    won.set(xlabel=_CURVES[varied][1], ylabel="won, %", ylim=(-2, 102))
    steps.set(xlabel=_CURVES[varied][1], ylabel="mean steps", ylim=(0, None))
    _legend(steps, _curve_labels([line[0] for line in lines], varied))


def _curve_labels(firsts: Sequence[Row], varied: _Varied) -> list[str]:
    cells = [row.cell for row in firsts]
    if len({cell.case for cell in cells}) == len(cells):
        return [cell.case for cell in cells]
    held = [f"{cell.lessons} lessons" if varied == "steps" else f"{cell.steps} steps" for cell in cells]
    return [f"{cell.case}, {detail}, {cell.policy}" for cell, detail in zip(cells, held, strict=True)]


def _differences(rows: Sequence[Row], figure: Figure) -> None:
    figure.set_size_inches(_PANEL[0] * 1.7, _ROW * len(rows) + 0.5)
    won, steps = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.1})
    for place, row in enumerate(rows):
        for axes, difference, scale in (won, row.won.difference, PERCENT), (steps, row.steps.difference, 1):
            if difference:
                _whisker(axes, place, difference.interval, scale, filled=difference.p < 1 - LEVEL)
    for axes, label in (won, "Δ won, points"), (steps, "Δ steps"):
        axes.axvline(0, color=_GUIDE, linewidth=1, zorder=1)
        axes.set_xlabel(label)
        axes.tick_params(axis="y", length=0)
    won.set_yticks(range(len(rows)), [_short(row.label) for row in rows])
    won.set_ylim(len(rows) - 0.4, -0.6)


def _whisker(axes: Axes, place: int, interval: Interval, scale: int, *, filled: bool) -> None:
    colour = _COLOURS[0]
    axes.plot([interval.low * scale, interval.high * scale], [place, place], color=colour)
    axes.plot(interval.mean * scale, place, "o", markersize=5, color=colour, mfc=colour if filled else "white")


def _reliability(measured: Calibration, threshold: float, figure: Figure) -> None:
    figure.set_size_inches(_PANEL[0], _PANEL[0] * 1.1)
    axes, counts = figure.subplots(2, 1, sharex=True, height_ratios=(4, 1), gridspec_kw={"hspace": 0.12})
    confidence, won, steps = zip(*measured.bins, strict=True)
    axes.plot(confidence, won, marker="o", markersize=5, color=_COLOURS[0])
    axes.plot([0, 1], [0, 1], color=_GUIDE, linestyle="dashed", linewidth=1, zorder=1)
    axes.axvline(threshold, color=_COLOURS[1], linestyle="dotted", linewidth=1.2)
    axes.set(ylabel="share won", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    counts.bar(confidence, steps, width=0.04, color=_COLOURS[0])
    counts.set(xlabel="confidence", ylabel="steps")
    _legend(axes, ["measured", "calibrated", "sure from here"])


def _styles() -> Iterator[tuple[str, str]]:
    return cycle(product(_DASHES, _COLOURS))


def _legend(axes: Axes, labels: Sequence[str]) -> None:
    lines: list[Line2D] = list(axes.lines)
    # The labels go in afterwards, as matplotlib hides one that starts with an underscore.
    legend = axes.legend(lines, ["-"] * len(lines), loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(_short(label))


def _short(label: str) -> str:
    """Cut in the middle, as a label's end is often what tells it from the others."""
    label, half = one_line(label), _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"
