import os

import pytest
from bench.model.server import KEY, Server

# On import, so that no fixture of any scope and no subprocess can reach a real service with a developer's key.
for name in [name for name in os.environ if name.startswith("OPENAI_")]:
    del os.environ[name]


@pytest.fixture
def server(monkeypatch):
    with Server() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield running
