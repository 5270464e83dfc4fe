"""Each target, and how the figures of a run stand against it."""

from itertools import pairwise
from typing import NamedTuple

from benchmarks.speed import crowd, start
from benchmarks.speed.run import ADD, FINISH, OPEN, PEAK, SEARCH, STEP, Key
from benchmarks.speed.tables import number, table


class Target(NamedTuple):
    """`values` has, for each reader, one at each size."""

    what: str
    limit: float
    is_floor: bool
    values: dict[str, list[float]]

    @property
    def is_met(self):
        return all(self.holds(value) for values in self.values.values() for value in values)

    def holds(self, value):
        return value >= self.limit if self.is_floor else value <= self.limit


def judge(figures, readers, sizes, clock):
    """The targets whose parts were run."""

    def get(*key, field="median"):
        return getattr(getattr(figures[Key(*key)], clock), field)

    def own(row, field="median"):
        return lambda reader: [get("python", row, reader, size, field=field) for size in sizes]

    def lead(row, peer_row, peers, field="median"):
        def values(reader):
            best = [min(get("peers", peer_row, peer, size, field=field) for peer in peers) for size in sizes]
            return [theirs / ours for theirs, ours in zip(best, own(row, field)(reader), strict=True)]

        return values

    def growth(row):
        return lambda reader: [later / earlier for earlier, later in pairwise(own(row)(reader))]

    def single(*key, field="median"):
        return [""], lambda _: [get(*key, field=field)]

    for what, limit, is_floor, (columns, values) in [
        (f"{STEP}: times as fast as the faster peer's search", 100, True, (readers, lead(STEP, SEARCH, _PEERS))),
        (f"{STEP}: 99th percentile", 2, False, (readers, own(STEP, "p99"))),
        (f"{FINISH}: times as fast as mem0's add", 5, True, (readers, lead(FINISH, ADD, _PEERS[:1]))),
        ("… by their means", 5, True, (readers, lead(FINISH, ADD, _PEERS[:1], "mean"))),
        (f"{STEP}: times its cost in the store before", 1.5, False, (readers, growth(STEP))),
        (f"{FINISH}: times its cost in the store before", 1.5, False, (readers, growth(FINISH))),
        (OPEN, 1000, False, (readers, own(OPEN))),
        (PEAK, 300, False, (readers, own(PEAK))),
        (start.IMPORT, 150, False, single("start", start.IMPORT, start.WHOLE)),
        (start.HELP, 300, False, single("start", start.HELP, start.WHOLE)),
        ("Eight HTTP clients: 99th percentile", 10, False, single("crowd", crowd.ADVICE, "No pause", field="p99")),
    ]:
        try:
            target = Target(what, limit, is_floor, {column: values(column) for column in columns})
        except KeyError:
            continue
        if any(target.values.values()):
            yield target


def as_table(targets, readers):
    """A figure that misses its target is in bold."""

    def row(target):
        cells = [
            " / ".join(number(each) if target.holds(each) else f"**{number(each)}**" for each in values)
            for values in target.values.values()
        ]
        limit = f"{'≥' if target.is_floor else '≤'} {target.limit:,}"
        return [target.what, limit, "yes" if target.is_met else "no", *cells, *[""] * (len(readers) - len(cells))]

    return table(["What", "Target", "Met", *readers], map(row, targets))


_PEERS = ("mem0", "LangGraph")
