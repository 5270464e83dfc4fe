"""What the command prints."""

import subprocess
import sys
from importlib.metadata import version

from recording import command, refund, save

import memco


def test_in_a_pipe_a_record_stays_on_one_line(path):
    save(path, map(refund, range(100, 104)))
    with memco.open(path, frozen=True) as team:
        texts = [each.text for each in team.records()]
    assert max(map(len, texts)) > 40
    records = [sys.executable, "-m", "memco", "records", "-s", path]
    rows = subprocess.check_output(records, env={}, encoding="utf-8").splitlines()[2:]
    assert [text in row for row, text in zip(rows, texts, strict=True)] == [True] * len(texts)


def test_the_release_can_be_asked_for():
    assert command("--version").out == f"memco {version('memco-agents')}\n"
