"""Tables out. A file appears whole or not at all, and no cell becomes a formula."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, count, repeat
from pathlib import Path
from typing import Any

from solver.errors import FileError
from solver.expression import decimal_places, format_number
from solver.paths import replacing
from solver.tables.records import TypedCell, require

WriteRow = Callable[[Sequence[Any]], object]

TABLE_SUFFIXES = (".csv", ".xlsx")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_FORMULA_START = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+]\d[\d.,]*(?:[eE][-+]?\d+)?%?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_EXCEL_TEXT = 32_767
_LARGEST_EXACT_NUMBER = 10**15
_WIDEST_COLUMN_PIXELS = 500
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
    with _writing(path) as draft, writer(draft, header) as write_row:
        yield write_row


@contextmanager
def object_writer(path: Path) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    with _writing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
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
    if path.suffix.lower() == ".xlsx":
        require("xlsxwriter", "XlsxWriter")


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    check_destination(path)
    try:
        mode = path.stat().st_mode if path.exists() else None
        with replacing(path.resolve()) as draft:
            yield draft
        if mode:
            path.chmod(mode)  # pupils' results that were private stay so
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
    """Built in memory, so that the only write that can fail is the last line here."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    book = Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"})
    sheet = book.add_worksheet("Results")
    bold = book.add_format({"bold": True, "quote_prefix": True})
    stays_text = book.add_format({"quote_prefix": True})  # even after the cell is edited
    places = count()

    def write_row(row: Sequence[Any]) -> None:
        place = next(places)
        for column, value in enumerate(map(_xlsx_cell, row)):
            if isinstance(value, str):
                style = bold if place == 0 else stays_text if _FORMULA_START.match(value) else None
                sheet.write_string(place, column, value, style)
            elif value is not None:
                sheet.write(place, column, value)

    write_row(header)
    yield write_row
    sheet.freeze_panes(1, 0)
    sheet.autofit(_WIDEST_COLUMN_PIXELS)
    book.close()
    path.write_bytes(content.getbuffer())


def _xlsx_cell(value: Any) -> Any:
    if isinstance(value, TypedCell) and not isinstance(value.value, list | dict):
        value = value.value
    if isinstance(value, Fraction):
        exact = decimal_places(value) is not None and len(format_number(value)) <= 15
        value = float(value) if exact else format_number(value)
    if isinstance(value, int | float) and not abs(value) < _LARGEST_EXACT_NUMBER:
        value = str(value)
    if not isinstance(value, str):
        return value
    # The writer takes text shaped like <r>…</r> for its own markup, which a space at the end prevents.
    text = _NOT_IN_XML.sub(" ", value) + " " * (value.startswith("<r>") and value.endswith("</r>"))
    if len(text) > _LONGEST_EXCEL_TEXT:
        text = text[: _LONGEST_EXCEL_TEXT - len(_CUT)] + _CUT
    return text or None
