"""The keys of the records that people have blocked. They derive from no episode, so forgetting leaves them be."""

from sqlalchemy import Connection, delete, insert, select, update

from memco.store.database import Database
from memco.store.schema import blocks, state


def keys(connection: Connection) -> frozenset[str]:
    return frozenset(connection.scalars(select(blocks.c.key)).all())


def change(database: Database, key: str, *, blocked: bool) -> bool:
    """Whether that changed anything. Each process learns of it from the epoch, which it reads anyway."""
    with database.writing() as connection:
        if (key in keys(connection)) == blocked:
            return False
        connection.execute(insert(blocks).values(key=key) if blocked else delete(blocks).where(blocks.c.key == key))
        connection.execute(update(state).values(epoch=state.c.epoch + 1))
    return True
