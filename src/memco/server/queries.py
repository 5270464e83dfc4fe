"""The reads of the store that only a server needs."""

from collections.abc import Collection

from sqlalchemy import bindparam, select

from memco.client.wire import Listing
from memco.digests import digest
from memco.memory import Memory
from memco.store import codec
from memco.store.schema import episodes

_LISTED = 100  # episodes in one answer
_LISTED_BYTES = 1 << 20  # as they are stored, which is about a tenth of what is sent
_MARK_BYTES = 2  # enough to notice another history, and too few to confirm a guess at an id

_STAMPS = select(*episodes.c["seq", "id", "at"]).where(episodes.c.seq.in_(bindparam("seqs", expanding=True)))


def marks(memory: Memory, seqs: Collection[int]) -> dict[int, str]:
    """A short digest of each of the episodes that arrived in these places."""
    with memory.ledger.database.reading() as connection:
        rows = connection.execute(_STAMPS, {"seqs": list(seqs)}).all()
    return {seq: digest([id, at], _MARK_BYTES) for seq, id, at in rows}


def listing(memory: Memory, agent: str | None, after: int, waiting_for: str | None) -> Listing:
    query = select(episodes.c.seq, episodes.c.body).where(episodes.c.seq > after).order_by(episodes.c.seq)
    query = query if agent is None else query.where(episodes.c.agent == agent)
    query = query if waiting_for is None else query.where(~episodes.c.learned, episodes.c.reader == waiting_for)
    listed, size = [], 0
    with memory.ledger.database.reading() as connection:
        for seq, body in connection.execute(query.limit(_LISTED)).all():
            if size < _LISTED_BYTES:
                listed.append(codec.unpack_episode(body))
                after, size = seq, size + len(body)
    return Listing(listed, after)


def episode_ids(memory: Memory, agent: str) -> set[str]:
    with memory.ledger.database.reading() as connection:
        return set(connection.scalars(select(episodes.c.id).where(episodes.c.agent == agent)).all())


def waiting(memory: Memory, reader: str, ids: Collection[str]) -> dict[str, str]:
    """Of these episodes, those that wait for a reader, each with its agent."""
    query = select(episodes.c.id, episodes.c.agent).where(~episodes.c.learned, episodes.c.reader == reader)
    with memory.ledger.database.reading() as connection:
        return {id: agent for id, agent in connection.execute(query).all() if id in ids}
