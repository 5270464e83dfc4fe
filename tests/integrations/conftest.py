import logging
import os

import pytest
from bench.conftest import server  # noqa: F401

# On import, as the libraries read these once. Each would otherwise report to its maker.
os.environ.update(
    OPENAI_AGENTS_DISABLE_TRACING="true",
    LANGSMITH_TRACING_V2="false",
    PYDANTIC_AI_NO_VERSION_CHECK="1",
    PYDANTIC_AI_NO_BANNER="1",
)


@pytest.fixture(autouse=True)
def warnings(caplog):
    """Memory's failures are only logged, so a test fails on any that it has not taken from this function."""
    taken = []

    def take():
        new = [each for each in caplog.get_records("call") if each.name == "memco" and each not in taken]
        taken.extend(new)
        assert all(record.levelno == logging.WARNING for record in new)
        return [record.getMessage() for record in new]

    yield take
    assert take() == []
