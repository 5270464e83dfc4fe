import os
import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings
from recording import sql

import memco

# On import, so that no fixture of any scope and no subprocess can reach a real service with a developer's key.
for name in [name for name in os.environ if name.startswith("OPENAI_")]:
    del os.environ[name]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def unavailable(reason):
    """Skip for want of something that CI always has."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        unavailable(f"needs the benchmark data in {folder}")
    return folder


@pytest.fixture
def path(tmp_path):
    return tmp_path / "team.db"


@pytest.fixture
def team(path):
    with memco.open(path) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running while it is open, so it must not outlive a module."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("needs chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """An error in a script, or a breach of the page's security policy, fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        context.on("console", lambda line: faults.append(line.text) if "Security Policy" in line.text else None)
        yield context.new_page()
    assert faults == []


@pytest.fixture(scope="session")
def postgres_url():
    """Of a server on which tests may create and drop what they like."""
    if not (url := os.environ.get("MEMCO_TEST_POSTGRES_URL")):
        unavailable("needs a PostgreSQL server: run the tests with .ci/with-postgres")
    return url


@pytest.fixture(scope="session")
def new_schema(postgres_url):
    """Gives the URL of a new, empty schema."""
    names = []

    def new():
        names.append(f"test_{uuid4().hex}")
        sql(postgres_url, f"CREATE SCHEMA {names[-1]}")
        return f"{postgres_url}?options=-csearch_path%3D{names[-1]}"

    yield new
    for name in names:
        sql(postgres_url, f"DROP SCHEMA {name} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def new_target(request, tmp_path):
    """Gives a place where there is no store yet. A test that uses it runs on each database."""
    if request.param == "postgres":
        return request.getfixturevalue("new_schema")
    return lambda: tmp_path / f"{uuid4().hex}.db"


@pytest.fixture
def target(new_target):
    return new_target()
