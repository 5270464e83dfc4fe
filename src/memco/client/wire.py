"""What a client and a server say to each other. The docstrings reach the OpenAPI page."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from memco.episodes import StoredEpisode

MAX_PAGES = 256
"""In one request. An episode asks for a few dozen at most."""

Topics = dict[str, Raw]
"""An episode's votes in its agent's memory, by topic."""


class Identity(Struct, frozen=True):
    """Whom a token stands for, and what the server can do. `agent` is null for an admin."""

    agent: str | None
    release: str
    learner: int
    readers: dict[str, str]
    max_body: int


class Problem(Struct, frozen=True):
    """Why a request was refused. It changed nothing."""

    detail: str


class Changed(Struct, frozen=True):
    """How many episodes or blocks a request changed."""

    count: int


class Listing(Struct, frozen=True):
    """Episodes in order of arrival. Pass `next` as `after` until there are none."""

    episodes: list[StoredEpisode]
    next: int


class Votes(Struct, frozen=True, forbid_unknown_fields=True):
    """For the Python client: what a reader that the server lacks has made of episodes, by their ids."""

    learner: int
    episodes: dict[str, Topics]


class Batch(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Episodes to be stored in one transaction."""

    episodes: list[StoredEpisode]
    votes: Votes | None = None


class Wanted(Struct, frozen=True, forbid_unknown_fields=True):
    """A page, global or the agent's own, and the version of it that the client holds."""

    shared: bool
    topic: str
    version: str = ""


class Sync(Struct, frozen=True, forbid_unknown_fields=True):
    """`words` are those in front of the agent that may be withheld. Of the `fresh` ones, it wants all that is known."""

    learner: int
    agent: str
    reader: str
    goal: str
    pages: Annotated[list[Wanted], Meta(max_length=MAX_PAGES)]
    words: frozenset[str] = frozenset()
    fresh: frozenset[str] = frozenset()


class Update(Struct, frozen=True, omit_defaults=True):
    """A page `whole`, or the claims that have changed. Votes are totals, so taking an update twice does no harm.

    `withheld` has the classes of the words that kept claims back, and `unlocked` says that a fresh word freed some.
    `aliases` maps the key of a record with a masked word to its true key.
    """

    version: str
    whole: bool
    votes: Raw
    withheld: frozenset[str] = frozenset()
    unlocked: bool = False
    blocked: frozenset[str] = frozenset()
    aliases: dict[str, str] = {}
