"""Where to go next: the way or the look that promises most of what is needed for each step that it takes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memco.local.errands.claims import Return, Spot
from memco.local.errands.notes import sign
from memco.local.errands.walk import Walk, gate_sign, latch_sign, neighbour, spot_of
from memco.local.pages import Page
from memco.promotion.admission import rate
from memco.reading.forms import Atom
from memco.support.errands.lore import Lore, blend

_ONWARD = 0.5  # what is left of a place's promise for each unseen place on the way to it
_DEPTH = 3  # unseen places on the way
_CURIOSITY = 1e-3  # the promise of a new place, when nothing points there
_IDLE_LOOK = 1e-5  # and of a look that has never shown what is sought
_UNLIKELY = 0.02  # below this chance of leading somewhere new, a way is taken to lead back
_BACK = 0.95  # how often a move must have seemed to undo another


class Way(NamedTuple):
    """The first step towards a place, and how many it takes."""

    first: Atom | None
    steps: int


class Roamer:
    def __init__(self, walk: Walk, page: Page) -> None:
        self._walk, self._page, self._lore = walk, page, page.view(Lore)
        self._blocked: Counter[tuple[int, Atom]] = Counter()
        self._destinations: dict[tuple[int, ...], dict[int, float]] = {}

    def note_stay(self, act: Atom) -> None:
        self._blocked[self._walk.at, act] += 1

    def routes(self) -> dict[int, Way]:
        """To each place that has been seen."""
        walk = self._walk
        found, queue = {walk.at: Way(None, 0)}, [walk.at]
        for place in queue:
            for move, onward in self._moves(place).items():
                if onward not in found:
                    found[onward] = Way(found[place].first or move, found[place].steps + 1)
                    queue.append(onward)
        return found

    def is_searched(self, spot: Spot) -> bool:
        place = self._walk.places.get(spot.place)
        return place is not None and (not spot.holder or spot not in self._looks(spot.place))

    def has_unseen(self) -> bool:
        """Whether some way may lead to a new place."""
        return any(self._novelty(signs) for at in self._walk.places for *_, signs in self._ways_out(at))

    def options(self, needs: Mapping[Spot, float], routes: Mapping[int, Way]) -> Iterator[tuple[float, Atom]]:
        """The first step of each, with its promise for each step."""
        promise = self._promise(needs)
        for at, (first, steps) in routes.items():
            if first and (need := needs.get(Spot(at))):
                yield need / steps, first
            for spot, probe in self._looks(at).items():
                yield needs.get(spot, _IDLE_LOOK) / (steps + 1), first or probe
            for act, length, signs in self._ways_out(at):
                hope = sum(chance * promise.get(each, 0) for each, chance in self._leads_to(signs).items())
                if hope := hope + _CURIOSITY * self._novelty(signs):
                    yield hope / (steps + length), first or act

    def _novelty(self, signs: list[int]) -> float:
        new = 1 - sum(chance for each, chance in self._leads_to(signs).items() if each in self._walk.places)
        return new if new > _UNLIKELY else 0.0

    def _moves(self, at: int) -> dict[Atom, int]:
        """Those that have been made from a place, and the way back."""
        place, back = self._walk.places[at], {}
        if place.entry:
            entry, origin = sign(place.entry[0].text), place.entry[1]
            votes = {act: self._page[Return(entry, sign(act.text))] for act in self._exits(at)}
            likely = [act for act, each in votes.items() if each.support > 1 and rate(each) >= _BACK]
            back = {act: origin for act in likely if len(likely) == 1 and not self._blocked[at, act]}
        return back | place.moves

    def _exits(self, at: int) -> list[Atom]:
        return [act for act in self._walk.places[at].offers if act.template in self._lore.exits]

    def _latches(self, at: int) -> dict[Atom, Atom]:
        """What may have to come before each exit."""
        offers, exits, gates = self._walk.places[at].offers, self._exits(at), self._lore.gates
        ends = tuple([move.args[-1].name for move in exits if move.args]) if gates else ()
        near = [act for act in offers if act.args and act.args[-1].name.endswith(ends)] if ends else []
        return {move: act for move in exits for act in near if act != move and latch_sign(act, move) in gates}

    def _untried(self, at: int) -> list[Atom]:
        place, latches = self._walk.places[at], self._latches(at).values()
        return [act for act in place.offers if act not in place.replies and act not in latches]

    def _looks(self, at: int) -> dict[Spot, Atom]:
        probes = [act for act in self._untried(at) if self._lore.is_probe(act.template)]
        return {spot_of(at, act): act for act in probes if gate_sign(act) not in self._lore.gates}

    def _ways_out(self, at: int) -> Iterator[tuple[Atom, int, list[int]]]:
        """Each that has not been taken: its next step, how many are left, and its signs."""
        place, known, latches = self._walk.places[at], self._moves(at), self._latches(at)
        for move in self._exits(at):
            latch = latches.get(move)
            if move not in known and self._blocked[at, move] < 1 + (latch is not None):
                signs = self._walk.signs(at, move, latch)
                yield (latch, 2, signs) if latch and latch not in place.replies else (move, 1, signs)
        for gate in self._untried(at) if self._lore.gates else ():
            if gate_sign(gate) in self._lore.gates:
                yield gate, 2, self._walk.signs(at, gate)

    def _leads_to(self, signs: list[int]) -> dict[int, float]:
        if (key := tuple(signs)) not in self._destinations:
            self._destinations[key] = blend(map(self._lore.passages.get, signs))
        return self._destinations[key]

    def _promise(self, needs: Mapping[Spot, float]) -> dict[int, float]:
        """Of each unseen place: what may be there, and in the unseen places beyond it."""
        own: dict[int, float] = defaultdict(float)
        for spot, need in needs.items():
            if spot.place not in self._walk.places:
                own[spot.place] += need * (_ONWARD if spot.holder else 1)
        promise = dict(own)
        for target, need in own.items():
            reach = {target: 1.0}
            for _ in range(_DEPTH):
                for place, chance in list(reach.items()):
                    beside = self._leads_to([neighbour(place)])
                    for other, share in beside.items():
                        if other not in self._walk.places:
                            reach[other] = max(reach.get(other, 0), chance * _ONWARD * share / max(beside.values()))
            for place, chance in reach.items():
                promise[place] = promise.get(place, 0) + need * chance * (place != target)
        return promise
