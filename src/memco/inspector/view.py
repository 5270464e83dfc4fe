"""A team as the inspector reads it."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

from memco.store.catalogue import Catalogue
from memco.team import Team

Result = TypeVar("Result")

_KEPT = 16  # listings and explanations: enough to page through one and come back to another


class View:
    def __init__(self, team: Team) -> None:
        self.team, self.memory = team, team._memory
        self.catalogue = Catalogue(self.memory.ledger)
        self._version: Hashable = None
        self._results = lru_cache(_KEPT)(lambda version, work, *arguments: work(self, *arguments))

    def kept(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(view, *arguments)`, which is done again only once the store has changed."""
        if (version := (*self.catalogue.version(), *self.team.blocked())) != self._version:
            self._results.cache_clear()
            self._version = version
        result: Result = self._results(version, work, *arguments)
        return result
