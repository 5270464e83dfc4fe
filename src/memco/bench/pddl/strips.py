"""A STRIPS domain and problem as immutable records, and how their facts and actions are written."""

from collections.abc import Iterable
from typing import NamedTuple

ROOT_TYPE = "object"
EQUALS = "="


class Atom(NamedTuple):
    """A fact or, in an action, a pattern whose variables start with `?`."""

    predicate: str
    terms: tuple[str, ...]

    @property
    def text(self) -> str:
        return written((self.predicate, *self.terms))


class Typed(NamedTuple):
    """A parameter takes an object of any of `types`. An object, or a type, belongs to all of them."""

    name: str
    types: tuple[str, ...]


class Action(NamedTuple):
    name: str
    parameters: tuple[Typed, ...]
    needs: tuple[Atom, ...]
    forbids: tuple[Atom, ...]
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]

    @property
    def names(self) -> tuple[str, ...]:
        """The objects that it names outright."""
        atoms = (*self.needs, *self.forbids, *self.adds, *self.deletes)
        return tuple(dict.fromkeys(term for atom in atoms for term in atom.terms if not is_variable(term)))


class Domain(NamedTuple):
    types: tuple[Typed, ...]
    constants: tuple[Typed, ...]
    predicates: tuple[Atom, ...]
    actions: tuple[Action, ...]


class Instance(NamedTuple):
    """A problem with its domain. `objects` holds each object and constant once."""

    domain: Domain
    objects: tuple[Typed, ...]
    init: tuple[Atom, ...]
    goal: tuple[Atom, ...]

    def members(self, types: Iterable[str]) -> list[str]:
        """The objects that belong to any of these types, or to a type below one."""
        wanted = set(types)
        while below := {kind.name for kind in self.domain.types if wanted.intersection(kind.types)} - wanted:
            wanted |= below
        return [thing.name for thing in self.objects if ROOT_TYPE in wanted or wanted.intersection(thing.types)]


def is_variable(term: str) -> bool:
    return term.startswith("?")


def written(words: Iterable[str]) -> str:
    return f"({' '.join(words)})"


def action_text(typed: str) -> str:
    """An action as the engine lists it, whatever its case, spacing and outer brackets."""
    return written(" ".join(typed.lower().split()).strip("()[] ").split())
