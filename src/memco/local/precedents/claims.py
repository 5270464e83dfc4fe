"""The claims of worlds whose commands describe their things. Names and goals are held as codes, never as text."""

from msgspec import Struct

from memco.local.claims import Outline, Relation
from memco.local.pages import goal_topic
from memco.reading.phrases.codes import Codes


def topic(goal: Codes) -> str:
    """Of the page that holds a goal's precedents."""
    return goal_topic(str(goal))


class Part(Struct, frozen=True, array_like=True, order=True, gc=False):
    """A thing in a step, with the words that were said `beside` it and, where it first comes up, its `rivals`'.

    It is awaited if it came about while the step before was being repeated.
    """

    name: Codes
    beside: Codes = ()
    rivals: Codes = ()
    is_awaited: bool = False


class Beat(Struct, frozen=True, array_like=True, order=True, gc=False):
    """A step other than travel, done so many times running. It is echoed if its reply named its things."""

    template: str
    parts: tuple[Part, ...]
    place: Codes
    is_echoed: bool
    times: int = 1


class Precedent(Relation, frozen=True, order=True):
    """How a goal was won. `anchors` are the names that it spells out; `cues`, what was seen before the end."""

    goal: Codes
    beats: tuple[Beat, ...]
    outline: Outline
    anchors: tuple[Codes, ...]
    cues: Codes


class Wording(Relation, frozen=True):
    """This goal has precedents."""

    goal: Codes


class Stock(Relation, frozen=True):
    """A name was listed at a place. The empty name is listed at every place."""

    name: Codes
    place: Codes


class Entrance(Relation, frozen=True):
    """An action leads to the place that it names, if need be after a `first` one on a thing with these other words."""

    template: str
    first: str = ""
    words: Codes = ()


class Carriage(Relation, frozen=True):
    """After this action its thing comes along."""

    template: str


class Answer(Relation, frozen=True):
    """This command was given when the list named nothing, as it does while the environment asks a question."""

    template: str
