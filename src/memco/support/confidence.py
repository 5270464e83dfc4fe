"""How likely it is that following a plan from here succeeds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from memco.local.claims import Claim, Failure, Find, Votes, Workflow
from memco.local.patterns import ANY, Steps
from memco.local.workflows import Workflows
from memco.reading.forms import Atom, Entity, is_private
from memco.support.binding import Binder
from memco.support.knowledge import Knowledge, Known
from memco.support.planner import Plan
from memco.support.pursuit import Pursuit
from memco.support.situation import Situation

DOUBT = 0.5  # what each sign that the workflow does not fit leaves of the confidence
_MISCAST = 2  # signs that a miscast role counts for: it is more than new, as there is evidence against it
TEAM_WEIGHT = 4  # the team's rate counts for this many of an agent's own episodes, when its own have gone worse
_CHANCY = 4  # the odds, before any episode, that a workflow wins only sometimes and not always
_MISSING = 0.005  # the chance that a thing will not be found in time, before the search begins


class _Uses:
    """The slots of actions in which each kind has worked."""

    def __init__(self) -> None:
        self.slots: dict[str, set[tuple[str, int]]] = defaultdict(set)
        self.kinds: dict[tuple[str, int], set[str]] = defaultdict(set)

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Failure) and claim.kind and not is_private(claim.kind) and votes.against:
            self.slots[claim.kind].add((claim.template, claim.slot))
            self.kinds[claim.template, claim.slot].add(claim.kind)


def of_workflow(versions: Sequence[Known[Workflow]], goal: Atom, knowledge: Knowledge) -> float:
    return _track_record(versions, knowledge) * _casting(versions[0].claim.steps, goal.args, knowledge)


def _casting(steps: Steps, roles: Sequence[Entity], knowledge: Knowledge) -> float:
    """Doubt of each role whose kind has its uses, but none in common with any kind that has played the part.

    Of a kind that has never been used, all that is known is that it had to be found, which they may never have.
    """
    uses, miscast = knowledge.pooled.view(_Uses), 0
    for number, role in enumerate(roles):
        part = [(step.template, at) for step in steps for at, slot in enumerate(step.slots) if slot.role == number]
        players = {kind for slot in part for kind in uses.kinds.get(slot, ())}
        if players and (own := uses.slots.get(role.kind)):
            miscast += all(own.isdisjoint(uses.slots[kind]) for kind in players)
        elif players and knowledge.pooled.about(Find, role.kind):
            miscast += not any(knowledge.pooled.about(Find, kind) for kind in players)
    return DOUBT ** (_MISCAST * miscast)


def _track_record(versions: Sequence[Known[Workflow]], knowledge: Knowledge) -> float:
    """How likely following a workflow is to win. Others' wins say nothing of an agent's own values.

    One agent's losses say little of another that has won by it, but a newcomer may be like either.
    """
    own, widest = versions[0], versions[-1]
    holds_values = any(is_private(kind) for step in own.claim.steps for kind in step.kinds)
    wins, _, followed = (own if holds_values else widest).votes
    rate = next_win(wins, followed)
    is_marred = wins < followed and widest.is_global and not holds_values
    wins, _, followed = knowledge.own_votes(own.claim) if own.is_global else own.votes
    if (
        is_marred
        and wins
        and (rest := knowledge.pooled_for(own.claim.shape).view(Workflows).without_outlier(widest.claim))
    ):
        rate = max(rate, next_win(rest.support, rest.support + rest.against))
    return min(rate, (wins + TEAM_WEIGHT * rate) / (followed + TEAM_WEIGHT))


def next_win(wins: int, followed: int, *, best_of: int = 1) -> float:
    """Laplace's rule, allowing that a workflow that has never lost may be one that always wins.

    The best of several records is that much likelier to have been lucky.
    """
    chancy = 1.0 if wins < followed else _CHANCY * best_of / (_CHANCY * best_of + wins + 1)
    return 1 - chancy * (followed - wins + 1) / (followed + 2)


def discount(plan: Plan, setbacks: int, situation: Situation, binder: Binder) -> float:
    """What is left of a track record after each sign that this time is different."""
    strange = sum(_strangeness(role, situation) for role in binder.roles)
    hope = (1 - _MISSING) * plan.proposal.unsearched if plan.proposal and plan.proposal.seeking else None
    findable = 1.0 if hope is None else hope / (hope + _MISSING)
    return findable * DOUBT ** (setbacks + (not plan.first_choice) + strange + _is_guessing(plan, binder))


def share_of_wins(own: Pursuit, pursuits: Iterable[Pursuit], binder: Binder) -> float:
    """Among the workflows that differ only in things that the goal does not name, and that are here to choose from."""

    def is_rival(steps: Steps) -> bool:
        if [step.template for step in steps] != [step.template for step in own.steps]:
            return False
        pairs = [(ours, theirs) for ours, theirs in zip(own.steps, steps, strict=True) if ours.slots and not ours.roles]
        kinds = [(ours.slots[0].kind, theirs.slots[0]) for ours, theirs in pairs if ours.slots[0].kind]
        return any(slot.kind not in ("", kind) and binder.candidates(slot, {}) for kind, slot in kinds)

    rivals = sum(each.records[-1].votes.support for each in pursuits if is_rival(each.steps))
    return (wins := own.records[-1].votes.support) / (wins + rivals) if rivals else 1.0


def _strangeness(role: Entity, situation: Situation) -> int:
    """One for each word of a thing that has never been met. A value of several words may hold more than a value."""
    if is_private(role.kind):
        return " " in role.name
    known = situation.knowledge.pooled.about(Find, role.kind)
    return 0 if known or any(entity.fills(role) for entity in situation.trail.found_by) else len(role.name.split())


def _is_guessing(plan: Plan, binder: Binder) -> bool:
    """Whether the workflow acts on one of several things, and neither it nor the goal says which."""
    objects = {step.slots[0] for step in plan.pursuit.steps if step.slots and step.slots[0].kind and not step.roles}
    last = plan.pursuit.steps[-1]
    is_blind = last.slots[:1] == (ANY,) and not last.roles
    return is_blind or any(len(binder.candidates(slot, {})) > 1 for slot in objects)
