"""Getting advice, and storing, listing and forgetting episodes."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Meta, Struct, structs
from starlette.concurrency import run_in_threadpool

from memco import checks
from memco.client.wire import Batch, Changed, Listing, Votes
from memco.episodes import Event, Opening, Receipt, StoredEpisode
from memco.errors import ConflictError
from memco.memory import LEARNER
from memco.server import ballots, queries
from memco.server.advising import EpisodeSoFar, Unread, named_reader
from memco.server.callers import acting, body, reach, token
from memco.server.description import described
from memco.server.replies import reply
from memco.server.service import service
from memco.support.advice import Advice

_QUICK_EVENTS, _QUICK_BYTES = 8, 64 << 10  # so little is followed sooner than it is handed to a thread
_LAST_SEQ = (1 << 63) - 1

router = APIRouter(tags=["Episodes"])


class FinishedEpisode(Struct, frozen=True, forbid_unknown_fields=True):
    """An episode that is over. `success` is null if the outcome is unknown. `at` is now, unless it is given."""

    id: str
    opening: Opening
    success: bool | None
    events: tuple[Event, ...] = ()
    score: float | None = None
    at: Annotated[datetime, Meta(tz=True)] | None = None
    agent: str | None = None
    reader: str | None = None


@router.post("/v1/advice", **described(Advice, takes=EpisodeSoFar))
async def advise(request: Request) -> Response:
    """Send the episode so far, before each step. Nothing is stored, and any worker can answer."""
    sent, size = body(request, Unread), len(request.scope["memco.body"])
    agent, served = acting(request, sent.agent), service(request)
    events, unread = served.adviser.backlog(agent, sent, size)
    lock = served.memory.cache.lock
    if events <= _QUICK_EVENTS and unread <= _QUICK_BYTES and lock.acquire(blocking=False):
        try:
            advice, followed = served.adviser.advise(agent, sent, size)
        finally:
            lock.release()
    else:
        advice, followed = await run_in_threadpool(served.adviser.advise, agent, sent, size)
    served.metrics.followed.inc(followed)
    return reply(advice)


@router.post("/v1/episodes", **described(Receipt, takes=FinishedEpisode))
async def finish(request: Request) -> Response:
    """Store an episode, durably. If no answer comes, send it again: an id is stored once."""
    return reply(await service(request).write(lambda: _store(request, Batch([_finished(request)]))[0]))


@router.post("/v1/batches", **described(list[Receipt], takes=Batch))
async def add_all(request: Request) -> Response:
    """Store episodes in the format of an export, in one transaction. If one is refused, none is stored."""
    return reply(await service(request).write(lambda: _store(request, body(request, Batch))))


@router.get("/v1/episodes", **described(Listing))
def list_episodes(
    request: Request,
    agent: str | None = None,
    after: Annotated[int, Query(ge=0, le=_LAST_SEQ)] = 0,
    waiting_for: Annotated[str | None, Query(description="Only those not yet learned, of this reader.")] = None,
) -> Response:
    """The token's own episodes. For an admin, one agent's or all."""
    reader = None if waiting_for is None else checks.name(waiting_for, "A reader's name")
    return reply(queries.listing(service(request).memory, reach(request, agent), after, reader))


@router.delete("/v1/episodes", **described(Changed))
async def forget(request: Request, episode: str | None = None, agent: str | None = None) -> Response:
    """Forget an episode by its id, or all of an agent's. Another agent's episode counts as not there."""
    served, own = service(request), reach(request, agent)
    if episode is None or agent is not None or own is None:
        return reply(Changed(await served.write(lambda: served.team.forget(episode=episode, agent=agent))))
    id = checks.name(episode, "An episode's id")
    return reply(Changed(await served.write(lambda: served.memory.ledger.forget("id", id, agent=own))))


def _finished(request: Request) -> StoredEpisode:
    sent = body(request, FinishedEpisode)
    named_reader(service(request).team, sent.reader)  # under a mistyped name it would never be learned
    known: dict[str, Any] = {"agent": acting(request, sent.agent), "at": sent.at or datetime.now(UTC)}
    return StoredEpisode(**structs.asdict(sent) | known)


def _store(request: Request, batch: Batch) -> list[Receipt]:
    served, episodes = service(request), [checks.episode(each) for each in batch.episodes]
    for episode in episodes:
        reach(request, episode.agent)
    try:
        receipts = _append(request, episodes, batch.votes)
    except ConflictError as error:
        if token(request).is_admin:
            raise
        # An agent is told that an id is taken, but not by whom.
        raise ConflictError(f"Episode {error.id!r} is already taken. Give this one another id.") from None
    served.metrics.stored.inc(sum(receipt.stored for receipt in receipts))
    for episode in episodes:
        served.adviser.drop(episode.agent, episode.id)
    return receipts


def _append(request: Request, episodes: list[StoredEpisode], votes: Votes | None) -> list[Receipt]:
    """The votes of another learner are left out. Their episodes are kept, and wait to be learned."""
    memory = service(request).memory
    if votes is None or votes.learner != LEARNER:
        return [memory.add(episodes[0])] if len(episodes) == 1 else memory.add_all(episodes)
    entries = [
        (each, each.reader, ballots.checked(votes.episodes[each.id], each.agent, each.reader))
        if each.reader and each.reader not in memory.readers and each.id in votes.episodes
        else memory._entry(each)
        for each in episodes
    ]
    return list(map(Receipt, [each.id for each in episodes], memory.ledger.append_all(entries)))
