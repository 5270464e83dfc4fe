"""What of an episode's votes also counts in global memory. Scenes, cases, names and values stay behind."""

from msgspec.structs import replace

from memco.local.calls.claims import Habit
from memco.local.calls.dealings import without_habits
from memco.local.claims import Claim, Condition, Dated, Effect, Route
from memco.local.induction import Topics
from memco.local.pages import GLOBAL, Ballot, PageId, is_shared
from memco.local.patterns import ANY, Pattern, Slot, Steps
from memco.reading.forms import is_private


def ballot(topics: Topics, agent: str, reader: str) -> Ballot:
    local = {PageId(agent, reader, topic): votes for topic, votes in topics.items()}
    return local | {
        PageId(GLOBAL, reader, topic): {
            _abstract(claim): vote for claim, vote in votes.items() if not names_a_thing(claim)
        }
        for topic, votes in topics.items()
        if is_shared(topic)
    }


def names_a_thing(claim: Claim) -> bool:
    return type(claim) is Habit or (isinstance(claim, (Condition, Effect)) and bool(claim.fact.names))


def anonymous(steps: Steps) -> Steps:
    return tuple(
        Pattern(step.template, tuple(ANY if is_private(s.kind) else Slot(s.role, s.kind, s.nth) for s in step.slots))
        for step in steps
    )


def _abstract(claim: Claim) -> Claim:
    """Induction writes every other claim of a shared topic in kinds and roles to begin with."""
    if isinstance(claim, Dated):
        return replace(claim, steps=anonymous(claim.steps), notes=without_habits(claim.notes))
    return replace(claim, steps=anonymous(claim.steps)) if isinstance(claim, Route) else claim
