"""A teacher's file, of whatever format, as a list of problems."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from solver.errors import Message
from solver.tables import ReadOptions
from solver.tables.delimited import first_lines, header_delimiter
from solver.tables.formats import read_file
from solver.tables.header import Wanted
from solver.tables.json_rows import is_json
from solver.tables.records import (
    SAMPLE_ROWS,
    Document,
    Grid,
    RefusedFile,
    naming,
    no_rows,
    quoted,
    too_many_rows,
)
from solver.tables.table import only_sheet, text_grid
from solver.worksheet.from_table import from_grid, key_entries
from solver.worksheet.from_word import from_word
from solver.worksheet.sheet import Worksheet, of_items
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import key_heading
from solver.worksheet.structure.document import read_document
from solver.worksheet.structure.grid import COLUMNS, sentence_columns
from solver.worksheet.structure.items import Skipped

MAX_PROBLEMS = 10_000


def open_worksheet(path: Path, options: ReadOptions) -> Worksheet:
    """Raises FileError."""
    options = replace(options, max_rows=min(options.max_rows, MAX_PROBLEMS))
    wanted = Wanted(COLUMNS, ["problem"], options.columns)
    with naming(path), ExitStack() as stack:
        stack.callback(prose.forget)
        content = read_file(path, options)
        if isinstance(content, str):
            worksheet = _from_text(content, path.suffix.lower(), wanted, options)
        elif isinstance(content, Document):
            worksheet = from_word(content, wanted, options)
        else:
            worksheet = _from_workbook(content, wanted, options)
        if len(worksheet.problems) > options.max_rows:
            raise too_many_rows(options.max_rows)
        if not worksheet.problems:
            raise _no_problems(worksheet.skipped) if worksheet.skipped else no_rows()
    return replace(worksheet, decimal_mark=options.decimal_mark or worksheet.decimal_mark)


def _no_problems(skipped: Sequence[Skipped]) -> RefusedFile:
    shown = quoted(*(line.text for line in skipped[:4]), most=3)
    return RefusedFile(
        "no-problems", f"No problem was found among {shown}.", f"文件中没有找到题目，只有 {shown}。", "layout"
    )


def _from_text(text: str, suffix: str, wanted: Wanted, options: ReadOptions) -> Worksheet:
    head = first_lines(text)
    # Excel's "Unicode text" is a table named .txt. A tab after "1." or between sums makes no table.
    before_tabs = [line.strip().rpartition("\t")[0] for line in head]
    has_tabs = 2 * sum(
        prose.is_sentence(part) and not prose.is_sum(part.partition("\t")[0]) for part in before_tabs
    ) > len(head)
    is_table = (
        suffix in (".csv", ".tsv") or has_tabs or is_json(text, suffix) or header_delimiter(text, wanted)
    )
    if options.delimiter or (is_table and not options.layout):
        return from_grid(text_grid(text, ".tsv" if has_tabs else suffix, wanted, options), wanted, options)
    return of_items(*read_document(enumerate(text.split("\n"), 1), options.layout))


def _from_workbook(grids: Sequence[Grid], wanted: Wanted, options: ReadOptions) -> Worksheet:
    grids = [grid for grid in grids if grid.records]
    if len(grids) > SAMPLE_ROWS:
        only_sheet(grids)
    keys = [grid for grid in grids if key_heading(grid.sheet) is not None]
    keys = keys if len(keys) == 1 and len(grids) > 1 else []
    others = [grid for grid in grids if grid not in keys]
    headed = [grid for grid in others if wanted.find_header(grid.records[:-1])]
    grid = only_sheet(headed or [grid for grid in others if sentence_columns(grid.records)] or others)
    worksheet = from_grid(
        grid, wanted, options, key_entries([row for sheet in keys for row in sheet.records])
    )
    if len(grids) == 1:
        return worksheet
    names = quoted(grid.sheet, *(sheet.sheet for sheet in keys))
    note = Message(
        "one-sheet",
        f"Only the sheet{'s' * len(keys)} {names} {'were' if keys else 'was'} read.",
        f"只读取了工作表 {names}。",
    )
    return replace(worksheet, notes=(note, *worksheet.notes))
