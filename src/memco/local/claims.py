"""What episodes vote on. Claims merge only when they are equal, and are looked up by their first field.

Some are records, which state a relation that an episode can support or contradict. The rest are statistics, which only
rank actions.
"""

from typing import ClassVar, NamedTuple

from msgspec import Struct

from memco.local.patterns import Pattern, Steps
from memco.reading.forms import Rule


class Votes(NamedTuple):
    """Episodes for and against, and how often the thing happened in all."""

    support: int = 0
    against: int = 0
    times: int = 0


NO_VOTES = Votes()


class Relation(Struct, frozen=True, array_like=True, cache_hash=True, tag=True, gc=False):
    """A process holds very many, and they form no cycle, so they and their parts are kept from the collector."""

    record_kind: ClassVar[str] = ""
    """Empty for a statistic."""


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


class Precondition(Relation, frozen=True):
    """An action needs `step` first. When the two share no entity, `kind` says on what the action needs it."""

    record_kind = "precondition"
    template: str
    step: Pattern
    kind: str = ""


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


class Refusal(Relation, frozen=True):
    """This class of reply means that the action failed. Class 0 is any reply that ignores the action's entities."""

    template: str
    reply: int


class Sequel(Relation, frozen=True):
    """After a step with this reply, an action worked on its entities. It stands in where no actions are listed."""

    after: str
    reply: int
    step: Pattern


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


class Case(Relation, frozen=True):
    """These very actions won this very goal in this scene."""

    record_kind = "case"
    goal: str
    acts: tuple[str, ...]


class Reflection(Relation, frozen=True):
    """In this scene, this very action failed and that one worked next."""

    record_kind = "reflection"
    act: str
    fix: str


Claim = Rule | Relation
