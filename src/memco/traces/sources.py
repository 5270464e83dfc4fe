"""Finds the files of a log and reads their records, as JSON Lines or as one JSON document."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import TextIOWrapper
from itertools import count
from json import JSONDecodeError
from pathlib import Path
from typing import Any, TextIO

import ijson
import msgspec

from memco.errors import InputError
from memco.traces import documents
from memco.traces.documents import IsRecord
from memco.traces.runs import Problem, Report, reporting
from memco.traces.values import parse

MAX_LINE = 100_000_000
"""Characters in a line of JSON Lines."""
MAX_STRAYS = 1000
"""Records that a file may begin with before one that is part of a run."""
_LINES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *_LINES)
_CHUNK = 1 << 16


def find(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the JSON files anywhere in the folders named, but for hidden ones."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = (each for each in path.rglob("*") if each.suffix.lower() in _SUFFIXES and each.is_file())
            files = [each for each in inside if not any(part[0] == "." for part in each.relative_to(path).parts)]
            if not files:
                raise InputError(f"{path} holds no file that ends in {', '.join(_SUFFIXES)}.")
            found += sorted(files)
        elif path.is_file():
            found.append(path)
        elif path.exists():
            raise InputError(
                f"{path} is a pipe or a device, and a log is read more than once. Save it as a file first."
            )
        else:
            raise InputError(f"{path} cannot be read (No such file or directory).")
    return list(dict.fromkeys(found))


def records(
    path: Path, is_record: IsRecord, report: Report, advance: Callable[[int], None]
) -> Iterator[tuple[str, Any]]:
    """Each record with its place. `advance` is told how many bytes have been read."""
    try:
        # Bytes that are not UTF-8 are let through here, so that they spoil only the record that holds them.
        with path.open("rb") as raw, TextIOWrapper(raw, encoding="utf-8-sig", errors="surrogateescape") as file:
            if "\0" in file.read(64):
                return report(Problem(str(path), "It is not UTF-8 text. Unpack it, or save it as UTF-8."))
            read = _lines if _has_lines(file, path) else _document
            file.seek(0)
            trial = _Trial(is_record, report)
            for where, record in read(file, path, is_record, trial.report):
                yield where, trial.passed(record)
                advance(raw.tell())
    except _NoLog:
        report(
            Problem(str(path), f"None of its first {MAX_STRAYS:,} records is part of a run, so it is read no further.")
        )
    except OSError as error:
        report(Problem(str(path), f"It cannot be read ({error.strerror})."))


class _NoLog(Exception):
    pass


class _Trial:
    """Gives up on a file of other data, which would be reported line by line to its end."""

    def __init__(self, is_record: IsRecord, report: Report) -> None:
        self._is_record, self._report, self._strays, self._is_log = is_record, report, 0, False

    def passed(self, record: Any) -> Any:
        with suppress(RecursionError):
            self._is_log = self._is_log or self._is_record(record)
        self._count()
        return record

    def report(self, problem: Problem) -> None:
        self._count()
        self._report(problem)

    def _count(self) -> None:
        self._strays += not self._is_log
        if self._strays > MAX_STRAYS:
            raise _NoLog


def _has_lines(file: TextIO, path: Path) -> bool:
    """Whether the first line stands alone. That of a document is the only one, or leaves something open."""
    file.seek(0)
    may_be_list = file.read(_CHUNK).lstrip().startswith("[")
    file.seek(0)
    ending = ""
    while (piece := file.readline(_CHUNK)) and not ((ending := (ending + piece.strip())[-2:]) and piece[-1] == "\n"):
        pass
    if path.suffix.lower() in _LINES and not may_be_list and ending != "{":
        return True  # even if the first line is cut short
    following = file.read(_CHUNK).lstrip()
    goes_on = following[:1] in ',]}"' or following.partition("\n")[0].strip() in ("[", "{")
    return not ending or not (goes_on or ending[-1] in "[{,:")


def _lines(file: TextIO, path: Path, is_record: IsRecord, report: Report) -> Iterator[tuple[str, Any]]:
    for number in count(1):
        if not (line := file.readline(MAX_LINE + 1)):
            return
        with reporting(where := f"{path}, line {number}", report):
            if len(line.removesuffix("\n")) > MAX_LINE:
                while file.readline(_CHUNK)[-1:] not in ("\n", ""):
                    pass
                raise InputError(f"The line is longer than {MAX_LINE:,} characters.")
            if line := line.lstrip("\ufeff").strip():  # files that were joined keep their marks
                yield from _listed(where, _parsed(line), is_record)


def _parsed(line: str) -> Any:
    try:
        return parse(line)
    except UnicodeError:
        raise InputError("The line is not UTF-8 text. Save the file as UTF-8.") from None
    except JSONDecodeError as error:
        raise InputError(f"The line is not JSON ({error.msg.removesuffix(' at')} at column {error.colno}).") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"The line is not JSON ({error}).") from None


def _listed(where: str, value: Any, is_record: IsRecord) -> Iterator[tuple[str, Any]]:
    """A line may hold what a document would."""
    if not is_record(value):
        for items in map(value.get, documents.LISTS) if isinstance(value, dict) else [value]:
            if isinstance(items, list) and any(map(is_record, items)):
                return ((f"{where}, record {number}", item) for number, item in enumerate(items, 1))
    return iter([(where, value)])


def _document(file: TextIO, path: Path, is_record: IsRecord, report: Report) -> Iterator[tuple[str, Any]]:
    number = 0
    try:
        for number, record in enumerate(documents.records(file, is_record), 1):
            yield f"{path}, record {number}", record
    except (ijson.JSONError, ValueError, ArithmeticError, RecursionError) as error:
        report(Problem(f"{path}, record {number + 1}", f"It {_fault(error)}, so the file is read no further."))


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    if isinstance(error, ArithmeticError):
        return "holds a number that is out of range"
    said = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause = "not UTF-8 text" if "utf8" in said.lower().replace("-", "") else "not JSON"
    return f"is {cause} ({said.splitlines()[0].rstrip('.')})"
