import pytest
from serving import served


@pytest.fixture
def server(team, monkeypatch):
    monkeypatch.delenv("MEMCO_TOKEN", raising=False)
    with served(team) as running:
        yield running
