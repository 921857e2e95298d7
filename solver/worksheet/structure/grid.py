"""Rows of a table become problems: which is the header, which columns hold the text, which rows are none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_high

from solver.tables.header import Wanted, key, several_columns
from solver.tables.records import SAMPLE_ROWS, Grid, Record, filled, no_rows
from solver.tables.table import is_total
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import key_heading
from solver.worksheet.structure.cells import LABEL_CELL
from solver.worksheet.structure.items import Skipped
from solver.worksheet.structure.lines import RULE

COLUMNS = {
    "problem": (
        *("question", "problem", "题目", "问题", "text", "word problem", "math problem", "exercise"),
        *("question text", "problem text", "original text", "sQuestion"),
        *("应用题", "题干", "试题", "习题", "题目内容", "题目描述", "题", "題目", "問題", "應用題"),
    ),
    "answer": (
        *("correct answer", "expected answer", "expected", "answer key", "正确答案", "标准答案", "参考答案"),
        *("correct ans", "correct option", "right answer", "model answer", "正确选项", "正確答案"),
        *("answer", "答案", "final answer", "ans", "gold", "result", "结果", "得数"),
        *("solution", "lSolutions"),
    ),
}
_NUMBER = re.compile(r"(?:q|question|problem|item)?(?:no|number|num|nr)|q|id|item|题号|序号|编号|題號|序號")
_NO_LABEL = re.compile(r"(?<![a-z] )\d|\d.|[:：_?？。]$|.{30}|[\u3400-\u9fff]{6}")
_STORY = re.compile(
    r"story|body|context|passage|scenario|situation|stem|facts?|given|题干|情[境景]|条件|已知|材料|背景"
)
_NOT_THE_STORY = re.compile(
    r"solution|working|explanation|rationale|hint|note|comment|answer|解|答|提示|备注|说明"
)


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    columns: dict[str, int]
    story: list[int]  # columns whose text comes before the question
    number: int | None
    body: list[Record]
    key: list[Record]
    skipped: list[Skipped]
    header_row: int = 0


def lay_out(grid: Grid, wanted: Wanted) -> Layout:
    found = None if grid.header else _find_header(grid.records, wanted)
    header = grid.header or (found.cells if found else ())
    rows = [record for record in grid.records if record is not found]
    below = [record for record in rows if not found or record.number > found.number] or rows
    if not rows:
        raise no_rows()
    sample = [record for record in below[:SAMPLE_ROWS] if not _is_aside(record)] or below[:SAMPLE_ROWS]
    width = max(len(header), *(len(record.cells) for record in sample))
    known = {} if "problem" in wanted.chosen else {"problem": _problem_column(header, sample, width, wanted)}
    columns = wanted.assign(header, width, known)
    story = [] if "problem" in wanted.chosen else _story_columns(header, sample, width, columns)
    number = _number_column(header, sample, [*columns.values(), *story])
    if grid.header:
        return Layout(header, columns, story, number, rows, [], [])
    body, answers, skipped = _sorted_out(rows, found, columns, wanted)
    return Layout(header, columns, story, number, body, answers, skipped, found.number if found else 0)


def row_text(record: Record) -> str:
    return " ".join(filter(None, record.cells))


def cell(record: Record, index: int | None) -> str:
    return record.cells[index] if index is not None and index < len(record.cells) else ""


def _filled(record: Record) -> int:
    return sum(map(bool, record.cells))


def _holds_problem(record: Record) -> bool:
    """In one cell, or with its story in one and its question in another."""
    texts = [text for text in record.cells if len(text) > 2 and not text.isdecimal()]
    asking = [text for text in texts if prose.asks(text)]
    return bool(asking) and (any(map(prose.amounts, asking)) or any(map(prose.is_told, texts)))


def _is_aside(record: Record) -> bool:
    """A title, an instruction or a total."""
    if record.fault or _holds_problem(record):
        return False
    return is_total(record) or (_filled(record) == 1 and _is_instruction(row_text(record)))


def _is_instruction(text: str) -> bool:
    return prose.is_heading(text) or (prose.is_addressed(text) and prose.speaks_of_the_sheet(text))


def _find_header(records: Sequence[Record], wanted: Wanted) -> Record | None:
    sample = records[:SAMPLE_ROWS]
    written = sentence_columns(sample)
    usual = median_high([_filled(record) for record in sample if _holds_problem(record)] or [1])
    if found := wanted.find_header([record for record in sample if not _holds_problem(record)]):
        named = wanted.matches("problem", found.cells)
        is_title = _filled(found) < usual and wanted.header_score(found.cells)[0] == 1
        if not is_title or (_filled(found) > 1 and set(named) & set(written)):
            return found
    if not written:
        return None
    # With names that are not known, it is the last row of labels above the first problem, or a later one.
    start = next((place for place, record in enumerate(sample) if _holds_problem(record)), 0)
    rows = [row for row in sample[:start][::-1] if _filled(row) >= min(usual, 2)]
    rows += [row for row in sample[start:] if _filled(row) >= max(usual, 2)]
    return next((row for row in rows if _is_labels(row) and cell(row, written[0])), None)


def _is_labels(record: Record) -> bool:
    return not any(map(_NO_LABEL.search, record.cells))


def _column(sample: Sequence[Record], index: int) -> list[str]:
    return [text for record in sample if (text := cell(record, index))]


def _mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(test, texts))) > len(texts)


def sentence_columns(records: Sequence[Record]) -> list[int]:
    """The columns that mostly hold questions or, if none does, sentences."""
    sample = records[:SAMPLE_ROWS]
    width = max((len(record.cells) for record in sample), default=0)
    for test in _asks_in_words, prose.asks, prose.is_sentence:
        counts = [sum(map(test, _column(sample, index))) for index in range(width)]
        if any(counts) and max(counts) >= len(sample) / 4:
            return [index for index, count in enumerate(counts) if count > max(counts) / 2]
    return []


def _asks_in_words(text: str) -> bool:
    return prose.asks(text) and not prose.is_sum(text)


def _problem_column(header: Sequence[str], sample: Sequence[Record], width: int, wanted: Wanted) -> int:
    named, written = list(wanted.matches("problem", header)), sentence_columns(sample)
    found = [index for index in named if index in written] or written or named or [0] * (width == 1)
    if len(named) == 1 and not _mostly(LABEL_CELL.fullmatch, texts := _column(sample, named[0])):
        asked_elsewhere = len(written) == 1 and _mostly(_asks_in_words, _column(sample, written[0]))
        if not (asked_elsewhere and _mostly(_tells, texts) and written[0] > named[0]):
            return named[0]
    if len(found) > 1:
        raise several_columns("problem", found, header)
    if not found:
        raise wanted.missing_column("problem", header or sample[0].cells)
    return found[0]


def _tells(text: str) -> bool:
    is_title = prose.is_heading(text) and not prose.is_told(text)
    return prose.amounts(text) > 0 and len(text) > 5 and not (prose.asks(text) or is_title or "=" in text)


def _story_columns(
    header: Sequence[str], sample: Sequence[Record], width: int, columns: dict[str, int]
) -> list[int]:
    questions = _column(sample, columns["problem"])
    if all(prose.has_own_story(text) or prose.is_sum(text) for text in questions):
        return []

    def holds_story(index: int) -> bool:
        name, texts = key("".join(header[index : index + 1])[:80]), _column(sample, index)
        if _STORY.search(name):
            return _mostly(prose.amounts, texts) and not _mostly(LABEL_CELL.fullmatch, texts)
        is_told = _mostly(
            lambda text: _tells(text) and (prose.is_sentence(text) or prose.is_told(text)), texts
        )
        is_needed = not _mostly(prose.has_own_story, questions)
        is_placed = index < columns["problem"] or not _mostly(prose.stands_alone, questions)
        return is_told and is_needed and is_placed and not _NOT_THE_STORY.search(name)

    return [index for index in range(width) if index not in columns.values() and holds_story(index)]


def _number_column(header: Sequence[str], sample: Sequence[Record], taken: Sequence[int]) -> int | None:
    named = [i for i, name in enumerate(header) if name == "#" or _NUMBER.fullmatch(key(name[:80]))]
    counted = [index for index in range(min(taken)) if _counts_up(_column(sample, index))]
    return next((index for index in (*named, *counted) if index not in taken), None)


def _counts_up(texts: Sequence[str]) -> bool:
    return _mostly(LABEL_CELL.fullmatch, texts) and 2 * len(set(texts)) > len(texts)


def _sorted_out(
    rows: Sequence[Record], header: Record | None, columns: dict[str, int], wanted: Wanted
) -> tuple[list[Record], list[Record], list[Skipped]]:
    """The rows of problems, those of an answer key, and the rest."""
    body: list[Record] = []
    answers: list[Record] = []
    skipped = []
    moves: dict[int, int] = {}  # from the columns under a later header to those under the first
    in_key = False
    for record in rows:
        text = cell(record, columns["problem"])
        if prose.is_problem(text) or _holds_problem(record):
            in_key = False
            is_above = header and record.number < header.number
            body.append(_aligned(record, columns["problem"]) if is_above else _moved(record, moves))
        elif in_key:
            answers.append(record)
        elif RULE.fullmatch(row_text(record)) and not record.fault:
            continue
        elif header and (wanted.header_score(record.cells)[1] or record.cells == header.cells):
            again = {role: min(found) for role in columns if (found := wanted.matches(role, record.cells))}
            is_same = len(again) < len(columns) or again == columns or record.cells == header.cells
            moves = {} if is_same else {at: columns[role] for role, at in again.items()}
            skipped.append(Skipped(record.number, row_text(record)))
        elif body and (rest := key_heading(row_text(record))) is not None:
            in_key = True
            answers += [Record(record.number, (rest,))] if rest else []
        elif _is_aside(record) or _is_above(record, text, header, bool(body)) or _is_stray(record, text):
            skipped.append(Skipped(record.number, row_text(record)))
        else:
            body.append(_moved(record, moves))
    return body, answers, skipped


def _is_stray(record: Record, text: str) -> bool:
    """Another header, or a lone cell outside the problems' column."""
    return _is_labels(record) if _filled(record) > 1 else not text


def _is_above(record: Record, text: str, header: Record | None, has_begun: bool) -> bool:
    """A row that asks nothing and comes before the table begins."""
    if header:
        return record.number < header.number and not (has_begun and prose.is_sentence(text))
    return not has_begun and (prose.is_heading(text) or not prose.is_sentence(text))


def _aligned(record: Record, problem: int) -> Record:
    """Rows above the header may begin with a number that it has no column for, or lack one that it has."""
    first = next(
        index for index, text in enumerate(record.cells) if prose.is_sentence(text) or prose.asks(text)
    )
    if prose.is_sentence(cell(record, problem)):
        return record
    if first < problem:
        return record._replace(cells=("",) * (problem - first) + record.cells)
    number = LABEL_CELL.fullmatch(record.cells[first - 1]) if first > problem else None
    text = f"{number[1]}. {record.cells[first]}" if number else record.cells[first]
    left_over = record.cells[problem : first - bool(number)]
    return record._replace(cells=(*record.cells[:problem], text, *record.cells[first + 1 :], *left_over))


def _moved(record: Record, moves: dict[int, int]) -> Record:
    if not moves:
        return record
    width = max(len(record.cells), max(moves.values()) + 1, max(moves) + 1)
    placed = {target: cell(record, source) for source, target in moves.items()}
    others = (cell(record, index) for index in range(width) if index not in moves)
    cells = (placed[index] if index in placed else next(others) for index in range(width))
    return record._replace(cells=filled(cells))
