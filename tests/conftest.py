import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
