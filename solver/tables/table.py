"""Any supported table as rows under a header."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from solver.errors import FileError, Message
from solver.tables.delimited import delimited_grid, header_delimiter, named_delimiter, usual_delimiter
from solver.tables.formats import read_file
from solver.tables.header import Wanted, column_letter
from solver.tables.json_rows import is_json, json_grid
from solver.tables.records import (
    DAMAGE,
    Document,
    Grid,
    ReadOptions,
    Record,
    RefusedFile,
    naming,
    no_rows,
    quoted,
    too_many_cells,
    too_many_rows,
)

_DEFAULTS = ReadOptions()
_TOTAL = re.compile("(?:(?:grand )?totals?|合计|总计)[:：]?", re.I)
EXTRA_CELLS = Message(
    "extra-cells",
    "This row has more cells than the header. Put quotation marks around a cell that holds the delimiter.",
    "这一行的单元格比表头多。含有分隔符的单元格需要加英文双引号。",
)
DAMAGED_TEXT = Message(
    "damaged-text",
    "This row has damaged characters, or an equation that is stored as a picture. Type it again.",
    "这一行有损坏的字符，或有以图片形式保存的公式，请重新输入。",
)


@dataclass(frozen=True)
class Row:
    number: int  # as the user's editor shows it
    cells: tuple[str, ...]  # one for each name in the header
    values: dict[str, str]  # by role, for the roles that have a column
    fault: Message | None = None


@dataclass(frozen=True)
class Table:
    name: str
    header: tuple[str, ...]
    columns: dict[str, int]  # role -> position in the header
    delimiter: str
    _rows: list[Row]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        """Raises FileError at a row that cannot be read."""
        for row in self._rows:
            if row.fault:
                raise FileError(f"{self.name}, row {row.number}: {row.fault.en}")
            yield row

    def rows_with_faults(self) -> Iterator[Row]:
        """Every row. One that cannot be read says why in `fault`."""
        return iter(self._rows)


def read_table(
    path: str | Path,
    *,
    columns: Mapping[str, Sequence[str]],
    required: Sequence[str],
    options: ReadOptions = _DEFAULTS,
) -> Table:
    """Open a CSV, TSV, XLSX, XLS, ODS, JSON or JSON lines file and check it whole. Raises FileError.

    `columns` gives the header spellings of each role; where several occur, the earliest listed wins.
    """
    path, wanted = Path(path), Wanted(columns, required, options.columns)
    with naming(path):
        content = read_file(path, options)
        if isinstance(content, str):
            content = [text_grid(content, path.suffix.lower(), wanted, options)]
        elif isinstance(content, Document):
            en, zh = (
                "A Word file is not a table. Save the table as XLSX or CSV.",
                "请把表格另存为 XLSX 或 CSV。",
            )
            raise RefusedFile("unsupported-format", en, zh)
        grids = [grid for grid in content if grid.records]
        grid = only_sheet([grid for grid in grids if wanted.find_header(grid.records)] or grids)
        header, body = grid.header or (), grid.records
        if grid.header is None and (found := wanted.find_header(body)):
            header = found.cells
            body = [
                row for row in body if row.number > found.number and row.cells != header and not is_total(row)
            ]
        if not body:
            raise no_rows()
        places = wanted.assign(header, len(header), {})
        if missing := [role for role in required if role not in places]:
            raise wanted.missing_column(missing[0], header or body[0].cells)
        return build_table(path.name, grid.delimiter, header, body, places, options)


def text_grid(text: str, suffix: str, wanted: Wanted, options: ReadOptions) -> Grid:
    if options.delimiter:
        return delimited_grid(text, named_delimiter(options.delimiter), options.max_rows)
    if is_json(text, suffix):
        return json_grid(text, next(iter(wanted.spellings.values()))[0], options)
    delimiter = header_delimiter(text, wanted) or ("\t" if suffix == ".tsv" else usual_delimiter(text))
    return delimited_grid(text, delimiter, options.max_rows)


def only_sheet(grids: Sequence[Grid]) -> Grid:
    if not grids:
        raise no_rows()
    if len(grids) > 1:
        names = quoted(*(grid.sheet for grid in grids))
        en, zh = (
            f"Several sheets could be meant: {names}. Keep one.",
            f"无法确定该用哪个工作表：{names}。请只保留一个。",
        )
        raise RefusedFile("several-sheets", en, zh, "sheet")
    return grids[0]


def is_total(record: Record) -> bool:
    cells = [cell for cell in record.cells if cell]
    return bool(cells and _TOTAL.fullmatch(cells[0])) and all(len(cell) < 20 for cell in cells)


def build_table(
    name: str,
    delimiter: str,
    header: Sequence[str],
    body: Sequence[Record],
    columns: dict[str, int],
    options: ReadOptions,
) -> Table:
    """Every row is filled up to the widest, and every column gets a name."""
    if len(body) > options.max_rows:
        raise too_many_rows(options.max_rows)
    width = max(len(header), max(columns.values(), default=0) + 1, *(len(record.cells) for record in body))
    if width * len(body) > options.max_cells:
        raise too_many_cells(options.max_cells)
    rows = []
    for number, cells, fault in body:
        if delimiter and header and len(cells) > len(header):
            fault = fault or EXTRA_CELLS
        cells += ("",) * (width - len(cells))
        values = {role: str(cells[index]) for role, index in columns.items()}
        if any(DAMAGE in value for value in values.values()):
            fault = fault or DAMAGED_TEXT
        rows.append(Row(number, cells, values, fault))
    names = zip_longest(range(width), header)
    named = tuple(str(title or f"column {column_letter(index)}") for index, title in names)
    return Table(name, named, columns, delimiter, rows)
