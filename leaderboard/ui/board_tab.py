"""The Leaderboard tab."""

import json
import math
import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from leaderboard.scoring import export
from leaderboard.scoring.ranking import Standing, View, standings
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import connect
from leaderboard.ui.board_table import LEGEND, board_table, details, published_table
from leaderboard.ui.charts import charts
from leaderboard.ui.parts import (
    READING,
    TRACK_NAMES,
    UNCHECKED,
    both,
    download,
    download_panel,
    durability_notice,
    panel,
    suite_choices,
)
from solver.tables import write_table
from solver.ui.markup import notice

SELF_REPORTED, UNSEEN = "self-reported", "unseen"

_BOARD_SCRIPT = (Path(__file__).parent / "board.js").read_text(encoding="utf-8")
_DIALOG_SCRIPT = "watch('value', () => element.querySelector('dialog')?.showModal())"
_WITH_ORDER = "(...values) => [...values.slice(0, 4), window.boardOrder ?? '']"


class _Screen(NamedTuple):
    view: View
    names: tuple[str, ...]  # the suite's sets
    rows: list[Standing]
    html: str


def _screen(
    db: Path, suite: str, track: str, switches: list[str], search: str | None, order: str = ""
) -> _Screen:
    with connect(db) as database:
        catalogue, entries = own_sets.catalogue(database), store.visible(database)
    suite = suite if suite in catalogue.suites else "paper"  # an added set may have been removed
    view = View(suite, UNSEEN in switches, track or None, SELF_REPORTED in switches, search or "", order)
    names, rows = catalogue.suites[suite], standings(entries, view, catalogue)
    shown = (
        board_table(rows, names, order) + LEGEND + charts(sorted(rows, key=lambda row: row.rank or math.inf))
        if rows
        else notice("info", both("没有符合条件的条目。", "No entry matches."))
    )
    return _Screen(view, names, rows, durability_notice(db) + shown + published_table() * (suite == "paper"))


def board_html(db: Path, *filters: Any) -> str:
    return _screen(db, *filters).html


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


def _export(db: Path, name: str, *filters: Any) -> tuple[str, str]:
    """The board and its file, from one reading of the database, so that the two match."""
    screen = _screen(db, *filters)

    def write(path: Path) -> None:
        if path.suffix == ".csv":
            write_table(path, *export.as_table(screen.rows, screen.names))
        else:
            content = json.dumps(export.as_json(screen.rows, screen.view), ensure_ascii=False, indent=2)
            path.write_text(content, encoding="utf-8")

    return screen.html, download(name, write)


def build_board_tab(db: Path) -> None:
    with gr.Tab("排行榜 Leaderboard", id="leaderboard", elem_classes="lb-tab") as tab:
        with gr.Row(elem_classes="lb-filters"):
            suite = gr.Radio(suite_choices(db), value="paper", label="测试集 Suite", scale=4, min_width=320)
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
            buttons = {kind: gr.Button(f"下载 {kind.upper()}", size="sm") for kind in ("csv", "json")}
        order, file = gr.Textbox("", visible=False), download_panel()
        board = panel("board", script=_BOARD_SCRIPT)
        dialog = panel("entry-details", script=_DIALOG_SCRIPT)

    def open_details(chosen: gr.SelectData) -> str:
        return _details_html(db, chosen.value)

    filters: list[Any] = [suite, track, switches, search]
    in_order: dict[str, Any] = UNCHECKED | {"inputs": [*filters, order], "js": _WITH_ORDER}
    changes = [tab.select, board.submit, *(each.change for each in filters)]  # type: ignore[attr-defined]
    gr.on(changes, partial(board_html, db), outputs=board, **in_order)
    for kind, button in buttons.items():
        button.click(partial(_export, db, f"leaderboard.{kind}"), outputs=[board, file], **in_order)
    tab.select(lambda: gr.update(choices=suite_choices(db)), None, suite, **READING)
    board.select(open_details, None, dialog, **READING)  # type: ignore[attr-defined]
