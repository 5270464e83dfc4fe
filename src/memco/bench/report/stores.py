"""The global records of a run's stores."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

import memco
from memco.bench.report.comparisons import Row, grouped
from memco.errors import MemcoError


class Listing(Struct, frozen=True):
    label: str
    path: str
    records: list[tuple[str, str, int, int, float]]
    """Kind, text, votes for and against, and bound."""
    problem: str = ""


def listings(folder: Path, rows: Sequence[Row]) -> list[Listing]:
    """The store of each cell's first seed. Cells that share a store share its listing."""
    users = grouped((row for row in rows if row.cell.stores), lambda row: row.cell.stores[0])
    return [_listing(folder, same[0]) for same in users]


def _listing(folder: Path, row: Row) -> Listing:
    cell, name = row.cell, row.cell.stores[0]
    label = f"{row.label}; {cell.split}; seed {cell.seeds[0]}; experience: {cell.experience}"
    if not (folder / name).is_file():
        return Listing(label, name, [], f"The store {name} is missing, so its records are not shown.")
    try:
        with memco.open(folder / name, frozen=True) as team:
            found = team.records()
    except MemcoError:  # its message has the full path, which a page that is passed around should not
        return Listing(label, name, [], f"The store {name} cannot be read. `memco records` on it says why.")
    return Listing(
        label, name, [(each.kind, each.text, each.support, each.against, round(each.bound, 3)) for each in found]
    )
