"""Where to go next: the way or the look that promises most of what is needed for each step that it takes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from memco.local.errands.claims import Return, Spot
from memco.local.errands.walk import Walk, gate_sign, latch_sign, neighbour, spot_of, way_sign
from memco.local.pages import Page
from memco.promotion.admission import rate
from memco.reading.forms import Atom
from memco.support.errands.lore import Lore, blend

_ONWARD = 0.5  # what is left of a place's promise for each unseen place on the way to it
_DEPTH = 3  # unseen places on the way
_CURIOSITY = 1e-3  # the promise of a new place, when nothing points there
_IDLE_LOOK = 1e-5  # and of a look that has never shown what is sought
_UNLIKELY = 0.02  # below this chance of leading somewhere new, a way is taken to lead back
_NAMED = 2  # episodes in which a direction may well lead to the same place by chance
_BACK = 0.95  # how often a move must have seemed to undo another


class Way(NamedTuple):
    """The first step towards a place, and how many it takes."""

    first: Atom | None
    steps: int


class _Survey(NamedTuple):
    """What can be done at a place. It holds until the next step there."""

    moves: dict[Atom, int]
    """Those that have been made and are still listed, and the way back."""
    named: dict[Atom, int]
    """The others that have led to one place wherever they were made."""
    looks: dict[Spot, Atom]
    ways: list[tuple[Atom, int, dict[int, float]]]
    """Each way out that has not been taken: its next step, how many are left, and where it may lead."""


class Roamer:
    def __init__(self, walk: Walk, page: Page) -> None:
        self._walk, self._page, self._lore = walk, page, page.view(Lore)
        self._blocked: Counter[tuple[int, Atom]] = Counter()
        self._destinations: dict[tuple[int, ...], dict[int, float]] = {}
        self._surveys: dict[int, _Survey] = {}

    def note(self, act: Atom, start: int, *, has_moved: bool) -> None:
        self._blocked[start, act] += not has_moved
        self._surveys.pop(start, None)
        self._surveys.pop(self._walk.at, None)

    def routes(self) -> dict[int, Way]:
        """To each place that has been seen."""
        walk = self._walk
        found, queue = {walk.at: Way(None, 0)}, [walk.at]
        for place in queue:
            moves, named, *_ = self._survey(place)
            for move, onward in chain(moves.items(), named.items()):
                if onward not in found and onward in walk.places:
                    found[onward] = Way(found[place].first or move, found[place].steps + 1)
                    queue.append(onward)
        return found

    def is_searched(self, spot: Spot) -> bool:
        place = self._walk.places.get(spot.place)
        return place is not None and (not spot.holder or spot not in self._survey(spot.place).looks)

    def contents(self) -> list[str]:
        """What looks into things here have shown."""
        return [reply for act, reply in self._walk.here.replies.items() if self._lore.is_probe(act.template)]

    def has_unseen(self) -> bool:
        """Whether some way may lead to a new place."""
        return any(self._novelty(ends) for at in self._walk.places for *_, ends in self._survey(at).ways)

    def untaken(self, routes: Mapping[int, Way]) -> Iterator[Atom]:
        """The first step to each way out that has not been tried, however little it promises, the nearest first."""
        return (first or act for at, (first, _) in routes.items() for act, *_ in self._ways_out(at))

    def options(self, needs: Mapping[Spot, float], routes: Mapping[int, Way]) -> Iterator[tuple[float, Atom]]:
        """The first step of each, with its promise for each step."""
        promise = self._promise(needs)
        for at, (first, steps) in routes.items():
            if first and (need := needs.get(Spot(at))):
                yield need / steps, first
            for spot, probe in self._survey(at).looks.items():
                yield needs.get(spot, _IDLE_LOOK) / (steps + 1), first or probe
            for act, length, ends in self._ways_out(at):
                hope = sum(chance * promise.get(each, 0) for each, chance in ends.items())
                if hope := hope + _CURIOSITY * self._novelty(ends):
                    yield hope / (steps + length), first or act

    def _novelty(self, ends: Mapping[int, float]) -> float:
        new = 1 - sum([chance for each, chance in ends.items() if each in self._walk.places])
        return new if new > _UNLIKELY else 0.0

    def _ways_out(self, at: int) -> list[tuple[Atom, int, dict[int, float]]]:
        survey = self._survey(at)
        return [way for way in survey.ways if survey.named.get(way[0]) not in self._walk.places]

    def _survey(self, at: int) -> _Survey:
        if at in self._surveys:
            return self._surveys[at]
        walk, place, lore = self._walk, self._walk.places[at], self._lore
        exits = [act for act in place.offers if lore.is_exit(act)]
        made = {move: end for move, end in place.moves.items() if move in place.offers}
        moves, latches = self._back(at, exits) | made, self._latches(at, exits)
        others = [move for move in exits if move not in moves]
        named = {move: end for move in others if (end := self._named(move)) and not self._blocked[at, move]}
        ways = []
        for move, latch in [(move, latches.get(move)) for move in others]:
            if self._blocked[at, move] < 1 + (latch is not None):
                ends = self._leads_to(walk.signs(at, move, latch))
                ways.append((latch, 2, ends) if latch and latch not in place.replies else (move, 1, ends))
        taken = {*place.replies, *latches.values()}
        untried = [act for act in place.offers if act not in taken]
        gates = dict.fromkeys([act for act in untried if gate_sign(act) in lore.gates] if lore.gates else ())
        ways += [(gate, 2, self._leads_to(walk.signs(at, gate))) for gate in gates]
        looks = {spot_of(at, act): act for act in untried if lore.is_probe(act.template) and act not in gates}
        return self._surveys.setdefault(at, _Survey(moves, named, looks, ways))

    def _back(self, at: int, exits: Sequence[Atom]) -> dict[Atom, int]:
        if not (entry := self._walk.places[at].entry):
            return {}
        votes = {act: self._page[Return(way_sign(entry[0]), way_sign(act))] for act in exits}
        likely = [act for act, each in votes.items() if each.support > 1 and rate(each) >= _BACK]
        return {act: entry[1] for act in likely if len(likely) == 1 and not self._blocked[at, act]}

    def _named(self, move: Atom) -> int | None:
        """Among thousands of episodes, a few will have been misread."""
        places = self._lore.passages.get(way_sign(move), Counter())
        total = places.total()
        usual = (place for place, times in places.items() if times > max(_NAMED, _BACK * total))
        return next(usual, None)

    def _latches(self, at: int, exits: Sequence[Atom]) -> dict[Atom, Atom]:
        """What may have to come before each exit."""
        if not self._lore.latched:
            return {}
        moves = {move.args[-1].name: move for move in exits if move.args}
        latches = {}
        for act in self._walk.places[at].offers:
            words = act.args[-1].name.split() if act.args else []
            for move in filter(None, (moves.get(" ".join(words[start:])) for start in range(len(words)))):
                if act != move and latch_sign(act, move) in self._lore.gates:
                    latches[move] = act
        return latches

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
