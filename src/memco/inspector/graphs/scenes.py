"""A scene of text commands: which action showed what, and which move led where."""

from collections import defaultdict

from memco.inspector.graphs.layout import Arrow, Card, Graph, Line, best_first, supported
from memco.local.claims import Move, Sight, Spot, Visit
from memco.local.pages import Page
from memco.local.trail import START_PLACE
from memco.promotion.admission import evidence
from memco.reading.forms import plain

_LOOKS = "Each card is an action, with the kinds of thing that it showed and in how many of the episodes that tried it."
_PLACES = (
    "Each card is a place, with the kinds of thing that came into view there and in how many episodes. Each arrow is a "
    "move. Memory keeps no names of places, so they are numbered. The start is wherever an episode began."
)
_START = "start"


def scene(page: Page) -> Graph:
    return _places(page) if supported(page, Move) else _looks(page)


def _looks(page: Page) -> Graph:
    shown = defaultdict(list)
    for spot in supported(page, Spot):
        support, against, _ = evidence(page, spot)
        shown[spot.act].append(Line(plain(spot.target), support, support + against))
    cards = [Card(f"act {act}", act, best_first(lines)) for act, lines in sorted(shown.items())]
    arrows = [Arrow(START_PLACE, card.id, page[Visit(card.title)].support) for card in cards]
    return Graph("Scene", _LOOKS, [Card(START_PLACE, _START), *cards] if cards else [], arrows)


def _places(page: Page) -> Graph:
    moves, seen = supported(page, Move), defaultdict(list)
    for sight in supported(page, Sight):
        seen[sight.place].append(Line(plain(sight.target), page[sight].support))
    places = sorted({START_PLACE, *seen, *[place for move in moves for place in (move.place, move.destination)]})
    cards = [Card(id, f"place {at}" if at else _START, best_first(seen[id])) for at, id in enumerate(places)]
    arrows = [Arrow(move.place, move.destination, page[move].support, move.act) for move in moves]
    return Graph("Map", _PLACES, cards, arrows)
