"""An episode as a walk from place to place. Induction and live advice both read it."""

from collections.abc import Collection, Container, Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from memco.local.errands.claims import LATER, Source, Spot
from memco.local.errands.notes import mark, sentences, sign, source_of, spelling
from memco.local.trail import Moment
from memco.reading.forms import Atom


class Place(Struct):
    """`entry` is the move that first led here, and from where. `replies` are to the other steps taken here."""

    entry: tuple[Atom, int] | None
    description: str = ""
    offers: Collection[Atom] = ()
    moves: dict[Atom, int] = {}
    replies: dict[Atom, str] = {}
    _index: dict[tuple[str, str], list[Atom]] | None = None

    def relist(self, offers: Collection[Atom]) -> None:
        if offers is not self.offers:
            self.offers, self._index = offers, None

    def listed(self, template: str, name: str) -> Sequence[Atom]:
        """The actions of a template on a thing, or on none."""
        if self._index is None:
            self._index = {}
            for act in self.offers:
                for each in dict.fromkeys(map(spelling, act.args)) or [""]:
                    self._index.setdefault((act.template, each), []).append(act)
        return self._index.get((template, name), ())


def place_of(text: str) -> int:
    """A place is known by the first sentence that describes it."""
    return sign(next(iter(sentences(text)), ""))


@lru_cache(maxsize=1 << 14)
def spot_of(place: int, probe: Atom) -> Spot:
    return Spot(place, probe.template, sign(*map(mark, probe.args)))


def neighbour(place: int) -> int:
    """The sign of every way out of a place."""
    return sign("from", place)


@lru_cache(maxsize=1 << 14)
def way_sign(act: Atom) -> int:
    return sign(act.text)


@lru_cache(maxsize=1 << 14)
def gate_sign(act: Atom) -> int:
    """Of an action that may get a move listed."""
    return sign(act.template, *[arg.kind for arg in act.args])


@lru_cache(maxsize=1 << 14)
def latch_sign(act: Atom, move: Atom) -> int | None:
    """Of an action that ends on what a move names, and so may clear the way for it."""
    name = f" {move.args[-1].name}" if move.args else None
    return sign(text.removesuffix(name)) if name and (text := act.text).endswith(name) else None


class Walk:
    """`exits` are the templates that travel, and `known` the places that they have led to."""

    def __init__(self, opening: str, offers: Collection[Atom], exits: Container[str], known: Container[int]) -> None:
        self._exits, self._known = exits, known
        said = map(sign, sentences(opening))
        self.at = next((place for place in said if place in known), place_of(opening))
        self.places = {self.at: Place(None, opening, offers)}
        self.spots: dict[str, Spot] = {}
        """Where each thing was first listed."""
        self._note(offers, Spot(self.at))

    @property
    def here(self) -> Place:
        return self.places[self.at]

    def follow(self, moment: Moment) -> bool:
        """Whether the step led to another place."""
        act, start, reached = moment.act, self.at, place_of(moment.observation)
        is_exit, has_changed = act.template in self._exits, not moment.failed and source_of(moment) != Source.READ
        # Any two signs will do, as a move may have been parsed in a new way, or lead to a new or similar place.
        if is_move := reached != start and is_exit + has_changed + (reached in self._known) >= 2:
            self._note(moment.gained, Spot(reached, LATER if reached in self.places else ""))
            self.here.moves[act], self.at = reached, reached
            self.places.setdefault(reached, Place((act, start))).description = moment.observation
        else:
            self.here.replies[act] = moment.observation
            shown = set(map(spelling, moment.shown)) - set(map(spelling, act.args))
            self._note(moment.gained, Spot(start, LATER), shown, spot_of(start, act))
        self.here.relist(moment.left or ())
        return is_move

    def source_of(self, moment: Moment) -> Source:
        """A second look at a place tells nothing that its first description did not."""
        return Source.SAID if place_of(moment.observation) in self.places else source_of(moment)

    def signs(self, place: int, way: Atom, gate: Atom | None = None) -> list[int]:
        """What may tell where a move or a gate leads: the place, the action, and what was said of either."""
        there, name = self.places[place], "".join(map(spelling, way.args[-1:]))
        about = [each.replace(f" {name} ", " ") for each in sentences(there.description) if f" {name} " in each]
        about += [there.replies[gate]] if gate in there.replies else []
        return [neighbour(place), way_sign(way), *map(sign, about), *[sign(place, each) for each in about]]

    def _note(self, acts: Iterable[Atom], spot: Spot, shown: Container[str] = (), inside: Spot | None = None) -> None:
        for name in [spelling(thing) for act in acts for thing in act.args]:
            if name not in self.spots:
                self.spots[name] = inside if inside and name in shown else spot
