"""A worksheet from the paragraphs and tables of a Word file."""

from collections.abc import Iterator
from dataclasses import replace

from solver.tables import ReadOptions
from solver.tables.header import Wanted
from solver.tables.records import SAMPLE_ROWS, Document, Grid, Record, RefusedFile, filled
from solver.worksheet.from_table import from_grid
from solver.worksheet.sheet import Worksheet, of_items
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import key_heading
from solver.worksheet.structure.cells import row_lines
from solver.worksheet.structure.document import read_document
from solver.worksheet.structure.grid import sentence_columns
from solver.worksheet.structure.items import Skipped

_MAX_TABLES = 200


def from_word(document: Document, wanted: Wanted, options: ReadOptions) -> Worksheet:
    """A table with a header keeps its columns if it holds all the problems. Otherwise all is read as text."""
    tables = [_grid(block) for block in document.blocks if isinstance(block, list)]
    if len(tables) > _MAX_TABLES:
        en = f"The file has more than {_MAX_TABLES} tables. Split it up."
        raise RefusedFile("too-many-tables", en, f"文件超过 {_MAX_TABLES} 个表格，请拆分成几个小文件。")
    headed = [table for table in tables if _has_header(table, wanted)]
    around = [
        Skipped(0, block.strip("# ")) for block in document.blocks if isinstance(block, str) and block.strip()
    ]
    is_alone = len(tables) == len(headed) == 1 and len(around) < SAMPLE_ROWS
    if is_alone and all(prose.is_heading(line.text) and key_heading(line.text) is None for line in around):
        worksheet = from_grid(headed[0], wanted, options)
        return replace(worksheet, skipped=around + worksheet.skipped)
    texts = (text for block in document.blocks for text in _as_text(block, wanted, options))
    lines = (line for text in texts for line in text.split("\n"))
    return of_items(*read_document(enumerate(lines, 1), options.layout))


def _grid(rows: list[list[str]]) -> Grid:
    return Grid([Record(number, filled(row)) for number, row in enumerate(rows, 1) if any(row)])


def _has_header(grid: Grid, wanted: Wanted) -> bool:
    header = wanted.find_header(grid.records[:3])
    return header is not None and len(header.cells) > 1 and bool(sentence_columns(grid.records))


def _as_text(block: str | list[list[str]], wanted: Wanted, options: ReadOptions) -> Iterator[str]:
    if isinstance(block, str):
        yield block
    elif _has_header(grid := _grid(block), wanted):
        worksheet = from_grid(grid, wanted, options)
        for problem in worksheet.problems:
            yield f"{problem.number}. {problem.text}" if problem.number.isdecimal() else f"Q: {problem.text}"
            yield from [f"Answer: {problem.expected}"] if problem.expected else []
        yield from (f"# {line.text}" for line in worksheet.skipped)
    else:
        yield from (text for _, text in row_lines(grid.records))
