"""The demo as a newcomer gets it: installed, and run outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import unavailable

ROOT = Path(__file__).resolve().parents[1]


def run(folder, *command):
    ours = ("PYTHONPATH", "VIRTUAL_ENV", "FORCE_COLOR", "GIT_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(ROOT, "uv", "build", "--wheel", "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of its own holds uncommitted changes too, and needs no history."""
    if not shutil.which("git"):
        unavailable("needs git")
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run(folder, "git", *arguments)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_once_installed(tmp_path, source):
    if not shutil.which("uv"):
        unavailable("needs uv")
    memco = [
        "uv",
        "tool",
        "run",
        "--isolated",
        "--python",
        sys.executable,
        "--from",
        source(tmp_path / "source"),
        "memco",
    ]
    out = run(tmp_path, *memco, "demo", "--keep", "team.db")
    assert re.search(r"Before.*lost after(?s:.*)After.*won in", out)
    won = {arm: int(share) for arm, share in re.findall(r"^(\w+) +\d+ +(\d+)% ", out, re.MULTILINE)}
    assert list(won) == ["none", "local", "global", "full"]
    assert won["none"] < won["local"] < won["full"]
    assert "workflow-" in run(tmp_path, *memco, "records")
