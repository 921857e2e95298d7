"""XLSX, XLS and ODS workbooks as numbered rows."""

from datetime import date
from typing import IO, Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum


def read(file: IO[bytes], asked: str | None) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(file)
    names = book.sheet_names
    chosen = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if asked := (asked or "").strip().casefold():
        chosen = [name for name in names if name.strip().casefold() == asked]
        chosen = chosen or [name for position, name in enumerate(names, 1) if str(position) == asked]
    return {"names": names, "sheets": {name: _rows(book.get_sheet_by_name(name)) for name in chosen}}


def _rows(sheet: Any) -> list[tuple[int, list[Any]]]:
    rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
    return [(number, _cells(row)) for number, row in rows if row.count("") < len(row)]


def _cells(row: list[Any]) -> list[Any]:
    while row[-1] == "":
        row.pop()
    return list(map(_plain, row))


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return {"date": value.isoformat()}
    return value if isinstance(value, str | int | float) else str(value)
