"""Listing, explaining and blocking records."""

from copy import copy
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from msgspec import structs

from memco import audit, checks
from memco.audit import Explanation
from memco.client.wire import Changed
from memco.errors import InputError
from memco.local.pages import GLOBAL
from memco.memory import Memory
from memco.promotion.records import Record
from memco.server import queries
from memco.server.callers import reach, require_admin, token
from memco.server.description import described
from memco.server.replies import reply
from memco.server.service import service
from memco.settings import Admission

router = APIRouter(tags=["Records"])


async def _gated(
    request: Request, min_bound: float | None = None, alpha: float | None = None, admission: Admission | None = None
) -> Memory:
    """Memory as it reads under the caller's settings."""
    memory, given = copy(service(request).memory), {"min_bound": min_bound, "alpha": alpha, "admission": admission}
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    memory.settings = replace(memory.settings, **chosen)
    return memory


Gated = Annotated[Memory, Depends(_gated)]


@router.get("/v1/records", **described(list[Record]))
def list_records(request: Request, memory: Gated, agent: str | None = None) -> Response:
    """The admitted global records or, with `agent`, that agent's local ones."""
    reach(request, agent)
    return reply(audit.records(memory, GLOBAL if agent is None else agent))


@router.get("/v1/candidates", **described(list[Record]))
def list_candidates(memory: Gated) -> Response:
    """The shareable records that are not admitted."""
    return reply(audit.records(memory, GLOBAL, admitted=False))


@router.get("/v1/explain", **described(Explanation))
def explain(request: Request, memory: Gated, key: str, agent: str | None = None) -> Response:
    """A record's votes and standing. An agent is given the ids of its own episodes only."""
    reach(request, agent)
    key, own = checks.text(key, "key", checks.MAX_NAME), token(request).agent
    if own is None or agent is not None:
        return reply(audit.explain(memory, key, agent))
    try:
        found = audit.explain(memory, key, GLOBAL)
    except InputError:
        return reply(audit.explain(memory, key, own))
    is_own = queries.episode_ids(memory, own).__contains__
    supporting, contradicting = (tuple(filter(is_own, ids)) for ids in (found.supporting, found.contradicting))
    return reply(structs.replace(found, supporting=supporting, contradicting=contradicting))


@router.get("/v1/blocks", **described(list[str]))
def list_blocks(request: Request) -> Response:
    """The keys of the blocked records. For an agent, of those that are global or its own."""
    team, own = service(request).team, token(request).agent
    if (keys := team.blocked()) and own is not None:
        keys = sorted({record.key for record in [*team.candidates(), *team.records(own)] if record.blocked})
    return reply(keys)


@router.put("/v1/blocks", dependencies=[Depends(require_admin)], **described(Changed))
def block(
    request: Request,
    key: str,
    must_exist: Annotated[bool, Query(description="False for a record that has yet to be learned.")] = True,
) -> Response:
    """Keep a record out of global memory and of all advice. For admins."""
    return reply(Changed(int(service(request).team.block(key, must_exist=must_exist))))


@router.delete("/v1/blocks", dependencies=[Depends(require_admin)], **described(Changed))
def unblock(request: Request, key: str) -> Response:
    """Let a record's votes decide again. For admins."""
    return reply(Changed(int(service(request).team.unblock(key))))
