"""What the words of goals go with, whatever their shape."""

from memco.local.claims.votes import Relation
from memco.local.patterns import Steps


class Outline(Relation, frozen=True, order=True):
    """These steps reach some goal, whatever its wording."""

    record_kind = "outline"
    steps: Steps


class Suggests(Relation, frozen=True):
    """A goal with this word, by its code, was won by this outline, by its digest."""

    word: int
    outline: str


class Heard(Relation, frozen=True):
    """A won goal had a word of this class, apart from those that name its things."""

    word: int


class Denotes(Relation, frozen=True):
    """A goal with this word was won with a kind of thing in this slot of an action."""

    word: int
    template: str
    slot: int
    kind: str


class Named(Relation, frozen=True):
    """A won goal named the kind of thing that had the role first met in this slot of an action."""

    template: str
    slot: int


class Spoken(Relation, frozen=True):
    """A won goal had the verb of one of its steps between these two words, by their codes."""

    template: str
    before: int
    after: int


class Offered(Relation, frozen=True):
    """An action was listed with a kind of thing in this slot, in an episode that never took it."""

    template: str
    slot: int
    kind: str


class Casting(Relation, frozen=True):
    """A kind of thing had this role in an outline."""

    outline: str
    role: int
    kind: str
