"""For those who run a server."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import PlainTextResponse
from msgspec import Struct

from memco.client.memory import type_name
from memco.client.wire import Identity
from memco.memory import LEARNER
from memco.server.callers import require_admin, token
from memco.server.description import described
from memco.server.replies import reply
from memco.server.service import service

RELEASE = version("memco-agents")

router = APIRouter(tags=["Operations"])


class Health(Struct, frozen=True):
    status: str


@router.get("/health", **described(Health))
async def health(request: Request) -> Response:
    """Whether this worker can read the store. It needs no token."""
    ledger = service(request).memory.ledger
    with ledger.database.reading() as connection:
        ledger.state(connection)
    return reply(Health("ok"))


@router.get("/metrics", dependencies=[Depends(require_admin)], response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """Prometheus metrics, summed over the workers. For admins."""
    return Response(service(request).metrics.text(), media_type="text/plain; version=0.0.4")


@router.get("/v1/identity", **described(Identity))
async def identity(request: Request) -> Response:
    """Whom the token stands for, and the server's release and limit."""
    served = service(request)
    readers = {name: type_name(reader) for name, reader in served.memory.readers.items()}
    return reply(Identity(token(request).agent, RELEASE, LEARNER, readers, served.max_body))
