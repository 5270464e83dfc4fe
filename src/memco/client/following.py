"""A guide that catches up when its episode comes upon a word about which the server has kept quiet."""

from collections.abc import Callable
from typing import Any

from memco.client.link import Patience
from memco.client.mirror import Visit
from memco.episodes import Event
from memco.errors import MemcoError
from memco.support.calls.guide import CallGuide
from memco.support.guide import Guide

_BRIEFLY = Patience(0, 1)  # a step must not hang on a server that is down
_QUESTIONS = 32  # an episode; each that is answered costs a replay


class Following:
    """Everything but `follow` is the guide's own."""

    def __init__(self, visit: Visit, build: Callable[[], Guide | CallGuide]) -> None:
        self._visit, self._build, self._guide = visit, build, build()
        self._events: list[Event] = []
        self._questions = _QUESTIONS
        visit.patience = _BRIEFLY

    def __getattr__(self, name: str) -> Any:
        return getattr(self._guide, name)

    def follow(self, event: Event) -> None:
        self._visit.seen.follow(event)
        if self._questions and self._visit.has_questions:
            self._catch_up()
        self._guide.follow(event)
        self._events.append(event)

    def _catch_up(self) -> None:
        """Without the server the episode goes on with what it has. `finish` is where an outage is reported."""
        self._questions -= 1
        try:
            if self._visit.ask():
                guide = self._build()
                for event in self._events:
                    guide.follow(event)
                self._guide = guide
        except MemcoError:
            self._questions = 0
