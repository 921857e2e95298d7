"""XLSX workbooks, read row by row."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from solver.tables.records import (
    MAX_COLUMNS,
    MEGABYTE,
    SAMPLE_ROWS,
    ReadOptions,
    Record,
    RefusedFile,
    Source,
    TypedCell,
    quoted,
    too_many_columns,
    too_many_rows,
)

EXPANSION = 5  # a workbook may unpack to this many times the limit on a file's size
MAX_SHEETS = 50
_MAX_ROW_BYTES = 4 * MEGABYTE
_MAX_OTHER_PART_BYTES = 10 * MEGABYTE  # styles and the like, which openpyxl holds in memory whole
_LAST_EXCEL_ROW = 1_048_576
_ROW_START = re.compile(rb"<(?:\w+:)?row[ >]")
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\\.')
_ESCAPED_CONTROL = re.compile("_x00([01][0-9A-Fa-f])_")

# openpyxl warns of each feature that it would drop on saving; nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


def workbook_sources(path: Path, options: ReadOptions) -> list[Source]:
    """The sheet asked for, or every visible sheet."""
    with _refusing_damage(), ZipFile(path) as archive:
        _check_size(archive, options)
    with _opened(path) as book:
        names = [sheet.title for sheet in book.worksheets]
        chosen = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if options.sheet:
        asked = options.sheet.strip().casefold()
        chosen = [name for name in names if name.strip().casefold() == asked]
        chosen = chosen or [name for position, name in enumerate(names, 1) if str(position) == asked]
        if not chosen:
            raise RefusedFile(
                "no-such-sheet",
                f"There is no sheet {quoted(options.sheet)}. The sheets are {quoted(*names)}.",
                f"没有名为 {quoted(options.sheet)} 的工作表。现有的工作表：{quoted(*names)}。",
            )
    if len(chosen) > MAX_SHEETS:
        raise several_sheets(chosen)
    return [Source(partial(_records, path, name), sheet=name) for name in chosen]


def several_sheets(names: list[str]) -> RefusedFile:
    return RefusedFile(
        "several-sheets",
        f"Several sheets could be meant: {quoted(*names)}. Keep one.",
        f"无法确定该用哪个工作表：{quoted(*names)}。请只保留一个。",
        "sheet",
    )


def _check_size(archive: ZipFile, options: ReadOptions) -> None:
    """From the archive's index and raw bytes, since parsing a workbook that is too large takes minutes."""
    parts = archive.infolist()
    if not any(part.filename.startswith("xl/") and part.filename.endswith(".xml") for part in parts):
        raise RefusedFile(
            "unsupported-format",
            "This is not an XLSX workbook. Save a Word file as plain text, and other spreadsheets as XLSX.",
            "这不是 XLSX 工作簿。Word 文档请另存为纯文本，其他表格请另存为 XLSX。",
        )
    if sum(part.file_size for part in parts) > EXPANSION * options.max_bytes:
        raise _expands_too_far(EXPANSION * options.max_bytes)
    for part in parts:
        if re.search(r"worksheets/[^/]+\.xml$", part.filename):
            with archive.open(part) as sheet:
                _check_rows(sheet, options.max_rows)
        elif not re.search("sharedStrings|media/", part.filename) and part.file_size > _MAX_OTHER_PART_BYTES:
            raise _expands_too_far(_MAX_OTHER_PART_BYTES)


def _check_rows(sheet: IO[bytes], max_rows: int) -> None:
    filled, unfinished = 0, b""
    while chunk := sheet.read(MEGABYTE):
        *rows, unfinished = _ROW_START.split(unfinished + chunk)
        filled += sum(1 for row in rows if _VALUE.search(row))
        if filled > max_rows + SAMPLE_ROWS:
            raise too_many_rows(max_rows)
        if len(unfinished) > _MAX_ROW_BYTES:
            raise _expands_too_far(_MAX_ROW_BYTES)


def _expands_too_far(limit: int) -> RefusedFile:
    return RefusedFile(
        "expands-too-far",
        f"The workbook expands past a limit of {limit / MEGABYTE:g} MB. Save the sheet as CSV.",
        f"工作簿解压后超过 {limit / MEGABYTE:g} MB 的上限。请把工作表另存为 CSV。",
    )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except RefusedFile:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl raise a dozen unrelated types
        raise RefusedFile(
            "damaged-workbook",
            "The workbook is damaged or is not XLSX. Open it in a spreadsheet program and save it again.",
            "工作簿已损坏或不是 XLSX 格式。请用表格软件打开后另存为 XLSX。",
        ) from error


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook

    # Given a name instead of a file, openpyxl would judge by the suffix.
    with path.open("rb") as file, _refusing_damage():
        yield load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _records(path: Path, name: str) -> Iterator[Record]:
    with _opened(path) as book:
        sheet = book[name]
        sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
        for number, row in zip(range(1, _LAST_EXCEL_ROW + 1), sheet.iter_rows(), strict=False):
            cells = [_cell(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                raise too_many_columns()
            if cells:
                yield Record(number, tuple(cells))


def _cell(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value).strip()
    return TypedCell.of(_shown(value, cell.number_format or ""), value, cell.number_format)


def _shown(value: Any, number_format: str) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    number = Decimal(f"{value:.15g}")  # Excel's own precision, which hides 0.30000000000000004
    if "%" in _FORMAT_LITERAL.sub("", number_format):
        return f"{(number * 100).normalize():f}%"
    if isinstance(value, int):
        return str(value).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    return f"{number:f}"
