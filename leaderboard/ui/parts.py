"""Small pieces that the tabs share. Every text that a submitter wrote passes through `escape`."""

import base64
import tempfile
import time
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from leaderboard import service
from leaderboard.entry import Entry
from leaderboard.scoring.ranking import View, standings
from leaderboard.settings import on_space, records_repo
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import connect
from solver.corpora import TEST_SETS
from solver.errors import Message
from solver.ui.markup import Tone, bilingual, notice
from solver.ui.solve.wording import Phrase

# Reading has its own queue, so that it never waits behind a submission or holds up a solve.
READING: dict[str, Any] = {
    "api_visibility": "private",
    "concurrency_id": "board",
    "concurrency_limit": 2,
    "show_progress": "hidden",
    "trigger_mode": "always_last",
}
# Gradio checks a choice against a list that it keeps for each page, and loses when the app restarts.
UNCHECKED: dict[str, Any] = READING | {"preprocess": False}
_SUITE_CHOICES = [("论文 Paper", "paper"), ("扩展 Wide", "wide"), ("日常 Everyday", "everyday")]
TRACK_NAMES = {"papers": "仅论文数据 Papers' data only", "open": "更多数据 More data"}

_FAMILIES = {
    **{"math23k": "Math23K", "mathqa": "MathQA", "addsub": "AddSub", "singleop": "SingleOp"},
    **{"multiarith": "MultiArith", "ape": "Ape210K", "cmath": "CMATH", "msvamp": "MSVAMP", "mgsm": "MGSM"},
}
_SAVE = "watch('value', () => element.querySelector('a')?.click())"


def both(zh: str, en: str) -> str:
    return bilingual(Phrase(zh=zh, en=en))


def message(tone: Tone, text: str) -> str:
    return notice(tone, escape(text))


def told(tone: Tone, said: Message) -> str:
    return notice(tone, both(said.zh, said.en))


def suite_choices(db: Path) -> list[tuple[str, str]]:
    with connect(db) as database:
        return _SUITE_CHOICES + [(name, name) for name in own_sets.catalogue(database).own]


def entry_title(entry: Entry) -> str:
    return escape(entry.name) + ' <span class="lb-tag lb-caution">self-reported</span>' * entry.self_reported


def entry_choices(db: Path, *chosen: object) -> list[Any]:
    """An update for each list of entries. One whose choice has left the board takes the best unused entry."""
    with connect(db) as database:
        entries = [row.entry for row in standings(store.visible(database), View())]
    ids = [entry.id for entry in entries]
    unused = iter(each for each in ids if each not in chosen)
    choices = [(entry.name + " (self-reported)" * entry.self_reported, entry.id) for entry in entries]
    return [gr.update(choices=choices, value=each if each in ids else next(unused, None)) for each in chosen]


def set_title(name: str) -> tuple[str, str]:
    if name not in TEST_SETS:
        return name, ""
    family, _, language = name.rpartition("-")
    return _FAMILIES.get(family, family.capitalize()), language


def table(head: Iterable[str], rows: Iterable[str], name: str, css_class: str = "") -> str:
    """`head` holds th elements and `rows` tr elements. The frame scrolls where the table is too wide."""
    return (
        f'<div class="lb-frame" tabindex="0" role="region" aria-label="{name}">'
        f'<table class="lb-table {css_class}">'
        f"<thead><tr>{''.join(head)}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def panel(elem_id: str, value: str = "", script: str | None = None) -> gr.HTML:
    return gr.HTML(value, elem_id=elem_id, elem_classes="lb", apply_default_css=False, js_on_load=script)


def download_panel() -> gr.HTML:
    """Saves each file that `download` sends it."""
    return gr.HTML(elem_classes="lb-download", apply_default_css=False, js_on_load=_SAVE)


def download(name: str, write: Callable[[Path], object]) -> str:
    """The file travels in the reply, so it is never an earlier one. The time makes each reply new."""
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / name)
        content = base64.b64encode(path.read_bytes()).decode()
    address = f"data:application/octet-stream;base64,{content}"
    return f'<a download="{name}" data-made="{time.time()}" href="{address}"></a>'


def durability_notice(db: Path) -> str:
    if on_space() and not records_repo():
        zh, en = (
            "此 Space 没有记录仓库，重启后结果将丢失。",
            "This Space has no records repository: results will not last past a restart.",
        )
    elif db in service.hub_trouble:
        zh, en = (
            "记录暂时无法与 Hub 同步，正在重试。",
            "Records cannot be exchanged with the Hub just now, and may be incomplete. Trying again.",
        )
    else:
        return ""
    return notice("warning", both(zh, en))
