"""The inspector by itself, for one person on this machine."""

import secrets
from collections.abc import Callable
from typing import Annotated

import uvicorn
from fastapi import Depends, FastAPI, Header, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware

from memco.inspector.routes import create_router
from memco.team import Team
from memco.web.sockets import listen

_LOOPBACK = "127.0.0.1"


def create_app(team: Team, secret: str) -> FastAPI:
    """The secret travels in a header. A cookie would also go to other users' servers, as cookies ignore ports."""

    def authorise(authorization: Annotated[str, Header()] = "") -> None:
        if not secrets.compare_digest(authorization.encode(), f"Bearer {secret}".encode()):
            raise HTTPException(401, "Open the link that `memco ui` printed.", {"WWW-Authenticate": "Bearer"})

    app = FastAPI(openapi_url=None, dependencies=[Depends(_same_origin)])
    # A web page can point its own name at this machine. Any port passes, since a tunnel may change it.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[_LOOPBACK, "localhost"], www_redirect=False)
    app.include_router(create_router(team, authorise))
    return app


def serve(team: Team, port: int, announce: Callable[[str], None]) -> None:
    """The link is announced once the port is ours. Its secret is in the fragment, which no request or log holds."""
    secret = secrets.token_urlsafe()
    server = uvicorn.Server(uvicorn.Config(create_app(team, secret), log_level="warning", proxy_headers=False))
    with listen(_LOOPBACK, port, "Leave out --port to get a free one.") as listener:
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/#token={secret}")
        server.run([listener])


def _same_origin(request: Request, origin: Annotated[str | None, Header()] = None) -> None:
    if origin not in (None, f"http://{request.headers['host']}"):
        raise HTTPException(403, "The inspector answers only its own page.")
