"""Joins the learner to a store."""

from collections.abc import Mapping
from itertools import compress

from memco.episodes import Opening, Receipt, StoredEpisode, ToolCall
from memco.errors import InputError
from memco.local.induction import induce
from memco.local.pages import Ballot
from memco.promotion.abstraction import ballot
from memco.reading.facts import FactsReader
from memco.reading.forms import Reader
from memco.reading.phrases.reader import PhraseReader
from memco.reading.phrases.syntax import is_descriptive
from memco.reading.text import TextReader
from memco.reading.tools import CallReader, CallReading, ToolReader
from memco.settings import Settings
from memco.store import forks
from memco.store.cache import PageCache
from memco.store.ledger import Ledger
from memco.store.locations import Location, connect
from memco.support.calls.guide import CallGuide
from memco.support.guide import Guide
from memco.support.knowledge import Knowledge

LEARNER = 5
"""Raise this with any change to the votes that an episode casts. Stores then learn their episodes again."""

TEXT, PHRASES, TOOLS = TextReader(), PhraseReader(), ToolReader()


def command_reader(opening: Opening) -> Reader:
    """For actions that are strings, when the agent has chosen no reader."""
    return PHRASES if is_descriptive(opening.actions) else TEXT


class Memory:
    def __init__(self, location: Location, settings: Settings, *, frozen: bool, create: bool) -> None:
        self.frozen, self.settings = frozen, settings
        self._readers: dict[str, Reader] = {}
        self._database = connect(location, create=create)
        try:
            self.ledger = Ledger(self._database, LEARNER)
            self.cache = PageCache(self.ledger)
            forks.guard(self.cache.lock)
            self.register(TEXT)
            self.register(PHRASES)
            self.register(TOOLS)
            self.register(CallReader())
            self.register(FactsReader())
        except BaseException:
            self.close()
            raise

    @property
    def readers(self) -> Mapping[str, Reader]:
        return self._readers

    def register(self, reader: Reader) -> None:
        """Make a reader known, and learn any stored episodes that were waiting for it."""
        known = self._readers.get(reader.name)
        if known is None:
            self.ledger.learn(reader.name, lambda episode: _vote(episode, reader))
            self._readers[reader.name] = reader
        elif type(known) is not type(reader):
            raise InputError(f"A different reader is already named {reader.name!r}. Give this one its own name.")

    def add(self, episode: StoredEpisode, reader: Reader | None = None) -> Receipt:
        if self.frozen:
            return Receipt(episode.id, stored=False)
        return Receipt(episode.id, self.ledger.append(*self._entry(episode, reader)))

    def add_all(self, episodes: list[StoredEpisode]) -> list[Receipt]:
        """Those that are stored already are not read again, which makes a repeated import quick."""
        new = [] if self.frozen else list(compress(episodes, self.ledger.are_new(episodes)))
        stored = {each.id for each in compress(new, self.ledger.append_all(map(self._entry, new)))} if new else set()
        receipts = []
        for episode in episodes:
            receipts.append(Receipt(episode.id, episode.id in stored))
            stored.discard(episode.id)
        return receipts

    def _entry(self, episode: StoredEpisode, reader: Reader | None = None) -> tuple[StoredEpisode, str, Ballot | None]:
        calls_tools = any(isinstance(step.action, ToolCall) for step in episode.steps)
        name = episode.reader or (TOOLS if calls_tools else command_reader(episode.opening)).name
        reader = reader or self._readers.get(name)
        return episode, name, _vote(episode, reader) if reader else None

    def guide(self, agent: str, reader: Reader, opening: Opening) -> Guide | CallGuide:
        with self.cache.lock:
            knowledge = Knowledge(self.cache.load, agent, reader, self.settings, lambda: self.cache.blocked)
            reading = knowledge.grammar.read(opening)
            if isinstance(reading, CallReading):
                return CallGuide(knowledge, reading, opening)
            return Guide(knowledge, reading, opening)

    def close(self) -> None:
        self._database.close()


def _vote(episode: StoredEpisode, reader: Reader) -> Ballot:
    return ballot(induce(episode, reader), episode.agent, reader.name)
