"""Tables out. A file appears whole or not at all, and no cell becomes a formula."""

import csv
import json
import math
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, repeat, zip_longest
from pathlib import Path
from typing import Any

from solver.errors import FileError
from solver.expression import decimal_places, format_number
from solver.tables.records import TypedCell

WriteRow = Callable[[Sequence[Any]], object]

TABLE_SUFFIXES = (".csv", ".xlsx")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_FORMULA_START = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+]\d[\d.,]*(?:[eE][-+]?\d+)?%?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_EXCEL_TEXT = 32_767
_LARGEST_EXACT_NUMBER = 10**15
_CUT = " [cut: too long for a cell]"


def write_table(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write CSV, XLSX, JSON lines or JSON, by the suffix, as the rows come. Raises FileError."""
    path = Path(path)
    if path.suffix.lower() in JSON_SUFFIXES:
        names = distinct_names(header)
        with object_writer(path) as write_object:
            for row in rows:
                write_object(dict(zip(names, row, strict=False)))
    else:
        with table_writer(path, header) as write_row:
            for row in rows:
                write_row(row)


@contextmanager
def table_writer(path: Path, header: Sequence[str]) -> Iterator[WriteRow]:
    writer = _csv_writer if path.suffix.lower() == ".csv" else _xlsx_writer
    with _replacing(path) as draft, writer(draft, header) as write_row:
        yield write_row


@contextmanager
def object_writer(path: Path) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    with _replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        if path.suffix.lower() == ".json":
            separators = chain(["\n"], repeat(",\n"))
            file.write("[")
            yield lambda item: file.write(next(separators) + json_line(item))
            file.write("\n]\n")
        else:
            yield lambda item: file.write(json_line(item) + "\n")


def json_line(item: Mapping[str, Any]) -> str:
    plain = {name: _json_value(value) for name, value in item.items()}
    line = json.dumps(plain, ensure_ascii=False, default=str)
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)  # line ends to some


def _json_value(value: Any) -> Any:
    if not isinstance(value, TypedCell):
        return value
    if isinstance(value.value, float) and not math.isfinite(value.value):
        return str(value)
    return value.value if isinstance(value.value, int | float | list | dict) else str(value)


def distinct_names(names: Iterable[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        free, copy = name, 1
        while free in distinct:
            copy += 1
            free = f"{name}_{copy}"
        distinct.append(free)
    return distinct


def check_destination(path: Path, *, source: Path | None = None) -> None:
    if path.suffix.lower() not in TABLE_SUFFIXES + JSON_SUFFIXES:
        raise FileError(f"Cannot write {path}: its name must end in .csv, .xlsx, .jsonl or .json.")
    if not path.parent.is_dir():
        raise FileError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        raise FileError(f"Cannot write {path}: it is not an ordinary file.")
    if source and path.exists() and source.exists() and path.samefile(source):
        raise FileError(f"Cannot write {path}: it is the input file. Choose another name.")


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    check_destination(path)
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        try:
            draft.touch(mode=target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def _csv_writer(path: Path, header: Sequence[str]) -> Iterator[WriteRow]:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_csv_cell, header))
        yield lambda row: writer.writerow(map(_csv_cell, row))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, Fraction):
        text = format_number(value)
        return f" {text}" if "/" in text else text  # the space keeps Excel from making 1/3 a date
    if isinstance(value, str) and _FORMULA_START.match(value) and not _SIGNED_NUMBER.fullmatch(value):
        return f"'{value}"
    return value


@contextmanager
def _xlsx_writer(path: Path, header: Sequence[str]) -> Iterator[WriteRow]:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    started = False

    def write_row(row: Sequence[Any]) -> None:
        nonlocal started
        if not started:
            _start_sheet(sheet, header, row)
            started = True
        sheet.append([_xlsx_cell(sheet, value) for value in row])

    try:
        yield write_row
        if not started:
            _start_sheet(sheet, header, ())
    finally:
        book.save(path)  # after a failure too: saving is what removes openpyxl's own temporary file


def _start_sheet(sheet: Any, header: Sequence[str], first_row: Sequence[Any]) -> None:
    """Widths must be set before any row is written, so the first row stands for all."""
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    for position, texts in enumerate(zip_longest(header, first_row), 1):
        widest = max(len(str(text).encode("gb18030", "replace")) for text in texts)  # Chinese counts double
        sheet.column_dimensions[get_column_letter(position)].width = min(widest + 3, 70)
    titles = [_xlsx_cell(sheet, name or " ") for name in header]
    for title in titles:
        title.font = Font(bold=True)
    sheet.append(titles)


def _xlsx_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    number_format = None
    if isinstance(value, TypedCell) and not isinstance(value.value, list | dict):
        value, number_format = value.value, value.number_format
    if isinstance(value, Fraction):
        exact = decimal_places(value) is not None and len(format_number(value)) <= 15
        value = float(value) if exact else format_number(value)
    if isinstance(value, int) and abs(value) >= _LARGEST_EXACT_NUMBER:
        value = str(value)
    if value is None or value == "":
        return None
    if not isinstance(value, str):
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = number_format or cell.number_format
        return cell
    text = _NOT_IN_XML.sub(" ", value)
    if len(text) > _LONGEST_EXCEL_TEXT:
        text = text[: _LONGEST_EXCEL_TEXT - len(_CUT)] + _CUT
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    if _FORMULA_START.match(text):
        cell.quotePrefix = True  # stays text even after the cell is edited
    return cell
