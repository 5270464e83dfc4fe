"""The advice for a goal that a person types, or within a stored episode. Nothing is finished, so nothing is stored."""

from collections.abc import Sequence
from typing import Annotated
from uuid import uuid4

from msgspec import Meta, Struct, structs

from memco import checks
from memco.agent import begin, follow
from memco.episodes import Event, Opening
from memco.errors import InputError
from memco.inspector.episodes import written
from memco.inspector.view import View
from memco.reading.forms import Reader
from memco.support.advice import Advice


class Point(Struct, frozen=True, forbid_unknown_fields=True):
    """A stored episode, after so many of its steps and news."""

    episode: str
    after: Annotated[int, Meta(ge=0)] = 0


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    """With no agent, it is asked for a new one. With no reader, it is read as the agent's latest episode was."""

    opening: Opening | None = None
    point: Point | None = None
    agent: str | None = None
    reader: str | None = None


def advise(view: View, question: Question) -> Advice:
    opening, events, name = _situation(view, question)
    agent = view.team.agent(question.agent or uuid4().hex, reader=_reader(view, question.reader or name))
    episode = begin(agent, opening)
    for event in events:
        follow(episode, event)
    advice = episode.advise()
    return advice if advice.action is None else structs.replace(advice, action=written(advice.action))


def _situation(view: View, question: Question) -> tuple[Opening, Sequence[Event], str | None]:
    """What the agent has seen, and the name of the reader that it chose."""
    if question.point and not question.opening:
        stored = view.catalogue.entry(checks.name(question.point.episode, "An episode's id")).episode
        return stored.opening, stored.events[: question.point.after], stored.reader
    if question.opening and not question.point:
        latest = view.catalogue.latest(checks.name(question.agent, "An agent's name"), 1) if question.agent else []
        return question.opening, (), latest[0].reader if latest else None
    raise InputError("Give either an opening or a point in a stored episode.")


def _reader(view: View, name: str | None) -> Reader | None:
    if name and name not in view.memory.readers:
        raise InputError(f"The reader {name!r} is in the agent's own program, so its advice cannot be shown here.")
    return view.memory.readers[name] if name else None
