"""What actions need and do, in a world that is shown whole."""

from memco.local.claims.votes import Relation
from memco.local.patterns import Pattern


class Condition(Relation, frozen=True):
    """An action is available only while a fact holds. The fact's roles are the action's arguments."""

    record_kind = "precondition"
    template: str
    fact: Pattern


class Effect(Relation, frozen=True):
    """An action makes a fact hold, or ends it."""

    record_kind = "actionable"
    template: str
    fact: Pattern
    holds: bool


class Available(Relation, frozen=True):
    """An action was available in a world that has this sort of fact."""

    template: str
    sort: str


class Taken(Relation, frozen=True):
    """An action changed a world that has this sort of fact."""

    template: str
    sort: str


class Balk(Relation, frozen=True):
    """An action failed or was not listed, while these facts held about its arguments.

    It is excused if a need that names some other thing was not met.
    """

    template: str
    facts: tuple[Pattern, ...]
    is_excused: bool
