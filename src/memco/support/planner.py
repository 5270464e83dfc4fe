"""Finds the next action: a workflow's next step, or else whatever that needs first."""

from collections.abc import Iterator
from typing import NamedTuple

from memco.local.claims import Failure, Find, Haul, Precondition, Relation, Repair, Spot, Symptom
from memco.local.conditions import failure_claims, shareable_kind
from memco.local.patterns import ANY, SIGHTING, Pattern, Slot
from memco.local.trail import START_PLACE
from memco.reading.forms import UNBOUND, Atom, Entity
from memco.support.binding import Binder, Bindings
from memco.support.knowledge import Known
from memco.support.pursuit import Pursuit
from memco.support.search import Search
from memco.support.situation import Situation

_CHAIN = 3  # how many preconditions deep to chain backwards
_LOOKS = 12  # how many promising looks may turn out to be out of reach before the search moves on


class Proposal(NamedTuple):
    """An action, the records behind it, and either the action that it leads to or the thing that it looks for."""

    act: Atom
    reasons: tuple[Known[Relation], ...] = ()
    towards: Atom | None = None
    seeking: str = ""
    unsearched: float = 1.0


class Plan(NamedTuple):
    pursuit: Pursuit
    position: int
    bound: Bindings
    proposal: Proposal | None
    first_choice: bool


class Planner:
    def __init__(self, situation: Situation, binder: Binder, search: Search) -> None:
        self._situation, self._binder, self._search = situation, binder, search
        self._trail, self._knowledge = situation.trail, situation.knowledge
        self.handled: set[Entity] = set()
        """What workflow steps have acted on. It is wherever they left it, not where it was found."""
        self._blocked: set[Atom] = set()
        self._premature: set[Atom] = set()
        self._preconditions: dict[str, list[Known[Precondition]]] = {}

    def plan(self, pursuits: list[Pursuit]) -> Plan | None:
        """The first plan that has an action, or else the best one, without."""
        best = None
        for pursuit in pursuits:
            for position, bound in pursuit.phases():
                for at in range(position, len(pursuit.steps)):
                    proposal = self._towards(pursuit.steps[at], bound)
                    plan = Plan(pursuit, at, bound, proposal, first_choice=best is None)
                    if proposal:
                        return plan
                    best = best or plan
                    if at not in pursuit.optional:
                        break
        return best

    def failures(self, act: Atom) -> list[Known[Failure]]:
        """The records by which an action is more likely to fail than to work, as things stand."""
        if not self._knowledge.pooled.about(Failure, act.template):
            return []
        claims = failure_claims(act, self._situation.last_worked)
        found = [known for claim in reversed(claims) for known in self._knowledge.lookup(claim)]
        listed = act in (self._trail.offers or ())
        return [
            known for known in found if (known.votes.times if listed else known.votes.support) > known.votes.against
        ]

    def repair(self, act: Atom, depth: int = _CHAIN) -> Proposal | None:
        """What got this action to work before. Only a failure that has really happened is worth a detour."""
        detour = depth - 1 if act in self._situation.just_failed else 0
        for known in self._knowledge.about(Repair, act.template) if depth else ():
            for step in self._instances(known.claim.step, act) if self._suits(known.claim, act) else ():
                if proposal := self._attempt(step, depth - 1) or self._reach(step, detour):
                    return Proposal(proposal.act, (known, *proposal.reasons), act)
        return None

    def _suits(self, repair: Repair, act: Atom) -> bool:
        """Whether a repair has mended this very error, or errors of several wordings, or can do no harm beforehand."""
        symptoms = self._knowledge.pooled.about(Symptom, repair.template)
        replies = {symptom.reply for symptom in symptoms if symptom.step == repair.step}
        if (reply := self._situation.just_failed.get(act)) is None or reply in replies:
            return True
        return len(replies) > 1 and all(symptom.reply != reply for symptom in symptoms)

    def _towards(self, step: Pattern, bound: Bindings) -> Proposal | None:
        acts: list[Atom] = []
        for act in self._binder.groundings(step, bound) if step.template != SIGHTING else ():
            if proposal := self._find_first(step, act):
                return proposal
            if proposal := self._attempt(act, _CHAIN) or self._undo(act) or self._reach(act, _CHAIN):
                return proposal
            acts.append(act)
        missing = [slot for slot in step.slots if slot != ANY and slot not in bound]
        wanted = min(missing, key=lambda slot: bool(self._binder.candidates(slot, bound)), default=None)
        return next(self._last_resorts(acts), None) or (self._seek(wanted) if wanted else None)

    def _find_first(self, step: Pattern, act: Atom) -> Proposal | None:
        """With no list, a word of the goal can be typed before its thing is seen. If that fails, look for the thing."""
        if self._trail.offers is not None:
            return None
        unseen = [slot for slot, arg in zip(step.slots, act.args, strict=True) if self._is_unseen(slot, arg)]
        if unseen and (act in self._premature or act in self._situation.just_failed or self.failures(act)):
            self._premature.add(act)
            return self._seek(unseen[0])
        return None

    def _is_unseen(self, slot: Slot, thing: Entity) -> bool:
        """Whether it is of a kind that looks have shown before, and no observation has shown it yet."""
        if slot.role < 0 or not self._knowledge.pooled.about(Find, self._binder.roles[slot.role].kind):
            return False
        return not any(self._binder.fits(slot, shown) for shown in self._trail.found_by)

    def _last_resorts(self, acts: list[Atom]) -> Iterator[Proposal]:
        """No record says how to get further. The step may work all the same, or with no list, so may what it needs."""
        situation, offers = self._situation, self._trail.offers
        for act in acts:
            untried = act not in situation.just_failed and situation.is_worth_trying(act)
            if untried and (offers is None or act in offers):
                yield Proposal(act)
        for act in acts:
            for known in self._needs(act) if offers is None and act in situation.just_failed else ():
                needs = self._instances(known.claim.step, act)
                yield from (Proposal(need, (known,), act) for need in needs if not situation.attempts(need))

    def _attempt(self, act: Atom, depth: int) -> Proposal | None:
        """The action if it can be taken now, or its repair if it is known to fail."""
        situation = self._situation
        if not (situation.is_available(act) and situation.is_worth_trying(act)):
            return None
        if not (failures := self.failures(act)) and act not in situation.just_failed:
            return Proposal(act)
        repair = self.repair(act, depth)
        return repair and repair._replace(reasons=(*failures[:1], *repair.reasons))

    def _undo(self, act: Atom) -> Proposal | None:
        """The reverse of a step against advice that keeps an action off the list.

        That is a step with the action's own thing, or any, once a reply has shown all that the action needs in vain.
        """
        situation, last = self._situation, self._situation.last_worked
        if not situation.meddling or act in (self._trail.offers or ()):
            return None
        for moment in [
            situation.meddling[arg] for arg in act.args if arg in situation.meddling and arg in self.handled
        ]:
            for step in situation.reverses(moment):
                if proposal := self._attempt(step, _CHAIN) or self._reach(step, _CHAIN):
                    return Proposal(proposal.act, proposal.reasons, step)
        if last and set(act.args) <= set(last.shown):
            self._blocked.add(act)
        spare = (step for step in situation.undoing() if act in self._blocked and self.handled.isdisjoint(step.args))
        return next((Proposal(step, (), act) for step in spare), None)

    def _reach(self, act: Atom, depth: int) -> Proposal | None:
        """A step that brings an unavailable action nearer."""
        if not depth or act in (self._trail.offers or ()):
            return None
        needs: list[tuple[Atom, tuple[Known[Relation], ...]]] = [
            (step, (known,)) for known in self._needs(act) for step in self._instances(known.claim.step, act)
        ]
        needs.sort(key=lambda need: self._situation.attempts(need[0]))
        places, again = self._whereabouts(act)
        needs += [(step, ()) for step in again]
        for step, reasons in needs:
            if proposal := self._attempt(step, depth - 1):
                return Proposal(proposal.act, reasons + proposal.reasons, act)
        if places:
            way = self._situation.geography.head_for(places.__contains__)
            if move := way[0] if way else self._situation.geography.head_out():
                return Proposal(move, (), act)
        for step, reasons in needs:
            if not self._situation.attempts(step) and (proposal := self._reach(step, depth - 1)):
                return Proposal(proposal.act, reasons + proposal.reasons, act)
        return next((Proposal(step, (), act) for step in self._openings([step for step, _ in needs])), None)

    def _openings(self, needs: list[Atom]) -> Iterator[Atom]:
        """A known need was just met, in vain. What that offered on the same thing has opened the way before."""
        situation, pooled = self._situation, self._knowledge.pooled
        if (last := situation.last_worked) and last.act in needs:
            alike = (step for step in last.gained if step.args == last.act.args and not situation.attempts(step))
            yield from (step for step in alike if pooled[Haul("", step.template)].times)

    def _needs(self, act: Atom) -> list[Known[Precondition]]:
        if act.template not in self._preconditions:
            self._preconditions[act.template] = self._knowledge.about(Precondition, act.template)
        # Once this episode has seen what makes the action available, a step on some unrelated thing is no better guess.
        kinds = () if act in self._trail.ways.get(act.template, ()) else ("", shareable_kind(act))
        needs = self._preconditions[act.template]
        return [known for known in needs if not known.claim.step.kinds or known.claim.kind in kinds]

    def _instances(self, step: Pattern, act: Atom) -> Iterator[Atom]:
        """The actions that do a step whose roles are another action's arguments."""
        if step.roles == len(step.slots):
            found: Iterator[Atom] = iter([Atom(step.template, tuple([act.args[slot.role] for slot in step.slots]))])
        else:
            found = self._binder.groundings(step, {Slot(at): arg for at, arg in enumerate(act.args)})
        spared = () if step.roles or step.kinds else self.handled  # a step on just anything must not undo the work
        return (
            each for each in found if each != act and UNBOUND not in each.args and set(each.args).isdisjoint(spared)
        )

    def _whereabouts(self, act: Atom) -> tuple[set[str], list[Atom]]:
        """From this episode's graph: other places where an action's things are, and the steps that showed them."""
        trail, view = self._trail, self._trail.in_view()
        absent = [arg for arg in act.args if arg in trail.found_by and arg not in view and arg not in self.handled]
        finders = [trail.found_by[arg] for arg in absent]
        places = {finder.destination if finder else START_PLACE for finder in finders}
        if way := trail.ways.get(act.template, {}).get(act):
            places = {way.place}
            finders.append(way.enabler)
        steps = [finder.act for finder in finders if finder and finder.act.template not in trail.travel]
        pointless = (act, trail.moments[-1].act) if trail.moments else ()
        return places - {trail.place}, [s for s in steps if s not in pointless and s.template in self._search.probes]

    def _seek(self, slot: Slot) -> Proposal | None:
        target = self._binder.roles[slot.role].kind if slot.role >= 0 else slot.kind
        name = self._binder.label(slot, {})
        for look in self._search.ranked(target, slot.role)[:_LOOKS]:
            if proposal := self._attempt(look, _CHAIN) or self._reach(look, _CHAIN):
                spots = self._knowledge.lookup(Spot(target, look.text), self._knowledge.scene)
                finds = self._knowledge.lookup(Find(target, look.template, shareable_kind(look))) if look.args else []
                reasons = (*proposal.reasons, *spots, *finds)
                return Proposal(proposal.act, reasons, proposal.towards, name, self._search.unsearched)
        move = self._situation.geography.head_out()
        return Proposal(move, seeking=name) if move else None
