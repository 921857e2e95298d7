"""A worksheet from the rows of a table, with the user's own columns kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver.errors import Message
from solver.tables import ReadOptions
from solver.tables.header import Wanted, column_letter, key
from solver.tables.records import (
    SAMPLE_ROWS,
    Grid,
    Record,
    RefusedFile,
    quoted,
    too_many_cells,
    too_many_rows,
)
from solver.tables.table import EXTRA_CELLS, Row, build_table
from solver.tables.writing import distinct_names
from solver.worksheet.sheet import Problem, Worksheet, decimal_mark, of_items
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import Entry, apply_key, read_entries
from solver.worksheet.structure.cells import LABEL_CELL, row_lines
from solver.worksheet.structure.document import read_document
from solver.worksheet.structure.grid import Layout, cell, lay_out, row_text
from solver.worksheet.structure.items import Item, joined
from solver.worksheet.structure.lines import read_lines, split_label
from solver.worksheet.structure.working import answer_in, chosen_option, split_marked

_MAX_TEXT = 2_000_000
_MAX_CELLS = 200_000
_OPTION_COLUMN = re.compile("(?:option|choice|选项)?([a-e])")


def from_grid(grid: Grid, wanted: Wanted, options: ReadOptions, entries: Sequence[Entry] = ()) -> Worksheet:
    """`entries` are those of a key on another sheet."""
    records = grid.records
    if len(records) > options.max_rows + SAMPLE_ROWS:
        raise too_many_rows(options.max_rows)
    if sum(len(record.cells) for record in records) > _MAX_CELLS:
        raise too_many_cells(_MAX_CELLS)
    if _is_page_of_sums(grid, wanted):
        return of_items(*read_document(row_lines(records), "rows", entries))
    layout = lay_out(grid, wanted)
    used = [*layout.columns.values(), *layout.story]
    if sum(len(cell(record, index)) for record in layout.body for index in used) > _MAX_TEXT:
        en = f"The problems hold more than {_MAX_TEXT:,} characters. Split the file up."
        raise RefusedFile("too-much-text", en, f"题目超过 {_MAX_TEXT:,} 个字符，请拆分成几个小文件。")
    in_use = {index for record in records for index, text in enumerate(record.cells) if text}
    if grid.header or len(in_use) > 1:
        return _of_layout(layout, grid.delimiter, options, [*key_entries(layout.key), *entries])
    # One column may hold all that a page of text does: headings, options, working and a key.
    lines = ((row.number, joined(row_text(row).split("\n"))) for row in records if row.cells != layout.header)
    name = "".join(layout.header) or f"column {column_letter(layout.columns['problem'])}"
    return of_items(*read_document(lines, "rows", entries), name)


def key_entries(records: Sequence[Record]) -> list[Entry]:
    return read_entries(read_lines(row_lines(records)))


def _is_page_of_sums(grid: Grid, wanted: Wanted) -> bool:
    """Sums that stand side by side, with no header."""
    sample = grid.records[:SAMPLE_ROWS]
    crowded = sum(sum(prose.is_sum(text) and prose.asks(text) for text in row.cells) > 1 for row in sample)
    header = grid.header or wanted.chosen or any(wanted.header_score(row.cells)[1] for row in sample)
    return not header and 3 * crowded > len(sample)


def _of_layout(layout: Layout, delimiter: str, options: ReadOptions, entries: Sequence[Entry]) -> Worksheet:
    if not layout.body:
        return Worksheet((), {}, [], layout.skipped)
    table = build_table("", delimiter, layout.header, layout.body, layout.columns, options)
    rows = [  # rows above the header need not fit it
        replace(row, fault=None) if row.number < layout.header_row and row.fault is EXTRA_CELLS else row
        for row in table.rows_with_faults()
    ]
    items = list(_items(rows, layout))
    skipped = sorted(layout.skipped + apply_key(entries, items))
    added, columns = {}, dict(table.columns)
    has_named_numbers = layout.number is not None and any(layout.header[layout.number : layout.number + 1])
    if any(item.number for item in items) and not has_named_numbers:
        added["number"] = [item.number for item in items]
    if any(item.answer for item in items) and "answer" not in columns:
        columns["answer"] = len(table.header) + len(added)
        added["answer"] = [item.answer for item in items]
    problems = []
    for row, item, *more in zip(rows, items, *added.values(), strict=True):
        text, answer = item.text if layout.story else item.words[0], chosen_option(item.answer, item.options)
        problems.append(
            Problem(row.number, item.number, text.strip(), answer, (*row.cells, *more), row.fault)
        )
    header = (*table.header, *distinct_names([*table.header, *added])[len(table.header) :])
    notes = (_describe_columns(header, columns, layout.story),) if len(table.header) > 1 else ()
    return Worksheet(header, columns, problems, skipped, notes, decimal_mark(problems, delimiter))


def _items(rows: Sequence[Row], layout: Layout) -> Iterator[Item]:
    named = (_OPTION_COLUMN.fullmatch(key(name[:80])) for name in layout.header)
    letters = {match[1].upper(): index for index, match in enumerate(named) if match}
    story: list[str] = []
    for row in rows:
        text, label = split_label(row.values["problem"])
        if not label or label.style == "doubtful":
            text, label = row.values["problem"], None
        first, *working = split_marked(text) or [""]
        text, working = (first, working) if working and prose.is_problem(first) else (text, [])
        # A merged cell has its text in its first row only, so a question without a story takes the one above.
        told = [row.cells[index] for index in layout.story if row.cells[index]]
        if told or not text or (story and prose.has_own_story(text)):
            story = told
        number = str(row.cells[layout.number]) if layout.number is not None else label.text if label else ""
        yield Item(
            row.number,
            label,
            bare[1] if (bare := LABEL_CELL.fullmatch(number)) else number,
            words=[*map(_as_sentence, story), text],
            options={letter: row.cells[index] for letter, index in letters.items()},
            answer=row.values.get("answer") or (answer_in(working) if working else ""),
        )


def _as_sentence(story: str) -> str:
    return story + ("" if not story[-1].isalnum() else "." if story.isascii() else "，")


def _describe_columns(header: Sequence[str], columns: dict[str, int], story: Sequence[int]) -> Message:
    def named(*indexes: int) -> str:
        return " + ".join(f"{column_letter(index)} {quoted(header[index])}" for index in indexes)

    problems = named(*story, columns["problem"])
    if "answer" not in columns:
        return Message(
            "no-answers",
            f"Problems from column {problems}. No column of answers was found to check.",
            f"题目取自 {problems} 列。没有表头为“答案”的列，因此不核对答案。",
        )
    answers = named(columns["answer"])
    en = f"Problems from column {problems}, answers from column {answers}."
    return Message("columns", en, f"题目取自 {problems} 列，答案取自 {answers} 列。")
