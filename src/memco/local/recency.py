"""Notices that a record's world has changed, from the latest episodes of its goal shape or its tool, by their `at`."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum
from math import ceil, comb, log2
from typing import NamedTuple

from memco.local.claims import Dated, Route, Votes
from memco.local.patterns import Steps

WINDOW = 64
"""The latest episodes of a goal shape or a tool that are looked at, and so all that are loaded."""
_SURPRISE = 0.002  # a run of episodes that is less likely than this, were nothing changed, shows a change
RUN = ceil(-log2(_SURPRISE))
"""The fewest contradictions that a coin tossed for each outcome could not explain."""
_EXCEPTIONS = 6  # votes for a record of calls, past which a run against it is not followed any further back
_ODD_ONE = 0.01  # the chance of so many of the losses being one agent's, below which they say nothing of the others
_LUCK = 2  # wins that do not show that a workflow ever was the way
_AGREEING = 2  # wins that must go one new way before the old way counts as replaced


class Sign(Enum):
    IN_VAIN = "it has mostly been followed in vain"
    REPLACED = "its goal has been won another way"
    CONTRADICTED = "it has mostly been contradicted"
    SUPERSEDED = "another call, or none, has mostly taken its place"


class Change(NamedTuple):
    """The episodes since a record stopped holding, the latest first."""

    since: list[Dated]
    sign: Sign

    def __str__(self) -> str:
        return f"in the latest {len(self.since)} episodes, since {self.since[-1].stamp.split()[0]}, {self.sign.value}"


class Window:
    def __init__(self) -> None:
        self._latest: list[Dated] = []
        self.wins: Counter[str] = Counter()
        """Each agent's, over all time."""

    @property
    def latest(self) -> list[Dated]:
        """The latest first."""
        return self._latest[::-1]

    def add(self, episode: Dated) -> None:
        insort(self._latest, episode, key=lambda each: each.stamp)
        del self._latest[:-WINDOW]

    def change(self, ever: Votes, roles: int, verdict: Callable[[Route], bool | None]) -> Change | None:
        """`verdict` is a route's vote on a workflow, which has had these votes in all, and has this many roles."""
        episodes = self.latest
        votes = [verdict(each.route) for each in episodes]
        if length := _contradicted(votes, ever):
            return Change(episodes[:length], Sign.IN_VAIN)
        since = episodes[: votes.index(True)] if True in votes else episodes
        return Change(since, Sign.REPLACED) if self._is_replaced(since, ever.support, roles) else None

    def without_outlier(self, verdict: Callable[[Route], bool | None]) -> Votes | None:
        """The others' wins and losses, if one agent has had all but a few of the losses, and not by chance."""
        votes = [(each.agent, vote) for each in self._latest if (vote := verdict(each.route)) is not None]
        if not (losses := Counter(agent for agent, vote in votes if not vote)):
            return None
        outlier, lost = max(losses.items(), key=lambda each: each[::-1])
        others = [vote for agent, vote in votes if agent != outlier]
        own, total = len(votes) - len(others), losses.total()
        ways = sum(comb(own, each) * comb(len(others), total - each) for each in range(lost, total + 1))
        return Votes(sum(others), total - lost) if ways < _ODD_ONE * comb(len(votes), total) else None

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


def may_lapse(ever: Votes) -> bool:
    """A quick test of whether a record with these votes has enough on each side for a change to show."""
    return min(ever[:2]) >= RUN and _is_surprising(min(ever.against, WINDOW), ever)


def lapsed(latest: Iterable[bool | None], ever: Votes) -> int:
    """How many of a record's votes, the latest first, show that it no longer holds. With no sign of that, 0.

    Either they mostly contradict it, or it has gone without support for longer than its whole record can explain.
    """
    votes, wins = [], 0
    for vote in latest:
        if (wins := wins + (vote is True)) > _EXCEPTIONS:
            break
        votes.append(vote)
    drought = votes[: votes.index(True)] if wins else votes
    return _contradicted(votes, ever) or len(drought) * _is_surprising(drought.count(False), ever)


def _is_surprising(misses: int, ever: Votes) -> bool:
    return misses >= RUN and (ever.against / (ever.support + ever.against)) ** misses < _SURPRISE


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
