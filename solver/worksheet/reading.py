"""A teacher's file, of whatever format, as a list of problems."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from solver.errors import Message
from solver.tables import ReadOptions
from solver.tables.answers import find_decimal_mark
from solver.tables.delimited import first_lines, header_delimiter
from solver.tables.formats import read_file
from solver.tables.header import Wanted, column_letter, key
from solver.tables.json_rows import is_json
from solver.tables.records import (
    DAMAGE,
    SAMPLE_ROWS,
    Document,
    Grid,
    Record,
    RefusedFile,
    filled,
    naming,
    no_rows,
    quoted,
    too_many_cells,
    too_many_rows,
)
from solver.tables.table import DAMAGED_TEXT, build_table, only_sheet, text_grid
from solver.tables.writing import distinct_names
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import Entry, apply_key, key_heading, read_entries
from solver.worksheet.structure.document import read_document
from solver.worksheet.structure.grid import (
    COLUMNS,
    LABEL_CELL,
    Layout,
    cell,
    lay_out,
    row_text,
    sentence_columns,
)
from solver.worksheet.structure.items import Item, Skipped, joined
from solver.worksheet.structure.lines import read_lines, split_label
from solver.worksheet.structure.working import chosen_option

MAX_PROBLEMS = 10_000
_MAX_TABLE_TEXT = 2_000_000
_ASKS_TWICE = re.compile(r"[?？][^?？]*+[?？]|各|分别|\band (?:how|what|the|its)\b")


@dataclass(frozen=True)
class Problem:
    row: int  # the line or row, as the user's editor shows it
    number: str  # the sheet's own, if it has one
    text: str
    expected: str
    cells: tuple[str, ...]  # one for each name in the worksheet's header
    fault: Message | None = None


@dataclass(frozen=True)
class Worksheet:
    header: tuple[str, ...]
    columns: dict[str, int]  # where in the header the problem is, and the answer if there are any
    problems: list[Problem]
    skipped: list[Skipped]
    notes: tuple[Message, ...] = ()  # what was assumed about the file
    decimal_mark: str | None = "."

    @property
    def has_answers(self) -> bool:
        return "answer" in self.columns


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
            worksheet = _from_word(content, wanted, options)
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
        return _from_grid(text_grid(text, ".tsv" if has_tabs else suffix, wanted, options), wanted, options)
    return _of_items(*read_document(enumerate(text.split("\n"), 1), options.layout))


def _from_workbook(grids: Sequence[Grid], wanted: Wanted, options: ReadOptions) -> Worksheet:
    grids = [grid for grid in grids if grid.records]
    if len(grids) > SAMPLE_ROWS:
        only_sheet(grids)
    keys = [grid for grid in grids if key_heading(grid.sheet) is not None]
    keys = keys if len(keys) == 1 and len(grids) > 1 else []
    others = [grid for grid in grids if grid not in keys]
    headed = [grid for grid in others if wanted.find_header(grid.records[:-1])]
    grid = only_sheet(headed or [grid for grid in others if sentence_columns(grid.records)] or others)
    worksheet = _from_grid(grid, wanted, options, _entries([row for sheet in keys for row in sheet.records]))
    if len(grids) == 1:
        return worksheet
    names = quoted(grid.sheet, *(sheet.sheet for sheet in keys))
    note = Message(
        "one-sheet",
        f"Only the sheet{'s' * len(keys)} {names} {'were' if keys else 'was'} read.",
        f"只读取了工作表 {names}。",
    )
    return replace(worksheet, notes=(note, *worksheet.notes))


def _from_word(document: Document, wanted: Wanted, options: ReadOptions) -> Worksheet:
    """A table with a header keeps its columns if it holds all the problems. Otherwise all is read as text."""
    tables = [_grid(block) for block in document.blocks if isinstance(block, list)]
    headed = [table for table in tables if _has_header(table, wanted)]
    around = [
        Skipped(0, block.strip("# ")) for block in document.blocks if isinstance(block, str) and block.strip()
    ]
    if len(tables) == len(headed) == 1 and all(
        prose.is_heading(line.text) and key_heading(line.text) is None for line in around
    ):
        worksheet = _from_grid(headed[0], wanted, options)
        return replace(worksheet, skipped=around + worksheet.skipped)
    lines = (
        line
        for block in document.blocks
        for text in _as_text(block, wanted, options)
        for line in text.split("\n")
    )
    return _of_items(*read_document(enumerate(lines, 1), options.layout))


def _grid(rows: list[list[str]]) -> Grid:
    return Grid([Record(number, filled(row)) for number, row in enumerate(rows, 1) if any(row)])


def _has_header(grid: Grid, wanted: Wanted) -> bool:
    header = wanted.find_header(grid.records[:3])
    return header is not None and len(header.cells) > 1 and bool(sentence_columns(grid.records))


def _as_text(block: str | list[list[str]], wanted: Wanted, options: ReadOptions) -> Iterator[str]:
    if isinstance(block, str):
        yield block
    elif _has_header(grid := _grid(block), wanted):
        worksheet = _from_grid(grid, wanted, options)
        for problem in worksheet.problems:
            yield f"\n{f'{problem.number}.' if problem.number.isdecimal() else 'Q:'} {problem.text}"
            yield from [f"Answer: {problem.expected}"] if problem.expected else []
        yield from (f"# {line.text}" for line in worksheet.skipped)
    else:
        yield from (text for _, text in _row_lines(grid.records))


def _row_lines(records: Sequence[Record]) -> Iterator[tuple[int, str]]:
    """Rows that only arrange text on the page, as that text."""
    if (
        len(records) > 1
        and len(records[0].cells) > 2
        and all(map(LABEL_CELL.fullmatch, records[0].cells[1:]))
        and key_heading(records[1].cells[0]) is not None
    ):
        yield records[0].number, "Answer key"  # a row of numbers over a row of answers
        pairs = zip(records[0].cells[1:], records[1].cells[1:], strict=False)
        yield from ((records[1].number, f"{number.strip('.、')}. {answer}") for number, answer in pairs)
        records = records[2:]
    for record in records:
        label, follows_problem = "", False
        texts = [text for text in record.cells if text]
        for place, text in enumerate(texts):
            is_last = place == len(texts) - 1
            if (
                not label
                and not is_last
                and (number := LABEL_CELL.fullmatch(text))
                and not (follows_problem and not label and not text.endswith((".", ")", "、")))
            ):
                label = f"{number[1]}. " if number[1].isdecimal() else f"{text} "
                continue
            is_answer = (
                follows_problem
                and not label
                and len(text) < 20
                and text[0].isdigit()
                and not prose.is_sum(split_label(text)[0])
            )
            for line in f"{label}{'Answer: ' * is_answer}{text}".split("\n"):
                yield record.number, line
            label, follows_problem = "", prose.asks(text[:2500])


def _entries(records: Sequence[Record]) -> list[Entry]:
    return read_entries(read_lines(_row_lines(records)))


def _of_items(items: Sequence[Item], skipped: list[Skipped], text_column: str = "question") -> Worksheet:
    """Only the columns that the sheet has something for."""
    rows = [
        {
            "number": item.number,
            text_column: item.text,
            "answer": item.answer,
            "options": "  ".join(f"{letter}. {option}" for letter, option in item.options.items()),
            "working": " ".join(item.working) if len(item.working) > 1 or not item.answer else "",
        }
        for item in items
    ]
    for row in rows:
        row["working"] = row["working"] if re.search(r"\d", row["working"]) else ""
    header = tuple(
        name for name in (rows[0] if rows else ()) if name == text_column or any(row[name] for row in rows)
    )
    problems = [
        Problem(
            item.line,
            item.number,
            row[text_column],
            item.answer,
            tuple(row[name] for name in header),
            DAMAGED_TEXT if DAMAGE in row[text_column] else None,
        )
        for item, row in zip(items, rows, strict=True)
    ]
    columns = {
        role: header.index(name)
        for role, name in (("problem", text_column), ("answer", "answer"))
        if name in header
    }
    return Worksheet(header, columns, problems, skipped, (), _decimal_mark(problems, ""))


def _from_grid(grid: Grid, wanted: Wanted, options: ReadOptions, entries: Sequence[Entry] = ()) -> Worksheet:
    records = grid.records
    if len(records) > options.max_rows + SAMPLE_ROWS:
        raise too_many_rows(options.max_rows)
    if sum(len(record.cells) for record in records) > 20 * MAX_PROBLEMS:
        raise too_many_cells(20 * MAX_PROBLEMS)
    if _is_page_of_sums(grid, wanted):
        return _of_items(*read_document(_row_lines(records), "rows", entries))
    layout = lay_out(grid, wanted)
    used = [*layout.columns.values(), *layout.story]
    if sum(len(cell(record, index)) for record in layout.body for index in used) > _MAX_TABLE_TEXT:
        en = f"The problems hold more than {_MAX_TABLE_TEXT:,} characters. Split the file up."
        raise RefusedFile("too-much-text", en, f"题目超过 {_MAX_TABLE_TEXT:,} 个字符，请拆分成几个小文件。")
    if (
        grid.header is None
        and len({index for row in records for index, text in enumerate(row.cells) if text}) == 1
    ):
        rows = [row for row in records if row.cells != layout.header]
        name = "".join(layout.header) or f"column {column_letter(layout.columns['problem'])}"
        return _of_items(
            *read_document(
                ((row.number, joined(row_text(row).split("\n"))) for row in rows), "rows", entries
            ),
            name,
        )
    return _of_layout(layout, grid.delimiter, options, [*_entries(layout.key), *entries])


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
    rows = list(table.rows_with_faults())
    letters = {
        name[-1].upper(): index
        for index, name in enumerate(table.header)
        if re.fullmatch("(?:option|choice|选项)?[a-e]", key(name[:80]))
    }
    items: list[Item] = []
    story: list[str] = []
    for row in rows:
        text, label = split_label(row.values["problem"])
        if not label or label.style == "doubtful":
            text, label = row.values["problem"], None
        told = [row.cells[index] for index in layout.story if row.cells[index]]
        story = (
            told if told or not text or prose.has_own_story(text[:2500]) else story
        )  # a merged cell has its text in its first row
        number = row.cells[layout.number] if layout.number is not None else ""
        number = (
            match[1] if (match := LABEL_CELL.fullmatch(number)) else number or (label.text if label else "")
        )
        item = Item(row.number, label, str(number), answer=row.values.get("answer", ""))
        item.words = [*map(_as_sentence, story), text]
        item.options = {letter: row.cells[index] for letter, index in letters.items()}
        items.append(item)
    skipped = sorted(layout.skipped + apply_key(entries, items))
    added = {}
    if any(item.number for item in items) and (
        layout.number is None or not "".join(layout.header[layout.number : layout.number + 1])
    ):
        added["number"] = [item.number for item in items]
    columns = dict(table.columns)
    if "answer" not in columns and any(item.answer for item in items):
        columns["answer"] = len(table.header) + len(added)
        added["answer"] = [item.answer for item in items]
    problems = [
        Problem(
            row.number,
            item.number,
            item.text.strip() if layout.story else item.words[0],
            chosen_option(item.answer, item.options),
            (*row.cells, *(values[place] for values in added.values())),
            row.fault,
        )
        for place, (row, item) in enumerate(zip(rows, items, strict=True))
    ]
    header = (*table.header, *distinct_names([*table.header, *added])[len(table.header) :])
    notes = (_describe_columns(header, columns, layout.story),) if len(table.header) > 1 else ()
    return Worksheet(header, columns, problems, skipped, notes, _decimal_mark(problems, delimiter))


def _decimal_mark(problems: Sequence[Problem], delimiter: str) -> str | None:
    """Under a problem that asks twice, 8,24 is two answers and says nothing about the mark."""
    telling = (
        problem.expected
        for problem in problems
        if "," not in problem.expected or not _ASKS_TWICE.search(problem.text[:2500])
    )
    return find_decimal_mark(telling, delimiter)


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
