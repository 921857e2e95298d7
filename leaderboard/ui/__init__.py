"""The Leaderboard, Compare, Errors and Submit tabs. Each reads the database only once it is opened."""

from pathlib import Path

from leaderboard.settings import database_path
from leaderboard.ui.board_tab import build_board_tab
from leaderboard.ui.compare_tab import build_compare_tab
from leaderboard.ui.errors_tab import build_errors_tab
from leaderboard.ui.submit_tab import build_submit_tab

__all__ = ["CSS", "build_tabs"]

CSS = (Path(__file__).parent / "style.css").read_text(encoding="utf-8")


def build_tabs(db: Path | None = None) -> None:
    """Call inside `gr.Blocks` and `gr.Tabs`, after the tab that opens first."""
    path = database_path(db)
    build_board_tab(path)
    build_compare_tab(path)
    build_errors_tab(path)
    build_submit_tab(path)
