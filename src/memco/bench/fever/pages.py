"""What the game needs from an encyclopedia."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

SIMILAR = 5  # titles offered after a miss, as in ReAct


class Page(NamedTuple):
    title: str
    sentences: Sequence[str]


class Encyclopedia(Protocol):
    """It is sent to workers, so it holds no connection or index of its own."""

    def page(self, title: str) -> Page | None:
        """None if no article has that title."""

    def similar(self, words: str) -> list[str]:
        """The titles of the articles that match best, the best first."""
