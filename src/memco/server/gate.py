"""What stands before every route: the token, and then the limit on the body. A route is closed unless it is listed."""

import zlib
from collections.abc import Callable
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memco.errors import MemcoError
from memco.server.replies import refusal
from memco.store.tokens import Token

_OPEN = frozenset({"/health", "/docs", "/openapi.json", "/ui", "/ui/"})
_OPEN_FOLDERS = ("/docs/static/", "/ui/static/")
"""None of these holds anything from the store, and a probe or a browser cannot send a token."""
_GZIP = 16 + zlib.MAX_WBITS


def is_open(method: str, path: str) -> bool:
    return method in ("GET", "HEAD") and (path in _OPEN or path.startswith(_OPEN_FOLDERS))


class Gate:
    """It leaves the token and the whole, uncompressed body in the scope."""

    def __init__(self, app: ASGIApp, verify: Callable[[str], Token | None], max_body: int) -> None:
        self._app, self._verify, self._max_body = app, verify, max_body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if scope["type"] == "lifespan" or is_open(scope["method"], scope["path"].removeprefix(scope["root_path"])):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            scope["memco.token"] = self._token(request.headers)
            scope["memco.body"] = body = await self._body(request)
        except (HTTPException, MemcoError) as error:
            return await refusal(request, error)(scope, receive, send)
        except ClientDisconnect:
            return None
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, again, send)

    def _token(self, headers: Headers) -> Token:
        """Read in the event loop: handing so short a read to a thread takes longer than the read."""
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            cause = "This needs a token, in the header `Authorization: Bearer TOKEN`."
        elif token := self._verify(secret.strip()):
            return token
        else:
            cause = "The token is unknown or has been revoked."
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, {"WWW-Authenticate": "Bearer"})

    async def _body(self, request: Request) -> bytes:
        """The limit holds for what is declared, what arrives and what that unpacks to, each as soon as it is known."""
        if (declared := request.headers.get("content-length", "")).isdecimal():
            self._limit(int(declared))
        encoding = request.headers.get("content-encoding", "identity").lower()
        if encoding not in ("identity", "gzip"):
            raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "A body may be compressed only with gzip.")
        unpacker = zlib.decompressobj(_GZIP) if encoding == "gzip" else None
        body, received = bytearray(), 0
        try:
            async for chunk in request.stream():
                self._limit(received := received + len(chunk))
                body += unpacker.decompress(chunk, self._max_body + 1 - len(body)) if unpacker else chunk
                self._limit(len(body))
                if unpacker and unpacker.unused_data:
                    raise zlib.error("something follows its end")
            if unpacker and not unpacker.eof:
                raise zlib.error("it is cut short")
        except zlib.error as error:
            raise HTTPException(HTTPStatus.BAD_REQUEST, f"The body is not one gzip stream: {error}.") from None
        return bytes(body)

    def _limit(self, size: int) -> None:
        if size > self._max_body:
            cause = f"A body may have at most {self._max_body:,} bytes, when uncompressed."
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
