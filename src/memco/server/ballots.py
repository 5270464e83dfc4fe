"""Votes that a client has worked out with a reader that the server lacks.

They count only among agents whose reader has that name. Each is held to what an episode could have cast, so that it
neither outweighs others nor breaks the listing of records.
"""

from collections.abc import Iterator
from string import Formatter

import msgspec

from memco.client.wire import Topics
from memco.errors import InputError
from memco.local.claims import Claim, Relation, Route, Votes, Workflow
from memco.local.pages import Ballot
from memco.local.patterns import Pattern, arity
from memco.promotion.abstraction import ballot
from memco.promotion.wording import describe
from memco.reading.forms import Rule
from memco.reading.text.grammar import GOAL
from memco.store import codec

_TIMES = 1 << 31  # so that no sum outgrows its column
_ROLES = 10_000  # a role is spelled with a letter for every 26
_ROUTE_STEPS = 256  # comparing routes is quadratic
_TOPIC = 500  # characters


def checked(topics: Topics, agent: str, reader: str) -> Ballot:
    try:
        votes = {topic: dict(codec.votes(raw)) for topic, raw in topics.items()}
        for topic, cast in votes.items():
            _require(len(topic) <= _TOPIC and topic.isprintable(), "a topic is not a short line")
            for claim, vote in cast.items():
                _check(claim, vote)
    except (msgspec.DecodeError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"The votes of {reader!r} are not valid: {error}. See memco.check_reader.") from None
    return ballot(votes, agent, reader)


def _check(claim: Claim, votes: Votes) -> None:
    _require(sorted(votes[:2]) == [0, 1] and 0 <= votes.times < _TIMES, "an episode has one vote on a claim")
    for name, value in _fields(claim):
        if isinstance(value, str) and (name in ("template", "shape", "onward") or _is_goal_rule(claim, name)):
            _check_template(value)
        elif isinstance(value, Pattern):
            _check_template(value.template)
            _require(len(value.slots) in (0, arity(value.template)), "a pattern's slots do not fit its template")
        elif name in ("role", "nth") and isinstance(value, int):
            _require(abs(value) <= _ROLES, "a role is out of range")
    if isinstance(claim, Route):
        _require(len(claim.steps) <= _ROUTE_STEPS, "a route is too long")
        claim = Workflow(claim.shape, claim.steps)
    if isinstance(claim, Relation) and claim.record_kind:
        describe(claim, frozenset(), hide_goal=False)


def _is_goal_rule(claim: Claim, field: str) -> bool:
    return isinstance(claim, Rule) and claim.category == GOAL and field == "text"


def _check_template(template: str) -> None:
    for _, slot, spec, conversion in Formatter().parse(template):
        _require(slot is None or (slot.isdecimal() and not spec and not conversion), "a slot is more than a number")


def _fields(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    """A value and all that is in it, each under the name of its field."""
    yield name, value
    if isinstance(value, msgspec.Struct):
        for field in value.__struct_fields__:
            yield from _fields(getattr(value, field), field)
    elif isinstance(value, tuple):
        for item in value:
            yield from _fields(item, name)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
