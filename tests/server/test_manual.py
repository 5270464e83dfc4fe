"""The examples of docs/server.md, at the test server's address."""

import os
import shutil
import subprocess

from conftest import unavailable
from test_docs import blocks

ADDRESS = "http://127.0.0.1:8765"


def test_the_python_example(server, monkeypatch):
    monkeypatch.setenv("MEMCO_TOKEN", server.token("kitchen"))
    exec(blocks("docs/server.md").replace(ADDRESS, server.url), {})


def test_the_curl_example(server):
    if not shutil.which("curl"):
        unavailable("needs curl")
    shell = blocks("docs/server.md", "sh")
    script = shell[shell.index("post()") : shell.index("export MEMCO_STORE")].replace(ADDRESS, server.url)
    environment = {"MEMCO_TOKEN": server.token("kitchen"), "PATH": os.environ["PATH"]}
    subprocess.run(["sh", "-ec", script], env=environment, check=True, capture_output=True)
    assert [(each.id, len(each.steps)) for each in server.team.episodes("kitchen")] == [("7f3a", 1)]
