"""Reads files of any of the formats as runs. Each record shows its own format."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from memco import checks
from memco.digests import digest
from memco.episodes import Block, StoredEpisode
from memco.errors import InputError
from memco.traces import layouts, messages, sources, spans
from memco.traces.exchanges import Exchanges
from memco.traces.fields import Fields, Labels, Usual
from memco.traces.loose import Loose, is_loose
from memco.traces.runs import ID_BYTES, Conversation, Problem, Progress, Report, Run, reporting, unwatched
from memco.traces.spill import spill
from memco.traces.telemetry import Telemetry
from memco.traces.values import Object, as_text, at_path, first

_EXPORT = Usual("success", task=())
_FIELDS_SHOWN = 12
_FAULTS_SHOWN = 100


class Logs:
    """Files and folders of logs. A path that does not exist, or a named field that no run has, raises at once."""

    def __init__(self, paths: Iterable[str | PathLike[str]], fields: Fields | None = None) -> None:
        self._files, self._fields = sources.find([Path(path) for path in paths]), fields or Fields()
        self.blocked: list[str] = []
        """The keys that exports block, as far as `runs` has read."""
        if self._fields.named:
            self._require_fields()

    def runs(self, report: Report, progress: Progress = unwatched) -> Iterator[Run]:
        """`report` is given each bad record as it is met."""
        return _Reading(self._fields, report, self.blocked.append).runs(self._files, progress)

    def _require_fields(self) -> None:
        """A mistyped path would otherwise store every run without its label."""
        reading = _Reading(self._fields, lambda problem: None, lambda key: None)
        with closing(reading.runs(self._files, unwatched)) as runs:
            for _ in runs:
                if not reading.unseen:
                    return
        if reading.unseen and reading.sample:
            raise InputError(f"No run has a value at {min(reading.unseen)!r}. The first has {_keys(reading.sample)}.")


class _Reading:
    def __init__(self, fields: Fields, report: Report, block: Callable[[str], None]) -> None:
        self._fields, self._report, self._block = fields, report, block
        self.unseen, self.sample = fields.named, list[str]()

    def runs(self, files: list[Path], progress: Progress) -> Generator[Run, None, None]:
        with spill() as database:
            self._exchanges, self._telemetry, self._loose = Exchanges(database), Telemetry(database), Loose(database)
            done, total = 0, sum(file.stat().st_size for file in files)
            for file in files:
                if not self._is_faulty_export(file):
                    yield from self._file(file, partial(_advance, progress, done, total))
                done += file.stat().st_size
            yield from self._gathered(self._exchanges.conversations(self._report, progress))
            yield from self._gathered(self._telemetry.conversations(self._label, self._report, progress))

    def _file(self, file: Path, advance: Callable[[int], None]) -> Iterator[Run]:
        for where, record in chain(
            sources.records(file, _is_record, self._report, advance), self._loose.take(self._report)
        ):
            with reporting(where, self._report):
                yield from self._read(where, {"messages": record} if isinstance(record, list) else record)

    def _is_faulty_export(self, file: Path) -> bool:
        """An export is a copy of a store, and part of one must not pass for the whole."""
        faults: list[Problem] = []
        is_export = False
        for where, record in sources.records(file, _is_record, faults.append, lambda read: None):
            with reporting(where, faults.append):
                is_export |= (is_episode := isinstance(record, dict) and _is_export(record))
                if not is_episode and _is_record(record):
                    return False
                _blocked_key(record) or self._exported(where, record)
            if len(faults) >= _FAULTS_SHOWN:
                break
        for where, cause in faults if is_export else ():
            self._report(Problem(where, f"{cause} An export is taken whole, so nothing in this file was."))
        return is_export and bool(faults)

    def _read(self, where: str, record: Any) -> Iterator[Run]:
        if not isinstance(record, dict):
            raise InputError(f"A record must be an object, not {as_text(record) or 'null':.40}.")
        if key := _blocked_key(record):
            self._block(key)
        elif _is_export(record):
            yield self._exported(where, record)
        elif is_loose(record):
            self._loose.add(where, record)
        elif layouts.request(record):
            yield from self._chat(where, record)
        elif spans.holds_spans(record):
            for span, resource in spans.unpack(record):
                with reporting(where, self._report):
                    self._telemetry.add(spans.read(span, resource, where))
        elif layouts.reply(record):
            raise InputError("The record is a response without its request, so what the user asked is not in it.")
        else:
            raise InputError(f"The record holds no messages, spans or exported episode. It has {_keys(list(record))}.")

    def _exported(self, where: str, record: Object) -> Run:
        episode = checks.episode(msgspec.convert(record, StoredEpisode))
        labels = self._label(record, _EXPORT)
        is_renamed = self._fields.agent or self._fields.agent_field
        agent = checks.name(labels.agent, "An agent's name") if is_renamed else episode.agent
        episode = msgspec.structs.replace(episode, agent=agent, success=labels.success)
        return Run(episode, labels.task or episode.goal, where)

    def _chat(self, where: str, record: Object) -> Iterator[Run]:
        asked, response = layouts.asked(record), layouts.reply(record)
        replied = layouts.replied(response) if response else []
        turns = asked if replied and asked[-len(replied) :] == replied else asked + replied
        labels = self._label(record, layouts.usual(record))
        whole = Conversation(
            digest(record, ID_BYTES), where, turns, labels, layouts.tools(record), layouts.time(record)
        )
        if response or (labels.success is None and layouts.is_request(record, turns)):
            follows = first(response | layouts.request(record), "previous_response_id")
            self._exchanges.add(whole, len(asked), as_text(response.get("id")), as_text(follows))
        else:
            yield self._run(whole)

    def _gathered(self, conversations: Iterable[Conversation]) -> Iterator[Run]:
        for conversation in conversations:
            with reporting(conversation.where, self._report):
                yield self._run(conversation)

    def _run(self, conversation: Conversation) -> Run:
        if self._fields.agent_field and not conversation.labels.agent:
            raise InputError(f"The run has no agent at {self._fields.agent_field!r}.")
        return conversation.run()

    def _label(self, record: Object, usual: Usual) -> Labels:
        self.unseen = {path for path in self.unseen if at_path(record, path) is None}
        self.sample = self.sample or list(record)
        return self._fields.labels(record, usual)


def _advance(progress: Progress, before: int, total: int, read: int) -> None:
    progress("Reading", before + read, total)


def _is_record(value: Any) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, list) and any(map(messages.is_message, value))
    return _is_export(value) or bool(layouts.request(value)) or spans.holds_spans(value) or is_loose(value)


def _is_export(record: Object) -> bool:
    return as_text(record.get("format")).startswith("memco/")


def _blocked_key(record: Any) -> str | None:
    is_block = isinstance(record, dict) and record.get("format") == Block.__struct_config__.tag
    return checks.record_key(msgspec.convert(record, Block).key) if is_block else None


def _keys(keys: list[str]) -> str:
    shown = ", ".join(f"{key:.40}" for key in keys[:_FIELDS_SHOWN]) + (" and more" if keys[_FIELDS_SHOWN:] else "")
    return f"the fields {shown}" if keys else "no fields"
