"""What a walk shows of getting about: which actions travel, what opens the way, and where each way led."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from memco.local.conditions import Vote
from memco.local.errands.claims import Exit, Gate, Passage, Return
from memco.local.errands.walk import Walk, gate_sign, latch_sign, way_sign
from memco.local.trail import Moment
from memco.reading.forms import Atom

_EXITS = 16  # where there are more, they are names of places and not directions


class Ways:
    """Leads a walk through an episode's steps. `gates` are the templates that opened a way."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._stays: dict[int, list[Moment]] = {}
        self.gates: set[str] = set()
        self.votes: list[Vote] = []

    def follow(self, moment: Moment) -> None:
        start, is_first = self._walk.at, moment.act not in self._walk.here.moves
        if not self._walk.follow(moment):
            self._stays.setdefault(start, []).append(moment)
        elif is_first:
            self.votes += self._passage(start, moment.act)

    def returns(self, exits: Iterable[Atom]) -> Iterator[Vote]:
        """The way back is always listed, even if a demonstration never takes it."""
        for place, move in product(self._walk.places.values(), islice(exits, _EXITS)):
            if place.entry:
                entry, origin = place.entry
                is_back = move in place.offers and place.moves.get(move, origin) == origin
                yield Return(way_sign(entry), way_sign(move)), is_back

    def _passage(self, start: int, move: Atom) -> Iterator[Vote]:
        walk = self._walk
        gate, opening = next(self._openings(start, move), (None, 0))
        signs = walk.signs(start, move, gate.act if gate else None)
        if gate:
            self.gates.add(gate.act.template)
            yield Gate(opening, move not in gate.gained), True
            signs += walk.signs(start, gate.act) if move in gate.gained else []
        yield Exit(move.template), True
        yield from ((Passage(each, walk.at), True) for each in signs)

    def _openings(self, place: int, move: Atom) -> Iterator[tuple[Moment, int]]:
        """The steps at a place that may have opened the way for a move, the latest first, with their signs."""
        for step in [each for each in reversed(self._stays.get(place, ())) if not each.failed]:
            if move in step.gained:
                yield step, gate_sign(step.act)
            elif step.act.template != move.template and (latch := latch_sign(step.act, move)):
                yield step, latch
