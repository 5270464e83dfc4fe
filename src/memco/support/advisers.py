"""Some kinds of world have an adviser of their own, for what no workflow can say."""

from collections.abc import Iterator
from typing import Protocol

from memco.episodes import Event, Opening
from memco.local.trail import Moment, Trail
from memco.reading.forms import Atom
from memco.support.analogy.analogy import analogy
from memco.support.candidates import Candidate
from memco.support.errands.adviser import errands
from memco.support.knowledge import Knowledge
from memco.support.lookahead.foresight import Foresight


class Adviser(Protocol):
    @property
    def act(self) -> Atom | None: ...

    def follow(self, event: Event, moment: Moment | None) -> None:
        """Once the trail has followed the event, and made this moment of it."""

    def candidates(self) -> Iterator[Candidate]:
        """The records behind `act`."""

    def chance(self) -> float:
        """Of a win, by following it from here. Asked only while it has an `act`."""


def adviser(opening: Opening, trail: Trail, knowledge: Knowledge) -> Adviser | None:
    """A plan over facts, a precedent for commands that describe their things, or a goal's errands."""
    if trail.wanted:
        return Foresight(trail, knowledge) if knowledge.settings.lookahead else None
    return analogy(trail.story, knowledge) if trail.story else errands(opening, trail, knowledge)
