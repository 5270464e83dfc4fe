"""What a report is made of. All of it is plain text, which each format escapes in its own way."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from matplotlib.figure import Figure

from memco.escapes import printable

_T = TypeVar("_T")

PERCENT = 100


class Entry(NamedTuple):
    text: str = ""
    notes: tuple[str, ...] = ()
    strong: bool = False


class Column(NamedTuple):
    heading: str
    numeric: bool
    entries: list[Entry]


class Table(NamedTuple):
    columns: list[Column]

    @property
    def rows(self) -> list[tuple[Entry, ...]]:
        return list(zip(*(column.entries for column in self.columns), strict=True))


class Plot(NamedTuple):
    title: str
    caption: str
    draw: Callable[[Figure], None]


class Block(NamedTuple):
    heading: str
    table: Table
    notes: Sequence[str] = ()
    plots: Sequence[Plot] = ()


class Section(NamedTuple):
    heading: str
    introduction: str
    blocks: Sequence[Block]


def table(
    items: Sequence[_T],
    words: Mapping[str, Callable[[_T], Entry | str]],
    figures: Mapping[str, Callable[[_T], Entry | str]],
) -> Table:
    """A row for each item: columns of words, and then of figures. A column with nothing in it is left out."""
    columns = (
        Column(heading, numeric, _entries(map(show, items)))
        for numeric, shown in ((False, words), (True, figures))
        for heading, show in shown.items()
    )
    return Table([column for column in columns if any(entry.text for entry in column.entries)])


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _entries(values: Iterable[Entry | str]) -> list[Entry]:
    return [Entry(value) if isinstance(value, str) else value for value in values]
