"""The tables as the latest migration leaves them.

PostgreSQL cannot index a long claim, so there `tallies` has the key (owner, topic, hash), where `hash` is a further
column made from the reader and the claim.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

REVISION = "0002"


class _Readable(TypeDecorator[str]):
    """A copy for people to read and search. PostgreSQL's text cannot hold a NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


metadata = MetaData()

state = Table(
    "state",
    metadata,
    Column("learner", Integer, nullable=False, comment="The version of the learner that cast the stored votes"),
    Column("head", BigInteger, nullable=False, comment="The seq of the latest episode"),
    Column("folded", BigInteger, nullable=False, comment="The seq up to which tallies include the ballots"),
    Column("epoch", BigInteger, nullable=False, comment="Rises when blocks change, or votes but by a new episode"),
)

episodes = Table(
    "episodes",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("agent", Text, nullable=False),
    Column("at", Text, nullable=False),
    Column("success", Boolean),
    Column("reader", Text, nullable=False),
    Column("learned", Boolean, nullable=False, comment="False while the ballot awaits its reader"),
    Column("goal", _Readable, nullable=False),
    Column("ballot", LargeBinary, nullable=False, comment="The episode's votes: JSON, compressed with zlib"),
    Column("body", LargeBinary, nullable=False, comment="The whole episode: JSON, compressed with zlib"),
    Index("episodes_by_agent", "agent", "seq"),
    Index("episodes_to_learn", "learned", "reader"),
)

tallies = Table(
    "tallies",
    metadata,
    Column("owner", Text, primary_key=True, comment="An agent, or the empty string for global memory"),
    Column("reader", Text, primary_key=True),
    Column("topic", Text, primary_key=True),
    Column("claim", Text, primary_key=True, comment="JSON"),
    Column("support", BigInteger, nullable=False),
    Column("against", BigInteger, nullable=False),
    Column("times", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

blocks = Table("blocks", metadata, Column("key", Text, primary_key=True, comment="A record that no advice may use"))

tokens = Table(
    "tokens",
    metadata,
    Column("hash", Text, primary_key=True, comment="SHA-256 of the secret"),
    Column("name", Text, nullable=False),
    Column("agent", Text, comment="Null for an admin"),
    Column("issued", Text, nullable=False),
    Column("revoked", Text),
)
