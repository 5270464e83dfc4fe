"""Reads the text files that users bring."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

import msgspec

from memco.errors import InputError

Item = TypeVar("Item")


def read_text(path: Path, if_missing: str = "") -> str:
    """`if_missing` is added to the error for a file that cannot be read."""
    with _opened(path, if_missing) as file:
        return file.read()


def read_lines(path: Path, kind: type[Item]) -> Iterator[tuple[int, Item]]:
    """Each line of JSON that is not blank, with its number."""
    decoder = msgspec.json.Decoder(kind)
    with _opened(path) as lines:
        try:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield number, decoder.decode(line)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}, line {number}: {error}.") from error


@contextmanager
def _opened(path: Path, if_missing: str = "") -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). {if_missing}".rstrip()) from error
