"""What is read from a file: its problems, with the columns that the results keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from solver.errors import Message
from solver.tables.answers import find_decimal_mark
from solver.tables.records import DAMAGE
from solver.tables.table import DAMAGED_TEXT
from solver.worksheet.structure.items import Item, Skipped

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


def of_items(items: Sequence[Item], skipped: list[Skipped], text_column: str = "question") -> Worksheet:
    """For a sheet that has no columns of its own. It gets those that it has something for."""
    every = {
        "number": [item.number for item in items],
        text_column: [item.text for item in items],
        "answer": [item.answer for item in items],
        "options": ["  ".join(map(". ".join, item.options.items())) for item in items],
        "working": list(map(_working, items)),
    }
    kept = {name: cells for name, cells in every.items() if any(cells) or name == text_column}
    problems = [
        Problem(item.line, item.number, text, item.answer, cells, DAMAGED_TEXT if DAMAGE in text else None)
        for item, text, cells in zip(items, every[text_column], zip(*kept.values(), strict=True), strict=True)
    ]
    header, names = tuple(kept), {"problem": text_column, "answer": "answer"}
    columns = {role: header.index(name) for role, name in names.items() if name in kept}
    return Worksheet(header, columns, problems, skipped, (), decimal_mark(problems, ""))


def _working(item: Item) -> str:
    """Not a lone answer, which has its own column, nor blanks to fill in."""
    written = " ".join(item.working)
    return written if re.search(r"\d", written) and (len(item.working) > 1 or not item.answer) else ""


def decimal_mark(problems: Sequence[Problem], delimiter: str) -> str | None:
    """Under a problem that asks twice, 8,24 is two answers and says nothing about the mark."""
    telling = (
        problem.expected
        for problem in problems
        if "," not in problem.expected or not _ASKS_TWICE.search(problem.text[:2500])
    )
    return find_decimal_mark(telling, delimiter)
