"""A client's copies of pages, and how an episode brings them level with the server."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import msgspec

from memco.client.link import Link, Patience
from memco.client.wire import Sync, Update, Wanted
from memco.client.words import Seen
from memco.episodes import Opening
from memco.errors import StoreError
from memco.local.claims import Claim, Votes
from memco.local.pages import GLOBAL, Page, PageId
from memco.memory import LEARNER
from memco.store import codec

_PAGES = 2048  # the least recently used go first
_ROUNDS = 3  # of asking: the first tells which words matter, and the second is about those


@dataclass
class Copy:
    page: Page = field(default_factory=Page)
    version: str = ""
    asked: dict[str, set[str]] = field(default_factory=dict)
    """For each class of word that has kept claims back, the words that have been asked about since."""

    def updated(self, update: Update, words: frozenset[str], seen: dict[str, set[str]]) -> "Copy":
        """Episodes in progress keep a page that is replaced."""
        if update.whole:
            copy = Copy(Page(_totals(update)), asked={each: set() for each in self.asked})
        else:
            (copy := self).page.add(list(_gains(self.page, update)))
        copy.version = update.version
        copy.asked.update({each: set() for each in update.withheld})
        for each in copy.asked.keys() & seen.keys():
            copy.asked[each] |= seen[each] & words
        return copy


class Mirror:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.lock = threading.RLock()
        """Held while pages are read or changed."""
        self.aliases: dict[str, str] = {}
        self._copies: OrderedDict[PageId, Copy] = OrderedDict()

    def copy(self, id: PageId) -> Copy:
        return self._copies.get(id) or Copy()

    def keep(self, id: PageId, copy: Copy) -> None:
        self._copies[id] = copy
        self._copies.move_to_end(id)
        if len(self._copies) > _PAGES:
            self._copies.popitem(last=False)

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """So that one thread's wait for the server holds up no other's advice."""
        self.lock.release()
        try:
            yield
        finally:
            self.lock.acquire()


class Visit:
    """Stands in for the page cache while one episode's guide is built. The caller holds the mirror's lock."""

    lock = nullcontext()

    def __init__(self, mirror: Mirror, agent: str, reader: str, opening: Opening) -> None:
        self._mirror, self._agent, self._reader, self._goal = mirror, agent, reader, opening.goal
        self.seen = Seen(opening)
        self.patience: Patience | None = None
        self.blocked: set[str] = set()
        """It grows as pages are loaded, as the server tells only of the blocked records on those."""
        self._copies: dict[PageId, Copy] = {}

    def load(self, ids: Sequence[PageId]) -> list[Page]:
        """These pages, with every episode that the server had stored by now."""
        wanted = list(dict.fromkeys(ids))
        for _ in range(_ROUNDS):
            if wanted:
                self._sync(wanted)
                wanted = self._behind(wanted)
        return [self._copies[id].page for id in ids]

    @property
    def has_questions(self) -> bool:
        """Whether the episode has come upon a word that may be one of those withheld."""
        return bool(self._behind(list(self._copies)))

    def ask(self) -> bool:
        """Whether there was anything to be told."""
        return self._sync(self._behind(list(self._copies)))

    def _behind(self, ids: Sequence[PageId]) -> list[PageId]:
        return [id for id in ids if self._copies[id].asked and self._words([self._copies[id]])[1]]

    def _words(self, copies: Sequence[Copy]) -> tuple[frozenset[str], frozenset[str]]:
        """The episode's words that may be withheld, and those of them that have not been asked about."""
        seen = self.seen.by_class() if any(copy.asked for copy in copies) else {}
        pairs = [(seen[each], copy.asked[each]) for copy in copies for each in copy.asked.keys() & seen.keys()]
        words = frozenset([word for found, _ in pairs for word in found])
        return words, frozenset([word for found, asked in pairs for word in found - asked])

    def _sync(self, ids: Sequence[PageId]) -> bool:
        mirror = self._mirror
        held = [mirror.copy(id) for id in ids]
        words, fresh = self._words([*held, *[self._copies[id] for id in ids if id in self._copies]])
        pages = [Wanted(id.owner == GLOBAL, id.topic, copy.version) for id, copy in zip(ids, held, strict=True)]
        request = Sync(LEARNER, self._agent, self._reader, self._goal, pages, words, fresh)
        with mirror.unlocked():
            answer = mirror.link.call("POST", "/v1/sync", list[Update], body=request, patience=self.patience)
        for id, copy, update in zip(ids, held, answer.content, strict=True):
            self._copies[id] = copy.updated(update, words, self.seen.by_class() if words else {})
            mirror.keep(id, self._copies[id])
            mirror.aliases |= update.aliases
            self.blocked |= update.blocked
        return any(update.unlocked for update in answer.content)


def _totals(update: Update) -> list[tuple[Claim, Votes]]:
    try:
        return codec.votes(update.votes)
    except msgspec.DecodeError:
        raise StoreError("The server runs another release of MemCo than this client. Install the same one.") from None


def _gains(page: Page, update: Update) -> Iterator[tuple[Claim, Votes]]:
    """Votes only grow, so a total that is lower comes from an answer that another thread's has overtaken."""
    for claim, (support, against, times) in _totals(update):
        old = page[claim]
        if min(gain := Votes(support - old[0], against - old[1], times - old[2])) >= 0 and any(gain):
            yield claim, gain
