"""What each field of each claim may give away. A claim with a field that is not listed here is sent to no agent."""

from enum import Enum, auto
from typing import Any, NamedTuple

from memco.local import claims
from memco.local.calls import claims as calls
from memco.local.claims import Claim
from memco.local.conditions import SHOWN
from memco.local.errands import claims as errands
from memco.local.meanings import ANY_WORD
from memco.local.patterns import Pattern
from memco.local.precedents import claims as precedents
from memco.reading.forms import PROSE, Rule, is_private
from memco.reading.phrases.codes import Codes
from memco.reading.text.grammar import COMMAND, FORM, GOAL, HEAD_FIRST


class Holds(Enum):
    OPEN = auto()
    """What all may see: templates, the names of tools and parameters, numbers, and 12-bit classes of text."""
    WORD = auto()
    """A kind or another word from a scene. It goes out once it is common, or the agent has met it."""
    PATTERNS = auto()
    """A pattern, several or none. Their kinds are words."""
    SHAPE = auto()
    """A goal's wording. It goes out once it is common, or if the client's goal has it."""
    GOAL_CODES = auto()
    """A whole goal as hashed words. It goes to a client whose goal is near it."""
    GOAL_WORD = auto()
    """One hashed word of a goal. It goes to a client whose goal has it."""
    NAME_CODES = auto()
    """Names as hashed words. They go to a client whose goal is near a precedent's."""
    SIGNS = auto()
    """Hashes of names and wording, on a page that can be asked for only by one who knows its whole goal."""
    IDENTITY = auto()
    """A digest of an agent or a goal. Only how many there are goes out."""
    LOCAL = auto()
    """It never leaves its agent."""


def _fields(open: str = "", **others: Holds) -> dict[str, Holds]:
    return dict.fromkeys(open.split(), Holds.OPEN) | others


def _local(names: str) -> dict[str, Holds]:
    return dict.fromkeys(names.split(), Holds.LOCAL)


OPEN, WORD, PATTERNS, SHAPE, CODES = Holds.OPEN, Holds.WORD, Holds.PATTERNS, Holds.SHAPE, Holds.NAME_CODES
SIGNS = Holds.SIGNS

FIELDS: dict[type, dict[str, Holds]] = {
    Rule: _fields("category", text=WORD),
    claims.Route: _fields("won lost_after", shape=SHAPE, steps=PATTERNS),
    claims.Duration: _fields("steps", shape=SHAPE),
    claims.Workflow: _fields(shape=SHAPE, steps=PATTERNS),
    claims.Dated: _fields("stamp agent won notes", shape=SHAPE, steps=PATTERNS),
    claims.Winner: _fields("agent", shape=SHAPE),
    claims.Outline: _fields(steps=PATTERNS),
    claims.Heard: _fields("word"),
    claims.Suggests: _fields("outline", word=Holds.GOAL_WORD),
    claims.Denotes: _fields("template slot", word=Holds.GOAL_WORD, kind=WORD),
    claims.Named: _fields("template slot"),
    claims.Spoken: _fields("template", before=Holds.GOAL_WORD, after=Holds.GOAL_WORD),
    claims.Offered: _fields("template slot", kind=WORD),
    claims.Casting: _fields("outline role", kind=WORD),
    claims.Asked: _fields(shape=SHAPE, goal=Holds.IDENTITY),
    claims.Hint: _fields("sought looked_at found", shape=SHAPE),
    claims.Precondition: _fields("template", step=PATTERNS, kind=WORD),
    claims.Condition: _fields("template", fact=PATTERNS),
    claims.Effect: _fields("template holds", fact=PATTERNS),
    claims.Available: _fields("template sort"),
    claims.Taken: _fields("template sort"),
    claims.Balk: _fields("template is_excused", facts=PATTERNS),
    claims.Failure: _fields("template slot", kind=WORD, after=PATTERNS),
    claims.Repair: _fields("template", step=PATTERNS),
    claims.Symptom: _fields("template reply", step=PATTERNS),
    claims.Witness: _fields(kind=WORD, agent=Holds.IDENTITY),
    claims.Look: _fields("template", kind=WORD),
    claims.Haul: _fields("template", kind=WORD),
    claims.Find: _fields("template", target=WORD, kind=WORD),
    claims.Company: _fields(target=WORD, kind=WORD),
    claims.Lead: _fields("template onward", kind=WORD),
    claims.Refusal: _fields("template reply"),
    claims.Sequel: _fields("after reply", step=PATTERNS),
    claims.Visit: _local("act"),
    claims.Spot: _local("target act"),
    claims.Move: _local("place act destination"),
    claims.Sight: _local("target place"),
    claims.Case: _local("goal acts"),
    claims.Reflection: _local("act fix"),
    calls.Usage: _fields("group tool"),
    calls.Signature: _fields("tool parameters"),
    calls.Typed: _fields("tool parameter sort"),
    calls.Succession: _fields("after tool"),
    calls.Reached: _fields("tool"),
    calls.Ended: _fields("tool"),
    calls.Cue: _fields("sign after tool won"),
    calls.Origin: _fields("tool parameter again source chance"),
    calls.Chance: _fields("tool again at_hand"),
    calls.Habit: _local("tool parameter value said"),
    calls.Need: _fields("tool first"),
    calls.Worked: _fields("tool earlier"),
    calls.Trouble: _fields("tool error"),
    calls.Symptomatic: _fields("tool reply"),
    calls.Remedy: _fields("tool error step parameter"),
    precedents.Precedent: _fields(goal=Holds.GOAL_CODES, beats=CODES, outline=CODES, anchors=CODES, cues=CODES),
    precedents.Wording: _fields(goal=Holds.GOAL_CODES),
    precedents.Stock: _fields(name=CODES, place=CODES),
    precedents.Entrance: _fields("template first", words=CODES),
    precedents.Carriage: _fields("template"),
    precedents.Answer: _fields("template"),
    errands.Errand: _fields(cue=SIGNS, step=PATTERNS),
    errands.Occasion: _fields(cue=SIGNS),
    errands.Foretelling: _fields(cue=SIGNS),
    errands.Order: _fields("template earlier on_one_thing"),
    errands.Hearsay: _fields("template"),
    errands.Turn: _fields("template earlier"),
    errands.Upshot: _fields("template result"),
    errands.Undoing: _fields("undone template"),
    errands.Partner: _fields("template was_chosen", sign=SIGNS, name=SIGNS),
    errands.Haunt: _fields(sign=SIGNS, spot=SIGNS),
    errands.Exit: _fields("template"),
    errands.Variety: _fields("template", kind=SIGNS),
    errands.Gate: _fields("is_latch", sign=SIGNS),
    errands.Passage: _fields(sign=SIGNS, place=SIGNS),
    errands.Return: _fields(move=SIGNS, back=SIGNS),
}

_RULES = {COMMAND: Holds.OPEN, FORM: Holds.OPEN, HEAD_FIRST.category: Holds.OPEN, GOAL: SHAPE}
"""The text of a rule of any other category is taken for words from a scene."""
_OURS = {"", PROSE, SHOWN.kind}
"""Kinds that the learner itself writes."""


class Secrets(NamedTuple):
    """What a claim would give away."""

    words: frozenset[str] = frozenset()
    shapes: tuple[str, ...] = ()
    goals: tuple[Codes, ...] = ()
    has_names: bool = False
    has_identity: bool = False


NONE = Secrets()


def is_classed(kind: Any) -> bool:
    return FIELDS.get(kind, {}).keys() == set(kind.__struct_fields__) and kind in FIELDS


def secrets(claim: Claim) -> Secrets | None:
    """None for a claim that no agent may be sent."""
    if not is_classed(type(claim)):
        return None
    if all(holds is OPEN for holds in FIELDS[type(claim)].values()):  # as the most numerous claims are
        return NONE
    fields = FIELDS[type(claim)] | ({"text": _RULES.get(claim.category, WORD)} if isinstance(claim, Rule) else {})
    held: dict[Holds, list[Any]] = {}
    for name, holds in fields.items():
        held.setdefault(holds, []).append(getattr(claim, name))
    patterns: list[Pattern] = [
        each for value in held.get(PATTERNS, ()) for each in ((value,) if isinstance(value, Pattern) else value or ())
    ]
    words = frozenset([*held.get(WORD, ()), *[kind for each in patterns for kind in each.kinds]]) - _OURS
    if Holds.LOCAL in held or any(each.names for each in patterns) or any(map(is_private, words)):
        return None
    shapes = tuple(held.get(SHAPE, ()))
    goals = (*held.get(Holds.GOAL_CODES, ()), *[(word,) for word in held.get(Holds.GOAL_WORD, ()) if word != ANY_WORD])
    return Secrets(words, shapes, goals, any(held.get(CODES, ())), Holds.IDENTITY in held)
