"""Follows a workflow through a live episode. The position in it is the task's phase."""

from collections.abc import Container, Iterator, Sequence

from memco.local.claims import Relation, Workflow
from memco.local.patterns import SIGHTING, Progress, Steps
from memco.local.trail import Moment
from memco.promotion.abstraction import anonymous
from memco.promotion.wilson import lower_bound
from memco.reading.forms import Atom
from memco.support.binding import Binder, Bindings
from memco.support.knowledge import Known

_PURSUED = 3  # the best workflow, and two to fall back on


def best_workflows(found: list[Known[Workflow]]) -> list[list[Known[Workflow]]]:
    """Each as an agent's own version, if it has one, and the global one. Its own knows more: it keeps names."""
    shared = {known.claim.steps: known for known in found if known.is_global}
    pairs = [[own, *filter(None, [shared.get(anonymous(own.claim.steps))])] for own in found if not own.is_global]
    paired = {pair[-1].claim.steps for pair in pairs if pair[-1].is_global}

    def rank(versions: list[Known[Workflow]]) -> tuple[object, ...]:
        bounds, steps = [lower_bound(*known.votes[:2]) for known in versions], versions[0].claim.steps
        detail = sum(bool(slot.kind) + bool(slot.name) for step in steps for slot in step.slots)
        return -max(bounds), -bounds[0], len(steps), -detail, steps

    return sorted([*pairs, *[[known] for steps, known in shared.items() if steps not in paired]], key=rank)[:_PURSUED]


class Pursuit:
    def __init__(
        self, steps: Steps, records: Sequence[Known[Relation]], binder: Binder, probes: Container[str]
    ) -> None:
        self.records, self._binder = records, binder
        # A look at something that the goal does not mention is searching, and the search is planned afresh.
        self.steps = (*[step for step in steps[:-1] if step.roles or step.template not in probes], steps[-1])
        self.optional = {at for at, step in enumerate(self.steps[:-1]) if not step.roles or step.template in probes}
        self._progress = Progress(self.steps, binder.fits, self.optional)
        self._spent: set[str] = set()

    @property
    def complete(self) -> bool:
        return self._progress.complete

    def phases(self) -> Iterator[tuple[int, Bindings]]:
        """The steps done and the things bound, from the furthest attempt back to the start."""
        for position in reversed(range(len(self.steps))):
            for bound in self._progress.reached[position]:
                yield position, bound

    def follow(self, moment: Moment, offers: Container[Atom] | None) -> bool:
        """Take a step that worked, and say whether it made progress."""
        if advanced := self._progress.advance(moment.act.template, moment.act.args):
            if offers is not None and moment.act not in offers:
                self._spent.add(moment.act.template)
        elif self.steps[-1].template == SIGHTING:
            advanced = any(self._progress.advance(SIGHTING, (entity,)) for entity in moment.revealed)
        self._notice_undoing(moment)
        return advanced

    def _notice_undoing(self, moment: Moment) -> None:
        """A step that left the list by being done, and is back on it, has been undone."""
        reached = self._progress.reached
        for act in moment.gained:
            if act.template in self._spent:
                for position, step in enumerate(self.steps, 1):
                    if step.template == act.template and step.roles:
                        reached[position] = [b for b in reached[position] if not self._binder.matches(step, act, b)]
