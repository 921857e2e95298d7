import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.hub_stand_in import hub  # noqa: F401  (importing it also cuts every test off from the real Hub)

os.environ["MWP_OFFLINE"] = "1"  # no test downloads a data set
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

SLOW_FOLDERS = ("spaces", "train", "leaderboard", "ui")


def pytest_collection_modifyitems(items):
    """The slow tests go first, so that the workers finish together."""
    places = {name: place for place, name in enumerate(SLOW_FOLDERS)}
    items.sort(
        key=lambda item: places.get(item.path.relative_to(Path(__file__).parent).parts[0], len(places))
    )


def unavailable(reason):
    """CI must run everything, so there a missing tool is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("MWP_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        unavailable("the public data is missing: set MWP_DATA_DIR")
    return Path(folder)


@pytest.fixture(scope="session")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not executable:
        unavailable("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    from tests.tiny import save_tiny_checkpoint

    return save_tiny_checkpoint(tmp_path_factory.mktemp("tiny-checkpoint"))
