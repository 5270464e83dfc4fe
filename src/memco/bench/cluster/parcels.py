"""Packs a job with a fingerprint of each file and module that it names, and unpacks it only where they are the same.

A game whose file is missing would be scored as a crash, and one whose file differs would be scored as another game.
"""

import hashlib
import io
import pickle
import socket
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import memco
from memco.digests import digest
from memco.errors import InputError


class _Module(NamedTuple):
    """`root` is the folder from which the driver imported it."""

    root: str
    fingerprint: str | None


class Parcel(NamedTuple):
    content: bytes
    files: dict[Path, str | None]
    modules: dict[str, _Module]
    release: str


class Packer:
    """It reads each file once."""

    def __init__(self) -> None:
        self._fingerprint = cache(_fingerprint)

    def pack(self, value: object) -> Parcel:
        pickler = _Pickler(content := io.BytesIO())
        try:
            pickler.dump(value)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(f"A job cannot be sent to the cluster: {error}.") from error
        files = {path: self._fingerprint(path) for path in pickler.paths if path.exists()}
        modules = {
            name: _Module(str(file.parents[name.count(".") + (file.stem == "__init__")]), self._fingerprint(file))
            for name in pickler.modules
            if name.partition(".")[0] not in ("memco", *sys.stdlib_module_names) and (file := _source(name))
        }
        return Parcel(content.getvalue(), files, modules, _release())


def unpack(parcel: Parcel) -> Any:
    if parcel.release != _release():
        raise unfit("has other code for MemCo", "Install the same on every node.")
    for path, fingerprint in parcel.files.items():
        if not path.exists() or _fingerprint(path) != fingerprint:
            raise unfit(f"lacks the driver's {path}", "Every node needs the same files at the same paths.")
    for name, module in parcel.modules.items():
        _import(name, module)
    return pickle.loads(parcel.content)


def unfit(fault: str, remedy: str) -> InputError:
    return InputError(f"The node {socket.gethostname()} {fault}. {remedy}")


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.paths: set[Path] = set()
        self.modules: set[str] = set()

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Path):
            self.paths.add(value.absolute())  # a worker has another working folder
            return Path, (str(value.absolute()),)
        if isinstance(value, type | FunctionType):
            self.modules.add(value.__module__)
        return NotImplemented


def _import(name: str, module: _Module) -> None:
    if module.root not in sys.path:
        sys.path.append(module.root)
    remedy = f"Put it in {module.root} on every node, or install it there."
    try:
        import_module(name)
    except ImportError as error:
        raise unfit(f"cannot import {name} ({error})", remedy) from error
    if (file := _source(name)) is None or _fingerprint(file) != module.fingerprint:
        raise unfit(f"has another version of the module {name}", remedy)


def _source(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).absolute() if file and file.endswith(".py") else None


def _fingerprint(path: Path) -> str | None:
    """A folder has none, and need only be there."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


@cache
def _release() -> str:
    """Two clones may differ under one version number."""
    return digest([_fingerprint(path) for path in sorted(Path(memco.__file__).parent.rglob("*.py"))])
