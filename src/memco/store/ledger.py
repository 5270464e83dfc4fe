"""Writes episodes and keeps their tallies.

A write appends one row, holding the episode and its ballot. Every so often the latest ballots are folded into the
tallies. A page is thus its tallies plus a short tail of ballots, however large the store.

Rows are fetched before any is decoded: a cursor abandoned by an error would hold its connection to an old snapshot.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

from msgspec import structs
from sqlalchemy import Connection, bindparam, delete, insert, select, true, update

from memco.digests import digest
from memco.episodes import StoredEpisode
from memco.errors import ConflictError, StoreError
from memco.local.pages import Ballot, PageId
from memco.store import codec, schema, tallies
from memco.store.database import Database
from memco.store.schema import episodes, state

FOLD = 32
"""Ballots at which a fold is due. Neighbouring ones share most claims, so folding many at once saves writes."""
_FOLD_IN_LINE = 12  # where the fold holds up every writer: this halves the wait, for a twentieth more work in all
_BACKLOG = 8 * FOLD  # unfolded ballots at which writers wait for the fold, as every new reader must read them all
_BATCH = 200  # episodes held in memory, or relearned in one transaction

_STATE = select(state)
_SET_STATE = update(state)
_INSERT = insert(episodes)
_BODIES = select(*episodes.c["id", "body"]).where(episodes.c.id.in_(bindparam("ids", expanding=True)))
_TAIL = select(episodes.c.seq, episodes.c.ballot).where(episodes.c.seq > bindparam("after")).order_by(episodes.c.seq)


class State(NamedTuple):
    learner: int
    head: int
    folded: int
    epoch: int


class Ledger:
    def __init__(self, database: Database, learner: int) -> None:
        self.database, self._learner = database, learner
        with database.reading() as connection:
            outdated = self._stored_state(connection).learner < learner
        if outdated:
            self._discard_votes()
        with database.reading() as connection:
            self.state(connection)

    def state(self, connection: Connection) -> State:
        if (now := self._stored_state(connection)).learner != self._learner:
            raise StoreError(f"{self.database.name} has been written by a newer release of MemCo. Upgrade MemCo.")
        return now

    def append(self, episode: StoredEpisode, reader: str, ballot: Ballot | None) -> bool:
        """Store an episode unless it is there already. Without a ballot it waits for `learn`."""
        row = _row(episode, reader, ballot)
        if (unfolded := self.database.push(row, self._learner)) is None:
            return self._insert([(episode, row)])[0]
        if unfolded >= FOLD:
            self._fold_aside(wait=unfolded >= _BACKLOG)
        return True

    def append_all(self, entries: Iterable[tuple[StoredEpisode, str, Ballot | None]]) -> list[bool]:
        """As `append`, in one transaction. The entries are packed before it begins, so other writers wait less."""
        return self._insert([(episode, _row(episode, reader, ballot)) for episode, reader, ballot in entries])

    def _insert(self, packed: list[tuple[StoredEpisode, dict[str, Any]]]) -> list[bool]:
        with self.database.writing() as connection:
            now = self.state(connection)
            are_new = _are_new(connection, [episode for episode, _ in packed])
            rows = [row | {"seq": seq} for seq, (_, row) in enumerate(compress(packed, are_new), now.head + 1)]
            if rows:
                connection.execute(_INSERT, rows)
                now = now._replace(head=now.head + len(rows))
                if now.head - now.folded >= min(FOLD, _FOLD_IN_LINE):
                    now = self._fold(connection, now)
                connection.execute(_SET_STATE, now._asdict())
        return are_new

    def are_new(self, batch: Sequence[StoredEpisode]) -> list[bool]:
        with self.database.reading() as connection:
            return _are_new(connection, batch)

    def forget(self, column: str, value: str, *, agent: str | None = None) -> int:
        """Delete the episodes with this id or agent, and take their votes back. With `agent`, only if they are its."""
        chosen = (episodes.c[column] == value) & (true() if agent is None else episodes.c.agent == agent)
        with self.database.erasing() as connection:
            if connection.scalar(select(episodes.c.seq).where(chosen).limit(1)) is None:
                return 0
            now = self._fold(connection, self.state(connection))
            tallies.take_back(connection, connection.scalars(select(episodes.c.ballot).where(chosen)).all())
            count = connection.execute(delete(episodes).where(chosen)).rowcount
            connection.execute(_SET_STATE, now._replace(epoch=now.epoch + 1)._asdict())
        return count

    def learn(self, reader: str, vote: Callable[[StoredEpisode], Ballot], ids: Sequence[str] | None = None) -> None:
        """Cast the ballots that wait for a reader. It can be interrupted, and goes on where it stopped."""
        waiting = select(episodes.c.seq, episodes.c.body).where(~episodes.c.learned, episodes.c.reader == reader)
        waiting = waiting.order_by(episodes.c.seq)
        waiting = waiting if ids is None else waiting.where(episodes.c.id.in_(ids))
        while True:
            with self.database.reading() as connection:
                rows = connection.execute(waiting.limit(_BATCH)).all()
                batch = {body: codec.unpack_episode(body) for _, body in rows}
            if not batch:
                return
            cast = {body: codec.pack_ballot(vote(episode)) for body, episode in batch.items()}
            with self.database.writing() as connection:
                now = self._fold(connection, self.state(connection))
                # Another process may have learned or forgotten some of them meanwhile.
                rows = connection.execute(waiting.limit(_BATCH)).all()
                ballots = {seq: cast[body] for seq, body in rows if body in cast}
                for seq, ballot in ballots.items():
                    connection.execute(
                        update(episodes).where(episodes.c.seq == seq).values(ballot=ballot, learned=True)
                    )
                tallies.add(connection, ballots.values())
                connection.execute(_SET_STATE, now._replace(epoch=now.epoch + 1)._asdict())

    def tail(self, connection: Connection, after: int) -> list[tuple[int, codec.PackedBallot]]:
        return [(seq, codec.unpack_ballot(blob)) for seq, blob in connection.execute(_TAIL, {"after": after}).all()]

    def page_ids(self, owner: str | None, holding: Iterable[type] | None = None) -> list[PageId]:
        """The pages of one owner, or of all. With `holding`, those with no claim of these types may be left out."""
        with self.database.reading() as connection:
            found = tallies.pages(connection, owner, holding)
            for _, ballot in self.tail(connection, self.state(connection).folded):
                found.update(page for page in ballot if owner in (None, page.owner))
        return sorted(found)

    def episodes(self, agent: str | None) -> Iterator[StoredEpisode]:
        """No transaction stays open while the caller works through a batch."""
        query = select(*episodes.c["seq", "body"]).order_by(episodes.c.seq).limit(_BATCH)
        query = query if agent is None else query.where(episodes.c.agent == agent)
        after = 0
        while True:
            with self.database.reading() as connection:
                rows = connection.execute(query.where(episodes.c.seq > after)).all()
                batch = [codec.unpack_episode(body) for _, body in rows]
            if not batch:
                return
            yield from batch
            after = rows[-1].seq

    def _stored_state(self, connection: Connection) -> State:
        if (row := connection.execute(_STATE).first()) is None:
            raise StoreError(f"{self.database.name} is damaged (its state is missing).")
        return State(*row)

    def _fold(self, connection: Connection, now: State) -> State:
        rows = connection.execute(_TAIL.where(episodes.c.seq <= now.head), {"after": now.folded}).all()
        tallies.add(connection, [row.ballot for row in rows])
        return now._replace(folded=now.head)

    def _fold_aside(self, *, wait: bool) -> None:
        """Episodes go on arriving meanwhile, so `head` is not ours to set."""
        with self.database.folding(wait=wait) as connection:
            if connection and (now := self.state(connection)).head - now.folded >= FOLD:
                connection.execute(_SET_STATE, {"folded": self._fold(connection, now).folded})

    def _discard_votes(self) -> None:
        """Votes of an earlier learner mean nothing to this one. The episodes stay, to be learned again."""
        with self.database.writing() as connection:
            if (now := self._stored_state(connection)).learner < self._learner:
                connection.execute(delete(schema.tallies))
                connection.execute(update(episodes).values(learned=False, ballot=codec.pack_ballot({})))
                connection.execute(_SET_STATE, State(self._learner, now.head, now.head, now.epoch + 1)._asdict())


def _row(episode: StoredEpisode, reader: str, ballot: Ballot | None) -> dict[str, Any]:
    row = {name: getattr(episode, name) for name in ("id", "agent", "success", "goal")}
    row |= {"at": episode.at.isoformat(), "reader": reader, "learned": ballot is not None}
    return row | {"body": codec.pack_episode(episode), "ballot": codec.pack_ballot(ballot or {})}


def _are_new(connection: Connection, batch: Sequence[StoredEpisode]) -> list[bool]:
    """Whether each is neither stored nor earlier in the batch. Raises if its id is, with other content."""
    known: dict[str, StoredEpisode] = {}
    for start in range(0, len(batch), _BATCH):
        rows = connection.execute(_BODIES, {"ids": [episode.id for episode in batch[start : start + _BATCH]]}).all()
        known |= {id: codec.unpack_episode(body) for id, body in rows}
    are_new = []
    for episode in batch:
        are_new.append(episode.id not in known)
        if (earlier := known.setdefault(episode.id, episode)) is not episode:
            _check_repeat(earlier, episode)
    return are_new


def _check_repeat(stored: StoredEpisode, again: StoredEpisode) -> None:
    """The time is not content: a retry that leaves it to default has a later one."""
    is_own = stored.agent == again.agent
    if not is_own or digest(stored) != digest(structs.replace(again, at=stored.at)):
        how = "with other content" if is_own else "for another agent"
        raise ConflictError(f"Episode {again.id!r} is already stored {how}. Give this one another id.", again.id)
