"""A graph of cards and arrows, cut to a size that can be read and set out in columns."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from memco.inspector.listing import clipped
from memco.local.pages import Page

Sought = TypeVar("Sought")

_CARDS, _ARROWS, _LINES = 60, 240, 16  # more of any than this makes a picture that nobody can follow
_LABEL = 120  # characters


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
    source: str
    target: str
    support: int
    label: str = ""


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
    """A card's column is its distance from the first. The nearest cards and the best attested arrows are kept."""
    arrows = sorted(graph.arrows, key=lambda arrow: (-arrow.support, arrow.source, arrow.target, arrow.label))
    depths = dict(list(_depths([card.id for card in graph.cards], arrows).items())[:_CARDS])
    cards, columns = {card.id: card for card in graph.cards}, defaultdict(list)
    for id, depth in depths.items():
        columns[depth].append(_trimmed(cards[id]))
    kept = [arrow for arrow in arrows if arrow.source in depths and arrow.target in depths][:_ARROWS]
    kept = [structs.replace(arrow, label=clipped(arrow.label, _LABEL)) for arrow in kept]
    left_out = len(cards) - len(depths), len(arrows) - len(kept)
    return Picture(graph.title, graph.key, list(columns.values()), kept, *left_out)


def supported(page: Page, kind: type[Sought]) -> list[Sought]:
    return [claim for claim, votes in page.votes.items() if isinstance(claim, kind) and votes.support]


def best_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (-line.support, line.text))


def _depths(ids: Sequence[str], arrows: Sequence[Arrow]) -> dict[str, int]:
    """In the order of a breadth-first walk, so that the arrows which it follows never cross."""
    onward, depths = defaultdict(list), dict[str, int]()
    for arrow in arrows:
        onward[arrow.source].append(arrow.target)
    for root in ids:
        queue = deque([(root, 0)])
        while queue:
            id, depth = queue.popleft()
            if id not in depths:
                depths[id] = depth
                queue.extend((target, depth + 1) for target in onward[id])
    return depths


def _trimmed(card: Card) -> Card:
    lines = [structs.replace(line, text=clipped(line.text, _LABEL)) for line in card.lines[:_LINES]]
    return Card(card.id, clipped(card.title, _LABEL), lines, len(card.lines) - len(lines))
