"""Any supported file as rows under a header."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from solver.errors import FileError, Message
from solver.tables.decoding import DAMAGE
from solver.tables.formats import open_sources
from solver.tables.header import Wanted, column_letter, sentence_columns, split_unnamed
from solver.tables.plain_text import skipped_titles
from solver.tables.prose import is_sentence
from solver.tables.records import (
    MAX_COLUMNS,
    SAMPLE_ROWS,
    ReadOptions,
    Record,
    RefusedFile,
    Source,
    quoted,
    too_many_columns,
    too_many_rows,
)
from solver.tables.workbook import several_sheets

_DEFAULTS = ReadOptions()
_TOTAL = re.compile("(?:(?:grand )?totals?|合计|总计)[:：]?", re.I)
_EXTRA_CELLS = Message(
    "extra-cells",
    "This row has more cells than the header. Put quotation marks around a cell that holds the delimiter.",
    "这一行的单元格比表头多。含有分隔符的单元格需要加英文双引号。",
)
_DAMAGED_TEXT = Message(
    "damaged-text",
    "This row has characters that were damaged or saved in another encoding. Type it again.",
    "这一行有损坏的字符，或使用了另一种编码，请重新输入。",
)


@dataclass(frozen=True)
class Row:
    number: int  # as the user's editor shows it
    cells: tuple[str, ...]  # one for each name in the header
    values: dict[str, str]  # by role, for the roles that have a column
    fault: Message | None = None


@dataclass(frozen=True)
class Table:
    """Rows are read from the file each time they are iterated, so none is held in memory."""

    name: str
    header: tuple[str, ...]
    columns: dict[str, int]  # role -> position in the header
    notes: tuple[Message, ...]  # what was assumed about the file
    delimiter: str
    _source: Source
    _written_header: tuple[str, ...]
    _first_row: int
    _length: int = 0

    @property
    def is_plain_text(self) -> bool:
        return self._source.is_plain_text

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        """Raises FileError at a row that cannot be read."""
        for row in self.rows_with_faults():
            if row.fault:
                raise FileError(f"{self.name}, row {row.number}: {row.fault.en}")
            yield row

    def rows_with_faults(self) -> Iterator[Row]:
        """Every row. One that cannot be read says why in `fault`."""
        width, named = len(self.header), len(self._written_header)
        for number, cells, fault in self._records():
            if self.delimiter and named and any(cells[named:]):
                fault = fault or _EXTRA_CELLS
            cells = (cells + ("",) * width)[:width]
            values = {role: str(cells[index]) for role, index in self.columns.items()}
            if any(DAMAGE in value for value in values.values()):
                fault = fault or _DAMAGED_TEXT
            yield Row(number, cells, values, fault)

    def _records(self) -> Iterator[Record]:
        for record in self._source.records():
            repeats_header = record.cells == self._written_header and self._source.header is None
            if record.number >= self._first_row and not repeats_header and not self._is_total(record):
                yield record

    def _is_total(self, record: Record) -> bool:
        label, *others = [cell for cell in record.cells if cell] or [""]
        return (
            self._source.header is None
            and bool(_TOTAL.fullmatch(label))
            and not any(map(is_sentence, others))
        )


def read_table(
    path: str | Path,
    *,
    columns: Mapping[str, Sequence[str]],
    required: Sequence[str],
    options: ReadOptions = _DEFAULTS,
    sentences: str | None = None,
) -> Table:
    """Open a TXT, CSV, TSV, XLSX, JSON or JSON lines file and check it whole. Raises FileError.

    `columns` gives the header spellings of each role; where several occur, the earliest listed wins.
    `sentences` names the role that holds problems. That column is recognised by its content too, so with
    it a file needs no header, and plain text can be read.
    """
    path = Path(path)
    wanted = Wanted(columns, required, sentences, options.columns)
    try:
        source, sample = _choose_source(open_sources(path, wanted, options), wanted)
        return _measured(_laid_out(path.name, source, sample, wanted), options.max_rows)
    except RefusedFile as error:
        error.file_name = path.name
        raise
    except OSError as error:
        cause = error.strerror or error
        raise RefusedFile(
            "cannot-open", f"Cannot read {path}: {cause}.", f"无法读取文件：{cause}。"
        ) from None


def _choose_source(sources: Sequence[Source], wanted: Wanted) -> tuple[Source, list[Record]]:
    samples = [(source, list(islice(source.records(), SAMPLE_ROWS))) for source in sources]
    filled = [(source, sample) for source, sample in samples if sample]
    if not filled:
        raise _no_rows()
    if any(
        len(record.cells) > MAX_COLUMNS and any(record.cells[MAX_COLUMNS:]) for _, s in filled for record in s
    ):
        raise too_many_columns()
    if len(filled) == 1:
        return filled[0]
    headed = [pair for pair in filled if wanted.find_header(pair[1][:-1])]
    likely = headed or [pair for pair in filled if sentence_columns(pair[1])] or filled
    if len(likely) > 1:
        raise several_sheets([source.sheet for source, _ in likely])
    source, sample = likely[0]
    name = quoted(source.sheet)
    note = Message("one-sheet", f"Only the sheet {name} was read.", f"只读取了工作表 {name}。")
    return replace(source, notes=(note,)), sample


def _laid_out(name: str, source: Source, sample: list[Record], wanted: Wanted) -> Table:
    header, start, notes = source.header or (), 0, source.notes
    if source.header is None:
        if found := wanted.find_header(sample):
            start = sample.index(found) + 1
        elif wanted.sentences:
            found, start = split_unnamed(sample)
            if titles := [" ".join(record.cells) for record in sample[:start]]:
                notes += (skipped_titles(titles),)
        header = found.cells if found else ()
    first_row = sample[start - 1].number + 1 if start else 0
    columns = wanted.assign(header, sample[start:])
    return Table(name, header, columns, notes, source.delimiter, source, header, first_row)


def _measured(table: Table, max_rows: int) -> Table:
    """One pass over the file, so that a limit or damage stops the work before any of it is done."""
    length, width = 0, max(_filled_width(table.header), max(table.columns.values(), default=0) + 1)
    for length, record in enumerate(table._records(), 1):
        width = max(width, _filled_width(record.cells))
        if length > max_rows:
            raise too_many_rows(max_rows)
        if width > MAX_COLUMNS:
            raise too_many_columns()
    if not length:
        raise _no_rows()
    names = (table.header + ("",) * width)[:width]
    header = tuple(str(name) or f"column {column_letter(index)}" for index, name in enumerate(names))
    return replace(table, header=header, _length=length)


def _filled_width(cells: Sequence[str]) -> int:
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


def _no_rows() -> RefusedFile:
    return RefusedFile(
        "no-rows", "The file is empty, or has nothing under its header.", "文件是空的，或表头下面没有内容。"
    )
