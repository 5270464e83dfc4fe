"""What to try with no model to ask: known ways with steps left out, and guesses."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise
from math import log

from memco.local.claims import Failure, Route, Workflow
from memco.local.patterns import SIGHTING, Pattern, Slot, Steps
from memco.local.workflows import Workflows
from memco.reading.forms import Atom
from memco.support.agenda import Agenda, Undertaking
from memco.support.attempt import Aim, Attempt, Way
from memco.support.interpretation import as_role
from memco.support.situation import Situation
from memco.support.variations import Variation

_TESTING = 8  # wins of a route until which every episode tries it less a step; after that, ever fewer do
_ABRIDGED = 12  # steps of a route that may be left out
_DOUBLING = 0.5  # the share of guesses that are then tried with a second thing
_REFUTED = 2  # losses after which a way is not tried again
_GUESSES = 2  # that one episode tries, so that steps are left for whims
_TEMPER = 2.0  # flattens the odds of guesses, so that the less likely have their turn
_SELDOM = 0.1  # of the times that a step has worked, for an action that may be its new wording


class Experiments(Agenda):
    """Each aim is pursued until it has run its course or can get no further."""

    def __init__(self, goal: str, readings: Sequence[Atom], situation: Situation, seed: str) -> None:
        super().__init__(goal, readings, situation)
        self._rng = random.Random(seed)
        self._aims = self._every_aim(readings)

    def begin(self) -> Undertaking:
        return self._next() or self._undertake(Aim(Atom("")))

    def revise(self, current: Undertaking) -> Undertaking:
        current = current._replace(plan=current.attempt.plan())
        return self._reworded(current) or (current if current.act and not current.is_stalled else self.begin())

    def _may_stand_in(self, act: Atom, template: str) -> bool:
        """Any little used action is worth a try."""
        pooled = self._knowledge.pooled
        return pooled[Failure(act.template)].against < _SELDOM * pooled[Failure(template)].against

    def _next(self) -> Undertaking | None:
        return next((each for each in map(self._undertake, self._aims) if each.act and not each.is_stalled), None)

    def _every_aim(self, readings: Sequence[Atom]) -> Iterator[Aim]:
        for reading in readings:
            if steps := self._shortest(reading.template):
                yield from (_aim(reading, each) for each in [*self._trial(reading.template, steps), steps])
                break
        else:
            yield self.literal
        guesses = self.interpreter.guesses()
        drawn = sorted(guesses, key=lambda guess: log(self._rng.expovariate(1)) - guess.score / _TEMPER)
        aims = (_aim(Atom("", guess.roles), guess.steps, guess.variation) for guess in drawn)
        for aim in islice((aim for aim in aims if not Attempt(aim, self._situation).has_run_its_course), _GUESSES):
            yield aim
            if self._rng.random() < _DOUBLING:
                yield _aim(aim.goal, _twice(aim.ways[0].steps), aim.variation)
        for kind in self.interpreter.named:
            if all(thing.kind != kind for thing in self._trail.found_by):
                yield _aim(Atom("", (as_role(kind),)), (Pattern(SIGHTING, (Slot(0),)),))

    def _trial(self, shape: str, steps: Steps) -> list[Steps]:
        """A shorter way to try first: the gist of a rambling route, or else now and then the route less a step."""
        if self._rng.random() * self._wins(shape, steps) > _TESTING:
            return []
        general = tuple(step for step in steps if not step.kinds) or steps
        gists = [each for each in map(_gist, (steps, _singular(steps), general)) if len(each) < len(steps)]
        if found := [each for each in gists if not self._is_refuted(shape, each)]:
            return [self._rng.choice(found)]
        found = [each for each in _abridged(steps) if not self._is_refuted(shape, each)]
        return [self._rng.choice(found)] if found else []

    def _wins(self, shape: str, steps: Steps) -> int:
        """By these very steps and no others."""
        return self._knowledge.pooled_for(shape)[Route(shape, steps, won=True)].support

    def _shortest(self, shape: str) -> Steps:
        """Of the routes that have won, however seldom, and not proved to be luck."""
        page = self._knowledge.pooled_for(shape)
        won = (route.steps for route in page.view(Workflows).briefest)
        return next((steps for steps in won if not self._is_refuted(shape, steps)), ())

    def _is_refuted(self, shape: str, steps: Steps) -> bool:
        view, workflow = self._knowledge.pooled_for(shape).view(Workflows), Workflow(shape, steps)
        return bool(view.change(workflow)) or view.votes(workflow).against >= max(
            _REFUTED, self._wins(shape, steps) / 2
        )


def _aim(goal: Atom, steps: Steps, variation: Variation | None = None) -> Aim:
    return Aim(goal, [Way(steps, (), 0.0)], is_guess=True, variation=variation)


def _gist(steps: Steps) -> Steps:
    """Each action once on each thing of the goal's, as first done. The action that won is as last done, and ends it."""
    kept: dict[tuple[str, Slot], Pattern] = {}
    for step in steps[:-1]:
        if step.slots and step.slots[0].role >= 0:
            key = step.template, step.slots[0]
            kept[key] = step if step.template == steps[-1].template else kept.get(key, step)
    return (*[step for key, step in kept.items() if key != (steps[-1].template, *steps[-1].slots[:1])], steps[-1])


def _singular(steps: Steps) -> Steps:
    """With one thing for each role."""
    return tuple(Pattern(step.template, tuple(Slot(each.role, each.kind) for each in step.slots)) for step in steps)


def _abridged(steps: Steps) -> list[Steps]:
    """Without one step, or without two, as one may only undo the other."""
    gaps = [each for size in (1, 2) for each in combinations(range(min(len(steps), _ABRIDGED)), size)]
    shorter = (tuple(step for at, step in enumerate(steps) if at not in gap) for gap in gaps)
    return [each for each in dict.fromkeys(shorter) if each and _is_feasible(each, steps)]


def _is_feasible(steps: Steps, whole: Steps) -> bool:
    """Each thing must be come by as it was, and no action may newly follow itself. Otherwise the trial only stalls."""

    def openings(route: Steps) -> set[tuple[Slot, str]]:
        return set({step.slots[0]: step.template for step in reversed(route) if step.slots}.items())

    def stutters(route: Steps) -> set[str]:
        return {one.template for one, other in pairwise(route) if one.template == other.template}

    return openings(steps) <= openings(whole) and stutters(steps) <= stutters(whole)


def _twice(steps: Steps) -> Steps:
    """Again, with another thing in the first role."""
    more = 1 + max((slot.nth for step in steps for slot in step.slots), default=0)

    def again(slot: Slot) -> Slot:
        return Slot(0, nth=slot.nth + more) if slot.role == 0 else slot

    return (*steps, *[Pattern(step.template, tuple(map(again, step.slots))) for step in steps])
