"""Prometheus metrics. Their labels are routes and statuses, never anything that a client chose."""

import os
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
"""The library reads it on import. Workers then keep their counts in files there, and any can add them up."""

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, 60)  # seconds, from a step to a wait for a writer
_METHODS = ("GET", "POST", "PUT", "DELETE")


class Metrics:
    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()
        self.requests = Counter("memco_requests", "Requests answered.", ("method", "route", "status"), registry=own)
        self.seconds = Histogram(
            "memco_request_seconds", "Time to answer.", ("method", "route"), buckets=_BUCKETS, registry=own
        )
        self.stored = Counter("memco_episodes_stored", "Episodes stored through the HTTP API.", registry=own)
        self.followed = Counter("memco_advice_events", "Events followed to answer requests for advice.", registry=own)

    def text(self) -> bytes:
        if FOLDER_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        MultiProcessCollector(together := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(together)


class Measured:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting)
        finally:
            method = scope["method"] if scope["method"] in _METHODS else "other"
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.requests.labels(method, route, status).inc()
            self._metrics.seconds.labels(method, route).observe(perf_counter() - start)
