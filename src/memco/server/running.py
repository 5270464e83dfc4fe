"""Runs a server: in this process, or in several workers that it watches over."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

import memco
from memco.errors import InputError
from memco.server import spool
from memco.server.app import create_app
from memco.server.metrics import FOLDER_VARIABLE
from memco.web.sockets import listen

_KEEP_ALIVE = 75  # seconds: longer than a model thinks, and than the usual proxies keep a connection
_GRACE = 70  # seconds for requests to end when the server is stopped: a write may wait a minute for its turn
_SILENCE = 60  # seconds after which a worker is taken to hang; a busy machine can starve one for several
_HEAD = 1 << 20  # bytes of headers; more than one read from a socket gives


class _Bounded(HttpToolsProtocol):
    """The parser would hold headers of any length, before a token is asked for."""

    _unparsed = 0

    def data_received(self, data: bytes | memoryview) -> None:
        self._unparsed += len(data)
        if self._unparsed > _HEAD:
            return self.send_400_response("The headers are too long.")
        return super().data_received(data)

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._unparsed = 0
        super().on_message_complete()


@dataclass(frozen=True)
class _Worker:
    store: str = field(repr=False)
    max_body: int
    folder: Path

    def __call__(self) -> FastAPI:
        if parent := multiprocessing.parent_process():
            threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        app = create_app(memco.open(self.store), max_body=self.max_body, folder=self.folder)
        gc.freeze()  # or every full collection would go through all the libraries, and hold up requests meanwhile
        return app


def serve(store: str, host: str, port: int, workers: int, max_body: int, announce: Callable[[str], None]) -> None:
    """Returns when the server is stopped. The store is upgraded first, once."""
    if store == ":memory:":
        raise InputError("A server needs a store that `memco token` can reach too. Give a path or a database URL.")
    with memco.open(store) as team:
        team.tokens.list()  # a server's URL is refused here
    with listen(host, port) as listener, TemporaryDirectory(prefix="memco-") as folder, suppress(KeyboardInterrupt):
        spool.connect(Path(folder)).close()
        config = uvicorn.Config(
            _Worker(store, max_body, Path(folder)),
            factory=True,
            workers=workers,
            http=_Bounded,
            ws="none",
            lifespan="on",
            access_log=False,
            server_header=False,
            log_level="warning",
            timeout_keep_alive=_KEEP_ALIVE,
            timeout_graceful_shutdown=_GRACE,
            timeout_worker_healthcheck=_SILENCE,
        )
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        if workers == 1:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises it again once it has stopped
            uvicorn.Server(config).run([listener])
        else:
            os.environ[FOLDER_VARIABLE] = folder
            Multiprocess(config, [listener]).run()


def _end_with(parent: multiprocessing.process.BaseProcess) -> None:
    """A worker that outlived a killed server would keep its port."""
    parent.join()
    signal.raise_signal(signal.SIGTERM)
