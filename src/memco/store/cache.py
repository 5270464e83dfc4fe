"""Pages in this process, kept level with the store."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Sequence

from sqlalchemy import Connection

from memco.local.pages import Page, PageId, is_about_a_goal
from memco.store import blocks, codec, tallies
from memco.store.ledger import FOLD, Ledger

_PAGES = 2048  # the least recently used go first; most are scenes, of a few hundred claims
_CATCH_UP = 8 * FOLD  # further behind than this, loading pages afresh is quicker, unless they are large:
_CLAIMS_A_BALLOT = 200  # so many claims are loaded in the time that it takes to catch up on one ballot
_WAITING = 32  # ballots whose votes are held for a page that is not in use, before they are added all the same
_TAKEN = 1000  # ballots, after which a goal's page is loaded afresh: each leaves a dated claim, and few are wanted


class PageCache:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.lock = threading.RLock()
        """Held while pages are read or changed."""
        self._pages: OrderedDict[PageId, Page] = OrderedDict()
        self._waiting: dict[PageId, list[bytes]] = {}
        """For each page, the votes that it has yet to take. Taken together they cost far less."""
        self._taken: Counter[PageId] = Counter()
        """The ballots that each goal's page has taken since it was loaded."""
        self._unfolded: list[tuple[int, codec.PackedBallot]] = []
        self._seq, self._epoch = 0, -1
        self.blocked: frozenset[str] = frozenset()
        """The keys of the blocked records, as of the latest `load`."""

    @property
    def position(self) -> tuple[int, int]:
        """The store's epoch and its latest episode's seq, as of the latest `load`."""
        return self._epoch, self._seq

    def load(self, ids: Sequence[PageId]) -> list[Page]:
        """These pages, with every episode that any process has finished by now."""
        with self.lock, self._ledger.database.reading() as connection:
            epoch = self._catch_up(connection)
            pages = [self._page(connection, id) for id in ids]
            self._epoch = epoch
            return pages

    def _catch_up(self, connection: Connection) -> int:
        """Returns the epoch."""
        now = self._ledger.state(connection)
        if now.epoch != self._epoch or not self._can_catch_up(now.head - self._seq):
            self._pages.clear()
            self._waiting.clear()
            self._taken.clear()
            self.blocked = blocks.keys(connection)
            self._unfolded, self._seq = [], now.folded
        self._epoch = -1  # if the load is interrupted, the next call starts afresh
        if now.head > self._seq:
            news = self._ledger.tail(connection, self._seq)
            for _, ballot in news:
                for id in ballot.keys() & self._pages.keys():
                    self._waiting.setdefault(id, []).append(bytes(ballot[id]))
                    self._taken[id] += is_about_a_goal(id.topic)
                    if self._taken[id] > _TAKEN:
                        self._drop(id)
                    elif len(self._waiting[id]) >= _WAITING:
                        self._level(id)
            self._unfolded += news
        self._unfolded = [(seq, ballot) for seq, ballot in self._unfolded if seq > now.folded]
        self._seq = now.head
        return now.epoch

    def _can_catch_up(self, ballots: int) -> bool:
        """A restored backup is behind us."""
        if ballots <= _CATCH_UP:
            return ballots >= 0
        return ballots * _CLAIMS_A_BALLOT <= sum(len(page.votes) for page in self._pages.values())

    def _page(self, connection: Connection, id: PageId) -> Page:
        if id not in self._pages:
            self._pages[id] = Page(tallies.of(connection, id))
            self._waiting[id] = [bytes(ballot[id]) for _, ballot in self._unfolded if id in ballot]
            if len(self._pages) > _PAGES:
                self._drop(next(iter(self._pages)))
        self._level(id)
        self._pages.move_to_end(id)
        return self._pages[id]

    def _drop(self, id: PageId) -> None:
        del self._pages[id], self._taken[id]
        self._waiting.pop(id, None)

    def _level(self, id: PageId) -> None:
        if waiting := self._waiting.pop(id, None):
            self._pages[id].add(codec.total(waiting))
