"""A team whose store is behind a server."""

from collections.abc import Iterator
from itertools import chain
from typing import cast

from memco import checks
from memco.agent import Agent
from memco.audit import Explanation
from memco.client.link import Link
from memco.client.memory import RemoteMemory
from memco.client.wire import Changed
from memco.episodes import StoredEpisode
from memco.errors import AccessError, InputError
from memco.promotion.records import Record
from memco.reading.forms import Reader
from memco.settings import Settings, checked
from memco.store.tokens import Tokens
from memco.team import Team


class RemoteTeam(Team):
    """With an agent's token, "all episodes" and "any agent's records" are that agent's own."""

    _memory: RemoteMemory

    def __init__(self, url: str, token: str | None, *, frozen: bool = False, settings: Settings | None = None) -> None:
        settings, frozen = checked(settings), checks.flag(frozen, "frozen")
        self._scratch, self._link = None, Link(url, token)
        try:
            self._memory = RemoteMemory(self._link, settings, frozen=frozen)
        except BaseException:
            self._link.close()
            raise

    @property
    def tokens(self) -> Tokens:
        raise InputError("Tokens are managed on the store itself. Give its path or database URL, not a server's.")

    def agent(self, name: str, *, reader: Reader | None = None) -> Agent:
        if (own := self._memory.identity.agent) not in (None, _name(name)):
            raise AccessError(f"This token is for the agent {own!r}, and reaches no other.")
        return super().agent(name, reader=reader)

    def records(self, agent: str | None = None) -> list[Record]:
        return cast(list[Record], self._link.get("/v1/records", list[Record], agent=_name(agent), **self._gate))

    def candidates(self) -> list[Record]:
        return cast(list[Record], self._link.get("/v1/candidates", list[Record], **self._gate))

    def explain(self, key: str, agent: str | None = None) -> Explanation:
        key = self._true_key(checks.text(key, "key", checks.MAX_NAME))
        return cast(Explanation, self._link.get("/v1/explain", Explanation, key=key, agent=_name(agent), **self._gate))

    def episodes(self, agent: str | None = None) -> Iterator[StoredEpisode]:
        return chain.from_iterable(self._memory.batches(agent=_name(agent)))

    def forget(self, *, episode: str | None = None, agent: str | None = None) -> int:
        self._require_thawed("forget")
        id = None if episode is None else checks.name(episode, "An episode's id")
        return self._change("DELETE", "/v1/episodes", episode=id, agent=_name(agent))

    def block(self, key: str, *, must_exist: bool = True) -> bool:
        self._require_thawed("block a record")
        return bool(
            self._change("PUT", "/v1/blocks", key=self._true_key(checks.record_key(key)), must_exist=must_exist)
        )

    def unblock(self, key: str) -> bool:
        self._require_thawed("unblock a record")
        return bool(self._change("DELETE", "/v1/blocks", key=self._true_key(checks.record_key(key))))

    def blocked(self) -> list[str]:
        return cast(list[str], self._link.get("/v1/blocks", list[str]))

    @property
    def _gate(self) -> dict[str, object]:
        """The settings that bear on listed records."""
        return {name: getattr(self.settings, name) for name in ("min_bound", "alpha", "admission")}

    def _true_key(self, key: str) -> str:
        return self._memory.mirror.aliases.get(key, key)

    def _change(self, method: str, path: str, **query: object) -> int:
        """Not repeated: that would give a wrong count, and might undo what others have done meanwhile."""
        return cast(Changed, self._link.call(method, path, Changed, query=query, repeatable=False).content).count


def _name(agent: object) -> str | None:
    return None if agent is None else checks.name(agent, "An agent's name")
