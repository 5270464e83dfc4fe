"""Streams the records of a JSON document, however large its lists."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, TextIO

import ijson

from memco.traces.spans import ENVELOPES, RESOURCES, SCOPES
from memco.traces.values import Object, finite

LISTS = ("data", "runs", "results", "traces", "conversations", "records")
"""The fields in which a document may list its records."""
_ENDLESS = re.compile(r"[0-9]{640}")  # Python may refuse to read a whole number this long, and ijson then crashes
_STRING_OR_NOT_FINITE = re.compile(
    r'("(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity|(?<![0-9.])-?[0-9]{640}[0-9.eE+-]*', re.DOTALL
)
_HIGH, _LOW = r"\\u[dD][89abAB][0-9a-fA-F]{2}", r"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE_OR_HALF = re.compile(rf"(\\\\|{_HIGH}{_LOW})|{_HIGH}|{_LOW}")
_UNFINISHED = "\\uabcdefABCDEF+-NInity.0123456789"  # a chunk must not end inside an escape, a number or those words
_MAX_DEPTH = 10_000  # a record is refused well before this, which only ends the reading of an endless one

Events = Iterator[tuple[str, Any]]
IsRecord = Callable[[Any], bool]


def records(file: TextIO, is_record: IsRecord) -> Iterator[Any]:
    """Each item of the list that the document is or holds, or else the document. OTLP comes one span at a time."""
    events = ijson.basic_parse(_Standard(file), multiple_values=True)
    for event, value in events:
        if event == "start_array":
            yield from _items(events)
        elif event == "start_map":
            yield from _document(events, is_record)
        else:
            yield _value(event, value, events)


def _document(events: Events, is_record: IsRecord) -> Iterator[Any]:
    rest: Object = {}
    streamed = False
    for key, event, value in _fields(events):
        if key in RESOURCES and event == "start_array" and not is_record(rest):
            streamed = True
            yield from ({key: [batch]} for batch in _narrowed(events, (SCOPES, ("spans",))))
        elif key in ENVELOPES and event == "start_map" and not rest:
            for inside in _document(events, lambda _: False):
                if isinstance(inside, dict) and inside.keys() & RESOURCES:
                    streamed = True
                    yield inside
                else:
                    rest[key] = inside
        elif key in LISTS and event == "start_array" and not is_record(rest):
            rest[key], is_list = [], False
            for item in _items(events):
                rest[key].append(item)
                if is_list := is_list or is_record(item):
                    streamed = True
                    yield from rest[key]
                    rest[key] = []
        else:
            rest[key] = _value(event, value, events)
    if not streamed or is_record(rest):
        yield rest


def _narrowed(events: Events, path: tuple[tuple[str, ...], ...]) -> Iterator[Any]:
    """The items of a list, each once for every item at the end of `path`, with only that one in it."""
    for event, value in events:
        if event == "end_array":
            return
        if event != "start_map" or not path:
            yield _value(event, value, events)
            continue
        rest: Object = {}
        for key, inside, value in _fields(events):
            # Spans need their resource, so those that are written before it are read whole.
            if key in path[0] and inside == "start_array" and ("resource" in rest or len(path) == 1):
                yield from (rest | {key: [item]} for item in _narrowed(events, path[1:]))
            else:
                rest[key] = _value(inside, value, events)
        if rest.keys() & path[0]:
            yield rest


def _fields(events: Events) -> Iterator[tuple[str, str, Any]]:
    for event, key in events:
        if event == "end_map":
            return
        yield key, *next(events)


def _items(events: Events) -> Iterator[Any]:
    return _narrowed(events, ())


def _value(event: str, value: Any, events: Events) -> Any:
    """Numbers are parsed as decimals, since the parser's own floats come with a 64-bit limit on whole numbers."""
    builder, depth = ijson.ObjectBuilder(), 0
    while True:
        if type(value) is Decimal:
            value = finite(value)
        builder.event(event, value)
        depth += (event in ("start_map", "start_array")) - (event in ("end_map", "end_array"))
        if not depth:
            return builder.value
        if depth > _MAX_DEPTH:
            raise RecursionError
        event, value = next(events)


class _Standard:
    """A file as `values.parse` takes it. The parser would stop for good at NaN, Infinity or half an emoji."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._in_string, self._stretch, self._rest = file, False, 0, ""

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        opening = '"' * self._in_string
        text = opening + self._chunk(size + self._stretch)
        quotes = text.replace("\\\\", "").replace('\\"', "").count('"')
        self._in_string = quotes % 2 == 1
        # The parser goes over an unfinished string again with each chunk, so chunks double until it ends.
        self._stretch = len(text) * 2 if opening and quotes == 1 else 0
        if "NaN" in text or "Infinity" in text or _ENDLESS.search(text):
            text = _STRING_OR_NOT_FINITE.sub(lambda match: match[1] or "null", text)
        if _SURROGATE.search(text):
            text = _ESCAPE_OR_HALF.sub(lambda match: match[1] or "?", text)
        return text.removeprefix(opening).encode(errors="surrogateescape")

    def _chunk(self, size: int) -> str:
        text, self._rest = self._rest, ""
        while more := self._file.read(max(size, len(text))):
            if finished := more.rstrip(_UNFINISHED):
                self._rest = more[len(finished) :]
                return text + finished
            text += more
        return text
