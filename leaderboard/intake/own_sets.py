"""A table of texts and answers, as a test set."""

import re
from fractions import Fraction
from pathlib import Path

from leaderboard.errors import LeaderboardError
from leaderboard.scoring.outputs.cells import has_two_readings, read_cell, read_row
from leaderboard.scoring.outputs.mentions import mentions
from leaderboard.scoring.outputs.notation import plain
from leaderboard.suites import SUITES
from solver.corpora import TEST_SETS, Problem
from solver.expression import parse
from solver.tables import ReadOptions, Row, Table, read_table
from solver.text import detect_language

COLUMNS = {
    "text": ("text", "problem", "question", "original text", "input", "query", "题目", "问题", "题干"),
    "answer": (
        "answer",
        "ans",
        "gold",
        "golden",
        "target",
        "label",
        "solution",
        "result",
        "答案",
        "参考答案",
    ),
    "id": ("id", "problem id", "编号"),
    "expression": ("expression", "equation", "算式", "表达式"),
    "kind": ("kind", "type", "category", "类型", "题型"),
}
_NAME = re.compile(r"\w[\w.-]{0,39}")
_MARKED = re.compile(r"####|\\boxed|answer is|答案|答[:：]|=", re.I)


def read_set(path: Path, name: str, columns: dict[str, str] | None = None) -> tuple[list[Problem], str]:
    """The problems, and which columns were read. A bad row is refused, and never dropped."""
    if not _NAME.fullmatch(name):
        raise LeaderboardError("A set's name has up to 40 letters, digits, dots, hyphens or underscores.")
    if name.casefold() in (*TEST_SETS, *SUITES):
        raise LeaderboardError(f"{name!r} is the name of a standard set or suite: choose another.")
    options = ReadOptions(columns=columns or {})
    table = read_table(path, columns=COLUMNS, required=["text", "answer"], options=options)
    problems: dict[str, Problem] = {}
    for place, row in enumerate(table, 1):
        key, text = row.values.get("id", str(place)).strip(), row.values["text"].strip()
        if not key or not text or key in problems:
            fault = f"the id {key[:60]!r} is repeated" if key in problems else "the id or the text is empty"
            raise LeaderboardError(f"{table.name}, row {row.number}: {fault}.")
        answer = _answer(table, row)
        working = read_row(answer, row.values.get("expression", "")).expression
        tree, kind = parse(working) if working else None, row.values.get("kind", "").strip()[:80]
        problems[key] = Problem(
            f"{name}/{key}", text, detect_language(text), Fraction(answer), tree, name, kind
        )
    text, answer = (table.header[table.columns[role]] for role in ("text", "answer"))
    read = f"The problems are in the column {text!r}, and their answers in {answer!r}."
    return list(problems.values()), read


def _answer(table: Table, row: Row) -> str:
    cell = row.values["answer"].strip()
    where = f"{table.name}, row {row.number}: the answer {cell[:40]!r}"
    if table.delimiter == ";" and has_two_readings(cell):
        raise LeaderboardError(f"{where} can be read in two ways. Write it like 1200, or like 1.2000.")
    answer = read_cell(cell).answer
    values = {each.value for each in mentions(plain(cell)) if not each.spelled}
    if not answer or (len(values) > 1 and re.search(r"[^\d()/]", cell) and not _MARKED.search(cell)):
        raise LeaderboardError(f"{where} is not one number.")
    return answer
