import io
import json
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import platformdirs
import pytest
from bench.alfworld_games import write_game

from memco.bench.alfworld import download
from memco.bench.alfworld.data import GameFile, find_games, list_games, paper_partition
from memco.errors import InputError, MemcoError

GAME = "train/pick_and_place_simple-Mug-None-Desk-308/trial_1"
MEMBER = f"json_2.1.1/{GAME}/game.tw-pddl"
CONTENT = b'{"solvable": true}'


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, CONTENT)
    return buffer.getvalue()


def write_tar(folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(folder / "games.tar.xz", "w:xz") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(CONTENT)
            archive.addfile(member, io.BytesIO(CONTENT))


def ids(root):
    return [game.id for game in list_games(root, "train")]


class Release(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.server.before_answer()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.missing))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *args):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("ALFWORLD_DATA", raising=False)
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache" / "alfworld"


@pytest.fixture
def server(cache, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Release) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/games.zip"
        server.status, server.body, server.missing, server.requests = 200, zipped(MEMBER), 0, 0
        server.before_answer = lambda: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_splits_or_their_parent_can_be_named(tmp_path, server, monkeypatch):
    root = tmp_path / "json_2.1.1"
    write_game(root, GAME, solvable=True)
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path / "elsewhere"))
    assert find_games(root, url=server.url) == find_games(tmp_path, url=server.url) == root
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path))
    assert find_games(None, url=server.url) == root


def test_an_archive_is_unpacked_once_and_again_when_it_changes(tmp_path, cache):
    folder = tmp_path / "data" / "alfworld"
    write_tar(folder, MEMBER)
    root = find_games(folder)
    assert root == find_games(folder.parent)
    assert (ids(root), len(list(cache.iterdir())), len(list(folder.iterdir()))) == ([GAME], 1, 1)
    write_tar(folder, MEMBER, MEMBER.replace("trial_1", "trial_2"))
    assert len(ids(find_games(folder))) == 2


def test_a_wrong_folder_never_starts_a_download(tmp_path, server, monkeypatch):
    with pytest.raises(InputError, match="holds no ALFWorld games"):
        find_games(tmp_path, url=server.url)
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path / "missing"))
    with pytest.raises(InputError, match=r"\(from ALFWORLD_DATA\) is not a folder"):
        find_games(None, url=server.url)
    assert server.requests == 0


def test_a_cut_archive_leaves_nothing(tmp_path, cache):
    write_tar(tmp_path, MEMBER)
    archive = tmp_path / "games.tar.xz"
    archive.write_bytes(archive.read_bytes()[:100])
    with pytest.raises(InputError, match="cannot unpack"):
        find_games(tmp_path)
    assert not any(cache.iterdir())


def test_no_member_of_an_archive_lands_outside_its_folder(tmp_path, cache, server):
    write_tar(tmp_path, MEMBER, "../../stray")
    with pytest.raises(InputError, match="outside"):
        find_games(tmp_path)
    server.body = zipped(MEMBER, "../../stray")
    root = find_games(None, url=server.url)
    assert list(tmp_path.rglob("stray")) == [root.parent / "stray"]


def test_the_release_is_downloaded_once_with_progress_on_stderr(server, capsys):
    assert ids(find_games(None, url=server.url)) == ids(find_games(None, url=server.url)) == [GAME]
    assert server.requests == 1
    out, err = capsys.readouterr()
    assert not out
    assert "100%" in err


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("status", 404, "404"),
        ("missing", 10, "connection closed after"),
        ("body", b"<html>", "not a zip file"),
        ("body", zipped("README"), "holds no game.tw-pddl"),
    ],
    ids=["absent", "cut", "not an archive", "no games"],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(server, cache, fault, value, cause):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(MemcoError, match=cause):
        patch.setattr(server, fault, value)
        find_games(None, url=server.url)
    assert not any(cache.iterdir())
    assert ids(find_games(None, url=server.url)) == [GAME]


def test_an_interrupted_unpacking_leaves_nothing(server, cache, monkeypatch):
    def interrupt(archive, stage):
        archive.extract(MEMBER, stage)
        raise KeyboardInterrupt

    monkeypatch.setattr(download.zipfile.ZipFile, "extractall", interrupt)
    with pytest.raises(KeyboardInterrupt):
        find_games(None, url=server.url)
    assert not any(cache.iterdir())


def test_two_downloads_can_race(server, cache):
    server.before_answer = threading.Barrier(2, timeout=30).wait
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: find_games(None, url=server.url), range(2))
    assert first == second
    assert (ids(first), len(list(cache.iterdir()))) == ([GAME], 1)


def test_games_that_the_official_loader_skips_are_left_out(tmp_path):
    path = write_game(tmp_path, GAME, solvable=True)
    write_game(tmp_path, GAME + "_unsolvable", solvable=False)
    write_game(tmp_path, GAME + "_unchecked")
    write_game(tmp_path, GAME.replace("Mug", "AppleSliced"), solvable=True)
    write_game(tmp_path, GAME.replace("simple", "with_movable_recep"), solvable=True)
    (tmp_path / (GAME + "_without_game")).mkdir()
    assert list_games(tmp_path, "train") == [GameFile(GAME, path, "bedroom", 308)]


def test_a_wrong_split_or_a_damaged_game_is_named(tmp_path):
    write_game(tmp_path, GAME).write_text("{")
    for split, cause in [("test", "choose from"), ("valid_seen", "no playable games"), ("train", "trial_1")]:
        with pytest.raises(InputError, match=cause):
            list_games(tmp_path, split)


@pytest.mark.parametrize(("split", "count"), [("train", 3553), ("valid_seen", 140), ("valid_unseen", 134)])
def test_the_official_counts_and_the_papers_partition(shared_data, split, count):
    games = list_games(find_games(shared_data), split)
    assert len(games) == count
    expected = json.loads((shared_data / "alfworld" / "paper-split.json").read_text())[split]
    partition = paper_partition(reversed(games), split)
    assert {room: [game.id for game in partition if game.room == room] for room in expected} == expected
