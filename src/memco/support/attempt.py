"""One understanding of the goal, pursued through a live episode."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from memco.local.claims import Relation
from memco.local.patterns import Steps
from memco.local.trail import Moment
from memco.reading.forms import Atom
from memco.support.binding import Binder
from memco.support.improvisation import Improviser
from memco.support.knowledge import Known
from memco.support.planner import Plan, Planner
from memco.support.pursuit import Pursuit
from memco.support.search import Search
from memco.support.situation import Situation
from memco.support.variations import Variation


class Way(NamedTuple):
    """Steps, the records behind them, and the chance that they win."""

    steps: Steps
    records: Sequence[Known[Relation]]
    chance: float


class Aim(NamedTuple):
    """Roles, and the ways to use them, the best first. A guess does not come from the goal's own wording."""

    goal: Atom
    ways: Sequence[Way] = ()
    is_guess: bool = False
    variation: Variation | None = None


class Attempt:
    """Steps that were taken before it began count towards it."""

    def __init__(self, aim: Aim, situation: Situation) -> None:
        self.aim, self._trail = aim, situation.trail
        self.binder, search = Binder(situation, aim.goal.args), Search(situation, aim.goal)
        self._improviser = aim.variation and Improviser(situation, self.binder, search, aim.variation)
        self.planner = self._improviser or Planner(situation, self.binder, search)
        self.chances = {Pursuit(way.steps, way.records, self.binder, search.probes): way.chance for way in aim.ways}
        moments = self._trail.moments if self.chances else []
        for moment, offers in zip(moments, [*[each.offers for each in moments[1:]], self._trail.offers], strict=False):
            if not moment.failed:
                self._advance(moment, offers)

    @property
    def has_run_its_course(self) -> bool:
        """Whether some way has been gone to its end."""
        return any(pursuit.complete for pursuit in self.chances)

    def follow(self, moment: Moment) -> bool:
        """Take a step that worked, and say whether it made progress."""
        return self._advance(moment, self._trail.offers)

    def plan(self) -> Plan | None:
        return self.planner.plan([pursuit for pursuit in self.chances if not pursuit.complete])

    def _advance(self, moment: Moment, offers: Container[Atom] | None) -> bool:
        moment = self._improviser.reread(moment) if self._improviser else moment
        if advanced := sum([pursuit.follow(moment, offers) for pursuit in self.chances]):
            self.planner.handled.update(filter(None, [moment.thing]))
        return bool(advanced)
