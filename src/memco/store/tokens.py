"""Tokens for the server. Nothing is cached, so a revocation holds at once in every process."""

import hashlib
import secrets
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import Row, bindparam, insert, select, update

from memco import checks
from memco.errors import InputError
from memco.store.database import Database
from memco.store.schema import tokens

_PREFIX = "memco_"  # so that people and secret scanners know one when they see it
_SECRET_BYTES = 32  # too many to guess, so a quick hash without salt is as safe as a slow one

_ALL = select(*tokens.c["name", "agent", "issued", "revoked"])
_IS_LIVE = tokens.c.revoked.is_(None)
_BY_HASH = _ALL.where(tokens.c.hash == bindparam("hash"), _IS_LIVE)


class Token(Struct, frozen=True):
    """What a secret stands for: one agent, or with `agent` None an admin."""

    name: str
    agent: str | None
    issued: datetime
    revoked: datetime | None = None

    @property
    def is_admin(self) -> bool:
        return self.agent is None


class Tokens:
    def __init__(self, database: Database, *, frozen: bool = False) -> None:
        self._database, self._frozen = database, frozen

    def issue(self, name: str, *, agent: str | None = None, admin: bool = False) -> str:
        """The secret, which is not stored and cannot be had again. A revoked token's name is free."""
        name = self._name_to_change(name)
        if checks.flag(admin, "admin") == (agent is not None):
            raise InputError("A token is either for one agent or for an admin. Name one of the two.")
        agent = None if admin else checks.name(agent, "An agent's name")
        secret = _PREFIX + secrets.token_urlsafe(_SECRET_BYTES)
        with self._database.writing() as connection:
            if connection.execute(_ALL.where(tokens.c.name == name, _IS_LIVE)).first():
                raise InputError(f"A token is already named {name!r}. Revoke it, or choose another name.")
            connection.execute(insert(tokens).values(hash=_hash(secret), name=name, agent=agent, issued=_now()))
        return secret

    def revoke(self, name: str) -> bool:
        """Whether a live token had this name."""
        chosen = update(tokens).where(tokens.c.name == self._name_to_change(name), _IS_LIVE)
        with self._database.writing() as connection:
            return connection.execute(chosen.values(revoked=_now())).rowcount > 0

    def verify(self, secret: str) -> Token | None:
        """None for a secret that is unknown or revoked."""
        with self._database.reading() as connection:
            row = connection.execute(_BY_HASH, {"hash": _hash(secret)}).first()
        return None if row is None else _token(row)

    def list(self) -> list[Token]:
        """Revoked ones too, the oldest first."""
        with self._database.reading() as connection:
            rows = connection.execute(_ALL).all()
        return sorted(map(_token, rows), key=lambda token: (token.issued, token.name))

    def _name_to_change(self, name: str) -> str:
        if self._frozen:
            raise InputError("A frozen team cannot change tokens. Open the store without frozen=True.")
        return checks.name(name, "A token's name")


def _token(row: Row[Any]) -> Token:
    revoked = datetime.fromisoformat(row.revoked) if row.revoked else None
    return Token(row.name, row.agent, datetime.fromisoformat(row.issued), revoked)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def _now() -> str:
    return datetime.now(UTC).isoformat()
