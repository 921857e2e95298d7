"""Workbooks and Word files, each opened in a process of its own.

A few kilobytes of either can unpack to gigabytes, in more ways than a check beforehand could foresee.
So the process has limits on memory and processor time, and a file that passes one is refused.
"""

import json
import subprocess
import sys
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from solver.tables.records import (
    MEGABYTE,
    Document,
    Grid,
    ReadOptions,
    Record,
    RefusedFile,
    TypedCell,
    filled,
    quoted,
    require,
    too_many_cells,
)

_PROGRAM = Path(__file__).with_name("unpack") / "main.py"
_BYTES_A_SECOND = 10 * MEGABYTE  # of the limit on a file's size; each such step also allows 80 MB of memory


def read_word(content: bytes, options: ReadOptions) -> Document:
    require("docx", "python-docx")
    return Document(_unpacked("word", content, options))


def read_workbook(content: bytes, options: ReadOptions) -> list[Grid]:
    """The sheet asked for, or every visible sheet."""
    require("python_calamine", "python-calamine")
    book = _unpacked("workbook", content, options)
    if options.sheet and not book["sheets"]:
        asked, names = quoted(options.sheet), quoted(*book["names"])
        en = f"There is no sheet {asked}. The sheets are {names}."
        raise RefusedFile("no-such-sheet", en, f"没有名为 {asked} 的工作表。现有的工作表：{names}。")
    most = options.max_cells // 8  # a cell with a type takes more room than one of text
    if sum(len(row) for rows in book["sheets"].values() for _, row in rows) > most:
        raise too_many_cells(most)
    return [
        Grid(
            [Record(number, cells) for number, row in rows if (cells := filled(map(_cell, row)))], sheet=name
        )
        for name, rows in book["sheets"].items()
    ]


def _unpacked(kind: str, content: bytes, options: ReadOptions) -> Any:
    seconds = max(2, options.max_bytes // _BYTES_A_SECOND)
    limits = (seconds, seconds * 80 * MEGABYTE, seconds * _BYTES_A_SECOND)
    command = [sys.executable, str(_PROGRAM), kind, *map(str, limits), json.dumps(options.sheet)]
    ended = subprocess.run(command, input=content, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    if ended.returncode == 1:
        raise damaged()
    if ended.returncode:
        raise expands_too_far()
    return json.loads(ended.stdout)


def expands_too_far() -> RefusedFile:
    return RefusedFile(
        "expands-too-far",
        "The file expands past what can be read. Save only the part that you need, as CSV or plain text.",
        "文件解压后过大，无法读取。请只把需要的部分另存为 CSV 或纯文本。",
    )


def damaged() -> RefusedFile:
    return RefusedFile(
        "damaged-workbook",
        "The file is damaged, has a password, or is not XLSX, XLS, ODS or DOCX. Save it again as one.",
        "文件已损坏、设有密码，或不是 XLSX、XLS、ODS、DOCX 格式。请打开后另存为其中一种。",
    )


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict):
        moment = datetime.fromisoformat(value["date"])
        return TypedCell.of(str(moment).removesuffix(" 00:00:00"), moment)
    if isinstance(value, float):  # Excel's own precision, which hides 0.30000000000000004
        return TypedCell.of(f"{Decimal(f'{value:.15g}'):f}", int(value) if value.is_integer() else value)
    return TypedCell.of(str(value), value)
