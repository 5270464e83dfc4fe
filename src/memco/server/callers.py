"""Who is asking, and what they have sent."""

from http import HTTPStatus
from typing import Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

from memco import checks
from memco.errors import AccessError, InputError
from memco.store.tokens import Token

Body = TypeVar("Body")


def token(request: Request) -> Token:
    found: Token = request.scope["memco.token"]
    return found


async def require_admin(request: Request) -> None:
    if not token(request).is_admin:
        raise HTTPException(HTTPStatus.FORBIDDEN, "This needs an admin's token.")


def reach(request: Request, agent: str | None) -> str | None:
    """The agent that a request may be about. Only for an admin is it None, which means all."""
    own = token(request).agent
    if agent is None:
        return own
    if own not in (None, checks.name(agent, "An agent's name")):
        raise AccessError(f"This token is for the agent {own!r}, and reaches no other.")
    return agent


def acting(request: Request, agent: str | None) -> str:
    if (name := reach(request, agent)) is None:
        raise InputError("An admin's token stands for no agent. Name one as `agent`, or use an agent's token.")
    return name


def body(request: Request, kind: type[Body]) -> Body:
    found: Body = decode(request.scope["memco.body"], kind, "The body")
    return found


def decode(data: bytes | msgspec.Raw, kind: Any, what: str) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{what} cannot be read: {error}.") from None
