"""The applicability filter: every record that bears on the present step, bound to it and worded."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import chain, islice
from typing import NamedTuple

from memco.local.claims import Failure, Find, Precondition, Reflection, Relation, Repair, Spot
from memco.local.patterns import SIGHTING, spell
from memco.promotion.records import kinds, record_claims
from memco.reading.forms import Atom, Entity
from memco.support.binding import Binder
from memco.support.knowledge import Knowledge, Known, attestation
from memco.support.planner import Plan, Planner, Proposal
from memco.support.situation import Situation

_WARNINGS = 3  # more would crowd out the advice on what to do
_FAILURES = 32  # the latest of a run of failed steps, that are worth a warning
STEPS_SHOWN = 6  # of a workflow or a case; the rest can wait


class Section(IntEnum):
    """The paper's three kinds of line, in the order in which they are shown."""

    WORKFLOW = 0
    GROUNDING = 1
    REFLECTION = 2


class Candidate(NamedTuple):
    """`act` is what the record proposes. `present`: it concerns an action at hand. `due`: it serves the next step."""

    known: Known[Relation]
    section: Section
    line: str
    things: tuple[Entity, ...]
    act: Atom | None
    present: bool
    due: bool

    @property
    def point(self) -> object:
        """The same for records that would tell the agent the same thing. One that does not apply stands alone."""
        if not (self.present or self.due):
            return self.line
        return self.act if self.section == Section.WORKFLOW else (self.known.claim.record_kind, self.things)


def from_plan(plan: Plan, binder: Binder) -> Iterator[Candidate]:
    proposal = plan.proposal
    ahead = plan.pursuit.steps[plan.position :][:STEPS_SHOWN]
    steps = [spell(step.template, [binder.label(slot, plan.bound) for slot in step.slots]) for step in ahead]
    if proposal and proposal.seeking and ahead[0].template != SIGHTING:
        steps.insert(0, f"find {proposal.seeking}")
    elif proposal and (step := proposal.towards or proposal.act).template == ahead[0].template:
        steps[0] = step.text
    act = proposal.act if proposal else None
    for workflow in plan.pursuit.records:
        yield Candidate(workflow, Section.WORKFLOW, f"Plan: {'; '.join(steps)}", binder.roles, act, bool(act), due=True)
    if proposal:
        yield from _reasons(proposal, due=True)


def from_setbacks(situation: Situation, planner: Planner) -> Iterator[Candidate]:
    """What got past the last failure before, and which of the actions on offer are known to fail."""
    knowledge, offers = situation.knowledge, situation.trail.offers or {}
    for failed in islice(reversed(situation.just_failed), 1):
        if proposal := planner.repair(failed):
            yield from _reasons(proposal, due=False)
        for known in knowledge.about(Reflection, failed.text, knowledge.scene)[:1]:
            fix = _offered(known.claim.fix, situation)
            line = f"When {failed.text} failed here before, {known.claim.fix} worked next."
            yield Candidate(known, Section.REFLECTION, line, failed.args, fix, present=True, due=False)
    risky = {template for template in {act.template for act in offers} if knowledge.pooled.about(Failure, template)}
    lately = list(islice(reversed(situation.just_failed), _FAILURES))[::-1]
    acts = chain(lately, [act for act in offers if act.template in risky] if risky else ())
    warnings = (
        Candidate(failure, Section.REFLECTION, _warning(act, failure), act.args, None, present=True, due=False)
        for act in acts
        for failure in planner.failures(act)[:1]
    )
    yield from islice(warnings, _WARNINGS)


def from_cases(situation: Situation, roles: tuple[Entity, ...]) -> Iterator[Candidate]:
    """What won this very task before, while its next step is on offer."""
    if case := situation.knowledge.best_case():
        ahead = situation.still_to_do(case.claim.acts)
        if ahead and (act := _offered(ahead[0], situation)):
            line = f"Won here before by: {'; '.join(ahead[:STEPS_SHOWN])}"
            yield Candidate(case, Section.WORKFLOW, line, roles, act, present=True, due=False)


def regardless(knowledge: Knowledge, roles: tuple[Entity, ...]) -> Iterator[Candidate]:
    """With no filter: enough records of each memory to fill its places, those about the goal's things first."""
    for source in knowledge.general:
        found = [known for claim in record_claims(source.page) for known in knowledge.lookup(claim, source)]
        about = [(known, tuple(role for role in roles if role.kind in kinds(known.claim))) for known in found]
        about.sort(key=lambda each: (-len(each[1]), attestation(each[0])))
        for known, things in about[: knowledge.settings.max_entries]:
            yield Candidate(known, Section.GROUNDING, knowledge.record(known).text, things, None, False, False)


def _reasons(proposal: Proposal, *, due: bool) -> Iterator[Candidate]:
    act, towards = proposal.act, proposal.towards or proposal.act
    for known in proposal.reasons:
        match known.claim:
            case Precondition():
                section, line = Section.GROUNDING, f"{act.text} comes before {towards.text}"
            case Spot():
                section, line = Section.GROUNDING, f"{proposal.seeking} was there in {known.tally} episodes here."
            case Find():
                section, line = Section.GROUNDING, f"{proposal.seeking} was in such a place in {known.tally} episodes."
            case Repair():
                section, line = Section.REFLECTION, f"{act.text} got {towards.text} to work in {known.tally} episodes."
            case _:
                section, line = Section.REFLECTION, _warning(towards, known)
        yield Candidate(known, section, line, towards.args, act, present=True, due=due)


def _warning(act: Atom, known: Known[Relation]) -> str:
    when = "at this point " if isinstance(known.claim, Failure) and known.claim.after else ""
    return f"Avoid {act.text}: {when}it failed in {known.tally} episodes."


def _offered(text: str, situation: Situation) -> Atom | None:
    fresh = (act for act in situation.trail.offers or () if act not in situation.just_failed)
    return next((act for act in fresh if act.text == text and situation.is_worth_trying(act)), None)
