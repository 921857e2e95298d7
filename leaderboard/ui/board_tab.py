"""The Leaderboard tab."""

import json
import time
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from leaderboard.scoring import export
from leaderboard.scoring.ranking import Standing, View, standings
from leaderboard.storage import store
from leaderboard.storage.database import connect
from leaderboard.ui.board_table import LEGEND, board_table, details, published_table
from leaderboard.ui.charts import charts
from leaderboard.ui.parts import (
    READING,
    SUITE_CHOICES,
    TRACK_NAMES,
    both,
    download_button,
    durability_notice,
    panel,
)
from solver.tables import write_table
from solver.ui.markup import notice

SELF_REPORTED, UNSEEN = "self-reported", "unseen"

_BOARD_SCRIPT = (Path(__file__).parent / "board.js").read_text(encoding="utf-8")
_DIALOG_SCRIPT = "watch('value', () => element.querySelector('dialog')?.showModal())"


def _rows(db: Path, suite: str, track: str, switches: list[str], search: str | None) -> list[Standing]:
    view = View(suite, UNSEEN in switches, track or None, SELF_REPORTED in switches, search or "")
    with connect(db) as database:
        return standings(store.visible(database), view)


def board_html(db: Path, suite: str, *filters: Any) -> str:
    rows = _rows(db, suite, *filters)
    shown = (
        board_table(rows, suite) + LEGEND + charts(rows)
        if rows
        else notice("info", both("没有符合条件的条目。", "No entry matches."))
    )
    return durability_notice(db) + shown + published_table() * (suite == "paper")


def _details_html(db: Path, entry_id: object) -> str:
    with connect(db) as database:
        entry = store.get(database, str(entry_id))
    if entry is None or entry.hidden:
        return ""
    # The time makes each answer new, so that the dialog opens again for the same entry.
    return (
        f'<dialog class="lb-details" closedby="any" data-opened="{time.time()}">'
        f'<form method="dialog"><button aria-label="关闭 Close">×</button></form>{details(entry)}</dialog>'
    )


def _write_csv(db: Path, folder: Path, suite: str, *filters: Any) -> Path:
    path = folder / "leaderboard.csv"
    write_table(path, *export.as_table(_rows(db, suite, *filters), suite))
    return path


def _write_json(db: Path, folder: Path, *filters: Any) -> Path:
    path = folder / "leaderboard.json"
    path.write_text(
        json.dumps(export.as_json(_rows(db, *filters)), ensure_ascii=False, indent=2), encoding="utf-8"
    )
    return path


def build_board_tab(db: Path) -> None:
    with gr.Tab("排行榜 Leaderboard", id="leaderboard", elem_classes="lb-tab") as tab:
        with gr.Row(elem_classes="lb-filters"):
            suite = gr.Radio(SUITE_CHOICES, value="paper", label="测试集 Suite", scale=4, min_width=320)
            track = gr.Dropdown(
                [("全部 All", ""), *((title, name) for name, title in TRACK_NAMES.items())],
                value="",
                label="赛道 Track",
                filterable=False,
                scale=3,
            )
            search = gr.Textbox(label="搜索 Search", max_lines=1, max_length=200, scale=3)
        with gr.Row(elem_classes="lb-actions"):
            switches = gr.CheckboxGroup(
                [
                    ("含自报结果 Include self-reported", SELF_REPORTED),
                    ("只算未见题 Unseen problems only", UNSEEN),
                ],
                value=[SELF_REPORTED],
                label="筛选 Filters",
                container=False,
                elem_classes="lb-grow",
            )
            filters: list[Any] = [suite, track, switches, search]
            download_button("下载 CSV", partial(_write_csv, db), filters)
            download_button("下载 JSON", partial(_write_json, db), filters)
        board = panel("board", script=_BOARD_SCRIPT)
        dialog = panel("entry-details", script=_DIALOG_SCRIPT)

    def open_details(chosen: gr.SelectData) -> str:
        return _details_html(db, chosen.value)

    gr.on(
        [tab.select, *(each.change for each in filters)], partial(board_html, db), filters, board, **READING
    )
    board.select(open_details, None, dialog, **READING)  # type: ignore[attr-defined]
