"""Pages in this process, kept level with the store."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

from sqlalchemy import Connection

from memco.local.pages import Page, PageId
from memco.store import blocks, codec
from memco.store.ledger import FOLD, Ledger

_PAGES = 2048  # the least recently used go first; most are scenes, of a few hundred claims
_CATCH_UP = 8 * FOLD  # further behind than this, loading pages afresh is quicker


class PageCache:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.lock = threading.RLock()
        """Held while pages are read or changed."""
        self._pages: OrderedDict[PageId, Page] = OrderedDict()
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
            self._catch_up(connection)
            return [self._page(connection, id) for id in ids]

    def _catch_up(self, connection: Connection) -> None:
        now = self._ledger.state(connection)
        if now.epoch != self._epoch or not 0 <= now.head - self._seq <= _CATCH_UP:  # a restored backup is behind us
            self._pages.clear()
            self.blocked = blocks.keys(connection)
            self._unfolded, self._seq = [], now.folded
        self._epoch = -1  # if this is interrupted, the next call starts afresh
        if now.head > self._seq:
            news = self._ledger.tail(connection, self._seq)
            for _, ballot in news:
                for id in ballot.keys() & self._pages.keys():
                    self._pages[id].add(codec.votes(ballot[id]))
            self._unfolded += news
        self._unfolded = [(seq, ballot) for seq, ballot in self._unfolded if seq > now.folded]
        self._seq, self._epoch = now.head, now.epoch

    def _page(self, connection: Connection, id: PageId) -> Page:
        if id not in self._pages:
            page = Page(self._ledger.tallies(connection, id))
            for _, ballot in self._unfolded:
                if id in ballot:
                    page.add(codec.votes(ballot[id]))
            self._pages[id] = page
            if len(self._pages) > _PAGES:
                self._pages.popitem(last=False)
        self._pages.move_to_end(id)
        return self._pages[id]
