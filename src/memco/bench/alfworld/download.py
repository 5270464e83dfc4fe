"""Fetch and unpack the official games so that a folder appears whole or not at all."""

import http.client
import io
import lzma
import tarfile
import tempfile
import urllib.error
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from memco.errors import InputError, MemcoError

# The text games that alfworld 0.4.2's own download script fetches.
GAMES_URL = "https://github.com/alfworld/alfworld/releases/download/0.4.0/json_2.1.2_tw-pddl.zip"
GAME_FILE = "game.tw-pddl"

# A server that is silent for this long will not resume.
_TIMEOUT_SECONDS = 60
# Small enough for the bar to move on a slow line.
_CHUNK_BYTES = 1 << 16

_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


def download(url: str, folder: Path) -> None:
    """Create `folder` from the zip archive at `url`."""
    with _staged(folder, url) as stage:
        archive = stage.with_suffix(".zip")
        try:
            _fetch(url, archive)
            with zipfile.ZipFile(archive) as games:
                # zipfile keeps every member under the target, and writes no links.
                games.extractall(stage)
        except (OSError, http.client.HTTPException, *_DAMAGED) as error:
            if isinstance(error, urllib.error.HTTPError):
                error.close()  # it is also an open response
            raise MemcoError(
                f"cannot download the ALFWorld games from {url}: {error}. "
                "If you have them, name their folder with --data or ALFWORLD_DATA."
            ) from error


def unpack(archive: Path, folder: Path) -> None:
    """Create `folder` from a tar archive."""
    with _staged(folder, str(archive)) as stage, Console(stderr=True).status(f"Unpacking {archive.name}"):
        try:
            with tarfile.open(archive) as games:
                for member in filter(tarfile.TarInfo.isfile, games):
                    # Without links, a name is the only way out. tarfile's own filters need Python 3.11.4.
                    if not (target := (stage / member.name).resolve()).is_relative_to(stage.resolve()):
                        raise tarfile.TarError(f"{member.name!r} would land outside the folder")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with games.extractfile(member) or io.BytesIO() as content:
                        target.write_bytes(content.read())
        except _DAMAGED as error:
            raise InputError(f"cannot unpack {archive}: {error}") from error


def _fetch(url: str, path: Path) -> None:
    progress = Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True))
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file, progress:
        size = response.length
        bar = progress.add_task("Downloading the ALFWorld games", total=size)
        while chunk := response.read(_CHUNK_BYTES):
            progress.advance(bar, file.write(chunk))
        if size is not None and file.tell() < size:
            raise EOFError(f"the connection closed after {file.tell()} of {size} bytes")


@contextmanager
def _staged(folder: Path, source: str) -> Iterator[Path]:
    """A private folder to fill, which becomes `folder` in one rename."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch:
            stage = Path(scratch, "games")
            yield stage
            if not any(stage.rglob(GAME_FILE)):
                raise InputError(f"{source} holds no {GAME_FILE} file")
            _publish(stage, folder)
    except OSError as error:
        raise MemcoError(f"cannot unpack {source} into {folder}: {error}") from error


def _publish(stage: Path, folder: Path) -> None:
    try:
        stage.rename(folder)
    except OSError:
        # Another process won the race, and its copy is whole.
        if not folder.is_dir():
            raise
