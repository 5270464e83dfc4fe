"""Records as users see them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from memco.digests import digest
from memco.local.claims import (
    Asked,
    Case,
    Claim,
    Failure,
    Find,
    Precondition,
    Reflection,
    Relation,
    Repair,
    Spot,
    Votes,
    Workflow,
)
from memco.local.pages import GLOBAL, Page, PageId
from memco.local.patterns import ANY, Pattern, Slot, arity, spell
from memco.local.workflows import Workflows
from memco.promotion.wilson import wilson_lower_bound
from memco.reading.forms import plain

_COMMON_GOALS = 3  # different goals that must share a wording before a global record may show it


class Record(Struct, frozen=True):
    """A relation and its evidence. `support` and `against` count episodes; `bound` is their Wilson lower bound."""

    key: str
    kind: str
    text: str
    support: int
    against: int
    bound: float
    scope: Literal["local", "global"]


def record_claims(page: Page) -> Iterator[Relation]:
    """The relations on a page that some episode supports."""
    yield from page.view(Workflows).current()
    for claim, votes in page.votes.items():
        totals = isinstance(claim, Find) and not (claim.kind and claim.target)
        if isinstance(claim, Relation) and claim.record_kind and votes.support and not totals:
            yield claim


def record(page_id: PageId, page: Page, claim: Relation, votes: Votes, alpha: float) -> Record:
    shared = page_id.owner == GLOBAL
    discreet = shared and isinstance(claim, Workflow) and len(page.about(Asked, claim.shape)) < _COMMON_GOALS
    return Record(
        key=record_key(page_id, claim),
        kind=claim.record_kind,
        text=_describe(claim, discreet),
        support=votes.support,
        against=votes.against,
        bound=wilson_lower_bound(votes.support, votes.against, alpha),
        scope="global" if shared else "local",
    )


@lru_cache(maxsize=4096)
def record_key(page_id: PageId, claim: Relation) -> str:
    """The same relation has the same key in every agent's memory, in global memory and in every store."""
    return f"{claim.record_kind}-{digest([page_id.reader, page_id.topic, claim], 6)}"


@lru_cache(maxsize=4096)
def _describe(claim: Claim, discreet: bool) -> str:
    match claim:
        case Workflow():
            goal = "a goal seen before" if discreet else f'"{_with_roles(claim.shape)}"'
            several = {(slot.role, slot.kind) for step in claim.steps for slot in step.slots if slot.nth}
            return f"For {goal}: {'; '.join(_step(step, several) for step in claim.steps)}"
        case Precondition():
            action = _with_roles(claim.template, arity(claim.template) - 1, claim.kind)
            return f"{action} needs {_step(claim.step)} first"
        case Failure():
            when = (
                ""
                if not claim.after
                else f" after {_step(claim.after)}"
                if claim.after.template
                else " as a first step"
            )
            return f"{_with_roles(claim.template, claim.slot, claim.kind)} fails{when}"
        case Repair():
            return f"When {_with_roles(claim.template)} fails, {_step(claim.step)} and try again"
        case Find():
            return f"{claim.template.format(claim.kind)} shows {claim.target}"
        case Spot():
            return f"In one scene, {claim.act} shows {plain(claim.target)}"
        case Case():
            return f'"{claim.goal}" was won by: {"; ".join(claim.acts)}'
        case Reflection():
            return f"{claim.act} failed, and {claim.fix} worked next"
    raise TypeError(f"{claim} is a statistic, not a record")


def role_name(role: int) -> str:
    return chr(ord("A") + role % 26) * (role // 26 + 1)


def _with_roles(template: str, slot: int = -1, kind: str = "") -> str:
    return template.format(
        *[kind if plain(kind) and at == slot else f"<{role_name(at)}>" for at in range(arity(template))]
    )


def _step(step: Pattern, several: set[tuple[int, str]] | None = None) -> str:
    def label(slot: Slot) -> str:
        mark = "'" * slot.nth if several and (slot.role, slot.kind) in several else ""
        return f"<{role_name(slot.role)}{mark}>" if slot.role >= 0 else slot.name or plain(slot.kind) + mark

    return spell(step.template, ["…" if slot == ANY else label(slot) for slot in step.slots])
