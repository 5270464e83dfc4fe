"""Puts the routes, MCP and the gate together."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio import to_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Route

from memco.errors import InputError, MemcoError
from memco.inspector import create_router
from memco.server import description, mcp
from memco.server.advising import Adviser
from memco.server.callers import require_admin
from memco.server.gate import Gate
from memco.server.metrics import Measured, Metrics
from memco.server.replies import refusal
from memco.server.routes import clients, episodes, operations, records
from memco.server.service import READERS, Service
from memco.server.spool import Spool
from memco.team import Team

MAX_BODY = 64 << 20
"""Bytes. It holds a few hundred steps that each list thousands of actions."""

_ABOUT = """Shared experience memory for LLM agents. Before each step, post the episode so far to `/v1/advice`. At the
end, post it with its outcome to `/v1/episodes`. MCP clients connect to `/mcp`."""


def create_app(team: Team, *, max_body: int = MAX_BODY, folder: Path | None = None) -> FastAPI:
    """An ASGI application. The workers of one server must be given the same private `folder`."""
    if team._memory.frozen:
        raise InputError("A server stores episodes, so its team cannot be frozen. Its clients can be.")
    verify, metrics, resources = team.tokens.verify, Metrics(), ExitStack()
    folder = folder or Path(resources.enter_context(TemporaryDirectory(prefix="memco-")))
    tools = mcp.create_mcp_app(team, resources.enter_context(closing(Spool(team, folder, max_body))), max_body)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = READERS
        with resources:
            async with tools.router.lifespan_context(tools):
                yield

    app = FastAPIOffline(
        title="MemCo",
        version=operations.RELEASE,
        description=_ABOUT,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},  # or the page would send its address to a public service
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.service = Service(team, Adviser(team), metrics, max_body)
    for routes in (episodes, records, operations, clients):
        app.include_router(routes.router)
    app.include_router(create_router(team, require_admin), prefix="/ui")
    app.router.routes.append(Route(mcp.PATH, tools, methods=["POST"]))
    for error in (MemcoError, HTTPException, RequestValidationError):
        app.add_exception_handler(error, _refuse)
    app.add_middleware(Gate, verify, max_body)
    app.add_middleware(Measured, metrics)
    description.complete(app)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    return refusal(request, error)
