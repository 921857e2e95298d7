"""Small pieces that the three tabs share. Every text that a submitter wrote passes through `escape`."""

import tempfile
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from leaderboard import service
from leaderboard.settings import on_space, records_repo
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
SUITE_CHOICES = [("论文 Paper", "paper"), ("扩展 Wide", "wide"), ("日常 Everyday", "everyday")]
TRACK_NAMES = {"papers": "仅论文数据 Papers' data only", "open": "更多数据 More data"}

_FAMILIES = {
    **{"math23k": "Math23K", "mathqa": "MathQA", "addsub": "AddSub", "singleop": "SingleOp"},
    **{"multiarith": "MultiArith", "ape": "Ape210K", "cmath": "CMATH", "msvamp": "MSVAMP", "mgsm": "MGSM"},
}
_SAVE = """(file) => {
  if (file) Object.assign(document.createElement("a"), {href: file.url, download: file.orig_name}).click();
}"""


def both(zh: str, en: str) -> str:
    return bilingual(Phrase(zh=zh, en=en))


def message(tone: Tone, text: str) -> str:
    return notice(tone, escape(text))


def set_title(name: str) -> tuple[str, str]:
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


def download_button(label: str, write: Callable[..., Path], inputs: list[Any]) -> None:
    """`write(folder, *inputs)` makes the file only when it is asked for."""
    button, holder = gr.Button(label, size="sm"), gr.File(visible="hidden")

    def prepare(*values: Any) -> str:
        with tempfile.TemporaryDirectory() as folder:
            return holder.move_resource_to_block_cache(write(Path(folder), *values)) or ""

    button.click(prepare, inputs, holder, **READING).success(None, holder, js=_SAVE)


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
