"""Gathers spans by trace, in whatever order and files they come, and gives their conversations."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache, partial
from itertools import groupby
from operator import itemgetter

from msgspec import json

from memco.digests import digest
from memco.errors import InputError
from memco.traces import genai
from memco.traces.fields import Labels, Usual
from memco.traces.runs import ID_BYTES, Conversation, Progress, Report, reporting
from memco.traces.spans import Span
from memco.traces.threads import Thread, Tree, threads
from memco.traces.values import Object

_USUAL = Usual(agent="gen_ai.agent.name", task=())
_TRACES = """
SELECT coalesce('conversation ' || min(conversation), trace) AS whole, trace FROM spans
GROUP BY trace ORDER BY whole
"""
_decoder = json.Decoder(Span)

Label = Callable[[Object, Usual], Labels]


class Telemetry:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE spans (trace, id, conversation, body, UNIQUE (trace, id))")

    def add(self, span: Span) -> None:
        """A span that was exported twice counts once."""
        row = (span.trace, span.id, genai.conversation_id(span) or None, json.encode(span))
        self._database.execute("INSERT OR IGNORE INTO spans VALUES (?, ?, ?, ?)", row)

    def conversations(self, label: Label, report: Report, progress: Progress) -> Iterator[Conversation]:
        done, (total,) = 0, self._database.execute("SELECT count(*) FROM spans").fetchone()
        for _, traces in groupby(self._database.execute(_TRACES), itemgetter(0)):
            tree = Tree([span for _, trace in traces for span in self._spans(trace)])
            progress("Joining spans", done := done + len(tree.spans), total)
            with reporting(_where(tree.spans[0]), report):
                found = threads(tree)
                if not found and any(map(genai.is_genai, tree.spans)):
                    raise InputError("The trace holds no message or tool call. Have its exporter capture content.")
                shared = cache(partial(_of_traces, tree))  # a batch job leaves thousands of runs in one trace
                yield from [_conversation(tree, thread, shared(frozenset(thread.traces)), label) for thread in found]

    def _spans(self, trace: str) -> list[Span]:
        rows = self._database.execute("SELECT body FROM spans WHERE trace = ?", [trace])
        return [_decoder.decode(body) for (body,) in rows]


def _conversation(tree: Tree, thread: Thread, shared: Object, label: Label) -> Conversation:
    start = thread.spans[0]
    return Conversation(
        id=digest([start.trace, start.id], ID_BYTES),
        where=_where(start),
        turns=thread.turns,
        labels=label(shared | _own(tree, thread), _USUAL),
        tools=thread.tools,
        at=datetime.fromtimestamp(start.start / 1e9, UTC),
    )


def _of_traces(tree: Tree, traces: frozenset[str]) -> Object:
    return _attributes(span for span in tree.spans if span.trace in traces)


def _own(tree: Tree, thread: Thread) -> Object:
    """The thread's last span, and the spans around it, count for more than the rest of its traces."""
    last = thread.spans[-1]
    agent = thread.agent or last.resource.get("service.name")
    return _attributes(reversed(list(tree.lineage(last)))) | {"gen_ai.agent.name": agent}


def _attributes(spans: Iterable[Span]) -> Object:
    record: Object = {}
    for span in spans:
        record |= span.resource | {key: value for _, event in span.events for key, value in event.items()}
        record |= span.attributes
    return record


def _where(span: Span) -> str:
    return f"{span.where}, trace {span.trace:0>32.32}"
