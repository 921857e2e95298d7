"""The real app in a process of its own. A test module gets the fixtures with

pytest_plugins = ["tests.served_app"]

and not by importing them, which would start one app for each module. PYTEST_DONT_REWRITE
"""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

APP = Path(__file__).parents[1] / "app.py"
START_SECONDS = 300
WAIT_MILLISECONDS = 60_000
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 667}


@dataclass(frozen=True)
class ServedApp:
    url: str
    db: Path
    log: Path
    process: subprocess.Popen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(folder, *arguments, **environment):
    """Runs app.py on loopback, with its database, uploads and log in `folder`."""
    port, db, log = free_port(), folder / "board.db", folder / "app.log"
    command = [sys.executable, APP, "--host", "127.0.0.1", "--port", str(port), "--db", db, *arguments]
    variables = os.environ | {"GRADIO_TEMP_DIR": str(folder / "uploads")} | environment
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while "Serving on" not in log.read_text(encoding="utf-8"):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"The app did not start:\n{log.read_text(encoding='utf-8')}")
            time.sleep(0.1)
        yield ServedApp(f"http://127.0.0.1:{port}/", db, log, process)
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def served_app(tmp_path_factory, tiny_checkpoint):
    """Serves the bundled model. The picker also offers a tiny one, and one that is missing."""
    models = f"{tiny_checkpoint}, ./missing-model"
    with serving(tmp_path_factory.mktemp("served-app"), MWP_MODELS=models) as app:
        yield app


@contextmanager
def visiting(browser, app, **options):
    """A loaded page. A script error, or a request to another host, fails the test."""
    expect.set_options(timeout=WAIT_MILLISECONDS)
    faults = []

    def watch(request):
        if not request.url.startswith((app.url, "data:", "blob:")):
            faults.append(request.url)

    with browser.new_context(**{"viewport": DESKTOP, "reduced_motion": "reduce"} | options) as context:
        context.set_default_timeout(WAIT_MILLISECONDS)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", watch)
        page.goto(app.url)
        expect(page.locator(".mwp-invitation")).to_be_visible()
        page.locator("body > [role=status]").wait_for(state="attached")
        yield page
    assert not faults, faults


@contextmanager
def until_idle(page):
    """Ends when every event that was started inside has its reply. One choice can send several."""
    pending = set()
    page.on("request", lambda request: "/queue/" in request.url and pending.add(request))
    for ended in "requestfinished", "requestfailed":
        page.on(ended, lambda request: pending.discard(request))
    yield
    deadline, quiet_looks = time.monotonic() + WAIT_MILLISECONDS / 1000, 0
    while quiet_looks < 5:  # an event is two requests, with a gap between them
        assert time.monotonic() < deadline, pending
        page.wait_for_timeout(200)
        quiet_looks = 0 if pending else quiet_looks + 1


@pytest.fixture
def app_page(browser, served_app):
    with visiting(browser, served_app) as page:
        yield page
