"""What episodes vote on. Claims merge only when they are equal, and are looked up by their first field.

Some are records, which state a relation that an episode can support or contradict. The rest are statistics, which only
rank actions.
"""

from memco.local.claims.actions import Failure, Precondition, Reflection, Refusal, Repair, Sequel, Symptom
from memco.local.claims.facts import Available, Balk, Condition, Effect, Taken
from memco.local.claims.places import Company, Find, Haul, Hint, Lead, Look, Move, Sight, Spot, Visit, Witness
from memco.local.claims.tasks import Asked, Case, Dated, Duration, Route, Winner, Workflow
from memco.local.claims.votes import NO_VOTES, Claim, Relation, Votes
from memco.local.claims.words import Casting, Denotes, Heard, Named, Offered, Outline, Spoken, Suggests

__all__ = [
    "NO_VOTES",
    "Asked",
    "Available",
    "Balk",
    "Case",
    "Casting",
    "Claim",
    "Company",
    "Condition",
    "Dated",
    "Denotes",
    "Duration",
    "Effect",
    "Failure",
    "Find",
    "Haul",
    "Heard",
    "Hint",
    "Lead",
    "Look",
    "Move",
    "Named",
    "Offered",
    "Outline",
    "Precondition",
    "Reflection",
    "Refusal",
    "Relation",
    "Repair",
    "Route",
    "Sequel",
    "Sight",
    "Spoken",
    "Spot",
    "Suggests",
    "Symptom",
    "Taken",
    "Visit",
    "Votes",
    "Winner",
    "Witness",
    "Workflow",
]
