"""The numbers in a reply, each known only by a hash of its place and its rough size."""

from collections.abc import Iterator
from itertools import chain, islice
from math import frexp
from typing import Any, NamedTuple

from memco.local.calls.values import NUMBER, cast
from memco.reading.tools.replies import LIST, OBJECT, SCALAR, Reply
from memco.reading.tools.wording import short_hash

SIDE_SIGN, SIZE_SIGN = "side ", "size "
"""These begin the signs of a number's side of zero, and of its power of two."""

_FIGURES = 6  # of one reply that may decide what comes next
_FIELDS = 64  # of an object that are looked through for them
_ROW = 400  # characters; a longer list is not read just to see whether it has one row


class Figure(NamedTuple):
    """`side` is -1, 0 or 1."""

    place: str
    side: int
    size: int

    @property
    def signs(self) -> tuple[str, str]:
        place, side, size = self
        return SIDE_SIGN + short_hash(f"{place} {side}"), SIZE_SIGN + short_hash(f"{place} {side} {size}")


def figures(reply: Reply) -> list[Figure]:
    numbers = ((place, number) for place, value in _values(reply) if (number := cast(value, NUMBER)) is not None)
    return [Figure(place, (each > 0) - (each < 0), _size(each)) for place, each in islice(numbers, _FIGURES)]


def _size(number: float) -> int:
    return number.bit_length() if isinstance(number, int) else frexp(number)[1]


def _values(reply: Reply) -> Iterator[tuple[str, Any]]:
    """The fields of an object or a lone row, or the numbers of a brief message by their order."""
    if reply.shape == SCALAR:
        yield "", reply.text.strip('"')
    elif reply.shape == OBJECT:
        yield from _fields(reply.tree)
    elif reply.shape == LIST and len(reply.text) <= _ROW and isinstance(reply.tree, list) and len(reply.tree) == 1:
        yield from _fields(row if isinstance(row := reply.tree[0], dict) else {"": row})
    else:
        yield from ((str(nth), span) for nth, span in enumerate(reply.prose.spans.get("9", ())))


def _fields(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Of two levels."""
    fields = list(islice(row.items(), _FIELDS))
    inner = ((f"{key}.{name}", each) for key, row in fields if isinstance(row, dict) for name, each in row.items())
    return (each for each in chain(fields, islice(inner, _FIELDS)) if not isinstance(each[1], dict | list))
