import pytest

import memco


@pytest.fixture
def team(target):
    """On each database."""
    with memco.open(target) as opened:
        yield opened
