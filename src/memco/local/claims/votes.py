"""What every claim has in common."""

from typing import ClassVar, NamedTuple

from msgspec import Struct

from memco.reading.forms import Rule


class Votes(NamedTuple):
    """Episodes for and against, and how often the thing happened in all."""

    support: int = 0
    against: int = 0
    times: int = 0


NO_VOTES = Votes()


class Relation(Struct, frozen=True, array_like=True, cache_hash=True, tag=True, gc=False):
    """A process holds very many, and they form no cycle, so they and their parts are kept from the collector."""

    record_kind: ClassVar[str] = ""
    """Empty for a statistic."""


Claim = Rule | Relation
