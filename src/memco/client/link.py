"""Requests to a server, tried again where that is safe."""

import gzip
import os
import random
import re
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, LocationParseError, SSLError

from memco.client.wire import Problem
from memco.errors import AccessError, ConflictError, InputError, MemcoError, StoreError

TOKEN_VARIABLE = "MEMCO_TOKEN"


class Patience(NamedTuple):
    """Seconds for which a request is tried again, and for which one try waits for its answer."""

    retrying: float
    waiting: float


USUAL = Patience(30, 120)  # outlasts a server's restart, and its own minute's wait for other writers
OPENING = Patience(3, 30)  # a mistyped address should be reported soon

_CONNECT = 5.0  # seconds
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0  # seconds between tries
_CONNECTIONS = 16  # kept open; more threads than this open their own
_COMPRESSED_FROM = 16 << 10  # bytes; less is sent sooner than it is compressed
_TOKEN = re.compile(r"[!-~]{1,500}")
_PASSING = {
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
}
_ERRORS: dict[int, type[MemcoError]] = {
    HTTPStatus.BAD_REQUEST: InputError,
    HTTPStatus.UNAUTHORIZED: AccessError,
    HTTPStatus.FORBIDDEN: AccessError,
    HTTPStatus.CONFLICT: ConflictError,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: InputError,
}


class Answer(NamedTuple):
    """`is_repeat`: an earlier try may have been carried out."""

    content: Any
    is_repeat: bool


class Link:
    """It follows no redirect and uses no proxy, so the token goes to the given address alone."""

    def __init__(self, url: str, token: str | None) -> None:
        self.url, self._prefix = _address(url)
        self._headers = {"Authorization": f"Bearer {_token(token)}", "Content-Type": "application/json"}
        self.max_body: int | None = None
        self._closed = False
        self._connect()

    def get(self, path: str, kind: Any, **query: object) -> Any:
        return self.call("GET", path, kind, query=query).content

    def call(
        self,
        method: str,
        path: str,
        kind: Any,
        *,
        query: Mapping[str, object] | None = None,
        body: object = None,
        patience: Patience | None = None,
        repeatable: bool = True,
    ) -> Answer:
        """A request that is not `repeatable` is tried again only if it cannot have arrived."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        target, (data, headers) = f"{self._prefix}{path}?{urlencode(given)}".removesuffix("?"), self._pack(body)
        retrying, waiting = patience or USUAL
        deadline, pause, is_repeat = time.monotonic() + retrying, _FIRST_PAUSE, False
        while True:
            try:
                response = self._send(method, target, data, headers, waiting)
            except SSLError as error:
                raise StoreError(f"{self.url} cannot be reached securely ({error}).") from None
            except HTTPError as error:
                cause, may_have_arrived = _cause(error), not isinstance(error, ConnectTimeoutError)
            else:
                if response.status not in _PASSING:
                    return Answer(self._read(response, kind), is_repeat)
                cause, may_have_arrived = _detail(response), True
            is_repeat |= may_have_arrived
            if time.monotonic() + pause > deadline or (is_repeat and not repeatable):
                doubt = " It may have carried out the request." * (is_repeat and method != "GET")
                raise StoreError(f"{self.url} is not available ({cause.removesuffix('.')}).{doubt}")
            time.sleep(_JITTER.uniform(pause / 2, pause))  # so that a team does not come back all at once
            pause = min(2 * pause, _LONGEST_PAUSE)

    def close(self) -> None:
        self._closed = True
        self._pool.close()

    def _connect(self) -> None:
        self._pid, self._pool = os.getpid(), urllib3.connection_from_url(self.url, maxsize=_CONNECTIONS)

    def _send(
        self, method: str, target: str, data: bytes | None, headers: dict[str, str], waiting: float
    ) -> urllib3.BaseHTTPResponse:
        if self._closed:
            raise StoreError(f"{self.url} has been closed. Open it again with memco.open().")
        if self._pid != os.getpid():  # a forked process would read its parent's answers
            self._connect()
        timeout = urllib3.Timeout(connect=min(_CONNECT, waiting), read=waiting)
        return self._pool.urlopen(method, target, data, headers, retries=False, redirect=False, timeout=timeout)

    def _pack(self, body: object) -> tuple[bytes | None, dict[str, str]]:
        if body is None:
            return None, self._headers
        data = msgspec.json.encode(body)
        if self.max_body is not None and len(data) > self.max_body:
            raise InputError(
                f"That is {len(data):,} bytes as JSON, and {self.url} takes {self.max_body:,} at a time. "
                "Send less, or raise the server's --max-body."
            )
        if len(data) < _COMPRESSED_FROM:
            return data, self._headers
        return gzip.compress(data, compresslevel=1), self._headers | {"Content-Encoding": "gzip"}

    def _read(self, response: urllib3.BaseHTTPResponse, kind: Any) -> Any:
        if response.status != HTTPStatus.OK:
            error = _ERRORS.get(response.status, StoreError)
            raise error(f"{self.url}: {_detail(response)}" if issubclass(error, StoreError) else _detail(response))
        try:
            return msgspec.json.decode(response.data, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise StoreError(f"{self.url} does not answer as a server of this release of MemCo does.") from None


_JITTER = random.SystemRandom()  # a program's own seeded draws must not depend on outages


def _address(url: str) -> tuple[str, str]:
    """No error repeats the URL, which may hold a secret."""
    try:
        parsed = urllib3.util.parse_url(url)
    except LocationParseError:
        parsed = None
    if not (parsed and parsed.host):
        raise InputError("That is not a server's address. Give one such as http://127.0.0.1:8765.")
    if parsed.auth or parsed.query or parsed.fragment:
        raise InputError(f"A server's address takes no user, password or query. Pass token= or set {TOKEN_VARIABLE}.")
    return parsed.url.rstrip("/"), (parsed.path or "").rstrip("/")


def _token(token: object) -> str:
    if not (token := os.environ.get(TOKEN_VARIABLE) if token is None else token):
        raise AccessError(
            f"A server needs a token: pass token= or set {TOKEN_VARIABLE}. `memco token issue` makes one."
        )
    if not (isinstance(token, str) and _TOKEN.fullmatch(token.strip())):
        raise InputError("That is not a token. Give the one line that `memco token issue` printed.")
    return token.strip()


def _detail(response: urllib3.BaseHTTPResponse) -> str:
    """Only the server's own words: a proxy's page may quote the request, token and all."""
    try:
        return msgspec.json.decode(response.data, type=Problem).detail
    except (msgspec.DecodeError, UnicodeDecodeError):
        return f"HTTP status {response.status}."


def _cause(error: HTTPError) -> str:
    return getattr(error.__cause__, "strerror", None) or "no answer came"
