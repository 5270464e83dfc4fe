"""Brings a client's copies of pages up to date. A version says all about a copy, so any worker can answer."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, cast

import msgspec

from memco.client.wire import Sync, Update, Wanted
from memco.local.claims import Claim, Workflow
from memco.local.pages import GENERAL, GLOBAL, MEANINGS, Page, PageId
from memco.local.workflows import Workflows
from memco.memory import TEXT, Memory
from memco.promotion.records import record_key
from memco.reading.forms import Reader
from memco.reading.phrases.codes import Codes
from memco.reading.phrases.sight import READ, Passage
from memco.server import queries
from memco.server.disclosure import Audience, Disclosed
from memco.server.indexes import Changes, Guarded, Keys
from memco.settings import Settings
from memco.support.analogy.recall import recall
from memco.support.knowledge import Knowledge

_WORDS = 64  # that a version remembers, as it travels with every request


class Version(NamedTuple):
    """`mark` tells one history of the store from another, such as a restored backup's.

    Claims on a goal's word go only to a client whose goal has it. So `words` has the latest such words, each with the
    seq up to which the client has been told all its claims.
    """

    epoch: int
    seq: int
    mark: str
    has_names: bool = False
    words: tuple[tuple[int, int], ...] = ()


def sync(memory: Memory, request: Sync, *, is_admin: bool) -> list[Update]:
    ids = [PageId(GLOBAL if each.shared else request.agent, request.reader, each.topic) for each in request.pages]
    general = [PageId(owner, request.reader, GENERAL) for owner in (request.agent, GLOBAL)]
    with memory.cache.lock:
        own, shared, *pages = memory.cache.load([*general, *ids])
        near: set[Codes] = set()
        if not is_admin and Guarded.of(shared).by_goal:
            near = _near(memory, request)
            own, shared, *pages = memory.cache.load([*general, *ids])  # the cache may have moved on
        audience = Audience(request, own, shared, near, reads_text=request.reader == TEXT.name)
        updates = _Updates(memory, None if is_admin else audience, request.pages)
        return [updates.of(*each) for each in zip(request.pages, ids, pages, strict=True)]


def _near(memory: Memory, request: Sync) -> set[Codes]:
    reader = memory.readers.get(request.reader) or _Named(request.reader)
    knowledge = Knowledge(memory.cache.load, request.agent, cast(Reader, reader), Settings())
    return {precedent.goal for precedent in recall(Passage(request.goal[:READ]).codes, knowledge)}


class _Named(NamedTuple):
    """All that recalling precedents needs of a reader."""

    name: str


class _Updates:
    """With no audience, nothing is kept back."""

    def __init__(self, memory: Memory, audience: Audience | None, wanted: list[Wanted]) -> None:
        self._audience, self._blocked = audience, memory.cache.blocked
        epoch, seq = memory.cache.position
        held = {each.version: version for each in wanted if (version := _parse(each.version))}
        held = {text: each for text, each in held.items() if each.epoch == epoch and 0 <= each.seq <= seq}
        marks = queries.marks(memory, {seq, *[each.seq for each in held.values()]})
        self._now = Version(epoch, seq, marks.get(seq, ""))
        self._held = {text: each for text, each in held.items() if each.mark == marks.get(each.seq, "")}

    def of(self, wanted: Wanted, id: PageId, page: Page) -> Update:
        held, now = self._held.get(wanted.version), self._now
        changed: Iterable[Claim] = page.view(Changes).since(held.seq if held else -1, now.seq)
        if self._audience is None or id.owner != GLOBAL:
            return self._update(id, page, Disclosed({claim: page[claim] for claim in changed}), now, held is None)
        if id.topic in (GENERAL, MEANINGS):
            return self._update(id, page, *self._general(self._audience, page, changed, held), held is None)
        told = self._audience.disclose(page, changed, is_general=False)
        if told.is_partial and held:
            told, held = self._audience.disclose(page, page.votes, is_general=False), None
        # A masked route cannot be taken back, so such a copy gets no version, and is replaced whole.
        return self._update(id, page, told, None if told.is_partial else now, held is None)

    def _general(
        self, audience: Audience, page: Page, changed: Iterable[Claim], held: Version | None
    ) -> tuple[Disclosed, Version]:
        level: dict[Codes, int] = {(word,): seq for word, seq in (held.words if held else ())}
        changes, on_goals = page.view(Changes), audience.on_goals(page)
        lacking = {goal: changes.among(claims, level.get(goal, -1)) for goal, claims in on_goals.items()}
        claims = chain(changed, audience.concerns(page, names=not (held and held.has_names)), *lacking.values())
        told = audience.disclose(page, dict.fromkeys(claims), is_general=True)
        for goal, wanted in lacking.items():
            if len(goal) == 1 and all(claim in told.votes for claim in wanted):
                level.pop(goal, None)
                level[goal] = self._now.seq
        words = tuple([(word, seq) for (word,), seq in level.items()][-_WORDS:])
        return told, self._now._replace(has_names=bool(audience.near), words=words)

    def _update(self, id: PageId, page: Page, told: Disclosed, version: Version | None, whole: bool) -> Update:
        aliases = _aliases(id, page, told)
        blocked = self._blocked_on(id, page)
        return Update(
            version=msgspec.json.encode(version).decode() if version else "",
            whole=whole,
            votes=msgspec.Raw(msgspec.json.encode(list(told.votes.items()))),
            withheld=frozenset(told.withheld),
            unlocked=told.unlocked,
            blocked=blocked.union([alias for alias, key in aliases.items() if key in blocked]),
            aliases=aliases,
        )

    def _blocked_on(self, id: PageId, page: Page) -> frozenset[str]:
        """A key is a digest of its record, so that of another agent's would confirm a guess at it."""
        if not self._blocked:
            return frozenset()
        workflows = {record_key(id, workflow) for workflow in page.view(Workflows).current()}
        return (self._blocked & page.view(Keys, lambda: Keys(id)).keys) | (self._blocked & workflows)


def _aliases(id: PageId, page: Page, told: Disclosed) -> dict[str, str]:
    workflows = page.view(Workflows).current() if told.masks else ()
    pairs = [(Workflow(each.shape, told.masked(each.steps)), each) for each in workflows]
    return {record_key(id, masked): record_key(id, true) for masked, true in pairs if masked != true}


def _parse(version: str) -> Version | None:
    try:
        return msgspec.json.decode(version, type=Version)
    except (msgspec.DecodeError, RecursionError):
        return None
