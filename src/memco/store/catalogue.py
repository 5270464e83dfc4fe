"""Finds episodes for a person to look at, without reading them all."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Raw, Struct, json
from sqlalchemy import ColumnElement, func, or_, select

from memco.episodes import StoredEpisode
from memco.errors import InputError
from memco.local.claims import NO_VOTES, Claim, Relation, Votes, Workflow
from memco.local.pages import Page, PageId
from memco.store import codec
from memco.store.ledger import Ledger
from memco.store.schema import episodes

Outcome = Literal["won", "lost", "unknown"]

_SUCCESS: dict[Outcome, bool | None] = {"won": True, "lost": False, "unknown": None}
_GOAL = 300  # characters of a goal, which tell it from others in a list
_BATCH = 200  # ballots held in memory
_SUMMARIES = select(*episodes.c["id", "agent", "at", "success"], func.substr(episodes.c.goal, 1, _GOAL).label("goal"))
_LATEST_FIRST = episodes.c.seq.desc()


class Summary(Struct, frozen=True):
    id: str
    agent: str
    at: str
    success: bool | None
    goal: str


class Entry(NamedTuple):
    """An episode, and the pages that it voted on."""

    episode: StoredEpisode
    pages: list[PageId]


class Catalogue:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._reading = ledger, ledger.database.reading

    def version(self) -> tuple[int, int]:
        """It differs whenever the votes do."""
        with self._reading() as connection:
            now = self._ledger.state(connection)
        return now.head, now.epoch

    def agents(self) -> list[tuple[str, int]]:
        """Each with its number of episodes."""
        query = select(episodes.c.agent, func.count()).group_by(episodes.c.agent)
        with self._reading() as connection:
            return sorted((agent, count) for agent, count in connection.execute(query).all())

    def entry(self, id: str) -> Entry:
        with self._reading() as connection:
            if rows := connection.execute(select(*episodes.c["body", "ballot"]).where(episodes.c.id == id)).all():
                return Entry(codec.unpack_episode(rows[0].body), list(codec.unpack_ballot(rows[0].ballot)))
        raise InputError(f"No episode has the id {id!r}. It may have been forgotten.")

    def latest(self, agent: str, count: int, reader: str | None = None) -> list[StoredEpisode]:
        query = select(episodes.c.body).where(episodes.c.agent == agent).order_by(_LATEST_FIRST).limit(count)
        query = query if reader is None else query.where(episodes.c.reader == reader)
        with self._reading() as connection:
            return [codec.unpack_episode(body) for body in connection.scalars(query).all()]

    def ballots(self, page: PageId, claim: Relation) -> Iterator[tuple[str, Page]]:
        """Each episode's id and its votes on a page, the latest first, to weigh a claim by."""
        query = select(*episodes.c["seq", "id", "ballot"]).order_by(_LATEST_FIRST).limit(_BATCH)
        query = query.where(episodes.c.reader == page.reader)
        query = query.where(episodes.c.agent == page.owner) if page.owner else query
        before = self.version()[0] + 1
        while True:
            with self._reading() as connection:
                rows = connection.execute(query.where(episodes.c.seq < before)).all()
                batch = [(row.id, codec.unpack_ballot(row.ballot).get(page)) for row in rows]
            if not rows:
                return
            # A workflow's votes are read off all the routes. Any other record takes a look-up or two.
            yield from (
                (id, Page(codec.votes(raw)) if isinstance(claim, Workflow) else _Packed(raw))
                for id, raw in batch
                if raw
            )
            before = rows[-1].seq

    def summaries(self, ids: Sequence[str]) -> list[Summary]:
        query = _SUMMARIES.where(episodes.c.id.in_(ids)).order_by(_LATEST_FIRST)
        with self._reading() as connection:
            return [Summary(**row._mapping) for row in connection.execute(query).all()]

    def search(
        self, agent: str | None, outcome: Outcome | None, words: Sequence[str], start: int, count: int
    ) -> tuple[list[Summary], int]:
        """Some of the episodes with all these words in their goal or id, the latest first, and how many there are."""
        tests = [_mentions(word) for word in words]
        tests += [episodes.c.agent == agent] if agent else []
        tests += [episodes.c.success.is_(_SUCCESS[outcome])] if outcome else []
        with self._reading() as connection:
            total = connection.execute(select(func.count()).select_from(episodes).where(*tests)).scalar_one()
            rows = connection.execute(_SUMMARIES.where(*tests).order_by(_LATEST_FIRST).offset(start).limit(count)).all()
        return [Summary(**row._mapping) for row in rows], total


class _Packed(Page):
    """Finds a claim's votes in a page's JSON, as decoding hundreds of other claims would take ten times as long."""

    def __init__(self, packed: Raw) -> None:
        super().__init__()
        self._packed = bytes(packed)

    def __getitem__(self, claim: Claim) -> Votes:
        _, found, rest = self._packed.partition(b"[%b,[" % json.encode(claim))
        return Votes(*map(int, rest[: rest.index(b"]")].split(b","))) if found else NO_VOTES


def _mentions(word: str) -> ColumnElement[bool]:
    return or_(*[column.icontains(word, autoescape=True) for column in episodes.c["goal", "id"]])
