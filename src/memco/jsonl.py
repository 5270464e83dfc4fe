"""Reads JSON Lines files a line at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from memco.errors import InputError

Item = TypeVar("Item")


def read_lines(path: Path, kind: type[Item]) -> Iterator[tuple[int, Item]]:
    """Each line that is not blank, with its number."""
    decoder = msgspec.json.Decoder(kind)
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield number, decoder.decode(line)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}, line {number}: {error}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}).") from error
