"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from solver.tables.header import Wanted
from solver.tables.records import SAMPLE_ROWS, Grid, Record, RefusedFile, filled, too_many_rows

ONE_COLUMN = "\x1f"  # a delimiter that no text holds, so that commas stay in their sentences
_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "none": ONE_COLUMN}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_EXCEL_TEXT = re.compile(r"""^="(.*)"$|^'(?=[-=+@]|[\d./]+$)(.*)""", re.S)  # two ways to keep a cell as text
# Each mark as it stands between cells, and not as it stands in a sentence or a number.
_BETWEEN_CELLS = {
    "\t": r"\t",
    ";": r";(?! [^\W\d])",
    ",": r"^[^\s,]{0,12}[\x00-\x7f）、①-⑳题],(?! |\d{3}\b)"
    r'|[?？。."=],|,"|^,|,$|, ?[-$¥]?\d[^\s,]{0,8}(?<![.?。？])$',
    "|": r"\|",
}


def named_delimiter(name: str) -> str:
    delimiter = _NAMES.get(name.lower(), name)
    if len(delimiter) != 1 or delimiter in '"\r\n ':
        raise RefusedFile(
            "wrong-delimiter",
            f"{name!r} is not a delimiter. Give one character, or tab, comma, semicolon or none.",
            f"{name!r} 不是分隔符。请给出一个字符，或 tab、comma、semicolon、none。",
        )
    return delimiter


def first_lines(text: str) -> list[str]:
    return [line[0][:2000] for line in islice(re.finditer(r".+", text), SAMPLE_ROWS)]


def header_delimiter(text: str, wanted: Wanted) -> str | None:
    """The delimiter that the file declares, or the one under which it has a header."""
    if declared := _DECLARATION.match(text):
        return named_delimiter(declared[1])
    head = first_lines(text)

    def roles_named(delimiter: str) -> int:
        rows = [row for row in csv.reader(head, delimiter=delimiter, skipinitialspace=True) if len(row) > 1]
        header = wanted.find_header([Record(0, tuple(row)) for row in rows])
        if not header:
            return 0
        roles = wanted.header_score(header.cells)[0]
        # A title such as "Questions, week 3" names one role too, but the lines below are not shaped like it.
        return roles * (roles > 1 or sum(len(row) == len(header.cells) for row in rows) >= 0.8 * len(head))

    best = max("\t;,|，；", key=roles_named)
    return best if roles_named(best) else None


def usual_delimiter(text: str) -> str:
    """Without a header: the mark that most lines have between cells."""
    lines = re.sub(r'"[^"]*"', '""', "\n".join(first_lines(text))).split("\n")
    shared = (
        m
        for m, use in _BETWEEN_CELLS.items()
        if 2 * sum(bool(re.search(use, x)) for x in lines) >= len(lines)
    )
    return next(shared, ONE_COLUMN)


def delimited_grid(text: str, delimiter: str, max_rows: int) -> Grid:
    lines = text.split("\n")
    if _DECLARATION.match(text):
        lines[0] = ""
    records = list(islice(_records(lines, delimiter), max_rows + SAMPLE_ROWS + 1))
    if len(records) > max_rows + SAMPLE_ROWS:
        raise too_many_rows(max_rows)
    return Grid(records, delimiter=delimiter)


def _records(lines: Sequence[str], delimiter: str) -> Iterator[Record]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    number = start = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells) and (tidy := filled(map(_tidy, cells))):
                # A stray quotation mark would swallow the rows below it without a word.
                written = "\n".join(lines[start : reader.line_num])
                if any("\n" in cell and '"' + cell.replace('"', '""') + '"' not in written for cell in cells):
                    raise _broken(number)
                yield Record(number, tidy)
            start = reader.line_num
    except csv.Error:
        raise _broken(number + 1) from None


def _tidy(cell: str) -> str:
    cell = cell.strip()
    return _EXCEL_TEXT.sub(r"\1\2", cell) if cell.startswith(("=", "'")) else cell


def _broken(number: int) -> RefusedFile:
    return RefusedFile(
        "broken-row",
        f"A quotation mark in row {number} is never closed, or a cell there is far too long.",
        f"第 {number} 行有未闭合的引号，或某个单元格过长。",
    )
