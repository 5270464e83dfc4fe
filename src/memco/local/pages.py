"""Votes are kept in pages, so that an episode loads only those of its own goal and scene."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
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


def tool_topic(tool: str) -> str:
    """It is shared and loaded as a goal's page is: with only its latest episodes."""
    return goal_topic(f"{tool}()")


def scene_topic(scene: str) -> str:
    return f"scene {scene}"


def task_topic(scene: str, goal: str) -> str:
    return f"task {digest([scene, goal])}"


def is_shared(topic: str) -> bool:
    return topic in (GENERAL, MEANINGS) or is_about_a_goal(topic)


def is_about_a_goal(topic: str) -> bool:
    return topic.startswith("goal ")


class View(Protocol):
    """Something derived from a page and kept up to date with it.

    A view of a large page may name the types of claim that it `reads`, and is then spared the others. If it has
    `begin(page)`, it takes what it wants of the page by itself, and is told only of later votes.
    """

    def count(self, claim: Claim, votes: Votes) -> None: ...


ViewType = TypeVar("ViewType", bound=View)
ClaimType = TypeVar("ClaimType", bound=Claim)


class Page:
    """Votes only ever grow here. When an episode is forgotten, its pages are loaded afresh."""

    def __init__(self, votes: Iterable[tuple[Claim, Votes]] = ()) -> None:
        """Each claim comes once. There may be a great many, so none is indexed until its type is asked about."""
        self.votes: dict[Claim, Votes] = dict(votes)
        self._by_type: dict[type, list[Any]] = defaultdict(list)
        for kind, claims in groupby(self.votes, type):
            self._by_type[kind] += claims
        self._supported: dict[type, dict[Hashable, list[Any]]] = {}
        self._views: dict[type, Any] = {}

    def __getitem__(self, claim: Claim) -> Votes:
        return self.votes.get(claim, NO_VOTES)

    def add(self, votes: Iterable[tuple[Claim, Votes]]) -> None:
        for kind, run in groupby(votes, lambda pair: type(pair[0])):
            index = self._supported.get(kind)
            views = [view for view in self._views.values() if issubclass(kind, _reads(view))]
            for claim, new in run:
                if (old := self.votes.get(claim)) is None:
                    self._by_type[kind].append(claim)
                self.votes[claim] = plus(old, new)
                if index is not None and new.support and not (old and old.support):
                    index.setdefault(getattr(claim, claim.__struct_fields__[0]), []).append(claim)
                for view in views:
                    view.count(claim, new)

    def about(self, kind: type[ClaimType], first_field: Hashable) -> Sequence[ClaimType]:
        """The supported claims of a type with this first field, in no order that may be relied on."""
        if (index := self._supported.get(kind)) is None:
            index = {}
            for first, claims in groupby(self._by_type.get(kind, ()), attrgetter(kind.__struct_fields__[0])):
                index.setdefault(first, []).extend([claim for claim in claims if self.votes[claim].support])
            self._supported[kind] = index
        return index.get(first_field, ())

    def having(self, kinds: Any) -> Iterator[tuple[Any, Votes]]:
        """The claims of a type, or of several, with their votes."""
        found = [claims for kind, claims in self._by_type.items() if issubclass(kind, kinds)]
        return chain.from_iterable(zip(claims, map(self.votes.__getitem__, claims), strict=True) for claims in found)

    def view(self, kind: type[ViewType], make: Callable[[], ViewType] | None = None) -> ViewType:
        if kind not in self._views:
            view = (make or kind)()
            if hasattr(view, "begin"):
                view.begin(self)
            else:
                for claim, votes in self.having(_reads(view)):
                    view.count(claim, votes)
            self._views[kind] = view
        found: ViewType = self._views[kind]
        return found


def plus(old: Votes | None, new: Votes) -> Votes:
    return new if old is None else Votes(old[0] + new[0], old[1] + new[1], old[2] + new[2])


def _reads(view: View) -> Any:
    return getattr(view, "reads", object)
