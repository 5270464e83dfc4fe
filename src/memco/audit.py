"""Lists records and explains them: their votes, their standing, and the episodes behind them."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from memco.errors import InputError
from memco.local.claims import Relation, Route, Votes, Workflow
from memco.local.pages import GENERAL, GLOBAL, Page, PageId, is_shared
from memco.local.recency import Change
from memco.local.workflows import Workflows
from memco.memory import Memory
from memco.promotion.abstraction import anonymous, names_a_thing
from memco.promotion.admission import evidence, objection
from memco.promotion.ageing import review
from memco.promotion.lapses import Review
from memco.promotion.records import Record, record, record_claims, record_key
from memco.store.catalogue import Catalogue

_BLOCKED = "it is blocked"
_PAGES = 200  # loaded at a time


class Explanation(Struct, frozen=True):
    """`admitted` and `reason` speak of global memory. The episodes are given by id."""

    record: Record
    agent: str | None
    admitted: bool
    reason: str
    supporting: tuple[str, ...]
    contradicting: tuple[str, ...]


class Verdict(NamedTuple):
    """The part of an explanation that needs no episode."""

    page: PageId
    claim: Relation
    record: Record
    admitted: bool
    reason: str


class _Found(NamedTuple):
    id: PageId
    page: Page
    general: Page
    claim: Relation
    review: Review

    @property
    def votes(self) -> Votes:
        return self.review.recent.get(self.claim) or evidence(self.page, self.claim)

    @property
    def change(self) -> Change | None:
        if isinstance(self.claim, Workflow):
            return self.page.view(Workflows).change(self.claim)
        return self.review.stale.get(self.claim)


def records(memory: Memory, owner: str, *, admitted: bool = True) -> list[Record]:
    """An owner's records in a fixed order. For global memory, either those that are admitted or those that are not."""
    listed = []
    with memory.cache.lock:
        for found in _claims(memory, owner):
            votes = found.votes
            is_held = _objection(memory, found.id, found.claim, votes) is None if owner == GLOBAL else not found.change
            if is_held == admitted:
                listed.append(_record(memory, found, votes))
    return sorted(listed, key=lambda each: (each.kind, -each.bound, each.key))


def verdict(memory: Memory, key: str, agent: str | None) -> Verdict:
    with memory.cache.lock:
        found = _find(memory, key, agent)
        return Verdict(found.id, found.claim, _record(memory, found, found.votes), *_standing(memory, found))


def explain(memory: Memory, key: str, agent: str | None) -> Explanation:
    id, claim, described, admitted, reason = verdict(memory, key, agent)
    cast = {episode: evidence(page, claim) for episode, page in Catalogue(memory.ledger).ballots(id, claim)}
    return Explanation(
        record=described,
        agent=id.owner or None,
        admitted=admitted,
        reason=reason,
        supporting=tuple(sorted(episode for episode, votes in cast.items() if votes.support)),
        contradicting=tuple(sorted(episode for episode, votes in cast.items() if votes.against)),
    )


def require(memory: Memory, key: str) -> None:
    """Raises unless some memory holds a record with this key."""
    with memory.cache.lock:
        _find(memory, key, None)


def _record(memory: Memory, found: _Found, votes: Votes) -> Record:
    described = record(found.id, found.page, found.general, found.claim, votes, memory.settings.alpha)
    return structs.replace(described, blocked=True) if described.key in memory.cache.blocked else described


def _objection(memory: Memory, id: PageId, claim: Relation, votes: Votes) -> str | None:
    return _BLOCKED if _is_blocked(memory, id, claim) else objection(claim, votes, memory.settings)


def _is_blocked(memory: Memory, id: PageId, claim: Relation) -> bool:
    return bool(memory.cache.blocked) and record_key(id, claim) in memory.cache.blocked


def _claims(memory: Memory, owner: str | None, kind: str | None = None) -> Iterator[_Found]:
    """At least those of one kind of record, or else all."""
    types = [each for each in Relation.__subclasses__() if each.record_kind and kind in (None, each.record_kind)]
    ids = memory.ledger.page_ids(owner, [Route if each is Workflow else each for each in types])
    for batch in (ids[start : start + _PAGES] for start in range(0, len(ids), _PAGES)):
        wanted = list({*batch, *[id._replace(topic=GENERAL) for id in batch]})
        pages = dict(zip(wanted, memory.cache.load(wanted), strict=True))
        for id in batch:
            general, reviewed = pages[id._replace(topic=GENERAL)], _review(memory, id)
            yield from (_Found(id, pages[id], general, claim, reviewed) for claim in record_claims(pages[id]))


def _find(memory: Memory, key: str, agent: str | None) -> _Found:
    """With no agent named, global memory is searched first and then every agent's."""
    for owner in (GLOBAL, None) if agent is None else (agent,):
        for found in _claims(memory, owner, key.rpartition("-")[0]):
            if key.startswith(found.claim.record_kind) and record_key(found.id, found.claim) == key:
                return found
    whose = "" if agent is None else f" of agent {agent!r}"
    raise InputError(f"No record{whose} has the key {key!r}. `memco records` and team.records() list the keys.")


def _standing(memory: Memory, found: _Found) -> tuple[bool, str]:
    id, claim, settings = found.id._replace(owner=GLOBAL), found.claim, memory.settings
    if _is_blocked(memory, id, claim):
        return False, f"{_BLOCKED}, so no agent's advice uses it"
    if not is_shared(id.topic) or names_a_thing(claim):
        return False, "it names things in one scene, so it never leaves its agent"
    claim = Workflow(claim.shape, anonymous(claim.steps)) if isinstance(claim, Workflow) else claim
    shared = _Found(id, memory.cache.load([id])[0], found.general, claim, _review(memory, id))
    why_not = _objection(memory, id, claim, votes := shared.votes)
    reason = (
        why_not
        or f"its {'bound' if settings.admission == 'wilson' else 'support rate'} is at least {settings.min_bound:g}"
    )
    reason = reason if claim == found.claim else f"without its names it is {record_key(id, claim)}, and {reason}"
    reason = f"{reason}, with {votes.support} for and {votes.against} against among all agents"
    change = shared.change or found.change
    return why_not is None, f"it is stale: {change}. So only those episodes count, and {reason}" if change else reason


def _review(memory: Memory, id: PageId) -> Review:
    if id.topic != GENERAL:
        return Review()
    ids = [id, id._replace(owner=GLOBAL)]
    return review(memory.cache.load, list(zip(ids, memory.cache.load(ids), strict=True)))[id.owner == GLOBAL]
