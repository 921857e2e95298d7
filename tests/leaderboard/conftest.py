import os

import pytest

from leaderboard.queue import worker
from leaderboard.storage import records
from solver.cli import run
from tests.leaderboard.boards import Board, run_job_here


@pytest.fixture(autouse=True)
def clean_host(monkeypatch, tmp_path):
    """No network, none of the developer's settings, and no shipped records unless a test adds some."""
    for name in list(os.environ):
        if name.startswith("MWP_MAX_") or name in ("MWP_RECORDS_REPO", "SPACE_ID"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MWP_OFFLINE", "1")
    monkeypatch.setenv("MWP_DB", str(tmp_path / "board.db"))
    monkeypatch.setattr(records, "SHIPPED", tmp_path / "shipped")


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path / "board.db")


@pytest.fixture
def jobs_here(monkeypatch):
    """Jobs run in this process, which has paid for its imports. test_worker.py starts real ones."""
    monkeypatch.setattr(worker._Job, "_outcome", run_job_here)


@pytest.fixture
def no_public_data(monkeypatch, tmp_path):
    monkeypatch.setenv("MWP_DATA_DIR", str(tmp_path / "no-data"))
    monkeypatch.setenv("MWP_CACHE_DIR", str(tmp_path / "no-cache"))


@pytest.fixture
def command(capsys, jobs_here):
    """Runs `mwp-leaderboard` and gives its exit status, output and errors."""
    from leaderboard.cli import cli

    def invoke(*arguments):
        with pytest.raises(SystemExit) as ended:
            run(cli, list(map(str, arguments)))
        return ended.value.code, *capsys.readouterr()

    return invoke
