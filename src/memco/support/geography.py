"""Getting from place to place, by this episode's moves and the scene's graph."""

from collections import deque
from collections.abc import Callable, Iterator

from memco.local.claims import Move
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom
from memco.support.knowledge import Knowledge


class Geography:
    def __init__(self, trail: Trail, knowledge: Knowledge, usable: Callable[[Atom], bool]) -> None:
        self._trail, self._knowledge, self._usable = trail, knowledge, usable
        self._edges: dict[str, dict[str, str]] = {}
        self._exits: dict[str, list[str]] = {}
        self._named: dict[str, str] | None = {}
        """Where each move leads, while moves seem to name their destination and not a direction."""

    def follow(self, moment: Moment) -> None:
        """Take in a move that worked."""
        trail, act = self._trail, moment.act.text
        self._edges.setdefault(moment.place, {})[act] = moment.destination
        self._exits[moment.place] = [offer.text for offer in moment.offers or () if offer.template in trail.travel]
        self._exits[moment.destination] = exits = [offer.text for offer in trail.exits()]
        if self._named is None or act in exits or self._named.setdefault(act, moment.destination) != moment.destination:
            self._named = None

    def head_for(self, wanted: Callable[[str], bool]) -> tuple[Atom, int] | None:
        """The first move and the length of the shortest known way to another place that is wanted."""
        return next(((first, length) for place, first, length in self.reachable() if wanted(place)), None)

    def reachable(self) -> Iterator[tuple[str, Atom, int]]:
        """Each other place, the nearest first, with the first move and the length of the way there."""
        here = {offer.text: offer for offer in self._trail.offers or ()}
        start = self._trail.place
        queue = deque((place, here[act], 1) for act, place in self._moves(start) if act in here)
        seen = {start}
        while queue:
            place, first, length = queue.popleft()
            if place not in seen and self._usable(first):
                yield place, first, length
                seen.add(place)
                queue.extend((onward, first, length + 1) for _, onward in self._moves(place))

    def head_out(self) -> Atom | None:
        """The first move towards an exit that this episode has not taken."""
        taken = self._taken(self._trail.place)
        if fresh := [act for act in self._trail.exits() if act.text not in taken and self._usable(act)]:
            return min(fresh, key=lambda act: act.text)
        way = self.head_for(lambda place: not self._taken(place).keys() >= set(self._exits.get(place, ())))
        return way[0] if way else None

    def _taken(self, place: str) -> dict[str, str]:
        named = self._named or {}
        return {act: named[act] for act in self._exits.get(place, ()) if act in named} | self._edges.get(place, {})

    def _moves(self, place: str) -> list[tuple[str, str]]:
        """The edges out of a place: this episode's, or else the scene's commonest."""
        page = self._knowledge.scene.page
        remembered = sorted(page.about(Move, place), key=lambda move: (page[move].support, move.destination))
        return sorted(({move.act: move.destination for move in remembered} | self._taken(place)).items())
