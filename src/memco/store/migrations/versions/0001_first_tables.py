"""Episodes, tallies and the row of state."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, PrimaryKeyConstraint, Text

revision = "0001"
down_revision = None

_TEXT = Text().with_variant(Text(collation="C"), "postgresql")  # compared as bytes, as SQLite does


def upgrade() -> None:
    op.create_table(
        "state",
        Column("learner", Integer, nullable=False),
        *[Column(name, BigInteger, nullable=False) for name in ("head", "folded", "epoch")],
    )
    op.execute("INSERT INTO state (learner, head, folded, epoch) VALUES (0, 0, 0, 0)")
    op.create_table(
        "episodes",
        Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
        Column("id", _TEXT, nullable=False, unique=True),
        *[Column(name, _TEXT, nullable=False) for name in ("agent", "at")],
        Column("success", Boolean),
        Column("reader", _TEXT, nullable=False),
        Column("learned", Boolean, nullable=False),
        Column("goal", _TEXT, nullable=False),
        *[Column(name, LargeBinary, nullable=False) for name in ("ballot", "body")],
    )
    op.create_index("episodes_by_agent", "episodes", ["agent", "seq"])
    op.create_index("episodes_to_learn", "episodes", ["learned", "reader"])
    # An entry of a PostgreSQL index holds 2,704 bytes. A name takes up to 2,000, and a claim has no limit.
    is_hashed = op.get_context().dialect.name == "postgresql"
    names = ("owner", "reader", "topic", "claim")
    op.create_table(
        "tallies",
        *[Column(name, _TEXT, nullable=False) for name in names],
        *[Column(name, BigInteger, nullable=False) for name in ("support", "against", "times")],
        *[Column("hash", LargeBinary)] * is_hashed,
        PrimaryKeyConstraint(*(("owner", "topic", "hash") if is_hashed else names)),
        sqlite_with_rowid=False,
    )
