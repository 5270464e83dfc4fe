"""How goals of one shape were won and lost."""

from memco.local.claims.votes import Relation
from memco.local.patterns import Steps


class Route(Relation, frozen=True):
    """The steps that mattered in an episode with a goal of this shape, and whether it was won."""

    shape: str
    steps: Steps
    won: bool
    lost_after: int = 0
    """The length of a lost episode, which tells whether it ran out of steps."""


class Duration(Relation, frozen=True):
    """An episode with a goal of this shape was this many steps long."""

    shape: str
    steps: int


class Workflow(Relation, frozen=True):
    """These steps reach a goal of this shape. Its votes are read off the routes.

    Its `times` are the episodes that followed it until they ended.
    """

    record_kind = "workflow"
    shape: str
    steps: Steps


class Dated(Relation, frozen=True):
    """One episode's route, and its agent's digest. Stamps sort as the episodes' times do.

    An episode of calls has one for each tool, which is its `shape`, with its dealings with that tool as `notes`.
    """

    stamp: str
    agent: str
    shape: str
    steps: Steps
    won: bool
    notes: str = ""

    @property
    def route(self) -> Route:
        return Route(self.shape, self.steps, self.won)


class Winner(Relation, frozen=True):
    """This agent, by its digest, won a goal of this shape."""

    shape: str
    agent: str


class Asked(Relation, frozen=True):
    """A digest of one goal that had this shape."""

    shape: str
    goal: str


class Case(Relation, frozen=True):
    """These very actions won this very goal in this scene."""

    record_kind = "case"
    goal: str
    acts: tuple[str, ...]
