"""Votes are kept in pages, so that an episode loads only those of its own goal and scene."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from memco.digests import digest
from memco.local.claims import NO_VOTES, Claim, Votes

GLOBAL = ""
"""The owner of global pages. No agent has this name."""
GENERAL = "general"
"""The topic of all that holds whatever the goal and the scene."""
MEANINGS = "meanings"
"""The topic of what the words of goals go with."""


class PageId(NamedTuple):
    owner: str
    reader: str
    topic: str


Ballot = dict[PageId, dict[Claim, Votes]]
"""All the votes of one episode."""


def goal_topic(shape: str) -> str:
    return f"goal {digest(shape)}"


def scene_topic(scene: str) -> str:
    return f"scene {scene}"


def task_topic(scene: str, goal: str) -> str:
    return f"task {digest([scene, goal])}"


def is_shared(topic: str) -> bool:
    return topic in (GENERAL, MEANINGS) or is_about_a_goal(topic)


def is_about_a_goal(topic: str) -> bool:
    return topic.startswith("goal ")


class View(Protocol):
    """Something derived from a page and kept up to date with it."""

    def count(self, claim: Claim, votes: Votes) -> None: ...


ViewType = TypeVar("ViewType", bound=View)
ClaimType = TypeVar("ClaimType", bound=Claim)


class Page:
    """Votes only ever grow here. When an episode is forgotten, its pages are loaded afresh."""

    def __init__(self, votes: Iterable[tuple[Claim, Votes]] = ()) -> None:
        self.votes: dict[Claim, Votes] = {}
        self._supported: dict[tuple[type, Hashable], list[Any]] = {}
        self._views: dict[type, Any] = {}
        self.add(votes)

    def __getitem__(self, claim: Claim) -> Votes:
        return self.votes.get(claim, NO_VOTES)

    def add(self, votes: Iterable[tuple[Claim, Votes]]) -> None:
        for claim, new in votes:
            old = self.votes.get(claim, NO_VOTES)
            self.votes[claim] = new if old is NO_VOTES else Votes(old[0] + new[0], old[1] + new[1], old[2] + new[2])
            if new.support and not old.support:
                self._supported.setdefault((type(claim), getattr(claim, claim.__struct_fields__[0])), []).append(claim)
            for view in self._views.values():
                view.count(claim, new)

    def about(self, kind: type[ClaimType], first_field: Hashable) -> Sequence[ClaimType]:
        """The supported claims of a type with this first field, in no order that may be relied on."""
        return self._supported.get((kind, first_field), ())

    def view(self, kind: type[ViewType], make: Callable[[], ViewType] | None = None) -> ViewType:
        if kind not in self._views:
            view = (make or kind)()
            for claim, votes in self.votes.items():
                view.count(claim, votes)
            self._views[kind] = view
        found: ViewType = self._views[kind]
        return found
