"""A Hugging Face Hub on loopback, for the real `huggingface_hub` client.

Importing this package points the whole test process and its children at the stand-in, so no test reaches
the real Hub, or sees the developer's token, by accident. The `hub` fixture gives an empty Hub, an empty
download cache and the token of the account "tester":

    sha = hub.add_repo("tester/model", folder_or_dict)  # also kind="dataset" | "space", private=True
    hub.files("tester/model")                           # {path: bytes}
    with hub.failing(503):                              # an outage; `only="commit"` narrows it to some routes
        ...
"""

import os
import sys
import tempfile
import time
from types import SimpleNamespace

import pytest

from tests.hub_stand_in.server import serve
from tests.hub_stand_in.store import Hub

_TOKEN_VARIABLES = ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH", "HF_OIDC_RESOURCE")
_SETTINGS_TO_DROP = ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE")

if "huggingface_hub.constants" in sys.modules:
    raise RuntimeError("huggingface_hub reads its address once: import tests.hub_stand_in before it")

_home = tempfile.TemporaryDirectory(prefix="hub-home-")
_hub = Hub()
_hub.url = serve(_hub)
for _name in _TOKEN_VARIABLES + _SETTINGS_TO_DROP:
    os.environ.pop(_name, None)
os.environ.update(
    HF_ENDPOINT=_hub.url,
    HF_HOME=_home.name,
    HF_HUB_DISABLE_XET="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    GRADIO_ANALYTICS_ENABLED="False",
)


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    from huggingface_hub import constants
    from huggingface_hub.utils import _http

    from solver.checkpoint import hub_failures

    cache = str(tmp_path_factory.mktemp("hub-cache"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", cache)
    monkeypatch.setenv("HF_HUB_CACHE", cache)
    monkeypatch.setenv("HF_TOKEN", _hub.token)
    # A failed request is still retried, but the pauses are only noted.
    _hub.reset()
    for module in _http, hub_failures:
        monkeypatch.setattr(module, "time", SimpleNamespace(**{**vars(time), "sleep": _hub.pauses.append}))
    yield _hub
    _hub.reset()
