"""Workflows are what the routes that won have in common. Every route of the shape then votes on each."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, combinations
from typing import NamedTuple

from memco.local.claims import Claim, Dated, Duration, Route, Votes, Winner, Workflow
from memco.local.patterns import Progress, Slot, Steps, common
from memco.local.recency import Change, Sign, Window, count_roles

_LEADERS = 8  # the commonest winning routes, from which workflows are drawn
_HABIT = 0.8  # a step in this share of a workflow's wins belongs to it; the few wins without it were luck
_HABIT_WINS = 2  # one episode makes no habit
_WINS_A_MISHAP = 3  # steps seldom run out just on a step of the workflow; more often than this, the step is at fault
_LUCKY_WINS = 2  # so few wins without a step on a role are luck too, if more wins have it


class _Ingredient(NamedTuple):
    """A step regardless of its position: the nth with this template on these roles, or else these kinds."""

    template: str
    things: tuple[int | str, ...]
    nth: int
    has_roles: bool


@dataclass
class _Tally:
    support: int = 0
    against: int = 0
    cut_short: Counter[int] = field(default_factory=Counter)
    """Episodes that were lost on a step before the last, by length. They cast no vote, but may lower confidence."""
    extras: Counter[_Ingredient] = field(default_factory=Counter)
    """How many of the wins had each step that the workflow lacks."""
    has_sufficed: bool = False
    """Whether some win did nothing more with the roles."""

    def count(self, steps: Steps, route: Route, episodes: int) -> None:
        if (supports := _verdict(steps, route)) is None:
            if not route.won and _ends_on_a_step(steps, route.steps):
                self.cut_short[route.lost_after] += episodes
        elif supports:
            self.support += episodes
            self.extras.update(dict.fromkeys(extras := _ingredients(route.steps) - _ingredients(steps), episodes))
            self.has_sufficed |= not any(step.has_roles for step in extras)
        else:
            self.against += episodes

    def votes(self, longest: int) -> Votes:
        """A loss that no episode has outlasted ran out of steps, which is not the fault of the step that it was on."""
        fatal = self.cut_short.total() - min(self.cut_short[longest], self.support // _WINS_A_MISHAP)
        return Votes(self.support, self.against, self.support + self.against + fatal)

    @property
    def stands_alone(self) -> bool:
        """Whether it has won often enough without each of the steps that it leaves out."""
        needs = any(self._needs(step, wins) for step, wins in self.extras.items())
        return self.support > 0 and not needs and not self._is_a_blend

    @property
    def _is_a_blend(self) -> bool:
        """Whether it is only what several settled ways have in common. Chance steps would not all recur."""
        return not self.has_sufficed and all(
            wins >= _HABIT_WINS for step, wins in self.extras.items() if step.has_roles
        )

    def _needs(self, step: _Ingredient, wins: int) -> bool:
        lucky = step.has_roles and self.support - wins <= min(_LUCKY_WINS, wins - 1)
        return wins >= _HABIT_WINS and (lucky or wins >= _HABIT * self.support)


class _Era:
    """The workflows of some routes."""

    def __init__(self) -> None:
        self._routes: dict[Route, int] = {}
        self._leaders: list[Route] = []
        self._tallies: dict[Workflow, _Tally] = {}
        self._current: dict[Workflow, Votes] | None = None
        self._longest = 0

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Duration) and claim.steps > self._longest:
            self._longest, self._current = claim.steps, None
        if not isinstance(claim, Route):
            return
        self._routes[claim] = self._routes.get(claim, 0) + votes.support
        self._current = None
        for workflow, tally in self._tallies.items():
            tally.count(workflow.steps, claim, votes.support)
        if claim.won and claim.steps:
            self._leaders = sorted({*self._leaders, claim}, key=self._prominence)[:_LEADERS]

    def votes(self, workflow: Workflow) -> Votes:
        return self._tally(workflow).votes(self._longest)

    def current(self) -> dict[Workflow, Votes]:
        if self._current is None:
            routes = sorted((route.steps for route in self._leaders), key=lambda steps: (len(steps), steps))
            drawn = {*routes, *accumulate(routes, common), *[common(*pair) for pair in combinations(routes, 2)]}
            workflows = [Workflow(self._leaders[0].shape, steps) for steps in sorted(drawn) if steps]
            self._tallies = {workflow: self._tally(workflow) for workflow in workflows}
            standing = {each: self.votes(each) for each, tally in self._tallies.items() if tally.stands_alone}
            self._current = {each: votes for each, votes in standing.items() if not _is_padded(each, standing)}
        return self._current

    def _tally(self, workflow: Workflow) -> _Tally:
        if (tally := self._tallies.get(workflow)) is None:
            tally = _Tally()
            for route, episodes in self._routes.items():
                tally.count(workflow.steps, route, episodes)
        return tally

    def _prominence(self, route: Route) -> tuple[int, int, Steps]:
        return -self._routes[route], len(route.steps), route.steps


class Workflows:
    """A view of one goal shape's page. Once a workflow has stopped winning, only the episodes since then count."""

    reads = (Route, Duration, Dated, Winner)

    def __init__(self) -> None:
        self._all, self._window = _Era(), Window()
        self._standing: tuple[_Era, dict[Workflow, Change]] | None = None
        self.briefest: list[Route] = []
        """The shortest routes that have won, however seldom."""

    def count(self, claim: Claim, votes: Votes) -> None:
        self._all.count(claim, votes)
        self._standing = None
        match claim:
            case Dated():
                self._window.add(claim)
            case Winner():
                self._window.wins[claim.agent] += votes.support
            case Route() if claim.won and claim.steps:
                routes = {*self.briefest, claim}
                self.briefest = sorted(routes, key=lambda each: (len(each.steps), each.steps))[:_LEADERS]

    def votes(self, workflow: Workflow) -> Votes:
        """A win by the way that has replaced a workflow counts against it."""
        era, stale = self._stand()
        if (change := stale.get(workflow)) and change.sign == Sign.REPLACED:
            return Votes(0, wins := sum(each.won for each in change.since), wins)
        return era.votes(workflow)

    def current(self) -> dict[Workflow, Votes]:
        era, stale = self._stand()
        return era.current() | {workflow: self.votes(workflow) for workflow in stale} if stale else era.current()

    @property
    def has_changed(self) -> bool:
        return bool(self._stand()[1])

    def change(self, workflow: Workflow) -> Change | None:
        return self._stand()[1].get(workflow)

    def without_outlier(self, workflow: Workflow) -> Votes | None:
        """Its latest record with all agents but one, who fares far worse or reports wrongly."""

        def verdict(route: Route) -> bool | None:
            is_cut_short = not route.won and _ends_on_a_step(workflow.steps, route.steps)
            return False if is_cut_short else _verdict(workflow.steps, route)

        return self._window.without_outlier(verdict)

    def _stand(self) -> tuple[_Era, dict[Workflow, Change]]:
        if self._standing is None:
            changes = {
                each: self._window.change(votes, count_roles(each.steps), partial(_verdict, each.steps))
                for each, votes in self._all.current().items()
            }
            stale = {each: change for each, change in changes.items() if change}
            era = _Era() if stale else self._all
            for episode in min((change.since for change in stale.values()), key=len, default=()):
                era.count(episode.route, Votes(1))
            self._standing = era, stale
        return self._standing


@lru_cache(maxsize=1 << 14)
def _verdict(steps: Steps, route: Route) -> bool | None:
    """A route supports the steps if it won by them, and contradicts them if it went through without winning."""
    if (end := _completion(steps, route.steps)) is None:
        return None
    return route.won and not any(step.roles for step in route.steps[end:])


def _is_padded(workflow: Workflow, others: dict[Workflow, Votes]) -> bool:
    """Whether all that it adds to a better attested workflow is steps that touch no role and win no more often."""
    core = tuple(step for step in workflow.steps if step.roles)
    support, against, _ = others[workflow]
    return any(
        votes.support > support
        and votes.against * support <= against * votes.support
        and sum(not step.roles for step in other.steps) < len(workflow.steps) - len(core)
        and _completion(core or other.steps, other.steps if core else workflow.steps) is not None
        for other, votes in others.items()
    )


@lru_cache(maxsize=4096)
def _ingredients(steps: Steps) -> frozenset[_Ingredient]:
    """Also has how the steps end, which counts even if what the last one acts on is never the same."""
    seen: Counter[tuple[str, tuple[int | str, ...]]] = Counter()
    found = [_Ingredient(steps[-1].template, (), 0, has_roles=False)]
    for step in steps:
        key = step.template, tuple([slot.role if step.roles else slot.kind for slot in step.slots])
        seen[key] += 1
        found.append(_Ingredient(*key, seen[key], step.roles > 0))
    return frozenset(found)


@lru_cache(maxsize=1 << 14)
def _completion(steps: Steps, route: Steps) -> int | None:
    """How much of a route it takes to do these steps."""
    templates = iter([step.template for step in route])
    if not all(step.template in templates for step in steps):
        return None
    progress = Progress(steps, _covers)
    for done, step in enumerate(route, 1):
        if progress.advance(step.template, step.slots) and progress.complete:
            return done
    return None


def _ends_on_a_step(steps: Steps, route: Steps) -> bool:
    if not route or all(step.template != route[-1].template for step in steps):
        return False
    progress = Progress(steps, _covers)
    return [progress.advance(step.template, step.slots) for step in route][-1]


def _covers(slot: Slot, thing: Slot) -> bool:
    return (slot.role, slot.kind) == (thing.role, thing.kind) and slot.name in ("", thing.name)
