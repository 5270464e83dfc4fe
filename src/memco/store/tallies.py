"""Adds ballots to the tallies. This is most of the work of a write, so each database is fed in its quickest way."""

from collections.abc import Iterable
from itertools import islice

from msgspec import json
from sqlalchemy import Connection, Executable, Subquery, Text, bindparam, cast, delete, func, select, union_all

from memco.local.claims import Claim, Dated, Votes
from memco.local.pages import PageId, is_about_a_goal
from memco.local.recency import WINDOW
from memco.store import codec
from memco.store.schema import tallies

_BALLOTS = 2000  # summed at a time: PostgreSQL drops a writer that is long silent

_ON_PAGE = [tallies.c[name] == bindparam(name) for name in PageId._fields]
_PAGE = select(*tallies.c["claim", "support", "against", "times"]).where(*_ON_PAGE)
_FIRST_DATED, _LAST_DATED = (f'["{Dated.__name__}"{end}' for end in (",", "-"))  # a hyphen sorts just after a comma
_DATED = _PAGE.where(tallies.c.claim.between(_FIRST_DATED, _LAST_DATED))
_GOAL_PAGE = union_all(
    _PAGE.where(tallies.c.claim < _FIRST_DATED),
    select(_DATED.order_by(tallies.c.claim.desc()).limit(WINDOW).subquery()),
    _PAGE.where(tallies.c.claim > _LAST_DATED),
)
_PRUNE = delete(tallies).where(*_ON_PAGE, tallies.c.support == 0, tallies.c.against == 0)
_SUM = """DO UPDATE SET
    support = tallies.support + excluded.support,
    against = tallies.against + excluded.against,
    times = tallies.times + excluded.times
"""
_ADD_ROW = f"""
    INSERT INTO tallies (owner, reader, topic, claim, support, against, times) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (owner, reader, topic, claim) {_SUM}
"""
# A claim is JSON, so it has no line break of its own.
_ADD_JSON = f"""
    INSERT INTO tallies (owner, reader, topic, claim, support, against, times, hash)
    SELECT r->>0, r->>1, r->>2, r->>3, (r->4)::bigint, (r->5)::bigint, (r->6)::bigint,
        sha256(convert_to((r->>1) || chr(10) || (r->>3), 'UTF8'))
    FROM jsonb_array_elements(%s::jsonb) r
    ON CONFLICT (owner, topic, hash) {_SUM}
"""


def _joined(rows: Subquery) -> Executable:
    """One row with each column's values joined, as fetching and decoding row by row takes several times as long."""
    return select(*[func.aggregate_strings(cast(column, Text), ",") for column in rows.c])


_JOINED_PAGE, _JOINED_GOAL_PAGE = _joined(_PAGE.subquery()), _joined(_GOAL_PAGE.subquery())


def of(connection: Connection, page: PageId) -> Iterable[tuple[Claim, Votes]]:
    """Each episode leaves a dated claim, and only the latest are wanted."""
    [row] = connection.execute(_JOINED_GOAL_PAGE if is_about_a_goal(page.topic) else _JOINED_PAGE, page._asdict()).all()
    return codec.columns(*[column or "" for column in row])


def pages(connection: Connection, owner: str | None, holding: Iterable[type] | None) -> set[PageId]:
    """Those of one owner or of all, and with a claim of one of these types or of any. A few more may be among them."""
    query = select(*tallies.c[PageId._fields]).distinct()
    query = query if owner is None else query.where(tallies.c.owner == owner)
    if holding is not None:
        starts = [f'["{kind.__name__}",' for kind in holding]
        width = min(map(len, starts), default=0)
        query = query.where(func.substr(tallies.c.claim, 1, width).in_([each[:width] for each in starts]))
    return {PageId(*row) for row in connection.execute(query).all()}


def add(connection: Connection, ballots: Iterable[bytes], sign: int = 1) -> set[PageId]:
    """Returns the pages that changed. Binding values by name would take longer than storing them."""
    changed, rest = set[PageId](), iter(ballots)
    while batch := list(islice(rest, _BALLOTS)):
        sums = sorted(codec.add_up(batch))  # in the order of the index, which spares its cache
        rows = [(*page, claim, sign * pro, sign * con, sign * times) for page, claim, (pro, con, times) in sums]
        changed.update(page for page, _, _ in sums)
        if rows and connection.dialect.name == "sqlite":
            connection.exec_driver_sql(_ADD_ROW, rows)
        elif rows:
            connection.exec_driver_sql(_ADD_JSON, (json.encode(rows).decode(),))
    return changed


def take_back(connection: Connection, ballots: Iterable[bytes]) -> None:
    if changed := add(connection, ballots, sign=-1):
        connection.execute(_PRUNE, [page._asdict() for page in changed])
