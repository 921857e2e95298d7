"""The whole way: deploy this checkout, and run what was uploaded as a Space would."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from huggingface_hub import snapshot_download
from playwright.sync_api import expect

from tests.served_app import START_SECONDS, WAIT_MILLISECONDS, free_port

ROOT = Path(__file__).parents[2]
SPACE = "tester/demo"
# Hugging Face's `spaces` package starts without a GPU, but it looks for these parts of torch's CUDA build.
CLAIM_CUDA = """
import os
if "SPACES_ZERO_GPU" in os.environ:
    import torch
    torch.version.cuda = torch.version.cuda or "13.0"
    torch._C._cuda_init = getattr(torch._C, "_cuda_init", None)
    torch.cuda._is_in_bad_fork = bool  # gives False, and unlike the CPU build's lambda it can be pickled
"""
PROBLEM = "小明有12个苹果，吃了5个，还剩多少个？"


def deploy(*options):
    subprocess.run([sys.executable, ROOT / "spaces/deploy.py", SPACE, *options], check=True)


def wait_until(condition):
    deadline = time.monotonic() + START_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def space_environment(hub, home, port):
    space = hub.repo(SPACE, "space").space
    inherited = (
        "PATH",
        "LANG",
        "OMP_NUM_THREADS",
        "MWP_OFFLINE",
        "HF_ENDPOINT",
        "HF_HUB_DISABLE_XET",
        "GRADIO_ANALYTICS_ENABLED",
    )
    environment = {name: os.environ[name] for name in inherited if name in os.environ} | {
        "HOME": str(home),
        "GRADIO_TEMP_DIR": str(home / "uploads"),
        "GRADIO_SERVER_NAME": "127.0.0.1",
        "GRADIO_SERVER_PORT": str(port),
        "GRADIO_SSR_MODE": "true",
        "SYSTEM": "spaces",
        "SPACE_ID": SPACE,
        "SPACE_HOST": f"127.0.0.1:{port}",
        "OAUTH_CLIENT_ID": "client",
        "OAUTH_CLIENT_SECRET": "secret",
        "OAUTH_SCOPES": "openid profile",
        "OPENID_PROVIDER_URL": hub.url,
    }
    if space.hardware.startswith("zero"):
        environment |= {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": f"{hub.url}/zero-gpu"}
        (home / "sitecustomize.py").write_text(CLAIM_CUDA)
        environment["PYTHONPATH"] = str(home)
    return environment | space.variables | space.secrets


@contextmanager
def running_space(hub, disk):
    """Starts on an empty disk, and ends as a restart may: without notice, and with the disk wiped."""
    app = snapshot_download(SPACE, repo_type="space", local_dir=disk / "app")
    port, log = free_port(), disk / "log"
    environment = space_environment(hub, disk, port)
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "app.py"], cwd=app, env=environment, stdout=output, stderr=output
        )
    try:
        wait_until(lambda: process.poll() is not None or b"Serving on" in log.read_bytes())
        assert process.poll() is None
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()
        print(log.read_text(encoding="utf-8"))
        shutil.rmtree(disk)


@pytest.fixture
def page(browser):
    expect.set_options(timeout=2 * WAIT_MILLISECONDS)
    with browser.new_context() as context:
        context.set_default_timeout(WAIT_MILLISECONDS)
        # On a Space, Gradio's page also asks huggingface.co for its header.
        context.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        yield context.new_page()


def submit(page, model, name):
    page.get_by_role("tab", name="Submit").click()
    page.get_by_label("Hub id").fill(model)
    page.get_by_label("Entry name").fill(name)
    for suite in ("Paper", "Wide"):  # these two would download public data
        page.get_by_role("checkbox", name=suite).uncheck()
    page.get_by_role("button", name="Submit for scoring").click()


def test_a_result_outlives_an_outage_and_the_spaces_disk(hub, page, tiny_checkpoint, tmp_path):
    hub.build_stages = ["BUILDING", "RUNNING"]
    hub.add_repo("visitor/tiny", tiny_checkpoint)
    deploy("--hardware", "zerogpu", "--models", "visitor/tiny")
    records = hub.repo(f"{SPACE}-records", "dataset")

    with running_space(hub, tmp_path / "disk") as url:
        assert any(path == "/zero-gpu/startup-report" for _, path, _ in hub.requests)
        client = Client(url, verbose=False, token=False, analytics_enabled=False)
        assert client.predict(PROBLEM, api_name="/solve")["expression"]
        with pytest.raises(AppError, match="No GPU was available"):
            client.predict([PROBLEM], api_name="/solve_batch")
        client.close()

        page.goto(url)
        submit(page, "visitor/tiny", "Before login")
        expect(page.locator("#receipt")).to_contain_text("Sign in")
        page.get_by_role("button", name="Sign in with Hugging Face").click()
        page.wait_for_event("load")

        with hub.failing(503, only="/api/datasets/"):
            submit(page, "visitor/tiny", "Kept entry")
            expect(page.locator("#queue")).to_contain_text("On the board")
            result = page.locator("#queue li", has_text="Kept entry").inner_text()
            assert hub.visitor in result
            assert set(records.files()) == {".gitattributes"}
        wait_until(lambda: len(records.files()) > 1)

    del hub.repos["model", "visitor/tiny"]  # so that the result cannot come from scoring it again
    deploy("--hardware", "cpu-basic", "--models", "")
    with running_space(hub, tmp_path / "disk") as url:
        page.goto(url)
        page.get_by_role("tab", name="Submit").click()
        expect(page.locator("#queue li", has_text="Kept entry")).to_have_text(result, use_inner_text=True)
        expect(page.locator("#queue")).not_to_contain_text("Before login")
