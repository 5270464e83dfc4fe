"""What every request and reply of the inspector goes through."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import msgspec
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute

from memco import checks
from memco.errors import InputError, MemcoError

Body = TypeVar("Body")

_BODY = checks.MAX_TEXT  # bytes: far more than anyone types
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",  # a forgotten episode must not live on in a browser's cache
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class GuardedRoute(APIRoute):
    """A route sets its own headers and words its own errors, so it is the same in any application."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            try:
                response = await handle(request)
            except MemcoError as error:
                response = reply({"detail": str(error)}, 400 if isinstance(error, InputError) else 503)
            response.headers.update(_HEADERS)
            return response

        return guarded


def reply(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def body(kind: type[Body]) -> Callable[[Request], Coroutine[Any, Any, Body]]:
    """A dependency. FastAPI's own would read a body of any size, and before asking who sent it."""

    async def read(request: Request) -> Body:
        received = bytearray()
        async for chunk in request.stream():
            received += chunk
            if len(received) > _BODY:
                raise HTTPException(413, f"The inspector takes at most {_BODY:,} bytes at a time.")
        try:
            return msgspec.json.decode(received, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"The request cannot be read: {error}.") from None

    return read
