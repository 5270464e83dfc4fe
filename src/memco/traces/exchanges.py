"""Joins a log of single API calls into runs. A call repeats the one before it, or names it by its id."""

import sqlite3
from collections.abc import Iterator
from functools import reduce
from itertools import dropwhile

from msgspec import json, structs

from memco.digests import digest
from memco.errors import InputError
from memco.traces.runs import ID_BYTES, Conversation, Progress, Report, reporting
from memco.traces.turns import Turn, by_model, history

# Several runs may begin alike, so each later call accounts for one of the calls that it could follow.
# A request with no response is no run of its own if another record shows the answer to it.
_LAST_CALLS = """
CREATE TABLE last_calls AS SELECT id
FROM (SELECT rowid AS place, id, key, name, row_number() OVER (PARTITION BY key ORDER BY rowid) AS nth
      FROM exchanges) AS this
LEFT JOIN (SELECT repeats, count(*) AS times FROM exchanges GROUP BY repeats) AS later ON later.repeats = this.key
WHERE nth > coalesce(times, 0)
  AND NOT EXISTS (SELECT 1 FROM exchanges WHERE follows = this.name)
  AND NOT EXISTS (SELECT 1 FROM exchanges WHERE answers = this.key AND rowid != this.place)
ORDER BY place
"""
_decoder = json.Decoder(Conversation)


class Exchanges:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE exchanges (id PRIMARY KEY, key, repeats, answers, name, follows, body)")
        for column in ("key", "repeats", "answers", "name", "follows"):
            database.execute(f"CREATE INDEX exchanges_by_{column} ON exchanges ({column})")

    def add(self, call: Conversation, asked: int, name: str, follows: str) -> None:
        """The first `asked` turns are the request. `name` is the response's id, and `follows` an earlier one's."""
        turns, old = call.turns, history(call.turns[:asked])
        key, repeats = (
            (call.id, None) if follows else (_key(turns), _key(turns[:old]) if 0 < old < len(turns) else None)
        )
        answers = _key(_last_answered(turns))
        row = (call.id, key, repeats, answers, name or None, follows or None, json.encode(call))
        self._database.execute("INSERT OR IGNORE INTO exchanges VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def conversations(self, report: Report, progress: Progress) -> Iterator[Conversation]:
        self._database.execute(_LAST_CALLS)
        (total,) = self._database.execute("SELECT count(*) FROM last_calls").fetchone()
        for done, id in self._database.execute("SELECT rowid, id FROM last_calls ORDER BY rowid"):
            progress("Joining calls", done, total)
            last, repeats, follows = self._find("id", id)[0]
            with reporting(last.where, report):
                yield self._chained(last, follows) if follows else self._labelled(last, repeats)

    def _chained(self, last: Conversation, follows: str | None) -> Conversation:
        calls, seen = [last], set()
        while follows:
            if follows in seen or not (found := self._find("name", follows)):
                raise InputError(f"The run continues the response {follows!r:.80}, whose beginning is not in the logs.")
            seen.add(follows)
            earlier, _, follows = found[0]
            calls.append(earlier)
        labels = reduce(lambda later, earlier: later.over(earlier), [call.labels for call in calls])
        turns = [turn for call in reversed(calls) for turn in call.turns]
        return structs.replace(last, turns=turns, labels=labels, at=calls[-1].at)

    def _labelled(self, last: Conversation, repeats: str | None) -> Conversation:
        """Labels may be on any call of the run, but one that other runs share says nothing of this one."""
        labels = last.labels
        while repeats and len(found := self._find("key", repeats)) == 1:
            earlier, repeats, _ = found[0]
            labels = labels.over(earlier.labels)
        return structs.replace(last, labels=labels)

    def _find(self, column: str, value: str) -> list[tuple[Conversation, str | None, str | None]]:
        rows = self._database.execute(
            f"SELECT body, repeats, follows FROM exchanges WHERE {column} = ? LIMIT 2", [value]
        )
        return [(_decoder.decode(body), repeats, follows) for body, repeats, follows in rows]


def _last_answered(turns: list[Turn]) -> list[Turn]:
    """The request that drew the model's last reply."""
    return list(dropwhile(by_model, reversed(turns[: history(turns)])))[::-1]


def _key(turns: list[Turn]) -> str:
    return digest(turns, ID_BYTES)
