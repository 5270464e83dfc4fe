"""Gathers messages that stand as records of their own, one to a line, into conversations."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from msgspec import json

from memco import checks
from memco.traces import messages
from memco.traces.runs import Report, reporting
from memco.traces.values import Object, as_name, first, inner

_IDS = ("conversation_id", "session_id", "thread_id", "run_id", "conversationId", "sessionId")


def is_loose(record: Any) -> bool:
    if not isinstance(record, dict) or record.keys() & {"messages", "request", "traj"}:
        return False
    return messages.is_message(_message(record))


class Loose:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE loose (conversation, place, body)")
        database.execute("CREATE INDEX loose_by_conversation ON loose (conversation)")

    def add(self, where: str, record: Object) -> None:
        row = (as_name(first(record, *_IDS)), json.encode(where), json.encode(record))
        self._database.execute("INSERT INTO loose VALUES (?, ?, ?)", row)

    def take(self, report: Report) -> Iterator[tuple[str, Object]]:
        """Each conversation as one record, with the last value of each field that its messages have."""
        starts = "SELECT conversation, place, count(*), min(rowid) AS start FROM loose GROUP BY 1 ORDER BY start"
        for conversation, place, count, _ in self._database.execute(starts):
            with reporting(where := json.decode(place), report):
                checks.length(count // 2)
                rows = self._database.execute(
                    "SELECT body FROM loose WHERE conversation = ? ORDER BY rowid", [conversation]
                )
                records = [json.decode(body) for (body,) in rows]
                fields = {key: value for record in records for key, value in record.items() if value is not None}
                yield where, fields | {"messages": list(map(_message, records)), "role": None, "output": None}
        self._database.execute("DELETE FROM loose")


def _message(record: Object) -> Object:
    return record if "role" in record else inner(record, "message") or record
