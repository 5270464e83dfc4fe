"""Blocked records, and the server's tokens."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table("blocks", Column("key", Text, primary_key=True))
    op.create_table(
        "tokens",
        Column("hash", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("agent", Text),
        Column("issued", Text, nullable=False),
        Column("revoked", Text),
    )
