"""Episodes with their votes, which another store of the same learner can take without learning them again."""

from sqlalchemy import select

from memco.episodes import StoredEpisode
from memco.local.pages import Ballot
from memco.store import codec
from memco.store.ledger import Ledger
from memco.store.schema import episodes

Learned = tuple[StoredEpisode, str, Ballot]
"""As `Ledger.append_all` takes it."""


def learned(ledger: Ledger) -> list[Learned]:
    query = select(*episodes.c["body", "reader", "ballot"]).where(episodes.c.learned).order_by(episodes.c.seq)
    with ledger.database.reading() as connection:
        rows = connection.execute(query).all()
        return [(codec.unpack_episode(row.body), row.reader, _ballot(row.ballot)) for row in rows]


def _ballot(blob: bytes) -> Ballot:
    return {page: dict(codec.votes(votes)) for page, votes in codec.unpack_ballot(blob).items()}
