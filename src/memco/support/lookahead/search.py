"""Greedy search for a plan, guided by the plan that would do if nothing were ever undone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from memco.support.lookahead.effort import Effort, Exhausted
from memco.support.lookahead.grounding import Move

_CHILD_COST = 10  # in steps of effort, to queue a state


class _Node(NamedTuple):
    state: int
    parent: "_Node | None"
    moves: Sequence[Move]


def outcome(state: int, moves: Iterable[Move]) -> int | None:
    """The state after some moves, or None if one of them cannot be made."""
    for needs, makes, keeps, _ in moves:
        if needs & ~state:
            return None
        state = state & keeps | makes
    return state


def search(start: int, goal: int, moves: Sequence[Move], first: Sequence[Move], effort: Effort) -> list[Move]:
    """A plan that begins with one of `first`. If effort runs out, the way to the state that looked nearest."""
    best, nearest = _Node(start, None, ()), None
    queue, order, seen = [((False, False, 0), 0, best)], count(1), {start}
    familiar: dict[int, int] = defaultdict(int)
    with suppress(Exhausted):
        while queue:
            node = heappop(queue)[2]
            if not goal & ~node.state:
                return _shortened(start, goal, _path(node))
            if (relaxed := _relaxed(node.state, goal, moves, effort)) is None:
                continue
            plan, ready = relaxed
            if nearest is None or len(plan) < nearest:
                best, nearest = node, len(plan)
            ready = ready if node.parent else first
            useful = _union(move.makes for move in plan) & ~node.state
            leaps = [_leap(node.state, plan)] if node.parent else []
            effort.spend(_CHILD_COST * len(ready))
            for steps in [*filter(None, leaps), *[(move,) for move in ready]]:
                if (state := outcome(node.state, steps)) is not None and state not in seen:
                    seen.add(state)
                    # A state that makes nothing true for the first time at its distance is likely more of the same.
                    is_stale = not state & ~familiar[len(plan)]
                    familiar[len(plan)] |= state
                    rank = (is_stale, not steps[0].makes & useful, len(plan) - len(steps))
                    heappush(queue, (rank, next(order), _Node(state, node, steps)))
    return _path(best)


def _union(numbers: Iterable[int]) -> int:
    total = 0
    for number in numbers:
        total |= number
    return total


def _relaxed(state: int, goal: int, moves: Sequence[Move], effort: Effort) -> tuple[list[Move], list[Move]] | None:
    """A plan that ignores what moves undo, and the moves that can be made now."""
    missing, waiting, firsts, layers = ~state, moves, list[tuple[Move, int]](), list[list[Move]]()
    while goal & missing:
        effort.spend(len(waiting) + _CHILD_COST)
        layers.append([move for move in waiting if not move.needs & missing])
        waiting, before = [move for move in waiting if move.needs & missing], missing
        for move in layers[-1]:
            if fresh := move.makes & missing:
                firsts.append((move, fresh))
                missing &= ~fresh
        if missing == before:
            return None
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
        if not move.needs & ~state:
            state = state & move.keeps | move.makes
            done.append(move)
    return done


def _path(node: _Node) -> list[Move]:
    parts = []
    while node.parent:
        parts.append(node.moves)
        node = node.parent
    return [move for part in reversed(parts) for move in part]


def _shortened(start: int, goal: int, plan: list[Move]) -> list[Move]:
    """Leaves out each move, and those that depend on it, if the goal is reached all the same."""
    at = 1
    while at < len(plan):
        trial = _leap(start, plan[:at] + plan[at + 1 :])
        if goal & ~(outcome(start, trial) or 0):
            at += 1
        else:
            plan = trial
    return plan
