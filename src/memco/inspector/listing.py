"""Keeps each reply small, however large the store and its texts."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

Item = TypeVar("Item")

PAGE = 50
"""Rows at a time."""
_TEXT = 10_000  # characters of one text; a page of the longest that can be stored would stall a browser


class Listing(Struct, Generic[Item], frozen=True):
    """`items` begin at position `start` of `total`."""

    items: Sequence[Item]
    start: int
    total: int
    size: int = PAGE


def page_of(items: Sequence[Item], start: int) -> Listing[Item]:
    return Listing(items[start : start + PAGE], start, len(items))


def matches(text: str, words: Sequence[str]) -> bool:
    return all(word.casefold() in text.casefold() for word in words)


def clipped(text: str, limit: int = _TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"
