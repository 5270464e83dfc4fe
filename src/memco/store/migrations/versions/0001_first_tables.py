"""Episodes, tallies and the row of state."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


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
        Column("id", Text, nullable=False, unique=True),
        *[Column(name, Text, nullable=False) for name in ("agent", "at")],
        Column("success", Boolean),
        Column("reader", Text, nullable=False),
        Column("learned", Boolean, nullable=False),
        Column("goal", Text, nullable=False),
        *[Column(name, LargeBinary, nullable=False) for name in ("ballot", "body")],
    )
    op.create_index("episodes_by_agent", "episodes", ["agent", "seq"])
    op.create_index("episodes_to_learn", "episodes", ["learned", "reader"])
    op.create_table(
        "tallies",
        *[Column(name, Text, primary_key=True) for name in ("owner", "reader", "topic", "claim")],
        *[Column(name, BigInteger, nullable=False) for name in ("support", "against", "times")],
        sqlite_with_rowid=False,
    )
