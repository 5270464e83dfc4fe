"""A runner's next move as advice: its lines, and how likely following it is to win."""

from collections.abc import Iterator, Sequence
from math import prod

from memco.episodes import Event, Opening
from memco.local.errands.claims import EVERY, Occasion, heading
from memco.local.patterns import ANY, spell
from memco.local.trail import Moment, Trail
from memco.reading.forms import UNBOUND, Atom
from memco.support.candidates import STEPS_SHOWN, Candidate, Section
from memco.support.confidence import DOUBT
from memco.support.errands.chores import Chore
from memco.support.errands.runner import Runner
from memco.support.errands.usable import Records, usable
from memco.support.knowledge import Knowledge

_UNMET = 0.8  # the chance that the things in unseen places are ones whose partners are known


def errands(opening: Opening, trail: Trail, knowledge: Knowledge) -> "Errands | None":
    found = usable(heading(opening.goal), knowledge) if trail.offers is not None else []
    return Errands(opening, trail, knowledge, found) if found else None


class Errands:
    def __init__(self, opening: Opening, trail: Trail, knowledge: Knowledge, found: Sequence[Records]) -> None:
        page = knowledge.pooled_for(heading(opening.goal))
        self._knowledge, self._found = knowledge, found
        self._runner = Runner(opening, trail, found, page, knowledge.pooled)
        wins, losses, _ = page[Occasion(EVERY)]
        # By Laplace's rule for each action, as the next episode may call for it in a way that no win has shown.
        actions = {records[0].claim.step.template for records in found}
        self._record = wins / (wins + losses) * ((wins + 1) / (wins + 2)) ** len(actions)

    @property
    def act(self) -> Atom | None:
        return self._runner.move.act if self._runner.move else None

    def follow(self, event: Event, moment: Moment | None) -> None:
        self._runner.follow((moment or event).observation, moment)

    def chance(self) -> float:
        runner = self._runner
        fits = prod(self._fit(chore) for chore in [*runner.chores.all, *runner.foreseen()] if not chore.is_paid)
        doubts = runner.setbacks + runner.misgivings.are_raised + bool(runner.move and runner.move.is_guess)
        return self._record * fits * (_UNMET if runner.may_meet_more() else 1) * DOUBT**doubts

    def candidates(self) -> Iterator[Candidate]:
        if not (move := self._runner.move):
            return
        later = [chore for chore in self._runner.chores.in_order() if chore not in move.chores]
        steps = [move.act.text] if move.is_deed else list(map(self._worded, move.chores))
        line = f"To do: {'; '.join([*steps, *map(self._worded, later)][:STEPS_SHOWN]) or 'look further'}"
        for known in move.chores[0].records if move.chores else self._found[0]:
            yield Candidate(known, Section.WORKFLOW, line, move.act.args, move.act, present=True, due=True)

    def _fit(self, chore: Chore) -> float:
        """The chance that a chore has, or has had, the right partner."""
        prior = self._runner.partners.prior(chore) if chore.name else {}
        if prior and chore.is_done and chore.tried:
            return prior.get(chore.tried[-1], 0.0)
        return max(prior.values(), default=1.0)

    def _worded(self, chore: Chore) -> str:
        """It names only what this agent has seen, and kinds that it may know of."""
        chances, seen = self._runner.chances(chore), self._runner.partners.seen
        partner = seen.get(max(chances, key=chances.__getitem__, default=0), UNBOUND.name)
        slots = chore.errand.step.slots
        kind = next((slot.kind for slot in slots if slot.kind and self._knowledge.may_name(slot.kind)), UNBOUND.name)
        return spell(chore.template, [chore.other or partner if slot == ANY else chore.name or kind for slot in slots])
