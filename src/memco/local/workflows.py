"""Workflows are what the routes that won have in common. Every route of the shape then votes on each."""

from functools import lru_cache
from itertools import accumulate, combinations

from memco.local.claims import Claim, Route, Votes, Workflow
from memco.local.patterns import Progress, Slot, Steps, common

_LEADERS = 8  # the commonest winning routes, from which workflows are drawn
_HABIT = 0.8  # a step in this share of a workflow's wins belongs to it; the few wins without it were luck
_HABIT_WINS = 2  # one episode makes no habit


class Workflows:
    """A view of one goal shape's page."""

    def __init__(self) -> None:
        self._routes: dict[Route, int] = {}
        self._leaders: list[Route] = []
        self._votes: dict[Workflow, Votes] = {}
        self._current: dict[Workflow, Votes] | None = None

    def count(self, claim: Claim, votes: Votes) -> None:
        if not isinstance(claim, Route):
            return
        self._routes[claim] = self._routes.get(claim, 0) + votes.support
        self._current = None
        for workflow, (support, against, _) in self._votes.items():
            vote = verdict(workflow.steps, claim)
            self._votes[workflow] = Votes(support + votes.support * (vote > 0), against + votes.support * (vote < 0))
        if claim.won and claim.steps:
            self._leaders = sorted({*self._leaders, claim}, key=self._prominence)[:_LEADERS]

    def votes(self, workflow: Workflow) -> Votes:
        if workflow in self._votes:
            return self._votes[workflow]
        cast = [(verdict(workflow.steps, route), episodes) for route, episodes in self._routes.items()]
        return Votes(sum(count for vote, count in cast if vote > 0), sum(count for vote, count in cast if vote < 0))

    def current(self) -> dict[Workflow, Votes]:
        if self._current is None:
            routes = sorted((route.steps for route in self._leaders), key=lambda steps: (len(steps), steps))
            drawn = {*routes, *accumulate(routes, common), *[common(*pair) for pair in combinations(routes, 2)]}
            workflows = [Workflow(self._leaders[0].shape, steps) for steps in sorted(drawn) if steps]
            self._votes = {workflow: self.votes(workflow) for workflow in workflows}
            standing = {each: votes for each, votes in self._votes.items() if self._stands_alone(each)}
            self._current = {each: votes for each, votes in standing.items() if not _is_padded(each, standing)}
        return self._current

    def _prominence(self, route: Route) -> tuple[int, int, Steps]:
        return -self._routes[route], len(route.steps), route.steps

    def _stands_alone(self, workflow: Workflow) -> bool:
        """Whether it wins often enough without the further steps of some fuller workflow."""
        wins = self._votes[workflow].support
        return wins > 0 and not any(
            votes.support >= max(_HABIT * wins, _HABIT_WINS) and _extends(other.steps, workflow.steps)
            for other, votes in self._votes.items()
        )


def verdict(steps: Steps, route: Route) -> int:
    """1 if the route won by these steps, -1 if it went through them without winning there, else 0."""
    if (end := _completion(steps, route.steps)) is None:
        return 0
    return 1 if route.won and not any(step.roles for step in route.steps[end:]) else -1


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


def _extends(fuller: Steps, steps: Steps) -> bool:
    size, other = [(len(each), sum(step.roles for step in each)) for each in (fuller, steps)]
    return size > other and _completion(steps, fuller) is not None


@lru_cache(maxsize=1 << 14)
def _completion(steps: Steps, route: Steps) -> int | None:
    """How much of a route it takes to do these steps."""
    progress = Progress(steps, _covers)
    for done, step in enumerate(route, 1):
        if progress.advance(step.template, step.slots) and progress.complete:
            return done
    return None


def _covers(slot: Slot, thing: Slot) -> bool:
    return (slot.role, slot.kind) == (thing.role, thing.kind) and slot.name in ("", thing.name)
