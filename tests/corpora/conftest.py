import json

import pytest


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("MWP_OFFLINE", "1")


@pytest.fixture
def supply(tmp_path, monkeypatch):
    """Starts from an empty data folder and an empty cache; supply(name, content) adds a data file."""
    monkeypatch.setenv("MWP_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("MWP_CACHE_DIR", str(tmp_path / "cache"))

    def write(name, content):
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_bytes(text.encode())
        return path

    return write
