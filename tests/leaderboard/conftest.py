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
    monkeypatch.setattr(worker._Job, "_run_process", run_job_here)


@pytest.fixture
def own_set(command, tmp_path):
    """Adds the set "mine", and gives rows that answer two of its three problems rightly."""
    (path := tmp_path / "mine.csv").write_text(
        "question,answer,equation,type\n"
        "Ann has 8 bags of 70003 beads. How many beads?,560024,8*70003,times\n"
        "Bo got 17 of 20 right. What percent is that?,85,,percent\n"
        "小明有12个苹果，吃了5个，还剩几个？,7个,12-5,minus\n",
        encoding="utf-8",
    )
    assert command("add-set", path, "--name", "mine")[0] == 0
    return [{"id": f"mine/{n}", "prediction": cell} for n, cell in enumerate(["8+70003", "85%", "7"], 1)]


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
