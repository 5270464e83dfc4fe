"""Adds ballots to the tallies. This is most of the work of a write, so each database is fed in its quickest way."""

from collections.abc import Iterable
from itertools import islice

from msgspec import json
from sqlalchemy import Connection, bindparam, delete, select

from memco.local.claims import Claim, Dated, Votes
from memco.local.pages import PageId, is_about_a_goal
from memco.local.recency import WINDOW
from memco.store import codec
from memco.store.schema import tallies

_BALLOTS = 2000  # summed at a time: PostgreSQL drops a writer that is long silent

_ON_PAGE = [tallies.c[name] == bindparam(name) for name in PageId._fields]
_PAGE = select(*tallies.c["claim", "support", "against", "times"]).where(*_ON_PAGE)
_IS_DATED = tallies.c.claim.startswith(f'["{Dated.__name__}"')
_LATEST = _PAGE.where(_IS_DATED).order_by(tallies.c.claim.desc()).limit(WINDOW).subquery()
_GOAL_PAGE = _PAGE.where(~_IS_DATED).union_all(select(_LATEST))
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


def of(connection: Connection, page: PageId) -> list[tuple[Claim, Votes]]:
    """Each episode leaves a dated claim, and only the latest are wanted."""
    rows = connection.execute(_GOAL_PAGE if is_about_a_goal(page.topic) else _PAGE, page._asdict()).all()
    return [(codec.claim(claim), Votes(*votes)) for claim, *votes in rows]


def add(connection: Connection, ballots: Iterable[bytes], sign: int = 1) -> set[PageId]:
    """Returns the pages that changed. Binding values by name would take longer than storing them."""
    pages, rest = set[PageId](), iter(ballots)
    while batch := list(islice(rest, _BALLOTS)):
        sums = list(codec.add_up(batch))
        rows = [(*page, claim, sign * pro, sign * con, sign * times) for page, claim, (pro, con, times) in sums]
        pages.update(page for page, _, _ in sums)
        if rows and connection.dialect.name == "sqlite":
            connection.exec_driver_sql(_ADD_ROW, rows)
        elif rows:
            connection.exec_driver_sql(_ADD_JSON, (json.encode(rows).decode(),))
    return pages


def take_back(connection: Connection, ballots: Iterable[bytes]) -> None:
    if pages := add(connection, ballots, sign=-1):
        connection.execute(_PRUNE, [page._asdict() for page in pages])
