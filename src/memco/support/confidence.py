"""How likely it is that following a plan from here succeeds."""

from collections.abc import Sequence

from memco.local.claims import Find, Workflow
from memco.reading.forms import Entity, is_private
from memco.support.binding import Binder
from memco.support.knowledge import Knowledge, Known
from memco.support.planner import Plan
from memco.support.situation import Situation

_DOUBT = 0.5  # what each sign that the workflow does not fit leaves of the confidence
_TEAM_WEIGHT = 4  # the team's rate counts for this many of an agent's own episodes, when its own have gone worse


def track_record(versions: Sequence[Known[Workflow]], knowledge: Knowledge) -> float:
    """How often following a workflow has won, by Laplace's rule. Others' wins say nothing of an agent's own values."""
    own, widest = versions[0], versions[-1]
    holds_values = any(is_private(kind) for step in own.claim.steps for kind in step.kinds)
    wins, _, followed = (own if holds_values else widest).votes
    rate = (wins + 1) / (followed + 2)
    wins, _, followed = knowledge.own_votes(own.claim) if own.is_global else own.votes
    return min(rate, (wins + _TEAM_WEIGHT * rate) / (followed + _TEAM_WEIGHT))


def discount(plan: Plan, setbacks: int, situation: Situation, binder: Binder) -> float:
    """What is left of a track record after each sign that this time is different."""
    strange = sum(_is_strange(role, situation) for role in binder.roles)
    return _DOUBT ** (setbacks + (not plan.first_choice) + strange + _is_guessing(plan, binder))


def _is_strange(role: Entity, situation: Situation) -> bool:
    """A thing that has never been met, or a value of several words, which may hold more of the request than a value."""
    if is_private(role.kind):
        return " " in role.name
    known = situation.knowledge.pooled.about(Find, role.kind)
    return not known and not any(entity.fills(role) for entity in situation.trail.found_by)


def _is_guessing(plan: Plan, binder: Binder) -> bool:
    """Whether the workflow acts on one of several things, and neither it nor the goal says which."""
    objects = {step.slots[0] for step in plan.pursuit.steps if step.slots and step.slots[0].kind and not step.roles}
    return any(len(binder.candidates(slot, {})) > 1 for slot in objects)
