"""Binds operators to the things of an episode. Sets of facts become the bits of a number."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from memco.local.mechanics import Fact, Facts, fill
from memco.local.patterns import Pattern, arity
from memco.support.lookahead.effort import Effort, Exhausted
from memco.support.lookahead.operators import Operator

# In steps of effort, so that the budget stands for about the same time whichever work spends it:
_BINDING_COST = 10  # to try a binding
_MOVE_COST = 60  # to turn an action into bits


class Move(NamedTuple):
    needs: int
    makes: int
    keeps: int
    act: Fact


class World:
    """The actions that could come about if nothing were ever undone: all, or the nearest that effort finds."""

    def __init__(self, operators: Sequence[Operator], state: Facts, names: Sequence[str], effort: Effort) -> None:
        reached, acts, known = set(state), dict[Fact, Operator](), -1
        with suppress(Exhausted):
            while known < len(reached):
                effort.spend(_BINDING_COST * len(reached))
                known, by_template = len(reached), defaultdict[str, list[Fact]](list)
                for fact in sorted(reached):
                    by_template[fact[0]].append(fact)
                for operator in operators:
                    fresh = [act for act in _bindings(operator, by_template, names, effort) if act not in acts]
                    effort.spend(_MOVE_COST * len(fresh))
                    acts.update(dict.fromkeys(fresh, operator))
                    reached.update(fill(made, act) for made in operator.changes(holds=True) for act in fresh)
        self._places = {fact: at for at, fact in enumerate(sorted(reached))}
        self.moves = [self._move(operator, act) for act, operator in acts.items()]

    def knows(self, facts: Facts) -> bool:
        return facts <= self._places.keys()

    def bits(self, facts: Iterable[Fact]) -> int:
        return sum(1 << self._places[fact] for fact in self._places.keys() & facts)

    def _move(self, operator: Operator, act: Fact) -> Move:
        parts = (operator.needs, operator.changes(holds=True), operator.changes(holds=False))
        needs, makes, ends = (self.bits([fill(pattern, act) for pattern in part]) for part in parts)
        return Move(needs, makes, ~ends, act)


def _bindings(operator: Operator, facts: dict[str, list[Fact]], names: Sequence[str], effort: Effort) -> list[Fact]:
    """Joins the needs one at a time: first those that bind nothing new, then those that share most with the rest."""
    order: list[int] = []
    rows: list[tuple[str, ...]] = [()]
    left = list(operator.needs)
    while left and rows:
        need = min(left, key=lambda each: _cost(each, order, len(facts[each.template])))
        left.remove(need)
        old = [at for at, role in enumerate(order) if role in _roles(need)]
        new = sorted(_roles(need).difference(order))
        extensions = defaultdict[tuple[str, ...], list[tuple[str, ...]]](list)
        for fact in facts[need.template]:
            if (bound := _match(need, fact)) is not None:
                extensions[tuple([bound[order[at]] for at in old])].append(tuple([bound[role] for role in new]))
        matches = [(row, extensions.get(tuple([row[at] for at in old]), ())) for row in rows]
        effort.spend(_BINDING_COST * (len(facts[need.template]) + sum([len(more) + 1 for _, more in matches])))
        rows, order = [row + each for row, more in matches for each in more], order + new
    if not rows:
        return []
    free = [role for role in range(arity(operator.template)) if role not in order]
    effort.spend(_BINDING_COST * len(rows) * len(names) ** len(free))
    places = [(order + free).index(role) for role in range(len(order + free))]
    whole = (row + rest for row in rows for rest in product(names, repeat=len(free)))
    return [(operator.template, *[row[at] for at in places]) for row in whole]


def _roles(pattern: Pattern) -> set[int]:
    return {slot.role for slot in pattern.slots if not slot.name}


def _cost(need: Pattern, bound: Sequence[int], facts: int) -> tuple[bool, bool, int]:
    return not _roles(need).issubset(bound), _roles(need).isdisjoint(bound), facts


def _match(pattern: Pattern, fact: Fact) -> dict[int, str] | None:
    bound: dict[int, str] = {}
    pairs = zip(pattern.slots, fact[1:], strict=True)
    return bound if all((slot.name or bound.setdefault(slot.role, name)) == name for slot, name in pairs) else None
