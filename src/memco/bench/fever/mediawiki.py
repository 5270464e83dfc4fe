"""Asks a MediaWiki API as Wikimedia's rules for bots require, and keeps every answer."""

import http.client
import re
import sqlite3
import urllib.error
import urllib.request
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from email.utils import parsedate_to_datetime
from gzip import decompress
from importlib.metadata import version
from pathlib import Path
from time import sleep, time
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec
from platformdirs import user_cache_path

from memco.bench.game import Outage
from memco.errors import InputError

_PAUSE = 0.35  # seconds after each request; Wikimedia allows 200 a minute to a client that gives its contact
_MAXLAG = 5  # seconds that the wiki's replicas may lag, and the least wait after a refusal, as its manual advises
_ATTEMPTS = 5  # with waits that double, they outlast a minute of refusals
_LONGEST_WAIT = 300  # seconds; rather than wait longer, the run stops
_TIMEOUT = 30  # seconds; all other workers wait meanwhile
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")  # these come with status 200
_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+")

Query = TypeVar("Query")


class _Error(msgspec.Struct):
    code: str
    info: str = ""


class _Answer(msgspec.Struct, Generic[Query]):
    query: Query | None = None
    error: _Error | None = None
    warnings: dict[str, dict[str, str]] = {}


class _Busy(NamedTuple):
    cause: str
    seconds: float = 0


@dataclass(frozen=True)
class Api:
    url: str
    contact: str
    cache: Path = field(default_factory=lambda: user_cache_path("memco") / "wikipedia.db")

    def __post_init__(self) -> None:
        if not (self.url.isascii() and re.fullmatch(r"https?://[^\s/?#@]+/[^\s?#]*", self.url)):
            raise InputError("--wikipedia takes the URL of a wiki's API, such as https://en.wikipedia.org/w/api.php.")
        if not (self.contact.isascii() and self.contact.isprintable() and _CONTACT.fullmatch(self.contact)):
            raise InputError("Wikipedia asks who runs a bot. Give --contact: your email address or URL, in ASCII.")

    def query(self, kind: type[Query], **fields: str) -> Query:
        """From the cache, or else from the wiki. The cache's lock lets one process ask at a time."""
        address = f"{self.url}?{urlencode({'action': 'query', 'format': 'json', 'formatversion': 2, **fields})}"
        try:
            self.cache.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.cache, _ATTEMPTS * (_LONGEST_WAIT + _TIMEOUT))) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS answers (address TEXT PRIMARY KEY, query BLOB)")
                if (kept := _kept(db, address)) is None:
                    db.execute("BEGIN IMMEDIATE")
                    kept = _kept(db, address) or zlib.compress(msgspec.json.encode(self._ask(address, kind)))
                    db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", [address, kept])
            return msgspec.json.decode(zlib.decompress(kept), type=kind)
        except (sqlite3.Error, OSError, zlib.error) as error:
            raise Outage(f"The cache of pages {self.cache} cannot be used: {error}.") from error

    def _ask(self, address: str, kind: type[Query]) -> Query:
        attempt = 0
        while isinstance(answer := self._request(f"{address}&maxlag={_MAXLAG}", kind), _Busy):
            if (attempt := attempt + 1) == _ATTEMPTS or answer.seconds > _LONGEST_WAIT:
                raise Outage(f"{self.url} is busy or cannot be reached ({answer.cause}). A run with --out resumes.")
            sleep(max(answer.seconds, _MAXLAG * 2 ** (attempt - 1)))
        sleep(_PAUSE)
        return answer

    def _request(self, address: str, kind: type[Query]) -> Query | _Busy:
        agent = f"MemCo-bot/{version('memco-agents')} ({self.contact}) Python-urllib"
        request = urllib.request.Request(address, headers={"User-Agent": agent, "Accept-Encoding": "gzip"})
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT) as response:
                headers, body = response.headers, response.read()
            return self._read(decompress(body) if headers["Content-Encoding"] == "gzip" else body, headers, kind)
        except urllib.error.HTTPError as error:
            error.close()  # it is also an open response
            if error.code in _BUSY_STATUSES:
                return _Busy(f"status {error.code}", _retry_after(error.headers))
            raise Outage(f"{self.url} answered with status {error.code}. Check --wikipedia and --contact.") from error
        except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
            return _Busy(str(error))

    def _read(self, body: bytes, headers: Message, kind: type[Query]) -> Query | _Busy:
        try:
            answer = msgspec.json.decode(body, type=_Answer[kind])  # type: ignore[valid-type]
        except (msgspec.DecodeError, UnicodeDecodeError):
            answer = _Answer()
        if answer.error and answer.error.code in _BUSY_CODES:
            return _Busy(answer.error.code, _retry_after(headers))
        if answer.error:
            raise Outage(f"{self.url} refused a request: {answer.error.code}. {answer.error.info}")
        # A wiki without the extension only warns, and every page would seem to be missing.
        if "extracts" in answer.warnings.get("query", {}).get("warnings", ""):
            raise Outage(f"{self.url} gives no plain text. The wiki needs the extension TextExtracts.")
        if answer.query is None:
            raise Outage(f"{self.url} does not answer as a MediaWiki API does. Its URL should end in api.php.")
        return answer.query


def _kept(db: sqlite3.Connection, address: str) -> bytes | None:
    rows = db.execute("SELECT query FROM answers WHERE address = ?", [address]).fetchall()
    return rows[0][0] if rows else None


def _retry_after(headers: Message) -> float:
    """The header holds seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    with suppress(ValueError):
        return int(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time()
    return 0
