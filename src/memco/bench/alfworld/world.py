"""What a room holds at the start of a game, and what must be achieved in it."""

from typing import Literal, NamedTuple


class Treatment(NamedTuple):
    """What an appliance does to the thing in hand. `needs`, `gives` and `undoes` are traits."""

    appliance: str
    needs: str
    gives: str
    undoes: str | None


Verb = Literal["clean", "heat", "cool"]

TREATMENTS: dict[Verb, Treatment] = {
    "clean": Treatment("sinkbasin", "cleanable", "isclean", None),
    "heat": Treatment("microwave", "heatable", "ishot", "iscool"),
    "cool": Treatment("fridge", "coolable", "iscool", "ishot"),
}


class Receptacle(NamedTuple):
    """`kind` is not always the name without its number: some bathtub basins are of kind sinkbasin."""

    name: str
    kind: str
    location: str
    openable: bool
    accepts: frozenset[str]


class Thing(NamedTuple):
    """An object. Its traits are the one-place predicates of the game files, in lower case.

    It can be in several receptacles at once, and `locations` need not agree with where those stand.
    """

    name: str
    kind: str
    traits: frozenset[str]
    receptacles: tuple[str, ...]
    locations: tuple[str, ...]
    contents: tuple[str, ...] = ()


class World(NamedTuple):
    """Receptacles and things are in the order in which observations list them."""

    receptacles: tuple[Receptacle, ...]
    things: tuple[Thing, ...]
    start: str


class Objective(NamedTuple):
    """Put `amount` things of `kind`, treated, in one receptacle of kind `target`.

    With `lamp`, hold one thing of `kind` beside a lit lamp of kind `target` instead.
    """

    kind: str
    target: str
    treatment: Verb | None = None
    amount: int = 1
    lamp: bool = False
