"""Find where an action applies by joining its preconditions against the facts.

Nothing is grounded ahead, so the cost follows the state and not the number of actions that could ever be written.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memco.bench.pddl.strips import EQUALS, Action, Atom, Instance, Typed

Row = tuple[str, ...]


class Lookup(NamedTuple):
    """An index of a predicate: from the arguments at `given` to those at `sought`, where the pairs in `same` agree."""

    given: tuple[int, ...]
    sought: tuple[int, ...]
    same: tuple[tuple[int, int], ...]


class Facts:
    """What holds, with each index kept until its predicate changes. Types and equality are facts that never change."""

    def __init__(self, instance: Instance) -> None:
        self._rows: dict[str, set[Row]] = {EQUALS: {(thing.name, thing.name) for thing in instance.objects}}
        self._indexes: dict[str, dict[Lookup, dict[Row, list[Row]]]] = {}
        for types in {parameter.types for action in instance.domain.actions for parameter in action.parameters}:
            self._rows[_type_predicate(types)] = {(name,) for name in instance.members(types)}
        self.change((), instance.init)

    def change(self, deletes: Iterable[Atom], adds: Iterable[Atom]) -> None:
        for atom in deletes:
            self._changing(atom.predicate).discard(atom.terms)
        for atom in adds:
            self._changing(atom.predicate).add(atom.terms)

    def index(self, predicate: str, lookup: Lookup) -> dict[Row, list[Row]]:
        indexes = self._indexes.setdefault(predicate, {})
        if lookup not in indexes:
            index = indexes[lookup] = {}
            for row in self._rows.get(predicate, ()):
                if not lookup.same or all(row[first] == row[second] for first, second in lookup.same):
                    index.setdefault(_pick(row, lookup.given), []).append(_pick(row, lookup.sought))
        return indexes[lookup]

    def _changing(self, predicate: str) -> set[Row]:
        self._indexes.pop(predicate, None)
        return self._rows.setdefault(predicate, set())


class _Join(NamedTuple):
    """`columns` says where a row holds the given arguments. The sought ones go on its end."""

    predicate: str
    lookup: Lookup
    columns: tuple[int, ...]


class Matcher:
    """One action's preconditions, in the order that keeps the fewest rows in the state that it is first given."""

    def __init__(self, action: Action, facts: Facts) -> None:
        self._names = action.names
        self._needs: list[_Join] = []
        bound = list(action.names)
        waiting = [*action.needs, *map(_type_atom, action.parameters)]
        while waiting:
            atom = min(waiting, key=lambda atom: _fan_out(_join(atom, bound), facts))
            waiting.remove(atom)
            self._needs.append(join := _join(atom, bound))
            bound += _pick(atom.terms, join.lookup.sought)
        self._forbids = [_join(atom, bound) for atom in action.forbids]
        self._parameters = tuple(bound.index(parameter.name) for parameter in action.parameters)

    def arguments(self, facts: Facts) -> list[Row]:
        """Every choice of objects with which the action applies."""
        rows = [self._names]
        for predicate, lookup, columns in self._needs:
            index = facts.index(predicate, lookup)
            rows = [row + found for row in rows for found in index.get(_pick(row, columns), ())]
            if not rows:
                return []
        for predicate, lookup, columns in self._forbids:
            index = facts.index(predicate, lookup)
            rows = [row for row in rows if _pick(row, columns) not in index]
        return [_pick(row, self._parameters) for row in rows]


def _join(atom: Atom, bound: Sequence[str]) -> _Join:
    given = tuple(place for place, term in enumerate(atom.terms) if term in bound)
    firsts = {place: atom.terms.index(term) for place, term in enumerate(atom.terms) if term not in bound}
    sought = tuple(place for place, first in firsts.items() if place == first)
    same = tuple((first, place) for place, first in firsts.items() if place != first)
    return _Join(atom.predicate, Lookup(given, sought, same), tuple(bound.index(atom.terms[place]) for place in given))


def _fan_out(join: _Join, facts: Facts) -> float:
    """How many rows it makes of one. A mere test can only drop rows, so it goes first."""
    if not join.lookup.sought:
        return -1
    index = facts.index(join.predicate, join.lookup)
    return sum(map(len, index.values())) / max(len(index), 1)


def _pick(row: Row, places: tuple[int, ...]) -> Row:
    return tuple([row[place] for place in places])


def _type_atom(parameter: Typed) -> Atom:
    return Atom(_type_predicate(parameter.types), (parameter.name,))


def _type_predicate(types: tuple[str, ...]) -> str:
    """No file can spell it, so a predicate may share its name with a type."""
    return " ".join(("-", *types))
