"""A store of experience, and the agents that share it."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Self

from memco import audit, checks
from memco.agent import Agent
from memco.audit import Explanation
from memco.episodes import Receipt, StoredEpisode
from memco.errors import InputError
from memco.local.pages import GLOBAL
from memco.memory import Memory
from memco.promotion.records import Record
from memco.reading.forms import Reader
from memco.settings import Settings, checked
from memco.store import blocks, locations
from memco.store.scratch import Scratch
from memco.store.sqlite import UnwritableError
from memco.store.tokens import Tokens

Target = str | os.PathLike[str]


def open(target: Target, *, frozen: bool = False, settings: Settings | None = None, token: str | None = None) -> "Team":
    """Open the store at a path or URL, creating it unless `frozen`. `":memory:"` is one that is gone once closed.

    The URL of a server also takes a `token`, which is otherwise read from MEMCO_TOKEN.
    """
    if isinstance(target, str) and target.lower().startswith(("http://", "https://")):
        from memco.client.team import RemoteTeam

        return RemoteTeam(target, token, frozen=frozen, settings=settings)
    return Team(target, frozen=frozen, settings=settings)


async def aopen(
    target: Target, *, frozen: bool = False, settings: Settings | None = None, token: str | None = None
) -> "Team":
    return await asyncio.to_thread(open, target, frozen=frozen, settings=settings, token=token)


@contextmanager
def rehearsal(target: Target) -> Iterator["Team"]:
    """A copy of a store, or an empty one if there is none yet. Even opening the store itself might upgrade it."""
    with closing(Scratch()) as copy:
        if target != ":memory:":
            locations.copy(locations.locate(target), copy.path)
        with open(copy.path) as team:
            yield team


class Team:
    """Threads and tasks may share one."""

    def __init__(self, target: Target, *, frozen: bool = False, settings: Settings | None = None) -> None:
        settings, frozen = checked(settings), checks.flag(frozen, "frozen")
        self._scratch = Scratch() if target == ":memory:" else None
        location = self._scratch.path if self._scratch else locations.locate(target)
        try:
            self._memory = Memory(location, settings, frozen=frozen, create=not frozen or bool(self._scratch))
        except UnwritableError:  # it is from an earlier release, so a private copy is upgraded
            self._scratch = Scratch()
            locations.copy(location, self._scratch.path)
            self._memory = Memory(self._scratch.path, settings, frozen=frozen, create=True)

    @property
    def settings(self) -> Settings:
        return self._memory.settings

    @property
    def tokens(self) -> Tokens:
        """Those that a server of this store accepts."""
        return Tokens(self._memory.ledger.database, frozen=self._memory.frozen)

    def agent(self, name: str, *, reader: Reader | None = None) -> Agent:
        name = _agent_name(name)
        if reader is not None:
            if isinstance(reader, type) or not all(hasattr(reader, each) for each in ("name", "study", "grammar")):
                raise InputError("reader must be an instance with `name`, `study` and `grammar`: see memco.reading.")
            checks.name(reader.name, "A reader's name")
            self._memory.register(reader)
        return Agent(name, reader, self._memory)

    def records(self, agent: str | None = None) -> list[Record]:
        """The admitted global records, or an agent's local ones."""
        return audit.records(self._memory, GLOBAL if agent is None else _agent_name(agent))

    def candidates(self) -> list[Record]:
        """The shareable records that are not admitted, blocked ones among them."""
        return audit.records(self._memory, GLOBAL, admitted=False)

    def explain(self, key: str, agent: str | None = None) -> Explanation:
        return audit.explain(self._memory, checks.text(key, "key"), None if agent is None else _agent_name(agent))

    def episodes(self, agent: str | None = None) -> Iterator[StoredEpisode]:
        """Stored episodes in order of arrival, read a batch at a time."""
        return self._memory.ledger.episodes(None if agent is None else _agent_name(agent))

    def add(self, episode: StoredEpisode) -> Receipt:
        """Store a whole episode, such as one from another store, by the rules of `finish`."""
        return self._memory.add(checks.episode(episode))

    def add_all(self, episodes: Iterable[StoredEpisode]) -> list[Receipt]:
        """As `add`, in one transaction, which is much quicker. If one of them is refused, none is stored."""
        if not isinstance(episodes, Iterable):
            raise InputError(f"add_all takes a list of episodes, not {type(episodes).__name__}.")
        return self._memory.add_all([checks.episode(episode) for episode in episodes])

    def forget(self, *, episode: str | None = None, agent: str | None = None) -> int:
        """Remove an episode, or all of an agent's, with everything learned from them. Returns how many there were."""
        if (episode is None) == (agent is None):
            raise InputError("Name one thing to forget: forget(episode=ID) or forget(agent=NAME).")
        self._require_thawed("forget")
        if episode is None:
            return self._memory.ledger.forget("agent", _agent_name(agent))
        return self._memory.ledger.forget("id", checks.name(episode, "An episode's id"))

    def block(self, key: str, *, must_exist: bool = True) -> bool:
        """Keep a record out of global memory and of all advice. Returns False if it was blocked already.

        Without `must_exist`, it may be a record that this store has yet to learn.
        """
        self._require_thawed("block a record")
        if checks.record_key(key) in self.blocked():
            return False
        if must_exist:
            audit.require(self._memory, key)
        return blocks.change(self._memory.ledger.database, key, blocked=True)

    def unblock(self, key: str) -> bool:
        """Let a record's votes decide again. Returns False if it was not blocked."""
        self._require_thawed("unblock a record")
        return blocks.change(self._memory.ledger.database, checks.record_key(key), blocked=False)

    def blocked(self) -> list[str]:
        """The blocked keys in order, with those whose records have been forgotten."""
        with self._memory.ledger.database.reading() as connection:
            return sorted(blocks.keys(connection))

    def close(self) -> None:
        self._memory.close()
        if self._scratch:
            self._scratch.close()

    async def arecords(self, agent: str | None = None) -> list[Record]:
        return await asyncio.to_thread(self.records, agent)

    async def acandidates(self) -> list[Record]:
        return await asyncio.to_thread(self.candidates)

    async def aexplain(self, key: str, agent: str | None = None) -> Explanation:
        return await asyncio.to_thread(self.explain, key, agent)

    async def aepisodes(self, agent: str | None = None) -> AsyncIterator[StoredEpisode]:
        episodes = self.episodes(agent)
        while episode := await asyncio.to_thread(next, episodes, None):
            yield episode

    async def aadd(self, episode: StoredEpisode) -> Receipt:
        return await asyncio.to_thread(self.add, episode)

    async def aadd_all(self, episodes: Iterable[StoredEpisode]) -> list[Receipt]:
        return await asyncio.to_thread(self.add_all, episodes)

    async def aforget(self, *, episode: str | None = None, agent: str | None = None) -> int:
        return await asyncio.to_thread(self.forget, episode=episode, agent=agent)

    async def ablock(self, key: str, *, must_exist: bool = True) -> bool:
        return await asyncio.to_thread(self.block, key, must_exist=must_exist)

    async def aunblock(self, key: str) -> bool:
        return await asyncio.to_thread(self.unblock, key)

    async def ablocked(self) -> list[str]:
        return await asyncio.to_thread(self.blocked)

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _require_thawed(self, action: str) -> None:
        if self._memory.frozen:
            raise InputError(f"A frozen team cannot {action}. Open the store without frozen=True.")


def _agent_name(name: object) -> str:
    return checks.name(name, "An agent's name")
