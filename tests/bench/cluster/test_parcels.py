"""What a node is refused for. Here the node is this process, after a change."""

import socket
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from bench.cluster.test_ray import ROOMS
from recording import command

from memco.bench.cluster.disks import require_local
from memco.bench.cluster.parcels import Packer, unpack
from memco.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(ROOMS, encoding="utf-8")
    yield tmp_path
    sys.modules.pop("own", None)


def mount(monkeypatch, kinds):
    mounts = [SimpleNamespace(mountpoint=str(path), fstype=kind) for path, kind in kinds.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)


def test_a_file_must_be_there_and_the_same(folder):
    (game := Path("game.json")).write_text("one")
    parcel = Packer().pack({"tasks": [game, Path("unwritten")]})
    assert unpack(parcel) == {"tasks": [folder / "game.json", folder / "unwritten"]}
    for change in (lambda: game.write_text("two"), game.unlink):
        change()
        with pytest.raises(InputError, match=r"The node .* lacks the driver's .*game\.json"):
            unpack(parcel)


def test_a_module_must_be_there_and_the_same():
    parcel = Packer().pack(import_module("own").Room)
    Path("own.py").write_text(f"{ROOMS}\nchanged = True")
    with pytest.raises(InputError, match="another version of the module own"):
        unpack(parcel)
    Path("own.py").unlink()
    del sys.modules["own"]
    with pytest.raises(InputError, match="cannot import own"):
        unpack(parcel)


def test_other_code_and_what_cannot_be_sent_are_refused():
    with pytest.raises(InputError, match="other code for MemCo"):
        unpack(Packer().pack(1)._replace(release="another"))
    with pytest.raises(InputError, match="cannot be sent"):
        Packer().pack(lambda: 1)


def test_the_nearest_mount_decides_and_links_are_followed(folder, monkeypatch):
    mount(monkeypatch, {"/": "ext4", folder / "home": "nfs4", folder / "home" / "scratch": "xfs"})
    (folder / "link").symlink_to(folder / "home")
    for local in ("homely", "home/scratch/run"):
        require_local(Path(local), "")
    with pytest.raises(InputError, match=r"network file system \(nfs4\)"):
        require_local(Path("link/run"), "")


@pytest.mark.parametrize("option", ["--out", "--cache"])
def test_no_database_is_made_on_a_network_file_system(folder, monkeypatch, option):
    mount(monkeypatch, {folder: "nfs"})
    assert f"Give {option} a" in command("bench", "own.py", "--ray", "none", option, "kept").err
    assert not list(folder.rglob("*.db"))


@pytest.mark.parametrize("address", ["", "local", "ray://127.0.0.1:1", "127.0.0.1:port", "[:1"])
def test_a_bad_address_is_refused(address):
    assert "--ray takes the head's HOST:PORT" in command("bench", "own.py", "--ray", address).err


def test_a_head_that_does_not_answer_and_a_live_wiki_are_refused():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert f"No Ray cluster answers at {address}" in command("bench", "own.py", "--ray", address).err
        assert "cannot go with --ray" in command("bench", "fever", "--wikipedia", "none", "--ray", address).err
