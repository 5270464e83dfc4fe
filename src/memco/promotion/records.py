"""Records as users see them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from memco.digests import digest
from memco.local.claims import Asked, Failure, Find, Precondition, Relation, Repair, Votes, Witness, Workflow
from memco.local.errands.claims import Errand
from memco.local.pages import GLOBAL, Page, PageId
from memco.local.workflows import Workflows
from memco.promotion.wilson import lower_bound
from memco.promotion.wording import describe

COMMON_GOALS = 3  # different goals that must share a wording before a global record may show it
_COMMON_AGENTS = 2  # agents that must have met a bare word before it is taken for a kind


class Record(Struct, frozen=True):
    """A relation and its evidence. `support` and `against` count episodes; `bound` is their Wilson lower bound."""

    key: str
    kind: str
    text: str
    support: int
    against: int
    bound: float
    scope: Literal["local", "global"]
    blocked: bool = False


def record_claims(page: Page) -> Iterator[Relation]:
    """The relations on a page that some episode supports."""
    yield from page.view(Workflows).current()
    for claim, votes in page.votes.items():
        totals = isinstance(claim, Find) and not (claim.kind and claim.target)
        if isinstance(claim, Relation) and claim.record_kind and votes.support and not totals:
            yield claim


def record(page_id: PageId, page: Page, general: Page, claim: Relation, votes: Votes, alpha: float) -> Record:
    """`general` is the same owner's general page. A global record shows no word that may be one agent's own."""
    shared = page_id.owner == GLOBAL
    own_goal = shared and isinstance(claim, Workflow) and len(page.about(Asked, claim.shape)) < COMMON_GOALS
    hidden = frozenset([kind for kind in kinds(claim) if not is_common(general, kind)] if shared else ())
    return Record(
        key=record_key(page_id, claim),
        kind=claim.record_kind,
        text=describe(claim, hidden, hide_goal=own_goal),
        support=votes.support,
        against=votes.against,
        bound=lower_bound(votes.support, votes.against, alpha),
        scope="global" if shared else "local",
    )


def is_common(general: Page, kind: str) -> bool:
    return general[Witness(kind, "")].support > 0 or len(general.about(Witness, kind)) >= _COMMON_AGENTS


@lru_cache(maxsize=4096)
def record_key(page_id: PageId, claim: Relation) -> str:
    """A relation has one key in every memory and store. A workflow that keeps a name is another relation."""
    return f"{claim.record_kind}-{digest([page_id.reader, page_id.topic, claim], 6)}"


@lru_cache(maxsize=4096)
def kinds(claim: Relation) -> set[str]:
    match claim:
        case Workflow():
            named = {kind for step in claim.steps for kind in step.kinds}
        case Precondition():
            named = {claim.kind, *claim.step.kinds}
        case Repair() | Errand():
            named = set(claim.step.kinds)
        case Failure():
            named = {claim.kind}
        case Find():
            named = {claim.kind, claim.target}
        case _:
            named = set()
    return named - {""}
