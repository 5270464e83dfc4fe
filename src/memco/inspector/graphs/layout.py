"""A graph of cards and arrows, cut to a size that can be read and set out in columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from memco.inspector.listing import clipped
from memco.local.pages import Page

Sought = TypeVar("Sought")

_CARDS, _ARROWS, _LINES = 60, 240, 16  # more of any than this makes a picture that nobody can follow
_LABEL = 200  # characters


class Line(Struct, frozen=True):
    """`support` episodes of `chances` bore it out. With no chances, it is a plain count."""

    text: str
    support: int
    chances: int = 0


class Card(Struct, frozen=True):
    """`more` counts the lines that were left out."""

    id: str
    title: str
    lines: Sequence[Line] = ()
    more: int = 0


class Arrow(Struct, frozen=True):
    """It is `main` if the picture puts its target where it is because of it."""

    source: str
    target: str
    support: int
    label: str = ""
    main: bool = False


class Graph(NamedTuple):
    """Its first card is where reading begins, and `key` says what cards and arrows mean."""

    title: str
    key: str
    cards: Sequence[Card]
    arrows: Sequence[Arrow]


class Picture(Struct, frozen=True):
    title: str
    key: str
    columns: list[list[Card]]
    arrows: list[Arrow]
    cards_left_out: int
    arrows_left_out: int


def lay_out(graph: Graph) -> Picture:
    """A tree of the best attested arrows decides the columns, and which cards are kept."""
    arrows = sorted(graph.arrows, key=lambda arrow: (-arrow.support, arrow.source, arrow.target, arrow.label))
    ways = dict(islice(_tree([card.id for card in graph.cards], arrows), _CARDS))
    main = [structs.replace(way, main=True) for way in ways.values() if way]
    others = [each for each in arrows if each.source in ways and each.target in ways and ways[each.target] is not each]
    kept = [structs.replace(arrow, label=clipped(arrow.label, _LABEL)) for arrow in (main + others)[:_ARROWS]]
    cards = {card.id: card for card in graph.cards}
    columns = [[_trimmed(cards[id]) for id in column] for column in _columns(ways)]
    return Picture(graph.title, graph.key, columns, kept, len(cards) - len(ways), len(arrows) - len(kept))


def supported(page: Page, kind: type[Sought]) -> list[Sought]:
    return [claim for claim, votes in page.votes.items() if isinstance(claim, kind) and votes.support]


def best_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (-line.support, line.text))


def _tree(ids: Sequence[str], arrows: Sequence[Arrow]) -> Iterator[tuple[str, Arrow | None]]:
    """Each card with the arrow that reaches it. Of equally attested arrows, that nearest the start is taken."""
    onward, reached = defaultdict(list), set[str]()
    for number, arrow in enumerate(arrows):
        onward[arrow.source].append(number)
    for root in ids:
        queue = [(0, 0, -1, root)]
        while queue:
            _, depth, number, id = heappop(queue)
            if id not in reached:
                reached.add(id)
                yield id, arrows[number] if depth else None
                for each in onward[id]:
                    heappush(queue, (-arrows[each].support, depth + 1, each, arrows[each].target))


def _columns(ways: dict[str, Arrow | None]) -> Iterator[list[str]]:
    """Cards follow the order of those that they come from, so the tree's arrows never cross."""
    column = [id for id, way in ways.items() if way is None]
    while column:
        yield column
        column = [id for source in column for id, way in ways.items() if way and way.source == source]


def _trimmed(card: Card) -> Card:
    lines = [structs.replace(line, text=clipped(line.text, _LABEL)) for line in card.lines[:_LINES]]
    return Card(card.id, clipped(card.title, _LABEL), lines, len(card.lines) - len(lines))
