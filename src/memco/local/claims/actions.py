"""When actions work, and what gets them to."""

from memco.local.claims.votes import Relation
from memco.local.patterns import Pattern


class Precondition(Relation, frozen=True):
    """An action needs `step` first. When the two share no entity, `kind` says on what the action needs it."""

    record_kind = "precondition"
    template: str
    step: Pattern
    kind: str = ""


class Failure(Relation, frozen=True):
    """An action fails: on anything or with a kind in one slot, at any time or straight after a step.

    Its `times` leave out the episodes in which the action was simply not on the list.
    """

    record_kind = "failure"
    template: str
    slot: int = -1
    kind: str = ""
    after: Pattern | None = None


class Repair(Relation, frozen=True):
    """When an action has failed, it works after `step`."""

    record_kind = "repair"
    template: str
    step: Pattern


class Symptom(Relation, frozen=True):
    """The class of reply with which an action had failed when a repair worked."""

    template: str
    step: Pattern
    reply: int


class Refusal(Relation, frozen=True):
    """This class of reply means that the action failed. Class 0 is any reply that ignores the action's entities."""

    template: str
    reply: int


class Sequel(Relation, frozen=True):
    """After a step with this reply, an action worked on its entities. It stands in where no actions are listed."""

    after: str
    reply: int
    step: Pattern


class Reflection(Relation, frozen=True):
    """In this scene, this very action failed and that one worked next."""

    record_kind = "reflection"
    act: str
    fix: str
