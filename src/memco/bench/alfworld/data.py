"""Find the official games, list them, and rebuild the paper's partition."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs

from memco.bench.alfworld.download import GAME_FILE, GAMES_URL, download, unpack
from memco.bench.alfworld.task import blaming, read_json
from memco.errors import InputError

SPLITS = ("train", "valid_seen", "valid_unseen")

# The games per room type that the paper takes from each split.
PAPER_GAMES = {"train": 100, "valid_seen": 20, "valid_unseen": 20}

_RELEASE = "json_2.1.1"
_ARCHIVE = "games.tar.xz"
_ROOM_BY_HUNDREDS = {0: "kitchen", 2: "living", 3: "bedroom", 4: "bathroom"}

# Task type, object, movable receptacle, target and scene. ALFWorld plays six of ALFRED's types, none with slicing.
_TASK_FOLDER = re.compile(
    r"(?:pick_and_place_simple|pick_two_obj_and_place|look_at_obj_in_light"
    r"|pick_(?:clean|heat|cool)_then_place_in_recep)"
    r"-(?!.*Sliced)\w+-\w+-\w+-(?P<scene>[234]?\d\d|\d)"
)


class GameFile(NamedTuple):
    id: str
    path: Path
    room: str
    scene: int


class _Verdict(msgspec.Struct):
    solvable: bool | None = None


def find_games(data: Path | None, *, url: str = GAMES_URL) -> Path:
    """The folder that holds the splits: under `data`, else under ALFWORLD_DATA, else downloaded once from `url`."""
    if data is not None:
        return _games_in(data.expanduser(), str(data))
    if named := os.environ.get("ALFWORLD_DATA"):
        return _games_in(Path(named).expanduser(), f"{named} (from ALFWORLD_DATA)")
    folder = _cached(url.encode())
    if not folder.is_dir():
        download(url, folder)
    return _games_in(folder, str(folder))


def list_games(root: Path, split: str) -> list[GameFile]:
    """The games of a split that the official loader plays, sorted by id."""
    _check_split(split)
    games = []
    for path in (root / split).glob(f"*/*/{GAME_FILE}"):
        task, trial = path.parts[-3:-1]
        if (name := _TASK_FOLDER.fullmatch(task)) and _is_solvable(path):
            scene = int(name["scene"])
            games.append(GameFile(f"{split}/{task}/{trial}", path, _ROOM_BY_HUNDREDS[scene // 100], scene))
    if not games:
        raise InputError(f"{root / split} holds no playable games: expected <task>/<trial>/{GAME_FILE}")
    return sorted(games)


def paper_partition(games: Iterable[GameFile], split: str) -> list[GameFile]:
    """The first games of each room type, by scene, object, receptacle and trial."""
    _check_split(split)
    by_room: dict[str, list[GameFile]] = {}
    for game in sorted(games, key=_paper_order):
        by_room.setdefault(game.room, []).append(game)
    return [game for in_room in by_room.values() for game in in_room[: PAPER_GAMES[split]]]


def _paper_order(game: GameFile) -> str:
    """The paper compares one string, in which a name comes after its extensions: Potato before Pot."""
    _, task, trial = game.id.split("/")
    _, thing, _, target, _ = task.split("-")
    return f"{game.scene:03}|{thing}|{target}|{trial}"


def _check_split(split: str) -> None:
    if split not in SPLITS:
        raise InputError(f"there is no split {split!r}: choose from {', '.join(SPLITS)}")


def _is_solvable(path: Path) -> bool:
    with blaming(path):
        return bool(read_json(path, _Verdict).solvable)


def _games_in(folder: Path, label: str) -> Path:
    try:
        root = _splits_in(folder) or _splits_in_archive(folder)
    except OSError as error:
        raise InputError(f"cannot read {label}: {error}") from error
    if root is None:
        cause = "holds no ALFWorld games" if folder.is_dir() else "is not a folder"
        raise InputError(f"{label} {cause}: name the folder that holds {_RELEASE}, its splits or {_ARCHIVE}")
    return root


def _splits_in(folder: Path) -> Path | None:
    for root in (folder, folder / _RELEASE, *sorted(folder.glob("json_*"))):
        if any(any((root / split).glob(f"*/*/{GAME_FILE}")) for split in SPLITS):
            return root
    return None


def _splits_in_archive(folder: Path) -> Path | None:
    for archive in (folder / _ARCHIVE, folder / "alfworld" / _ARCHIVE):
        if archive.is_file():
            unpacked = _cached(archive.read_bytes())
            if not unpacked.is_dir():
                unpack(archive, unpacked)
            return _splits_in(unpacked)
    return None


def _cached(source: bytes) -> Path:
    """Named after its source, so that a changed archive is never answered with stale games."""
    return platformdirs.user_cache_path("memco") / "alfworld" / hashlib.sha256(source).hexdigest()[:16]
