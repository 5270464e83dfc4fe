"""Steps with roles in place of entities, and how far a run of steps has come through a sequence of them."""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from string import Formatter
from typing import Generic, TypeVar

from msgspec import Struct

from memco.reading.forms import Atom, is_private

Thing = TypeVar("Thing")

_BINDINGS_KEPT = 4  # for each position in a workflow; older attempts are rarely resumed


class Slot(Struct, frozen=True, array_like=True, cache_hash=True, order=True, gc=False):
    """The `nth` thing that fills a role or, with no role, that is of a kind. With neither it takes anything."""

    role: int = -1
    kind: str = ""
    nth: int = 0
    name: str = ""


ANY = Slot()


class Pattern(Struct, frozen=True, array_like=True, cache_hash=True, order=True, gc=False):
    template: str
    slots: tuple[Slot, ...] = ()

    @property
    def roles(self) -> int:
        return sum(slot.role >= 0 for slot in self.slots)

    @property
    def kinds(self) -> list[str]:
        return [slot.kind for slot in self.slots if slot.kind]

    @property
    def names(self) -> list[str]:
        return [slot.name for slot in self.slots if slot.name]


Steps = tuple[Pattern, ...]
SIGHTING = "find {0}\0"
"""The template of a step that only brings a thing into view. No command can have it."""


def arity(template: str) -> int:
    return sum(slot is not None for _, slot, _, _ in Formatter().parse(template))


def spell(template: str, names: Sequence[str]) -> str:
    return template.format(*names).removesuffix("\0")


def relative(step: Atom, to: Atom, *, kinds: bool = True) -> Pattern:
    """A step whose roles are the arguments of another. With none in common, its own kinds say which step it is."""
    shared = [Slot(to.args.index(arg)) if arg in to.args else ANY for arg in step.args]
    if kinds and all(slot is ANY for slot in shared):
        shared = [ANY if is_private(arg.kind) else Slot(kind=arg.kind) for arg in step.args]
    return Pattern(step.template, tuple(shared))


def bind(
    slots: Sequence[Slot], things: Sequence[Thing], bound: dict[Slot, Thing], fits: Callable[[Slot, Thing], bool]
) -> dict[Slot, Thing] | None:
    """Extend a binding so that each slot keeps its thing and a new slot takes a new one."""
    for slot, thing in zip(slots, things, strict=True):
        if slot in bound:
            if bound[slot] != thing:
                return None
        elif slot != ANY:
            if not fits(slot, thing) or thing in bound.values():
                return None
            bound = {**bound, slot: thing}
    return bound


class Progress(Generic[Thing]):
    """`reached[n]` holds the bindings under which the first n steps have been done, the latest first."""

    def __init__(self, steps: Steps, fits: Callable[[Slot, Thing], bool], optional: Container[int] = ()) -> None:
        self.steps, self.fits, self.optional = steps, fits, optional
        self.reached: list[list[dict[Slot, Thing]]] = [[{}], *[[] for _ in steps]]

    @property
    def complete(self) -> bool:
        return bool(self.reached[-1])

    def advance(self, template: str, things: Sequence[Thing]) -> bool:
        """Take a step that worked, and say whether it got anywhere new."""
        advanced = False
        for position in reversed(range(len(self.steps))):
            if (step := self.steps[position]).template != template:
                continue
            start = position
            while not self.reached[start] and start - 1 in self.optional and self.steps[start - 1].template != template:
                start -= 1
            for earlier in reversed(self.reached[start]):
                if (bound := bind(step.slots, things, earlier, self.fits)) is not None:
                    others = [other for other in self.reached[position + 1] if other != bound]
                    advanced |= len(others) == len(self.reached[position + 1])
                    self.reached[position + 1] = [bound, *others][:_BINDINGS_KEPT]
        return advanced


@lru_cache(maxsize=4096)
def common(first: Steps, second: Steps) -> Steps:
    """The most specific sequence that both contain."""
    above: list[tuple[int, Steps]] = [(0, ())] * (len(second) + 1)
    for one in first:
        row: list[tuple[int, Steps]] = [(0, ())]
        for column, other in enumerate(second):
            best = max(row[-1], above[column + 1], key=lambda cell: cell[0])
            if one.template == other.template and (step := _meet(one, other)):
                weight, steps = above[column]
                weight += 1 + sum(slot != ANY for slot in step.slots) + step.roles
                best = (weight, (*steps, step)) if weight >= best[0] else best
            row.append(best)
        above = row
    return _consistent(above[-1][1])


def _meet(one: Pattern, other: Pattern) -> Pattern | None:
    """The step that covers both, unless it would say nothing of what it acts on."""
    slots = tuple(
        a if a == b else _unnamed(a) if _unnamed(a) == _unnamed(b) else ANY
        for a, b in zip(one.slots, other.slots, strict=True)
    )
    valued = all(slot == ANY or is_private(slot.kind) for slot in one.slots + other.slots)
    return Pattern(one.template, slots) if valued or any(slot != ANY for slot in slots) else None


def _unnamed(slot: Slot) -> Slot:
    return Slot(slot.role, slot.kind, slot.nth)


def _consistent(steps: Steps) -> Steps:
    """A thing that lost its name in one step loses it in all."""
    unnamed = {slot for step in steps for slot in step.slots if not slot.name}
    return tuple(
        Pattern(step.template, tuple(_unnamed(slot) if _unnamed(slot) in unnamed else slot for slot in step.slots))
        for step in steps
    )
