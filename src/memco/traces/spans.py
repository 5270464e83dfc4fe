"""Spans from OTLP JSON, Tempo and Jaeger, in one form."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from memco.errors import InputError
from memco.traces.values import Object, as_text, first, inner, objects

ENVELOPES = ("trace", "result")  # Tempo's and Jaeger's newer APIs put OTLP inside one of these
RESOURCES, SCOPES = ("resourceSpans", "batches"), ("scopeSpans", "instrumentationLibrarySpans")
_FAILED = (2, "2", "STATUS_CODE_ERROR", "ERROR")
_LAST_NANOSECOND = 2**63


class Span(Struct, frozen=True):
    """`start` is in nanoseconds. `failure` is None unless the span failed, and then its message, if any."""

    trace: str
    id: str
    parent: str
    start: int
    attributes: Object
    resource: Object
    events: list[tuple[str, Object]]
    failure: str | None
    where: str = ""


def holds_spans(record: Object) -> bool:
    record = _opened(record)
    return any(isinstance(record.get(key), list) for key in RESOURCES) or ("spans" in record and "traceID" in record)


def unpack(record: Object) -> Iterator[tuple[Object, Object]]:
    """Each span as it is written, with the attributes of its resource."""
    record = _opened(record)
    for span in objects(record.get("spans"), "spans"):
        process = inner(span, "process") or inner(inner(record, "processes"), as_text(span.get("processID")))
        yield span, _pairs(process.get("tags")) | {"service.name": process.get("serviceName")}
    for batch in objects(first(record, *RESOURCES), "resourceSpans"):
        resource = _pairs(inner(batch, "resource").get("attributes"))
        for scope in objects(first(batch, *SCOPES), "scopeSpans"):
            yield from ((span, resource) for span in objects(scope.get("spans"), "spans"))


def read(span: Object, resource: Object, where: str) -> Span:
    made = _jaeger(span, resource, where) if "spanID" in span else _otlp(span, resource, where)
    if not made.trace or not made.id:
        raise InputError("A span has no trace id or no span id.")
    return made


def _opened(record: Object) -> Object:
    return envelope if any(key in (envelope := inner(record, *ENVELOPES)) for key in RESOURCES) else record


def _otlp(span: Object, resource: Object, where: str) -> Span:
    status, events = inner(span, "status"), objects(span.get("events"), "events")
    return Span(
        _hex(span.get("traceId")),
        _hex(span.get("spanId")),
        _hex(span.get("parentSpanId")),
        _time(span.get("startTimeUnixNano"), 1),
        _pairs(span.get("attributes")),
        resource,
        [(as_text(event.get("name")), _pairs(event.get("attributes"))) for event in events],
        as_text(status.get("message")) if status.get("code") in _FAILED else None,
        where,
    )


def _jaeger(span: Object, resource: Object, where: str) -> Span:
    tags, references = _pairs(span.get("tags")), objects(span.get("references"), "references")
    logs = [_pairs(log.get("fields")) for log in objects(span.get("logs"), "logs")]
    failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") in _FAILED
    return Span(
        _hex(span.get("traceID")),
        _hex(span.get("spanID")),
        _hex(references[0].get("spanID") if references else span.get("parentSpanID")),
        _time(span.get("startTime"), 1000),
        tags,
        resource,
        [(as_text(log.get("event")), log) for log in logs],
        as_text(tags.get("otel.status_description")) if failed else None,
        where,
    )


def _pairs(pairs: Any) -> Object:
    return {as_text(pair.get("key")): _value(pair.get("value")) for pair in objects(pairs, "Attributes")}


def _value(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type, and writes whole numbers as strings."""
    match value:
        case {"arrayValue": dict(array)}:
            return [_value(item) for item in objects(array.get("values"), "An array's values")]
        case {"kvlistValue": dict(pairs)}:
            return _pairs(pairs.get("values"))
        case {"intValue": str(digits)}:
            with suppress(ValueError):
                return int(digits)
    return next(iter(value.values()), None) if isinstance(value, dict) else value


def _hex(id: Any) -> str:
    """OTLP JSON has ids in hex, Tempo's API in base64, and Jaeger may drop leading zeros."""
    text = as_text(id)
    if text.endswith("="):
        with suppress(ValueError):
            text = b64decode(text).hex()
    return text.lower().lstrip("0")


def _time(value: Any, nanoseconds: int) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if 0 <= (time := int(value or 0) * nanoseconds) < _LAST_NANOSECOND:
            return time
    raise InputError(f"A span's start time is {value!r:.40}, which is not a Unix time.")
