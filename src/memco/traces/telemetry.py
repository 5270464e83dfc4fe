"""Gathers spans by trace, in whatever order and files they come, and gives their conversations."""

import sqlite3
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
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
                yield from [_conversation(tree, thread, label) for thread in found]

    def _spans(self, trace: str) -> list[Span]:
        rows = self._database.execute("SELECT body FROM spans WHERE trace = ?", [trace])
        return [_decoder.decode(body) for (body,) in rows]


def _conversation(tree: Tree, thread: Thread, label: Label) -> Conversation:
    start = thread.spans[0]
    return Conversation(
        id=digest([start.trace, start.id], ID_BYTES),
        where=_where(start),
        turns=thread.turns,
        labels=label(_attributes(tree, thread), _USUAL),
        tools=thread.tools,
        at=datetime.fromtimestamp(start.start / 1e9, UTC),
    )


def _attributes(tree: Tree, thread: Thread) -> Object:
    """Those of the thread's traces, as one record. The thread's own spans, and the spans around them, count most."""
    traces, last = thread.traces, thread.spans[-1]
    record: Object = {}
    for span in [*(each for each in tree.spans if each.trace in traces), *reversed([last, *tree.ancestors(last)])]:
        record |= span.resource | {key: value for _, event in span.events for key, value in event.items()}
        record |= span.attributes
    return record | {"gen_ai.agent.name": thread.agent or last.resource.get("service.name")}


def _where(span: Span) -> str:
    return f"{span.where}, trace {span.trace:0>32.32}"
