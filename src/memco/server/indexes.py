"""Views of a page, by which a server finds what a client lacks without going through the page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from memco.client.words import words
from memco.local.claims import Claim, Relation, Votes, Witness
from memco.local.pages import Page, PageId
from memco.promotion.records import is_common, record_key
from memco.reading.phrases.codes import Codes
from memco.reading.text.lexicon import Lexicon
from memco.reading.text.templates import Templates
from memco.server.secrecy import NONE, Secrets, secrets


class Changes:
    """When each claim last changed. A stamp may be late, which only sends a claim once more than is needed."""

    def __init__(self) -> None:
        self._stamps: dict[Claim, int] = {}
        """The latest last."""
        self._unstamped: dict[Claim, None] = {}

    def count(self, claim: Claim, votes: Votes) -> None:
        self._unstamped[claim] = None

    def since(self, then: int, now: int) -> Iterator[Claim]:
        for claim in self._unstamped:
            self._stamps.pop(claim, None)
            self._stamps[claim] = now
        self._unstamped = {}
        return takewhile(lambda claim: self._stamps[claim] > then, reversed(self._stamps))

    def among(self, claims: Iterable[Claim], then: int) -> list[Claim]:
        """Those of some claims that have changed since then, as of the latest call of `since`."""
        return [claim for claim in claims if self._stamps[claim] > then]


class Guarded:
    """A global page's claims, by what they would give away."""

    def __init__(self, page: Page) -> None:
        self._page, self._changes = page, page.view(Changes)
        self._common: set[str] = set()
        self.secrets: dict[Claim, Secrets | None] = {}
        self.by_word: dict[str, list[Claim]] = defaultdict(list)
        self.by_goal: dict[Codes, list[Claim]] = defaultdict(list)
        self.by_shape: dict[str, list[Claim]] = defaultdict(list)
        self.shapes, self.wording = Templates(), Lexicon()
        self.with_names: list[Claim] = []

    @classmethod
    def of(cls, page: Page) -> "Guarded":
        return page.view(cls, lambda: cls(page))

    def count(self, claim: Claim, votes: Votes) -> None:
        if claim not in self.secrets:
            self._file(claim, secrets(claim))
        if isinstance(claim, Witness) and claim.kind not in self._common and is_common(self._page, claim.kind):
            self._common.add(claim.kind)
            for freed in (each for word in words(claim.kind) for each in self.by_word.get(word, ())):
                self._changes.count(freed, votes)

    def _file(self, claim: Claim, found: Secrets | None) -> None:
        self.secrets[claim] = NONE if found == NONE else found
        if found is None:
            return
        for word in words(" ".join(found.words)):
            self.by_word[word].append(claim)
        for goal in found.goals:
            self.by_goal[goal].append(claim)
        for shape in found.shapes:
            if shape not in self.by_shape:
                self.shapes.add(shape)
                self.wording.add(shape)
            self.by_shape[shape].append(claim)
        if found.has_names:
            self.with_names.append(claim)


class Keys:
    """The keys of a page's records, other than its workflows."""

    def __init__(self, id: PageId) -> None:
        self._id, self._known = id, set[Claim]()
        self.keys: set[str] = set()

    def count(self, claim: Claim, votes: Votes) -> None:
        if isinstance(claim, Relation) and claim.record_kind and claim not in self._known:
            self._known.add(claim)
            self.keys.add(record_key(self._id, claim))
