"""Joins the learner to a server."""

from collections.abc import Iterator
from copy import copy
from typing import Any, NoReturn, cast

import msgspec

from memco.client import link
from memco.client.following import Following
from memco.client.link import Answer, Link
from memco.client.mirror import Mirror, Visit
from memco.client.wire import Batch, Changed, Identity, Listing, Topics, Votes
from memco.episodes import Opening, Receipt, StoredEpisode
from memco.errors import InputError, StoreError
from memco.local.induction import induce
from memco.memory import LEARNER, Memory
from memco.reading.forms import Reader
from memco.settings import Settings
from memco.store import forks
from memco.support.calls.guide import CallGuide
from memco.support.guide import Guide


class RemoteMemory(Memory):
    """It has no ledger. The server learns from episodes, except those of a reader that only this process has."""

    def __init__(self, server: Link, settings: Settings, *, frozen: bool) -> None:
        self.link, self.frozen, self.settings = server, frozen, settings
        self.identity: Identity = server.call("GET", "/v1/identity", Identity, patience=link.OPENING).content
        if self.identity.learner != LEARNER:
            raise StoreError(f"{server.url}: {other_learner(self.identity.release)}")
        server.max_body = self.identity.max_body
        self.mirror = Mirror(server)
        self.cache = cast(Any, self.mirror)  # episodes use only its lock
        forks.guard(self.mirror.lock)
        self._readers = {}

    def __getattr__(self, name: str) -> NoReturn:
        if name == "ledger":
            raise InputError("That needs the store itself, not its server. A server has the inspector at /ui/.")
        raise AttributeError(name)

    def register(self, reader: Reader) -> None:
        own = self._readers.get(reader.name)
        if (known := type_name(own) if own else self.identity.readers.get(reader.name)) is None:
            self._learn(reader)
            self._readers[reader.name] = reader
        elif known != type_name(reader):
            raise InputError(f"A different reader is already named {reader.name!r}. Give this one its own name.")

    def add(self, episode: StoredEpisode, reader: Reader | None = None) -> Receipt:
        if self.frozen:
            return Receipt(episode.id, stored=False)
        (receipt,), is_repeat = self._send([episode])
        return Receipt(receipt.id, receipt.stored or is_repeat)  # the try whose answer was lost stored it

    def add_all(self, episodes: list[StoredEpisode]) -> list[Receipt]:
        if self.frozen or not episodes:
            return [Receipt(episode.id, stored=False) for episode in episodes]
        return cast(list[Receipt], self._send(episodes).content)

    def guide(self, agent: str, reader: Reader, opening: Opening) -> Guide | CallGuide:
        visit, visiting = Visit(self.mirror, agent, reader.name, opening), copy(self)
        visiting.cache = cast(Any, visit)
        with self.mirror.lock:
            return cast(Guide, Following(visit, lambda: Memory.guide(visiting, agent, reader, opening)))

    def batches(self, **query: object) -> Iterator[list[StoredEpisode]]:
        listing = Listing([], next=0)
        while (listing := self.link.get("/v1/episodes", Listing, after=listing.next, **query)).episodes:
            yield listing.episodes

    def close(self) -> None:
        self.link.close()

    def _send(self, episodes: list[StoredEpisode]) -> Answer:
        """An id is stored once, so the request can be repeated."""
        read = {each.id: _topics(each, reader) for each in episodes if (reader := self._readers.get(each.reader or ""))}
        batch = Batch(episodes, Votes(LEARNER, read) if read else None)
        return self.link.call("POST", "/v1/batches", list[Receipt], body=batch)

    def _learn(self, reader: Reader) -> None:
        """The episodes that wait for a reader, as far as the token reaches."""
        for batch in self.batches(waiting_for=reader.name):
            votes = Votes(LEARNER, {episode.id: _topics(episode, reader) for episode in batch})
            self.link.call("POST", "/v1/votes", Changed, query={"reader": reader.name}, body=votes)


def type_name(reader: Reader) -> str:
    return type(reader).__qualname__


def other_learner(release: str) -> str:
    return f"The server runs MemCo {release}, whose learner differs from this client's. Install the same release."


def _topics(episode: StoredEpisode, reader: Reader) -> Topics:
    topics = induce(episode, reader)
    return {topic: msgspec.Raw(msgspec.json.encode(list(votes.items()))) for topic, votes in topics.items()}
