"""Gets to a named place, by what has been listed where."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from memco.local.claims import Claim, Votes
from memco.local.pages import Page
from memco.local.precedents.claims import Answer, Carriage, Entrance, Stock
from memco.local.precedents.story import Deed, Scene
from memco.reading.forms import Atom
from memco.reading.phrases.codes import Codes, words_of
from memco.reading.phrases.menu import Menu

_ATTEMPTS = 2  # of one move with no effect, after which it is taken not to lead on


class _Atlas:
    reads = (Stock, Entrance, Carriage, Answer)

    def __init__(self) -> None:
        self.stock: dict[Codes, Counter[Codes]] = defaultdict(Counter)
        """For each name, the episodes that had it at each place."""
        self.listed: dict[Codes, set[Codes]] = defaultdict(set)
        """The names at each place."""
        self.customs: Counter[Entrance | Carriage | Answer] = Counter()
        """The balance of votes on each way to travel, to carry and to answer."""

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Stock):
            self.stock[claim.name][claim.place] += votes.support
            self.listed[claim.place].add(claim.name)
        elif isinstance(claim, Entrance | Carriage | Answer):
            self.customs[claim] += votes.support - votes.against


class Wayfinder:
    def __init__(self, pooled: Page) -> None:
        self._atlas = atlas = pooled.view(_Atlas)
        customs = sorted(+atlas.customs, key=lambda custom: (-atlas.customs[custom], repr(custom)))
        self._entrances = [each for each in customs if isinstance(each, Entrance)]
        self._carriers = [each.template for each in customs if isinstance(each, Carriage)]
        self._answers = [each.template for each in customs if isinstance(each, Answer)]
        self._distances: dict[Codes, dict[Codes, int]] = {}
        self._futile: Counter[tuple[Codes, Atom]] = Counter()

    def follow(self, deed: Deed) -> None:
        if deed.act and deed.act.text in deed.after.menu:
            self._futile[deed.before.place, deed.act] += 1

    def towards(self, target: Codes, scene: Scene) -> Atom | None:
        distances = self._distances_to(target)
        here = distances.get(scene.place, len(distances))
        exits = sorted((distances[codes], name) for name, codes in scene.menu.names.items() if codes in distances)
        ways = (act for distance, name in exits if distance < here for act in self._ways_in(name, scene.menu))
        return next((act for act in ways if self._futile[scene.place, act] < _ATTEMPTS), None)

    def haunts(self, name: Codes) -> list[Codes]:
        """The places that have listed a name, the likeliest first."""
        stock, visits = self._atlas.stock.get(name, Counter()), self._atlas.stock[()]
        return sorted(stock, key=lambda place: (-stock[place] / visits[place], place))

    def around(self, place: Codes) -> list[Codes]:
        """Every place that can be reached, the nearest first."""
        distances = self._distances_to(place)
        return sorted(distances, key=lambda other: (distances[other], other))

    def carry(self, names: Iterable[str], menu: Menu) -> Atom | None:
        return next(menu.offers(self._carriers[:1], names), None)

    def uncoverings(self, menu: Menu) -> Iterator[Atom]:
        """What opens the way to a place, done to the things that lead to none."""
        for entrance in [each for each in self._entrances if each.first][:1]:
            things = [name for name, codes in menu.names.items() if words_of(codes).isdisjoint(entrance.words)]
            yield from menu.offers([entrance.first], things)

    def answer(self, menu: Menu) -> Atom | None:
        return next(filter(None, map(menu.offer, self._answers)), None)

    def _ways_in(self, place: str, menu: Menu) -> Iterator[Atom]:
        yield from menu.offers([each.template for each in self._entrances], [place])
        words = words_of(menu.names[place])
        for each in self._entrances:
            gates = [name for name, codes in menu.names.items() if words_of(codes) - words == set(each.words)]
            yield from menu.offers([each.first], gates) if each.first else ()

    def _distances_to(self, target: Codes) -> dict[Codes, int]:
        """A place is next to those that list its name, and to those whose names it lists."""
        if target not in self._distances:
            stock, listed = self._atlas.stock, self._atlas.listed
            distances, queue = {target: 0}, [target]
            for place in queue:
                for other in (*stock.get(place, ()), *listed.keys() & listed.get(place, ())):
                    if other in listed and other not in distances:
                        distances[other] = distances[place] + 1
                        queue.append(other)
            self._distances[target] = distances
        return self._distances[target]
