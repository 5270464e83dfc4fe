"""Greedy search for a plan, guided by the plan that would do if nothing were ever undone."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from heapq import heappop, heappush
from itertools import count
from math import inf
from operator import itemgetter, or_
from typing import NamedTuple

from memco.support.lookahead.effort import Effort, Exhausted
from memco.support.lookahead.grounding import Move

_HASTE = 2  # how much more the way ahead counts than the way behind, in the search for a shorter plan
_CHILD_COST = 10  # in steps of effort, to work out a state


class _Node(NamedTuple):
    state: int
    parent: "_Node | None" = None
    moves: Sequence[Move] = ()
    depth: int = 0


def outcome(state: int, moves: Iterable[Move]) -> int | None:
    """The state after some moves, or None if one of them cannot be made."""
    for needs, makes, keeps, _ in moves:
        if needs & ~state:
            return None
        state = state & keeps | makes
    return state


class Planning:
    """The search for a plan that begins with one of `first`."""

    def __init__(self, start: int, goal: int, moves: Sequence[Move], first: Sequence[Move], effort: Effort) -> None:
        self._start, self._goal, self._moves, self._first, self._effort = start, goal, moves, first, effort
        self._nearest = (inf, _Node(start))

    def plan(self) -> list[Move]:
        """Any plan, and then a shorter one while effort lasts. With none, the way to the state that looked nearest."""
        plan = None
        with suppress(Exhausted):
            if plan := self._find(None):
                plan = self._find(len(plan)) or plan
        return plan or _path(self._nearest[1])

    def _find(self, limit: int | None) -> list[Move] | None:
        """With no limit on its length, the search leaps ahead and does not count the moves behind it."""
        queue, order, seen = [((False, 0), 0, _Node(self._start))], count(1), {self._start}
        while queue:
            node = heappop(queue)[2]
            if not self._goal & ~node.state:
                return _shortened(self._start, self._goal, _path(node), self._effort)
            rest, ready = _relaxed(node.state, self._goal, self._moves, self._effort)
            if not rest or (limit and node.depth + len(rest) >= limit):
                continue
            self._nearest = min(self._nearest, (len(rest), node), key=itemgetter(0))
            useful = reduce(or_, [move.makes for move in rest]) & ~node.state
            ways = [[move] for move in (ready if node.parent else self._first)]
            self._effort.spend(_CHILD_COST * len(ways))
            for steps in [_leap(node.state, rest), *ways] if node.parent and not limit else ways:
                if (state := outcome(node.state, steps)) is not None and state not in seen:
                    seen.add(state)
                    child = _Node(state, node, steps, node.depth + len(steps))
                    distance = child.depth + _HASTE * len(rest) if limit else len(rest) - len(steps)
                    heappush(queue, ((not steps[0].makes & useful, distance), next(order), child))
        return None


def _relaxed(state: int, goal: int, moves: Sequence[Move], effort: Effort) -> tuple[list[Move], list[Move]]:
    """A plan that ignores what moves undo, if there is one, and the moves that can be made now."""
    missing, waiting, firsts, layers = ~state, moves, list[tuple[Move, int]](), list[list[Move]]()
    while goal & missing:
        effort.spend(len(waiting))
        layers.append([move for move in waiting if not move.needs & missing])
        waiting, before = [move for move in waiting if move.needs & missing], missing
        for move in layers[-1]:
            if fresh := move.makes & missing:
                firsts.append((move, fresh))
                missing &= ~fresh
        if missing == before:
            return [], []
    plan, wanted = [], goal
    for move, fresh in reversed(firsts):
        if wanted & fresh:
            plan.append(move)
            wanted |= move.needs
    return plan[::-1], layers[0]


def _leap(state: int, plan: Sequence[Move]) -> list[Move]:
    """As much of a relaxed plan as can really be done."""
    done = []
    for move in plan:
        if (after := outcome(state, [move])) is not None:
            state = after
            done.append(move)
    return done


def _path(node: _Node) -> list[Move]:
    parts = []
    while node.parent:
        parts.append(node.moves)
        node = node.parent
    return [move for part in reversed(parts) for move in part]


def _shortened(start: int, goal: int, plan: list[Move], effort: Effort) -> list[Move]:
    """Leaves out each move, and those that depend on it, if the goal is reached all the same."""
    at = 1
    with suppress(Exhausted):
        while at < len(plan):
            effort.spend(_CHILD_COST * len(plan))
            trial = _leap(start, plan[:at] + plan[at + 1 :])
            if goal & ~(outcome(start, trial) or 0):
                at += 1
            else:
                plan = trial
    return plan
