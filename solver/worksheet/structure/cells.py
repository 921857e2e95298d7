"""Tables that only arrange text on the page, as that text."""

import re
from collections.abc import Iterator, Sequence

from solver.tables.records import Record
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import key_heading
from solver.worksheet.structure.lines import split_label

LABEL_CELL = re.compile(r"\**(?i:q|no\.?|第|#)? ?[(（]?(\d{1,5}[a-h]?|[①-⑳])(?:\.0)?[)）.、题]?\**")


def row_lines(records: Sequence[Record]) -> Iterator[tuple[int, str]]:
    if len(records) > 1 and _is_key_across(records[0].cells, records[1].cells):
        yield records[0].number, "Answer key"
        pairs = zip(records[0].cells[1:], records[1].cells[1:], strict=False)
        yield from ((records[1].number, f"{number.strip('.、')}. {answer}") for number, answer in pairs)
        records = records[2:]
    for record in records:
        yield from ((record.number, line) for text in _texts(record.cells) for line in text.split("\n"))


def _is_key_across(numbers: Sequence[str], answers: Sequence[str]) -> bool:
    is_named = key_heading(answers[0]) is not None or answers[0].lower() == "answer"
    return is_named and len(numbers) > 2 and all(map(LABEL_CELL.fullmatch, numbers[1:]))


def _texts(cells: Sequence[str]) -> Iterator[str]:
    """A number labels the cell after it, unless it ends the row or answers the cell before it."""
    texts = [text for text in cells if text]
    label, after_problem = "", False
    for place, text in enumerate(texts, 1):
        number = None if label or place == len(texts) else LABEL_CELL.fullmatch(text)
        if number and not (after_problem and text.isdecimal()):
            label = f"{number[1]}. " if number[1].isdecimal() else f"{text} "
            continue
        is_amount = len(text) < 20 and text[0].isdigit() and not prose.is_sum(split_label(text)[0])
        yield f"Answer: {text}" if after_problem and is_amount and not label else label + text
        label, after_problem = "", prose.asks(text)
