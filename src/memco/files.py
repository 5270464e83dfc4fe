"""Reads the text files that users bring, and writes files whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, TypeVar

import msgspec

from memco.errors import InputError

Item = TypeVar("Item")


def read_text(path: Path, if_missing: str = "", *, errors: str = "strict") -> str:
    """`if_missing` is added to the error for a file that cannot be read. `errors` is as for `open`."""
    with _opened(path, if_missing, errors) as file:
        return file.read()


def read_lines(path: Path, kind: type[Item]) -> Iterator[tuple[str, Item]]:
    """Each record of JSON Lines, or of one JSON list, with its place. A number may be written as 7, 7.0 or "7"."""
    with _opened(path) as lines:
        for number, line in enumerate(lines, 1):
            if (line := line.lstrip("\ufeff").strip()).startswith("["):  # files that were joined keep their marks
                yield from _listed(f"{line}\n{lines.read()}", kind, path)
            elif line:
                yield (place := f"{path}, line {number}"), _decoded(line, kind, place)


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """All of it or none, since a file that was cut short might pass for the whole."""
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with writing(path):
            with unfinished.open("wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
    finally:
        with suppress(OSError):
            unfinished.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names the file, which the system's error for a full disk does not."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}).") from error


def _listed(text: str, kind: type[Item], path: Path) -> Iterator[tuple[str, Item]]:
    for number, item in enumerate(_decoded(text, list[msgspec.Raw], str(path)), 1):
        yield (place := f"{path}, record {number}"), _decoded(item, kind, place)


def _decoded(text: Any, kind: type[Item], place: str) -> Item:
    try:
        return msgspec.json.decode(text, type=kind, strict=False)
    except msgspec.DecodeError as error:
        raise InputError(f"{place}: {error}.") from error
    except RecursionError:
        raise InputError(f"{place}: it is nested too deeply.") from None


@contextmanager
def _opened(path: Path, if_missing: str = "", errors: str = "strict") -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig", errors=errors) as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). {if_missing}".rstrip()) from error
