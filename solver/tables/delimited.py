"""CSV and its relatives."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from solver.errors import Message
from solver.tables.header import Wanted
from solver.tables.prose import is_sentence
from solver.tables.records import SAMPLE_ROWS, Record, RefusedFile, Source

ONE_COLUMN = "\x1f"  # a delimiter that no text holds, so that commas stay in their sentences
_DELIMITERS = "\t;,|，；"
_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "none": ONE_COLUMN}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.I)
_EXCEL_TEXT = re.compile(r"""^="(.*)"$|^'(?=[-=+@]|[\d./]+$)(.*)""", re.S)  # two ways to keep a cell as text
_QUOTED = re.compile(r'"[^"]*"')
_BROKEN = Message(
    "broken-row",
    "A quotation mark in this row is never closed, or a cell is far too long.",
    "这一行有未闭合的引号，或某个单元格过长。",
)


def delimited_source(lines: Callable[[], Iterator[str]], delimiter: str) -> Source:
    return Source(lambda: _records(lines(), delimiter), delimiter=delimiter)


def named_delimiter(name: str) -> str:
    delimiter = _NAMES.get(name.lower(), name)
    if len(delimiter) != 1 or delimiter in '"\r\n ':
        raise RefusedFile(
            "wrong-delimiter",
            f"{name!r} is not a delimiter. Give one character, or tab, comma, semicolon or none.",
            f"{name!r} 不是分隔符。请给出一个字符，或 tab、comma、semicolon、none。",
        )
    return delimiter


def header_delimiter(head: list[str], wanted: Wanted) -> str | None:
    """The delimiter that the file declares, or under which a header of several cells appears."""
    if head and (declared := _DECLARATION.fullmatch(head[0])):
        return named_delimiter(declared[1])

    def score(delimiter: str) -> tuple[int, bool]:
        sample = islice(_records(head, delimiter), SAMPLE_ROWS)
        rows = (row.cells for row in sample if len(row.cells) > 1 and not any(map(_is_long, row.cells)))
        return max(map(wanted.header_score, rows), default=(0, False))

    best = max(_DELIMITERS, key=score)
    return best if score(best)[0] else None


def _is_long(cell: str) -> bool:
    return len(cell) > 60 or (is_sentence(cell) and any(map(str.isdigit, cell)))


def guess_delimiter(head: list[str]) -> str:
    """Without a header: the mark that most lines have outside quotes, and not as part of a sentence."""
    lines = [line for line in _QUOTED.sub('""', "".join(head)).split("\n") if line.strip()]
    patterns = {
        "\t": r"\t",
        ";": r";(?! [^\W\d])",
        ",": r'^[^\s,]{0,12}[\x00-\x7f],(?! |\d{3}\b)|[?？。."],|,"|,$|, ?[-$¥]?\d[^\s,]{0,8}(?<![.?。？])$',
        "|": r"\|",
    }
    for delimiter, pattern in patterns.items():
        if sum(bool(re.search(pattern, line)) for line in lines) >= max(1, len(lines) / 2):
            return delimiter
    return ONE_COLUMN


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    for number, (cells, fault) in enumerate(_split(iter(lines), delimiter), 1):
        if number == 1 and _DECLARATION.fullmatch(delimiter.join(cells)):
            continue
        tidy = tuple(_EXCEL_TEXT.sub(r"\1\2", cell.strip()) for cell in cells)
        if any(tidy):
            yield Record(number, tidy, fault)


def _split(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str], Message | None]]:
    """A stray quote would swallow the rows below it, so those lines are put back and read again."""
    put_back: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                taken.clear()
                yield cells, None
            return
        except csv.Error:
            first, *swallowed = taken
            taken.clear()
            put_back.extendleft(reversed(swallowed))
            if first.count('"') % 2 or len(first) >= csv.field_size_limit():
                yield first.split(delimiter), _BROKEN
            else:
                yield next(csv.reader([first], delimiter=delimiter, skipinitialspace=True)), None
