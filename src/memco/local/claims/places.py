"""Where things are found: by their kinds, and in one scene."""

from memco.local.claims.votes import Relation


class Witness(Relation, frozen=True):
    """An agent, by its digest, has met this kind. With no agent: the kind has been seen to have several instances."""

    kind: str
    agent: str


class Look(Relation, frozen=True):
    """An action was tried on a kind of thing. An empty kind stands for all."""

    kind: str
    template: str


class Haul(Relation, frozen=True):
    """An action on a kind of thing brought some kind into view, and within reach. An empty kind stands for all."""

    kind: str
    template: str


class Find(Relation, frozen=True):
    """An action on a kind of thing brings a target kind into view. An empty kind or target stands for all."""

    record_kind = "actionable"
    target: str
    template: str
    kind: str


class Company(Relation, frozen=True):
    """All that a kind of thing showed, in the episodes that had the target somewhere. An empty kind stands for all."""

    target: str
    kind: str


class Hint(Relation, frozen=True):
    """While a role was being sought, a look at the filler of another role (or of none, -1) found it or did not."""

    shape: str
    sought: int
    looked_at: int
    found: bool


class Lead(Relation, frozen=True):
    """An action on a kind of thing led on to another action on it."""

    kind: str
    template: str
    onward: str


class Visit(Relation, frozen=True):
    """This very action was tried in this scene."""

    act: str


class Spot(Relation, frozen=True):
    """In this scene, this very action brings a kind into view."""

    record_kind = "actionable"
    target: str
    act: str


class Move(Relation, frozen=True):
    """An edge of a scene's graph."""

    place: str
    act: str
    destination: str


class Sight(Relation, frozen=True):
    """A kind came into view at a place in a scene's graph."""

    target: str
    place: str
