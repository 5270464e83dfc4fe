"""What episodes of calls vote on. They name tools and parameters, and hold all other text as short hashes.

`Habit` alone holds a value, and never leaves its agent.
"""

from typing import Literal

from msgspec import Struct

from memco.local.claims import Relation

START = STOP = ""
"""In place of a tool: the beginning of the episode, and making no call."""
ANY_ERROR = "any"
DATA_KEY = "\u2026"
"""In place of a parameter: a key of the arguments that was itself a value. Advice leaves it open."""
WON, UNLABELLED = "", "unlabelled"


class Source(Struct, frozen=True, array_like=True, cache_hash=True, order=True):
    """Where a value can be taken from.

    - `said`: a span of this `form`, in the user's words or a `tool`'s reply. `pick` counts among the unused ones.
    - `near`: the span of this form between the words `before` and `after`, in the user's words or a `tool`'s reply.
    - `field`: a value of this form in the `field` of a `tool`'s reply. `pick` says which, and `path` is for display.
    - `argument`: what a `tool` was last given as its parameter `path`.
    - `blank`: the empty string.
    """

    kind: Literal["said", "near", "field", "argument", "blank"]
    form: str = ""
    tool: str = ""
    pick: str = ""
    before: str = ""
    after: str | None = None
    field: int = 0
    path: str = ""


class Usage(Relation, frozen=True):
    """A tool works, and has a part in winning, or else in episodes of unknown outcome."""

    record_kind = "actionable"
    group: str
    """`WON` or `UNLABELLED`. It comes first, so that a whole group can be looked up at once."""
    tool: str


class Signature(Relation, frozen=True):
    """A tool worked with these parameters."""

    tool: str
    parameters: tuple[str, ...]


class Typed(Relation, frozen=True):
    """A tool worked with a value of this type for a parameter."""

    tool: str
    parameter: str
    sort: str


class Succession(Relation, frozen=True):
    """On the way to winning, one call is followed by another."""

    record_kind = "workflow"
    after: str
    tool: str


class Reached(Relation, frozen=True):
    """A won episode called this tool."""

    tool: str


class Ended(Relation, frozen=True):
    """A won episode called this tool last."""

    tool: str


class Cue(Relation, frozen=True):
    """While a sign held, one call was followed by another. `won` is None where the outcome is unknown."""

    sign: str
    after: str
    tool: str
    won: bool | None


class Origin(Relation, frozen=True):
    """An argument comes from a source. `again`: when the call before was to the same tool."""

    record_kind = "precondition"
    tool: str
    parameter: str
    again: bool
    source: Source
    chance: str
    """What must be at hand for the source to have a value."""


class Chance(Relation, frozen=True):
    """A tool worked while this was at hand."""

    tool: str
    again: bool
    at_hand: str


class Habit(Relation, frozen=True):
    """An argument has this very value, as JSON. `said`: whenever the user says it."""

    record_kind = "case"
    tool: str
    parameter: str
    value: str
    said: bool


class Need(Relation, frozen=True):
    """A tool fails until another has been called."""

    record_kind = "failure"
    tool: str
    first: str


class Worked(Relation, frozen=True):
    """When a tool first worked, another had been called. With no other: it worked at all."""

    tool: str
    earlier: str


class Trouble(Relation, frozen=True):
    """A tool fails: at any time, or when it is called again after a failure of this class."""

    record_kind = "failure"
    tool: str
    error: str = ""


class Symptomatic(Relation, frozen=True):
    """A reply of this class, shape or first word means that a tool failed. A first word holds for all tools."""

    tool: str
    reply: str


class Remedy(Relation, frozen=True):
    """After an error of this class, a tool works once `step` has been called, or with `parameter` changed.

    With neither, it works when it is simply tried again.
    """

    record_kind = "repair"
    tool: str
    error: str
    step: str = ""
    parameter: str = ""


CallRecord = Usage | Succession | Origin | Habit | Need | Trouble | Remedy
