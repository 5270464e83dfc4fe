"""Notices that a workflow's world has changed, from the latest episodes of its goal shape by their `at`."""

from bisect import insort
from collections import Counter
from collections.abc import Callable
from math import comb
from typing import NamedTuple

from memco.local.claims import Dated, Route, Votes
from memco.local.patterns import Steps

WINDOW = 64
"""The latest episodes of a goal shape that are looked at, and so all that are loaded."""
_SURPRISE = 0.002  # a run of episodes that is less likely than this, were nothing changed, shows a change
_LUCK = 2  # wins that do not show that a workflow ever was the way
_AGREEING = 2  # wins that must go one new way before the old way counts as replaced


class Change(NamedTuple):
    """The episodes since a workflow stopped winning, the latest first."""

    since: list[Dated]
    is_contradicted: bool
    """Whether it was carried out in vain. Otherwise the agents who won by it have been winning another way."""

    def __str__(self) -> str:
        how = "it has mostly been followed in vain" if self.is_contradicted else "its goal has been won another way"
        return f"in the latest {len(self.since)} episodes, since {self.since[-1].stamp.split()[0]}, {how}"


class Window:
    def __init__(self) -> None:
        self._latest: list[Dated] = []
        self.wins: Counter[str] = Counter()
        """Each agent's, over all time."""

    def add(self, episode: Dated) -> None:
        insort(self._latest, episode, key=lambda each: each.stamp)
        del self._latest[:-WINDOW]

    def change(self, ever: Votes, roles: int, verdict: Callable[[Route], bool | None]) -> Change | None:
        """`verdict` is a route's vote on a workflow, which has had these votes in all, and has this many roles."""
        episodes = self._latest[::-1]
        votes = [verdict(each.route) for each in episodes]
        if length := _contradicted(votes, ever):
            return Change(episodes[:length], is_contradicted=True)
        since = episodes[: votes.index(True)] if True in votes else episodes
        return Change(since, is_contradicted=False) if self._is_replaced(since, ever.support, roles) else None

    def _is_replaced(self, since: list[Dated], support: int, roles: int) -> bool:
        """Newcomers may live in another world, so only as much support counts as must have been these agents' own."""
        won = [each for each in since if each.won]
        ways = Counter(each.steps for each in won if count_roles(each.steps) >= roles)
        if max(ways.values(), default=0) < _AGREEING:
            return False
        theirs = sum(self.wins[agent] for agent in {each.agent for each in won})
        share = max(support - _LUCK - (self.wins.total() - theirs), 0) / (theirs - len(won) + 1)
        return bool((1 - share) ** len(won) < _SURPRISE)


def count_roles(steps: Steps) -> int:
    return len({slot.role for step in steps for slot in step.slots} - {-1})


def _contradicted(votes: list[bool | None], ever: Votes) -> int:
    """The length of a latest run, after a good past, that not even a coin tossed for each outcome could explain."""
    wins = losses = length = 0
    least = _SURPRISE
    for at, vote in enumerate(votes, 1):
        wins, losses = wins + (vote is True), losses + (vote is False)
        if vote is False and losses > 2 * wins and ever.support - wins > ever.against - losses + 1:
            chance = sum(comb(wins + losses, each) for each in range(wins + 1)) / 2 ** (wins + losses)
            least, length = (chance, at) if chance < least else (least, length)
    return length
