"""The claims about one goal's errands. Names, places and wording are held as signs, never as text.

A *sign* is a hash of anything that may tell one case from another: a name, a word of it, a cue or a sentence.
"""

from enum import IntEnum
from typing import NamedTuple

from memco.local.claims import Relation
from memco.local.patterns import ANY, Pattern
from memco.reading.text.words import fold, goal_words, has_digit

_SERIAL = 3  # characters from which a number in a goal is a serial number, and not a count or one of a few things


def heading(goal: str) -> str:
    """Stands where a shape would, to name the page of a goal's errands. No shape has a line break."""
    return "\n" + " ".join(["9" if is_serial(word) else word for word in fold(goal_words(goal))])


def is_serial(word: str) -> bool:
    return len(word) >= _SERIAL and has_digit(word)


class Source(IntEnum):
    READ = 0
    """The reply to a step that changed nothing had the thing's name between some words."""
    SAID = 1
    """Some other text had."""
    LISTED = 2
    """The action was listed for the thing."""
    ALWAYS = 3
    """The thing has this name."""


class Cue(NamedTuple):
    """What calls for an errand. `sign` is of the words before a name, of the listed action, or of the name."""

    source: Source
    sign: int = 0
    closer: int = 0


EVERY = Cue(Source.ALWAYS)
"""The cue that every episode has."""


class Spot(NamedTuple):
    """A place or, with a `probe`, what that action brings out of a `holder` there."""

    place: int
    probe: str = ""
    holder: int = 0


LATER = "\0"
"""The probe of a thing or an action that comes about at a place once other errands are done."""


class Errand(Relation, frozen=True):
    """A won episode did this step to every thing that had the cue. The thing is the step's first role, or its kind."""

    record_kind = "errand"
    cue: Cue
    step: Pattern

    @property
    def slot(self) -> int:
        """The thing's."""
        return next((at for at, slot in enumerate(self.step.slots) if slot != ANY), -1)


class Occasion(Relation, frozen=True):
    """A won episode had this cue. A lost one votes against `EVERY`."""

    cue: Cue


class Foretelling(Relation, frozen=True):
    """This cue named a thing before any action was listed for it."""

    cue: Cue


class Order(Relation, frozen=True):
    """The errands of one action came after those of another: all of them, or those on any one thing.

    An action that comes after itself was taken once.
    """

    template: str
    earlier: str
    on_one_thing: bool


class Variety(Relation, frozen=True):
    """An action was taken on a kind of thing, by its sign, that the goal did not name."""

    template: str
    kind: int


class Turn(Relation, frozen=True):
    """An action waited for another, whenever the other's thing had been read of first."""

    template: str
    earlier: str


class Hearsay(Relation, frozen=True):
    """An action was taken on a thing that the goal did not name, and that had been read of before it was dealt with."""

    template: str


class Result(IntEnum):
    REWARD = 0
    CHANGE = 1
    END = 2
    REPEAT = 3


class Upshot(Relation, frozen=True):
    """An action earned a reward, changed the list of actions, was taken only to end the episode, or twice over."""

    template: str
    result: Result


class Partner(Relation, frozen=True):
    """An errand with this sign was done with this thing, perhaps where others were listed too."""

    sign: int
    template: str
    name: int
    was_chosen: bool


class Undoing(Relation, frozen=True):
    """After an action had been taken on a thing, another got it listed again."""

    undone: str
    template: str


class Haunt(Relation, frozen=True):
    """A thing with this sign was first listed at this spot, or an action with this sign was taken there."""

    sign: int
    spot: Spot


class Exit(Relation, frozen=True):
    """This action leads from place to place."""

    template: str


class Gate(Relation, frozen=True):
    """An action with this sign opened the way for a move. It is a latch if the move was listed all along."""

    sign: int
    is_latch: bool


class Passage(Relation, frozen=True):
    """A way out with this sign led to this place."""

    sign: int
    place: int


class Return(Relation, frozen=True):
    """After one move another was listed, and was not found to lead anywhere but back. Both go by their signs."""

    move: int
    back: int
