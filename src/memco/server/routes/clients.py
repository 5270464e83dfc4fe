"""What only the Python client needs. It changes with the learner, and is no interface to program against."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Request, Response

from memco import checks
from memco.client.memory import other_learner
from memco.client.wire import Changed, Sync, Update, Votes
from memco.errors import InputError
from memco.memory import LEARNER
from memco.server import ballots, queries, syncing
from memco.server.callers import body, reach, token
from memco.server.description import described
from memco.server.replies import reply
from memco.server.routes.operations import RELEASE
from memco.server.service import service

router = APIRouter(tags=["Python client"])


@router.post("/v1/sync", **described(list[Update], takes=Sync))
def sync(request: Request) -> Response:
    """What has changed on the pages that an episode needs, less what the agent may not be told."""
    sent = body(request, Sync)
    reach(request, sent.agent)
    _require_learner(sent.learner)
    checks.text(sent.goal, "goal")
    for name in (sent.reader, *[page.topic for page in sent.pages]):
        checks.name(name, "A page's reader or topic")
    if len({(page.shared, page.topic) for page in sent.pages}) < len(sent.pages):
        raise InputError("A page is asked for twice.")
    return reply(syncing.sync(service(request).memory, sent, is_admin=token(request).is_admin))


@router.post("/v1/votes", **described(Changed, takes=Votes))
def learn(request: Request, reader: str) -> Response:
    """The votes of stored episodes that wait for a reader which only the client has."""
    sent, memory, own = body(request, Votes), service(request).memory, token(request).agent
    _require_learner(sent.learner)
    waiting = {} if reader in memory.readers else queries.waiting(memory, checks.name(reader, "reader"), sent.episodes)
    cast = {
        id: ballots.checked(sent.episodes[id], agent, reader) for id, agent in waiting.items() if own in (None, agent)
    }
    memory.ledger.learn(reader, lambda episode: cast[episode.id], ids=list(cast))
    return reply(Changed(len(cast)))


def _require_learner(learner: int) -> None:
    if learner != LEARNER:
        raise HTTPException(HTTPStatus.PRECONDITION_FAILED, other_learner(RELEASE))
