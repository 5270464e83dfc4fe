"""Output for people. Stored text is shown as text: it is never markup, and never drives the terminal."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
import typer
from rich import box
from rich.console import Console
from rich.progress import Progress, TaskID
from rich.table import Column, Table

from memco.escapes import printable

_UNFOLDED = 100_000  # columns: in a pipe or a file a row stays on one line, where grep finds the whole of it


def say(*lines: str, style: str | None = None) -> None:
    for line in lines:
        _console().print(printable(line), style=style, soft_wrap=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, numeric: Sequence[str] = ()) -> None:
    columns = [Column(each, justify="right" if each in numeric else "left", overflow="fold") for each in headings]
    columns[0].no_wrap = True
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*map(printable, row))
    console = _console()
    if not (console.is_terminal or "COLUMNS" in os.environ):
        console.width = _UNFOLDED
    console.print(grid)


def as_json(value: object) -> None:
    typer.echo(msgspec.json.encode(value))


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage, on standard error, when that is a terminal."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        stages: dict[str, TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=total)
            bars.update(stages[stage], completed=done)

        yield report


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)
